"""Real modules are typed and deleted, and every feature is asked at random places."""

import random
import sys

import pytest

from scope_ls.engine.document import Document
from scope_ls.ide.hints import capture_hints
from scope_ls.ide.hover import hover
from scope_ls.ide.navigation import definitions, highlights, references
from scope_ls.ide.outline import document_symbols, scope_tree
from scope_ls.ide.refactor.refusal import RenameRefused
from scope_ls.ide.tokens import Tokens
from scope_ls.semantics.options import Options
from scope_ls.semantics.versions import VERSIONS
from scope_ls.syntax.source import Span
from tests.ide.support import decoded, library_text, patched, prepare_rename, rename
from tests.support.programs import generate

SCRAPS = [
    "\n",
    "é😀",
    "(",
    '"',
    " x",
    "    ",
    "global len; len = ",
    "lambda: ",
    "\n    def g():",
    "#",
]


def answers(document, line, column):
    found = [
        hover(document, line, column),
        definitions(document, line, column),
        references(document, line, column, with_bindings=False),
        highlights(document, line, column),
        [Span(*hint[:2], *hint[:2]) for hint in capture_hints(document, line - 20, line + 20)],
        document_symbols(document),
        scope_tree(document),
    ]
    try:
        found += prepare_rename(document, line, column), rename(document, line, column, "value")
    except RenameRefused as refusal:
        found.append(str(refusal))
    return found


def spans_in(answer):
    if type(answer) is Span:
        yield answer
    elif isinstance(answer, list | tuple):
        for part in answer:
            yield from spans_in(part)


class Typist:
    def __init__(self, text, seed):
        self.chance = random.Random(seed)
        self.options = Options(target=self.chance.choice(list(VERSIONS.values())))
        self.document, self.tokens = Document(text, self.options), Tokens("utf-32")
        self.result_id, self.held = self.tokens.full(self.document)

    def replace(self, start, end, text):
        """Offsets in the text."""
        whole = self.document.source.text
        places = [
            (whole.count("\n", 0, at) + 1, at - whole.rfind("\n", 0, at) - 1) for at in (start, end)
        ]
        self.document.edit(Span(*places[0], *places[1]), text)
        if self.chance.random() < 0.8:
            self.check(places[0][0])

    def check(self, near):
        document, lines = self.document, self.document.source.lines
        fresh = Document(document.source.text, self.options)
        delta = self.tokens.delta(document, self.result_id)
        self.result_id, self.held = delta.result_id, patched(self.held, delta)
        assert self.held == Tokens("utf-32").full(fresh).data
        tokens = list(decoded(self.held))
        line = self.chance.choice([near, self.chance.randint(1, len(lines) + 1)])
        in_range = [token for token in tokens if line <= token[0] <= line + 9]
        assert list(decoded(self.tokens.between(document, line, line + 9))) == in_range
        assert all(
            lines[at - 1][start : start + size].isidentifier() for at, start, size, _ in tokens
        )

        place = self.chance.choice([(line, self.chance.randint(0, 40)), *in_range[:3]])[:2]
        found = answers(document, *place)
        assert found == answers(fresh, *place)
        for span in spans_in(found):
            assert (1, 0) <= span[:2] <= span[2:] and span.end_line <= len(lines)
            assert span.column <= len(lines[span.line - 1])
            assert span.end_column <= len(lines[span.end_line - 1])

    def retype(self, length):
        """Delete a stretch from its end, and type it again."""
        text = self.document.source.text
        start = self.chance.randrange(max(len(text) - length, 1))
        offsets = range(start, min(start + length, len(text)))
        for offset in reversed(offsets):
            self.replace(offset, offset + 1, "")
        for offset in offsets:
            self.replace(offset, offset, text[offset])

    def blunder(self):
        """Make a wild edit, and undo it."""
        text = self.document.source.text
        start = self.chance.randrange(len(text))
        end = min(start + self.chance.choice([0, 0, 3, 200]), len(text))
        scrap = self.chance.choice(SCRAPS)
        self.replace(start, end, scrap)
        self.replace(start, start + len(scrap), text[start:end])


@pytest.mark.parametrize("name", ["sched.py", "json/scanner.py", "reprlib.py"])
def test_editing_a_module(name):
    typist = Typist(library_text(name), seed=name)
    for _ in range(3):
        typist.retype(12)
        for _ in range(8):
            typist.blunder()


def test_typing_a_module_from_nothing():
    text = library_text("json/scanner.py")[:500]
    Typist(text, seed=1).retype(len(text))


def test_editing_generated_programs():
    programs = (generate(seed, sys.version_info[:2]) for seed in range(60))
    for seed, text in enumerate(text for text in programs if len(text) < 1200):
        typist = Typist(text, seed)
        for _ in range(6):
            typist.blunder()
