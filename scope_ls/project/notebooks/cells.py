"""Turning a cell into plain Python, line for line."""

import ast
import re
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from scope_ls.project.notebooks import magics
from scope_ls.project.notebooks.runs import import_for
from scope_ls.syntax.layout import CLAUSES, first_word, is_code
from scope_ls.syntax.scanning import Scanner
from scope_ls.syntax.source import split_lines

_MAY_BE_MAGIC = re.compile(
    r"^(?:[ \t\f]*|#(?: MAGIC |!| ?)(?=%%?\w))[%!?,;/]|=\s*[%!]|\?\s*(?:#|$)", re.MULTILINE
)
_ESCAPES = tuple("%!?,;/")
_LONG_QUOTES = ('"""', "'''")
_HELP = re.compile(r"[\w.*%\[\]'\"-]+\s?\?\??\s*(?:#.*)?")
_PROMPT = re.compile(r"(?:>>>|In \[\d+\]:)(?: |$)")
_ANY_PROMPT = re.compile(rf"{_PROMPT.pattern}| *\.\.\.:?(?: |$)")
_CELL_MARKER = re.compile(r"# ?%%(?!\w)")
_COMMENTED_MAGIC = re.compile(r"#(?: MAGIC |!| ?)(?=%%?(?:run|pylab|store|capture)\b)")
_AUTOMAGIC = re.compile(
    r"(?:autoreload|cat|cd|conda|config|cp|env|history|ll|load|load_ext|ls|lsmagic|mamba|"
    r"matplotlib|mkdir|mv|pip|prun|pwd|pylab|reload_ext|reset|rm|rmdir|run|store|time|timeit|uv|"
    r"who|whos)(?=$|[ \t]+(?![^\w\s]*=)[^\s(,].*$)"
)


class Python(NamedTuple):
    lines: tuple[str, ...]
    star_imports: tuple[str, ...]
    """For the magics in the cell that act as one."""


def python_of_cell(text: str, cells: list[str]) -> Python:
    """`cells` is the whole notebook, since a variable hides a magic of its name."""
    code = text.strip()
    automagic = _AUTOMAGIC.match(code) if "\r" not in code else None
    if automagic and magics.parsed(code):
        name = rf"\b{automagic[0]}\b"
        binding = re.compile(rf"{name}[\w ,)]*(?:=|\bin\b)|\b(?:def|class|import|as)\b.*{name}")
        if any(binding.search(cell) for cell in cells):
            automagic = None
    return _translate_cell(text, automagic is not None)


@lru_cache(maxsize=1024)  # A keystroke changes one cell.
def _translate_cell(text: str, is_automagic: bool) -> Python:
    lines = split_lines(text)
    translator = _Translator(lines)
    if is_automagic:
        translator.automagic()
    else:
        translator.remove_margin(0)
        translator.statements()
    return Python(tuple(lines), tuple(translator.star_imports))


def python_of_script(text: str) -> Python | None:
    """None if the script has no magics, plain or commented."""
    written = split_lines(text)
    if not _MAY_BE_MAGIC.search("\n".join(written)):
        return None
    translator = _Translator(written.copy(), is_script=True)
    translator.statements()
    if translator.lines == written and not translator.star_imports:
        return None
    return Python(tuple(translator.lines), tuple(translator.star_imports))


class _Translator:
    """Rewrites `lines` in place. Only the start of a logical line can hold a magic."""

    def __init__(self, lines: list[str], is_script: bool = False) -> None:
        self.lines = lines
        self.is_script = is_script
        self.star_imports: dict[str, None] = {}

    def automagic(self) -> None:
        """The cell's one line is a magic without its `%`."""
        index = self._first_code(0)
        line = self.lines[index]
        self._command(index, "", len(line) - len(line.lstrip()) - 1, f"%{line.strip()}")

    def remove_margin(self, start: int) -> None:
        """IPython takes the first line's indentation, or a pasted session's prompts, off all."""
        lines, first = self.lines, self._first_code(start)
        if any(map(_PROMPT.match, lines[first : first + 2])):
            margin = _ANY_PROMPT
        elif first < len(lines) and (indent := _indent(lines[first])):
            margin = re.compile(re.escape(indent))
        else:
            return
        for index in range(first, len(lines)):
            if match := margin.match(lines[index]):
                lines[index] = "\f" * match.end() + lines[index][match.end() :]

    def _first_code(self, start: int) -> int:
        lines = self.lines
        return next((i for i in range(start, len(lines)) if lines[i].strip()), len(lines))

    def statements(self) -> None:
        index, last = 0, len(self.lines) - 1
        while last >= index and not self._needs_a_look(self.lines[last]):
            last -= 1
        while index <= last:
            line = self.lines[index]
            code = line.lstrip(" \t\f")
            column = len(line) - len(code)
            if code.startswith("%%"):
                index = self._cell_magic(index, column)
            elif code.startswith(_ESCAPES) or _HELP.fullmatch(code):
                index = self._command(index, _indent(line), column, code)
            elif self.is_script and (comment := _COMMENTED_MAGIC.match(line)):
                self._commented_magic(index, comment.end())
                index += 1
            else:
                index = self._python(index)

    def _needs_a_look(self, line: str) -> bool:
        may_open_string = not self.is_script and any(quotes in line for quotes in _LONG_QUOTES)
        return may_open_string or _MAY_BE_MAGIC.search(line) is not None

    def _commented_magic(self, index: int, column: int) -> None:
        """A comment may stand where a statement may not, so it is replaced only between two."""
        lines, command = self.lines, self.lines[index][column:]
        self._note_star(command)
        if statement := magics.assignment("", command, column):
            before = next(filter(is_code, map(lines.__getitem__, reversed(range(index)))), "")
            after = next(filter(is_code, islice(lines, index, None)), "")
            if not (before.startswith("@") or _indent(after) or first_word(after) in CLAUSES):
                lines[index] = statement

    def _cell_magic(self, index: int, column: int) -> int:
        lines, command = self.lines, self.lines[index][column:]
        body = self._command(index, _indent(lines[index]), column, command)
        if magics.holds_python(command) or _HELP.fullmatch(command):
            if not self.is_script:
                self.remove_margin(body)
            return body
        stop = len(lines)
        if self.is_script:
            stop = next((i for i in range(body, stop) if _CELL_MARKER.match(lines[i])), stop)
        if not magics.is_known_cell_magic(command):
            # It may run its body as Python, here or elsewhere: we can only keep from blaming.
            tree = magics.parsed("\n".join(lines[body:stop]))
            if tree and any(type(each) is not ast.Expr for each in tree.body):
                self.star_imports[magics.STAR_IMPORT] = None
        lines[body:stop] = [""] * (stop - body)
        return stop

    def _command(self, index: int, indent: str, column: int, command: str) -> int:
        """Replace a magic, a shell line or a call for help. Returns the index of the next line."""
        is_help = _HELP.fullmatch(command)
        if not is_help:
            self._note_star(command)
        start = None if is_help else magics.code_start(command)
        if start is not None:
            self.lines[index] = magics.padding(indent, column + start) + command[start:]
            return self._python(index)
        statement = None if is_help else magics.assignment(indent, command, column)
        return self._replace(index, statement or f"{indent}pass")

    def _note_star(self, command: str) -> None:
        if magics.binds_anything(command):
            self.star_imports[import_for(command) or magics.STAR_IMPORT] = None

    def _replace(self, index: int, statement: str) -> int:
        """A command goes on while its lines end in a backslash."""
        lines = self.lines
        while lines[index].endswith("\\") and index + 1 < len(lines):
            lines[index], statement = statement, ""
            index += 1
        lines[index] = statement
        return index + 1

    def _python(self, first: int) -> int:
        """Pass one logical line. Returns the index of the next."""
        lines, scanner = self.lines, Scanner()
        for index in range(first, len(lines)):
            line, seen = lines[index], len(scanner.tokens)
            scanner.read(line, index + 1)
            for sign, value in pairwise(scanner.tokens[seen:]):
                if sign.text == "=" and not sign.depth and value.text[0] in "%!":
                    head, command = line[: value.column], line[value.column :]
                    start = magics.code_start(command)
                    if start is None:
                        return self._replace(index, head + magics.UNKNOWN_VALUE)
                    lines[index] = head + " " * start + command[start:]
                    break
            if not scanner.is_open:
                asks_for_help = index == first and scanner.tokens and scanner.tokens[-1].text == "?"
                return self._replace(index, f"{_indent(line)}pass") if asks_for_help else index + 1
        if scanner.string_line and not self.is_script:
            self._cut_string(scanner)
        return len(lines)

    def _cut_string(self, scanner: Scanner) -> None:
        """Left open, it would take the next cells with it. One quote is a fault of its own line."""
        index = scanner.string_line - 1
        quotes = next(t for t in scanner.tokens if t.line > index and t.text in _LONG_QUOTES)
        line = self.lines[index]
        head = line[: line.index(quotes.text, quotes.column) + 1]
        self.lines[index:] = [head] + [""] * (len(self.lines) - index - 1)


def _indent(line: str) -> str:
    """The indentation that counts: what follows the last form feed."""
    return line[: len(line) - len(line.lstrip(" \t\f"))].rpartition("\f")[2]
