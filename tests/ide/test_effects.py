"""What a function's hover says of the variables around it."""

import dis
import types

import pytest

from scope_ls.ide.hover import hover
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.scope import FUNCTION
from scope_ls.semantics.summaries.effects import own_effects
from tests.ide.support import at_cursor, library_text, opened

PROGRAM = """
    import os
    LIMIT, calls, cache = 1, 0, {}
    def count():
        global calls
        calls += LIMIT
    class Store:
        def get(self, key):
            return self.load(key)
        def load(self, key):
            count()
            return cache[key]
    def outer(base, unused):
        total = 0
        def add(n):
            nonlocal total
            total = len(os.sep) + base + Store().get(n)
        add(1)
        return lambda: total, lambda: 1
"""


def facts(text):
    lines = hover(*at_cursor(text)).plain.split("\n")
    return [line for line in lines if line.startswith(("The f", "Through", "It uses", "It capt"))]


@pytest.mark.parametrize("place", ["def add", "        add"])
def test_a_nested_function_at_its_definition_and_at_a_call(place):
    assert facts(PROGRAM.replace(place, place[:-3] + "$add")) == [
        "The function reads 'base', and writes 'total'.",
        "Through its calls it reads 'cache' (in 'load'), 'calls' (in 'count') and 'LIMIT' "
        "(in 'count'), and writes 'calls' (in 'count').",
        "It uses 'os' and 'Store'.",
        "It captures 'base' and 'total' of function 'outer' (line 12).",
    ]


def test_its_own_variables_and_those_of_its_inner_functions_are_not_outer():
    assert facts(PROGRAM.replace("def outer", "def $outer"))[0].startswith("Through its calls")


def test_a_method_and_a_function_of_the_top_level_capture_nothing():
    assert facts(PROGRAM.replace("def count", "def $count")) == [
        "The function reads 'calls' and 'LIMIT', and writes 'calls'."
    ]
    assert facts(PROGRAM.replace("def load", "def $load"))[0] == "The function reads 'cache'."


def test_a_lambda_by_its_keyword():
    assert facts(PROGRAM.replace("lambda: 1", "lam$bda: 1")) == [
        "The function reads and writes no outer variable.",
        "It captures nothing.",
    ]


def test_a_chain_of_calls_that_is_cut_short_says_so():
    chain = "".join(f"def f{n}(): f{n + 1}()\n" for n in range(1, 300))
    text = f"def $f0(): f1()\n{chain}def f300(): return last\nlast = 1"
    assert "Only the nearest 200 functions" in hover(*at_cursor(text)).plain


def in_bytecode(code, wanted):
    names = {each.argval for each in dis.get_instructions(code) if each.opname in wanted}
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return names.union(*(in_bytecode(e, wanted) for e in inner if e.co_name != "__annotate__"))


@pytest.mark.parametrize("name", ["mimetypes.py", "tempfile.py", "gettext.py", "uuid.py"])
def test_the_globals_are_those_of_the_bytecode(name):
    text = library_text(name)
    module, constants = opened(text).analysis.module, compile(text, name, "exec").co_consts
    codes = {c.co_firstlineno: c for c in constants if getattr(c, "co_name", "__")[:2] != "__"}
    functions = [s for s in module.scope.children if s.type == FUNCTION and s.node.lineno in codes]
    assert len(functions) > 5
    for function in functions:
        effects, code = own_effects(View(module), function), codes[function.node.lineno]
        assert {name for _, name in effects.reads} == in_bytecode(code, {"LOAD_GLOBAL"})
        assert {n for _, n in effects.writes} == in_bytecode(
            code, {"STORE_GLOBAL", "DELETE_GLOBAL"}
        )
