import ast
import io
import random
import tokenize

import pytest

from scope_ls import analyze
from scope_ls.engine.document import Document
from scope_ls.engine.suppressions import apply_suppressions
from scope_ls.engine.suppressions.comments import Comments
from scope_ls.engine.suppressions.foreign import FOREIGN_NAMES
from scope_ls.rules import all_rules
from scope_ls.semantics.options import Options
from scope_ls.syntax.source import Source, Span


def found(text, **settings):
    return [(f.line, f.rule) for f in analyze(text, settings=settings).findings]


def fixed(text, fix):
    source = Source(text)
    for edit in reversed(fix.edits):
        source.edit(Span(edit.line, edit.column - 1, edit.end_line, edit.end_column - 1), edit.text)
    return source.text


def test_every_rule_with_a_foreign_name_exists():
    assert FOREIGN_NAMES.keys() - all_rules().keys() == set()


@pytest.mark.parametrize(
    "comment",
    [
        "# scope-ls: ignore",
        "#scope-ls:ignore because it is injected",
        "# scope-ls: ignore[undefined-name]",
        "# scope-ls: ignore [ late-declaration,undefined-name ] why",
        "# type: ignore  # scope-ls: ignore[undefined-name]",
        "# noqa",
        "#NOQA isort:skip",
        "# noqa:E501,F821",
        "# why  # noqa: E501 F821 - injected",
        "# pylint: disable=invalid-name, undefined-variable",
        "# pylint:disable=E0602",
        "# pyright: ignore[reportUndefinedVariable]",
        "# type: ignore[name-defined]",
        "# ty: ignore[unresolved-reference]",
    ],
)
def test_a_comment_silences_its_own_line(comment):
    text = f"a\nb  {comment}\nc\n"
    assert found(text, select=["undefined-name"]) == [(1, "undefined-name"), (3, "undefined-name")]


@pytest.mark.parametrize(
    "line",
    [
        "a  # noqa: E501",
        "a  # noqa: F8211",
        "a  # noqa: B023",
        "a  # noqa: some-rule",
        "a  # noqable",
        "a  # not noqa",
        "a  # type: ignore",
        "a  # pyright: ignore[reportUnusedVariable]",
        "a  # pylint: disable=cell-var-from-loop",
        "a  # scope-ls: ignored",
        "a  # scope-ls: ignore[late-declaration",
        "a, '# noqa'",
        "a, 'é😀', '# scope-ls: ignore'",
        "f'{a} # noqa'",
        "a, '''\n# scope-ls: ignore-file\n# flake8: noqa\n# noqa'''",
        "a, ('x'  # why\n     '# scope-ls: ignore-file')",
    ],
)
def test_what_silences_nothing(line):
    assert found(line) == [(1, "undefined-name")]


@pytest.mark.parametrize(
    ("code", "comment"),
    [
        ("x = 0\ndef f():\n    x += 1", "noqa: F823"),
        ("def f(a):\n    if a:\n        x = 1\n    return x", "pylint: disable=E0606"),
        ("def f(a):\n    if a:\n        x = 1\n    x", "pyright: ignore[reportPossiblyUnbound]"),
        ("fs = []\nfor i in 1, 2:\n    fs.append(lambda: i)", "noqa: B023"),
        ("def f():\n    try:\n        f()\n    finally:\n        return", "noqa: B012"),
        ("__all__ = ['a']", "noqa: F822"),
        ("return", "noqa: F706"),
        ("def f():\n    nonlocal x", "noqa: PLE0117"),
    ],
)
def test_other_tools_names_for_the_same_fault(code, comment):
    assert found(f"{code}  # noqa: E501\n")
    assert found(f"{code}  # {comment}\n") == []


@pytest.mark.parametrize(
    "comment",
    [
        "# scope-ls: ignore-file",
        "# scope-ls: ignore-file[undefined-name]",
        "# ruff: noqa: F821",
        "# flake8: noqa",
        "# pyright: basic, reportUndefinedVariable=false",
    ],
)
def test_a_comment_for_the_file(comment):
    assert found(f"a\n{comment}\ndef f():\n    b\n") == []


def test_pylint_comments_reach_as_far_as_in_pylint():
    text = """\
def f():
    a
    # pylint: disable=undefined-variable
    b
def g():  # pylint: disable=undefined-variable
    c
d
# pylint: disable-next=undefined-variable
e
h
# pylint: disable=undefined-variable
i
# pylint: enable=undefined-variable
j
"""
    assert [line for line, _ in found(text)] == [2, 7, 10, 14]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = 1  # scope-ls: ignore\n", "x = 1\n"),
        ("# scope-ls: ignore-file[undefined-name] why\nx = 1\n", "x = 1\n"),
        ("x = 1  # scope-ls: ignore[]  # why\n", "x = 1  # why\n"),
        (
            "a  # scope-ls: ignore[late-declaration, undefined-name]",
            "a  # scope-ls: ignore[undefined-name]",
        ),
        (
            "a  # scope-ls: ignore[undefined-name, late-declaration]",
            "a  # scope-ls: ignore[undefined-name]",
        ),
        ("a  # scope-ls: ignore[undefnied-name]", "a  # scope-ls: ignore[undefined-name]"),
    ],
)
def test_an_unused_comment_is_reported_and_fixed(before, after):
    [unused] = [f for f in analyze(before).findings if f.rule == "unused-suppression"]
    assert unused.severity == "info"
    assert fixed(before, unused.fixes[0]) == after
    assert found(after) == []


def test_a_comment_that_may_be_needed_elsewhere_is_not_unused():
    assert found("x = 1  # noqa: F821") == []
    assert found("a  # scope-ls: ignore[undefined-name]", ignore=["undefined-name"]) == []
    assert found("a  # scope-ls: ignore", ignore=["undefined-name"]) == []
    assert found("from absent import *\na  # scope-ls: ignore[undefined-name]") == []
    assert found("from absent import *\na  # scope-ls: ignore") == []
    assert found("x = 1  # scope-ls: ignore[undefined-name, unused-suppression]") == []
    assert found("x = 1  # scope-ls: ignore", ignore=["unused-suppression"]) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a  \n", "a  IGNORE\n"),
        ("a  # type: ignore\n", "a  # type: ignore  IGNORE\n"),
        ("a  # C:\\\nx = 1\n", "a  # C:\\  IGNORE\nx = 1\n"),
        ("x = a + \\\n    1\n", "x = a + \\\n    1  IGNORE\n"),
        ("x = f'''\n{a}\n#''' + \\\n''\n", "x = f'''\n{a}\n#''' + \\\n''  IGNORE\n"),
        ("x = (f'{a}'\n     'b')\n", "x = (f'{a}'  IGNORE\n     'b')\n"),
        ("@a\r\ndef f(): ...\r\n", "@a  IGNORE\r\ndef f(): ...\r\n"),
        (
            "break; a  # scope-ls: ignore[jump-outside-loop] why",
            "break; a  # scope-ls: ignore[jump-outside-loop, undefined-name] why",
        ),
    ],
)
def test_the_last_fix_silences_the_line(before, after):
    [finding] = analyze(before).findings
    result = fixed(before, finding.fixes[-1])
    assert result == after.replace("IGNORE", "# scope-ls: ignore[undefined-name]")
    assert found(result) == []


def test_fix_never_silences(project):
    project.write({"a.py": "missing\n"})
    assert project.run("check", "--fix").status == 1
    assert project.read("a.py") == "missing\n"


VALUES = [
    "a",
    "'é # noqa'",
    "f'{a} #'",
    "'''\n# scope-ls: ignore\n'''",
    "f'''#\n{a}\n'''",
    "('#'  NOTE\n  f'{a}'\n  '# noqa')",
    "[a,  NOTE\n  '#', *a,\n  1]",
    "{'#': a, **a,  NOTE\n  1: '#', 2: 2}",
    "(a or \\\n  a)",
    "(lambda k='#': a)",
    "[k for k in '#'  NOTE\n  if '#']",
]
STATEMENTS = [
    "x = VALUE  NOTE",
    "NOTE\npass",
    "print(k=VALUE, *VALUE)",
    "@print(VALUE)  NOTE\ndef f(p=VALUE):  NOTE\n    return VALUE  NOTE",
    "@print(VALUE)\nclass C:\n    def m(self):\n        VALUE\n    y = VALUE\n    z = 1",
    "with VALUE as w:\n    VALUE  NOTE\n    1\n    2",
    "match VALUE:\n    case '#' if VALUE:  NOTE\n        pass",
]
NOTES = ["", "", "# it's", "# noqa: F821", "# scope-ls: ignore[late-binding]", "# scope-ls: ignore"]


def program(chance):
    text = "\n".join(chance.choices(STATEMENTS, k=5)) + "\n"
    for hole, fillers in (("VALUE", VALUES), ("NOTE", NOTES)):
        while hole in text:
            text = text.replace(hole, chance.choice(fillers), 1)
    return text


@pytest.mark.parametrize("seed", range(40))
def test_comments_are_where_tokenize_has_them_and_silencing_keeps_the_program(seed):
    text = program(random.Random(seed))
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    real = dict(token.start for token in tokens if token.type == tokenize.COMMENT)
    comments = Comments(Document(text, Options()).analysis.module)
    for line in range(1, text.count("\n") + 1):
        assert comments.start(line) == real.get(line)

    tree = ast.dump(ast.parse(text))
    while undefined := [f for f in analyze(text).findings if f.rule == "undefined-name"]:
        text = fixed(text, undefined[0].fixes[-1])
        assert (undefined[0].line, "undefined-name") not in found(text)
    assert ast.dump(ast.parse(text)) == tree


@pytest.mark.parametrize("seed", range(20))
def test_edited_equals_fresh(seed):
    def shown(document):
        findings = apply_suppressions(document.analysis.findings(), document.analysis.module)
        return [(f.span, f.message, list(f.propose_fixes())) for f in findings]

    chance = random.Random(seed)
    document = Document(program(chance), Options())
    for _ in range(25):
        line = chance.randrange(len(document.source.lines)) + 1
        column = chance.choice([0, 99, chance.randrange(20)])
        typed = chance.choice(
            ["\n", "\n\n", "#", "'", "'''", "\\", "# pylint: disable=E0602", *NOTES]
        )
        document.edit(Span(line, column, line, column + chance.randrange(2)), typed)
        assert shown(document) == shown(Document(document.source.text, Options()))
