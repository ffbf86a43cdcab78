"""What the bytecode cannot tell: builtins, code that is never compiled, and edits."""

import ast
import sys

import pytest

from scope_ls.engine.document import Document
from scope_ls.ide.symbol_table import symbol_table
from scope_ls.semantics.compiler.kinds import KINDS, instruction_of, kind_of
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes.occurrences import occurrences
from scope_ls.syntax.source import Span
from tests.support.programs import generate


def document(text, minor=11):
    return Document(text, Options(target=(3, minor)))


def answers(document, name, query=kind_of):
    """For each occurrence of the name, in the order of the text."""
    module = document.analysis.module
    found = [each for scope in module.scope.walk() for each in occurrences(scope)]
    return [
        query(module, each) for each in sorted(found, key=lambda o: o.span) if each.name == name
    ]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("len", "builtin"),
        ("def f(): len", "builtin"),
        ("class C: len", "builtin"),
        ("def f():\n global len\n len", "builtin builtin"),
        ("def f(): len\nlen = 1", "global global"),
        ("def f(): len\ndef g():\n global len\n len = 1", "global global global"),
        ("[len := 1 for _ in ()]\nlen", "global global"),
        ("class C:\n len = len\n def f(self): len", "local local builtin"),
        ("[len for len in ()]\nlen", "local local builtin"),
    ],
)
def test_a_builtin_is_a_global_that_the_module_never_binds(text, kinds):
    assert answers(document(text), "len") == kinds.split()


def test_builtins_are_those_of_the_target():
    assert answers(document("ExceptionGroup", 10), "ExceptionGroup") == ["global"]
    assert answers(document("ExceptionGroup", 11), "ExceptionGroup") == ["builtin"]


def test_a_class_variable_in_a_lazy_annotation_is_not_the_builtin():
    text = "class C:\n def list(self) -> list: pass\n def f(self) -> dict: pass"
    assert answers(document(text, 14), "list") == ["local", "global"]
    assert answers(document(text, 14), "dict") == ["builtin"]


@pytest.mark.parametrize(
    ("text", "minor", "kinds"),
    [
        ("def f(x):\n def g(): a: 'x'", 11, "local free"),
        ("def f(x):\n a: 'list[x]'", 14, "local local"),
        ("def f(x):\n a: 'x'\n lambda: x", 11, "cell cell free"),
        ("def f(x):\n a: '[x for x in y]'", 11, "local local local"),
        ("class C:\n x = 1\n a: 'x'", 11, "local local"),
        ("def f(x):\n def g(): a: x", 13, "cell free"),
        ("def f(x):\n def g(): a: x", 14, "local free"),
        ("def f(x):\n a: x", 14, "local local"),
        ("from __future__ import annotations\ndef f(x):\n class C: a: x", 11, "local free"),
    ],
)
def test_a_name_that_the_compiler_skips_still_makes_a_cell(text, minor, kinds):
    assert answers(document(text, minor), "x") == kinds.split()


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("x = 0\ndef f():\n nonlocal x\n x += 1", "global global global"),
        ("nonlocal x\nx = 1", "global global"),
        ("def f(): a: (x := 1)", "local"),
        ("from __future__ import annotations\nclass C:\n (y): (x := 1)", "local"),
    ],
)
def test_code_that_the_compiler_refuses_has_kinds(text, kinds):
    assert answers(document(text, 14), "x") == kinds.split()


def test_a_read_in_broken_text_still_makes_a_cell():
    text = document("def f(x):\n    def g():\n        return x + (\n")
    assert answers(text, "x") == ["cell", "free"]
    assert answers(text, "x", instruction_of) == [None, None]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("x = 1\nprint([x for _ in y] +)\n", "global global"),
        ("def f(x):\n    print([x for _ in y] +)\n", "local local"),
    ],
)
def test_a_read_in_an_inlined_comprehension_in_broken_text(text, kinds):
    assert answers(document(text, 12), "x") == kinds.split()


@pytest.mark.parametrize(
    ("text", "instructions"),
    [
        ("def f(x): x += 1; del x", [None, "STORE_FAST", "DELETE_FAST"]),
        ("def f():\n global x\n x\nx = 1", [None, "LOAD_GLOBAL", "STORE_GLOBAL"]),
        ("x: x", [None, "LOAD_NAME"]),
        ("def f(): a: x = x", [None, "LOAD_GLOBAL"]),
        ("def f(): a: (lambda: x)", [None]),
        ("def f():\n class C: a: x", ["LOAD_NAME"]),
        ("a: 'x'", [None]),
        ("from __future__ import annotations\ndef f(a: x = x): pass", [None, "LOAD_NAME"]),
        ("if TYPE_CHECKING: x", ["LOAD_NAME"]),
    ],
)
def test_only_compiled_code_has_an_instruction(text, instructions):
    assert answers(document(text), "x", instruction_of) == instructions


def test_kinds_follow_an_edit():
    text = document("def f(x):\n    return x\n")
    assert answers(text, "x") == ["local", "local"]
    text.edit(Span(2, 11, 2, 11), "lambda: ")
    assert answers(text, "x") == ["cell", "free"]


def test_a_query_about_one_function_resolves_no_other():
    module = document("def f(x): x\ndef g(y): y\n").analysis.module
    f, g = module.functions.values()
    assert [kind_of(module, each) for each in occurrences(f.scope)] == ["local", "local"]
    assert f.blocks
    assert not g.blocks
    assert not module.skeleton.blocks


@pytest.mark.parametrize("minor", range(10, 16))
def test_a_program_that_the_compiler_refuses_still_has_a_table(minor):
    for seed in range(25):
        text = generate(seed, sys.version_info[:2])
        names = sum(type(node) is ast.arg for node in ast.walk(ast.parse(text)))
        table = symbol_table(document(text, minor).analysis.module)
        assert len(table.occurrences) >= names
        assert {entry.kind for entry in table.occurrences} <= set(KINDS)
