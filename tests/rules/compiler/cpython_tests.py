"""The programs inside CPython's own tests, read from an installed copy of them."""

import ast
import doctest
import os
import shutil
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

import pytest

FILES = """
    test_syntax test_exceptions test_grammar test_scope test_global test_named_expressions
    test_coroutines test_asyncgen test_generators test_genexps test_listcomps test_unpack_ex
    test_patma test_except_star test_compile test_symtable test_fstring test_type_params
    test_type_aliases test_type_annotations test_positional_only_arg test_keywordonlyarg
    test_with test_pep646_syntax test_future test_future_stmt/test_future test_unparse
"""


def find_suite():
    """The `test` package of the first interpreter that has it. Many are shipped without."""
    if folder := os.environ.get("SCOPE_LS_CPYTHON_TESTS"):
        return Path(folder)
    script = "import sysconfig; print(sysconfig.get_path('stdlib'))"
    for program in filter(None, map(shutil.which, [sys.executable, "python3", "/usr/bin/python3"])):
        answer = subprocess.run([program, "-c", script], capture_output=True, text=True)
        folder = Path(answer.stdout.strip(), "test")
        if (folder / "test_syntax.py").exists():
            return folder
    pytest.skip("needs CPython's test suite: install it, or set SCOPE_LS_CPYTHON_TESTS")


def snippets(suite):
    """Every string and doctest example of the test files. Most of them are not programs."""
    found = set()
    for path in filter(Path.exists, (suite / f"{name}.py" for name in FILES.split())):
        for text in _strings(path.read_text(encoding="utf-8")):
            found.add(textwrap.dedent(text))
            if ">>> " in text:
                found.update(each.source for each in doctest.DocTestParser().get_examples(text))
    return sorted(text for text in found if text.strip() and "barry_as_FLUFL" not in text)


def _strings(source):
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
