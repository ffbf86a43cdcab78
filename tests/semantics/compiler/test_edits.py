"""Kinds are cached, so after edits they must equal those of a fresh analysis."""

import random

from scope_ls.engine.document import Document
from scope_ls.ide.symbol_table import symbol_table
from scope_ls.semantics.options import Options
from scope_ls.semantics.versions import RUNNING, VERSIONS
from tests.semantics.compiler.differential import output
from tests.support import tools
from tests.support.programs import generate

CAPTURING_A_TYPE_PARAMETER = """
from scope_ls.engine.document import Document
from scope_ls.ide.symbol_table import symbol_table
from scope_ls.semantics.options import Options

document = Document("", Options())
for result in ("1", "T", "2"):
    document.replace(f"class C[T]:\\n    def f(self):\\n        return {result}\\n")
    print(symbol_table(document.analysis.module).occurrences[1].kind)
"""


def test_an_edit_in_a_method_changes_the_kind_of_a_type_parameter():
    kinds = output([tools.python("3.12"), "-c", CAPTURING_A_TYPE_PARAMETER])
    assert kinds.split() == ["local", "cell", "local"]


def test_the_table_after_edits_equals_a_fresh_one():
    for seed in range(15):
        rng = random.Random(seed)
        options = Options(target=rng.choice(list(VERSIONS.values())))
        text = generate(seed, RUNNING, valid=True)
        document = Document(text, options)
        for _ in range(8):
            at = rng.randrange(len(text))
            typed = rng.choice(["x", "len", "(", " ", "", "\n", "lambda: "])
            text = text[:at] + typed + text[at + rng.choice([0, 1, 4]) :]
            document.replace(text)
            fresh = Document(text, options)
            assert symbol_table(document.analysis.module) == symbol_table(fresh.analysis.module)
