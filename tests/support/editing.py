"""An editor's side of a document, and the edits that the fuzzers make in it."""

import ast
import functools
import re
import sysconfig
from itertools import takewhile
from operator import eq
from pathlib import Path

from scope_ls.engine.document import Document
from scope_ls.semantics.options import Options
from scope_ls.semantics.versions import RUNNING
from scope_ls.syntax.source import Span
from tests.support.programs import generate
from tests.support.tools import CASES

MODULES = ["contextlib", "sched", "dataclasses", "functools", "shlex", "asyncio/timeouts", "typing"]

SCRAPS = [
    *"()[]{}:;,.=@#\\'\"\t\f x_1é😀",
    *[
        "\n",
        "\n",
        "\n\n",
        "\r",
        "\r\n",
        "    ",
        "\n    ",
        "\n        ",
        '"""',
        "'''",
        'f"{',
        "\\\n",
    ],
    *["def ", "class ", "else:", "try:", "async ", "lambda a: ", " for a in ", "import ", " => "],
    *["break 2", "global total", "nonlocal total", "return ", "del ", " as ", "\ud83d", "\ufeff"],
]
STATEMENTS = [
    *["total = 1", "print(total)", "total += 1", "global total", "del total", "return total", ""],
    *["if total:", "elif total:", "else:", "try:", "except E as total:", "finally:", "while 1:"],
    *["def added(a, b: 'Missing' = total):", "class Added:", "@property", "for total in ():"],
    *["match total:", "case [total]:", "a = 1; b = a;", "if a: b = 1", "# %%", "# note", "break 0"],
    *["from __future__ import annotations", "add = (a, b) => a + total", "x: 'Missing'", "call("],
    *["from __future__ import braces", "def keyed(key=lambda item: item): pass", "nonlocal x%"],
]


class Editor:
    """Holds the text as an editor does, and tells the document of each change by position."""

    def __init__(self, text, options=None):
        self.text = text
        self.document = Document(text, options or Options())
        self.document.analysis.findings()

    def change(self, start, end, new):
        # A position cannot lie between the two characters of a CRLF.
        start, end = (i - (i > 0 and self.text[i - 1 : i + 1] == "\r\n") for i in (start, end))
        self.document.edit(Span(*self._position(start), *self._position(end)), new)
        old, self.text = self.text[start:end], self.text[:start] + new + self.text[end:]
        return start, start + len(new), old

    def replace(self, old, new):
        """Send only the characters that differ."""
        start, same = self.text.index(old), _shared(old, new)
        tail = _shared(old[same:][::-1], new[same:][::-1])
        self.change(start + same, start + len(old) - tail, new[same : len(new) - tail])

    def _position(self, offset):
        lines = re.split(r"\r\n|\r|\n", self.text[:offset])
        return len(lines), len(lines[-1])


def _shared(one, other):
    return len(list(takewhile(bool, map(eq, one, other))))


def random_change(text, random):
    """The start, the end and the new text of an edit."""
    place = random.randint(0, len(text))
    start = text.rfind("\n", 0, place) + 1
    end = text.find("\n", place) + 1 or len(text)
    line = text[start:end]
    margin = line[: len(line) - len(line.lstrip(" "))]
    other = random.randint(0, len(text))
    return random.choice(
        [
            (place, place, random.choice(SCRAPS)),
            (place, place, random.choice(SCRAPS)),
            (place, min(place + 1, len(text)), ""),
            (place, min(place + random.randint(1, 120), len(text)), ""),
            (place, max(place, end - 1), ""),
            (place, place, text[other : other + random.randint(1, 200)]),
            (start, end, ""),
            (start, start, line),
            (start, start, "\n"),
            (start, start + len(margin), " " * random.choice([0, 2, 4, 5, 8, 12])),
            (start, start, f"{margin}{random.choice(STATEMENTS)}\n"),
            (end, end, f"{margin}{random.choice(STATEMENTS)}\n"),
            (end, end, f"{margin[4:]}{random.choice(STATEMENTS)}\n"),
        ]
    )


@functools.cache
def library_text(name):
    return Path(sysconfig.get_path("stdlib"), f"{name}.py").read_text(encoding="utf-8")


@functools.cache
def _statement_starts(name):
    body = ast.parse(library_text(name)).body
    return [min(n.lineno for n in (node, *getattr(node, "decorator_list", ()))) for node in body]


def random_text(random, most_lines):
    """A generated program, a few of the cases, or a stretch of a module of the standard library."""
    if random.random() < 0.3:
        return generate(random.getrandbits(32), RUNNING, valid=True)
    if random.random() < 0.4:
        paths = random.sample(sorted(CASES.glob("*.py")), 3)
        return "\n".join(path.read_text(encoding="utf-8") for path in paths)
    name = random.choice(MODULES)
    starts = _statement_starts(name)
    first = random.choice(starts)
    stop = max(start for start in starts if start <= first + most_lines)
    stop = stop if stop > first else first + most_lines
    return "\n".join(library_text(name).split("\n")[first - 1 : stop - 1]) + "\n"
