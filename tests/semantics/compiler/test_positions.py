"""Where each way to bind a name is. In the programs, each occurrence is written as «name»."""

import re

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.ide.symbol_table import symbol_table
from scope_ls.semantics.options import Options
from tests.semantics.compiler.differential import compare

PROGRAMS = [
    "«a» = «b», *«c» = «d»; «a» += 1; «e»: «f» = («g» := 1); del «a», («b»)",
    "import «a», «b».c, a.b as «a», d as «d», e . f as \\\n «f»",
    "from a import «a», b as «a»\nfrom a import (a  # as b\n as  # b\n «b»)",
    "@«f»\nasync  def \\\n  «f»(«a», /, «b»: «a» = «a», * «c», «d», ** \\\n «e») -> «f»: pass",
    "@«C»\nclass\t«C»(«C», C=«C»): pass",
    "for «a», [«b»] in «a»: pass\nwith «a» as «a», «b» as («c», «d».d): pass",
    "try: pass\nexcept («e», # as e\n «f»['as e']) \\\n as \\\n «e»: pass",
    "try: pass\nexcept* «e» as «e»: pass",
    "match «a»:\n case [«a», * «b», *_] | {'c': «c», ** «c»} | «C»(d=«d»): pass\n"
    " case ('e' | «e».e # e\n ) as «e»: pass\n case {**«f»}: pass\n case _: pass",
    "def «f»():\n global «a», \\\n  «ab», «a» # a\n def «g»(): nonlocal «b»;«b»",
    "class «C»:\n global «__a», «_C__a»\n def «__f»(«__b»): import «__c»",
    "lambda «a», *«b», «c»=«c»: [«d» for «d» in «a»]",
    "'é😀'; import é as «ﬁ»; «ﬁ» = '😀', «fi»\ndef «ª»(«µ»): global «\u210c», «e\u0301»",
    "\fdef «f»(): pass\r\nclass «C»: pass\rimport «a»",
    "f'{«a»} é {«a»!r:{«b»}} {«a»=}' f'{{a}} {(«c» := 1)}'",
    "f'''a\n {«a»} é {\n«a»\n + «b»} {f\"{«a»}\"}\n{(lambda «a»: «a»)}'''",
]


def marked_spans(program):
    for number, line in enumerate(re.split("\r\n|\r|\n", program), 1):
        for index, match in enumerate(re.finditer("«(.*?)»", line)):
            column = match.start() - 2 * index
            yield match[1], (number, column, number, column + len(match[1]))


def occurrences_in(text):
    return symbol_table(Analysis.of(text, Options()).module).occurrences


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_occurrence_is_where_it_is_written(program):
    found = occurrences_in(re.sub("[«»]", "", program))
    assert [(each.spelling, each.span) for each in found] == list(marked_spans(program))


def test_spellings_of_one_normalised_name_are_one_variable():
    found = occurrences_in("def f(ﬁ): return lambda: fi")[1:]
    assert [(each.mangled, each.kind) for each in found] == [(None, "cell"), (None, "free")]


def test_type_parameters_and_aliases():
    text = "type type[*Ts, ** \\\n P, type: type = type] = type\nclass T[T]:\n def U[U](U): pass"
    result = compare([("generic", text)], "3.13")
    assert result["differences"] == {}
    assert result["counts"]["positions"] == 12
