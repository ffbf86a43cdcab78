"""Where to type in a real module, and what."""

import ast
import builtins
import symtable
from typing import NamedTuple

# It turns any name into one that nothing binds.
LETTER = "Q"


class Keystroke(NamedTuple):
    line: int
    """From 0."""
    column: int
    character: str
    shows: str | None = None
    """What a diagnostic must mention. Without it, any diagnostics of the new version will do."""


class Places:
    def __init__(self, text):
        self._text = text
        self._lines = text.split("\n")
        self._top = ast.parse(text).body
        classes = [node for node in self._top if isinstance(node, ast.ClassDef)]
        self._members = [member for node in classes for member in node.body]
        self._functions = [n for n in self._top + self._members if isinstance(n, ast.FunctionDef)]
        self._bodies = [statement for node in self._functions for statement in node.body]

    def in_bodies(self):
        return self._misspellings(self._bodies)

    def on_names(self, are_global):
        """Those `in_bodies` that are, or are not, on a builtin or on a name of the module."""
        outer = {*dir(builtins), *symtable.symtable(self._text, "", "exec").get_identifiers()}
        keys = self.in_bodies()
        return [key for key in keys if (key.shows.removeprefix(LETTER) in outer) == are_global]

    def within_names(self):
        """Slips that leave a name close to its spelling, so that there is a fix to try."""
        names = ((key, key.shows.removeprefix(LETTER)) for key in self.in_bodies())
        return [
            key._replace(
                column=key.column + 1,
                shows=name[0] + LETTER.lower() + name[1:],
                character=LETTER.lower(),
            )
            for key, name in names
            if len(name) > 3 and name[:2].isalpha() and name[1].islower()
        ]

    def at_top_level(self):
        return self._misspellings(self._top)

    def in_class_bodies(self):
        return self._misspellings(self._members)

    def in_signatures(self):
        parameters = [node.args.args[-1] for node in self._functions if node.args.args]
        return sorted(Keystroke(node.lineno - 1, node.col_offset, LETTER) for node in parameters)

    def new_lines(self):
        ends = {statement.end_lineno - 1 for statement in self._bodies}
        return [Keystroke(line, len(self._lines[line]), "\n") for line in sorted(ends)]

    def open_brackets(self):
        return [Keystroke(line, column, "(") for line, column, *_ in self.in_bodies()]

    def _misspellings(self, statements):
        """Of the first name that each assignment, call or return reads."""
        found = []
        for statement in statements:
            if isinstance(statement, ast.Assign | ast.Expr | ast.Return) and statement.value:
                names = [node for node in ast.walk(statement.value) if isinstance(node, ast.Name)]
                name = min(names, key=lambda node: (node.lineno, node.col_offset), default=None)
                if name and self._lines[name.lineno - 1].isascii():
                    found.append(
                        Keystroke(name.lineno - 1, name.col_offset, LETTER, LETTER + name.id)
                    )
        return sorted(found)


def spread(places, count):
    """That many, evenly through the file."""
    return [places[index * len(places) // count] for index in range(count)]
