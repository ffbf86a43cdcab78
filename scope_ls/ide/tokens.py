"""Semantic tokens, in the protocol's encoding: five integers each, counted from the one before."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, MutableSequence, Sequence
from itertools import compress, count, pairwise
from operator import ne
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention, index_of
from scope_ls.ide.variables import writes
from scope_ls.semantics.compiler.kinds import GLOBAL, KINDS, declared_globals, kind_in
from scope_ls.semantics.compiler.resolve import unit_blocks
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.code_units import to_units

TOKEN_TYPE = "scopeName"
MODIFIERS = (*KINDS, "write", "assigned")
"""`assigned` marks a global that the module binds other than by `def`, `class` or `import`."""

_BIT = {modifier: 1 << position for position, modifier in enumerate(MODIFIERS)}
_ASSIGNS = s.GIVES_VALUE & ~(s.DEF | s.CLASS_DEF | s.IMPORT | s.ALIAS_DEF)
_WIDTH = 5

Token = tuple[int, int, int, int]
"""The line, column, length and modifiers."""


class Full(NamedTuple):
    result_id: str
    data: list[int]


class TokenEdit(NamedTuple):
    start: int
    delete_count: int
    data: list[int]


class Delta(NamedTuple):
    result_id: str
    edits: list[TokenEdit]


class _Run(NamedTuple):
    """The encoded tokens on a function's lines, counted from its `def`, and what they rest on."""

    data: Sequence[int]
    last_line: int
    scopes: list[Scope]
    header: list[Token]
    names: frozenset[str]
    effects: object


class Tokens:
    """One document's tokens, as they were last sent."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._results = 0
        self._data = array("I")
        self._module: Module | None = None
        self._revision = 0
        self._runs: dict[Unit, _Run] = {}
        self._sizes: list[int] = []
        """For each function, the integers from the end of the one before to its own end."""
        self._places: dict[Unit, int] = {}
        self._globals: set[tuple[str, int]] = set()

    def full(self, document: Document) -> Full:
        self._update(document)
        return Full(str(self._results), self._data.tolist())

    def delta(self, document: Document, previous_id: str) -> Full | Delta:
        """The changes since the last result, or everything if the client holds another."""
        if not self._results or previous_id != str(self._results):
            return self.full(document)
        edits = self._update(document)
        return Delta(str(self._results), edits)

    def between(
        self, document: Document, first_line: int, last_line: int, origin: int = 1
    ) -> list[int]:
        """The tokens of some lines. `origin` is the line that the client counts as its first."""
        tokens: list[Token] = []
        for unit in document.units_between(first_line, last_line):
            mentions = index_of(document, unit).between(first_line, last_line)
            tokens += self._tokens(document, mentions, origin)
        return _encode(sorted(tokens)).tolist()

    def _update(self, document: Document) -> list[TokenEdit]:
        module, edits = document.analysis.module, []
        if module is not self._module:
            self._runs = {}
            edits = self._rebuild(document)
        elif document.revision != self._revision:
            growths = document.edited_functions(self._revision)
            if growths and self._can_replace(module, growths):
                # From the last to the first, so that each edit counts in the data as it was sent.
                for unit in sorted(growths, key=self._places.__getitem__, reverse=True):
                    edits[:0] = self._replace_run(document, unit, growths[unit])
            else:
                edits = self._rebuild(document)
        self._module, self._revision = module, document.revision
        self._results += 1
        return edits

    def _can_replace(self, module: Module, functions: Iterable[Unit]) -> bool:
        """Whether their runs change by themselves. Those of neighbours may share a token."""
        runs = {unit: self._runs.get(unit) for unit in functions}
        if not all(
            run and run.data and run.effects == _effects(module, u) for u, run in runs.items()
        ):
            return False
        places = sorted(map(self._places.__getitem__, runs))
        return all(any(self._sizes[one + 1 : other]) for one, other in pairwise(places))

    def _replace_run(self, document: Document, unit: Unit, added_lines: int) -> list[TokenEdit]:
        """After edits inside one function: its tokens change, and the next one's distance."""
        old, (first, last) = self._runs[unit], _lines_of(unit)
        beside = index_of(document, document.analysis.module.skeleton).between(first, last)
        run = self._runs[unit] = self._run(document, unit, self._tokens(document, beside, first))
        place = self._places[unit]
        end = sum(self._sizes[: place + 1])
        start = end - len(old.data)
        self._sizes[place] += len(run.data) - len(old.data)

        fresh = array("I", run.data) + self._data[end : end + _WIDTH]
        fresh[0] = self._data[start]
        if end < len(self._data):
            fresh[-_WIDTH] += added_lines - (run.last_line - old.last_line)
        edits = _difference(self._data[start : end + _WIDTH], fresh, start)
        self._data[start : end + _WIDTH] = fresh
        return edits

    def _rebuild(self, document: Document) -> list[TokenEdit]:
        """Lay the functions' runs between the skeleton's tokens, encoding only the stale runs."""
        module = document.analysis.module
        known, self._runs, self._sizes, self._places = self._runs, {}, [], {}
        before, self._globals = self._globals, _global_modifiers(module)
        recoloured = {name for name, _ in before ^ self._globals}
        loose = self._tokens(document, index_of(document, module.skeleton).mentions, 0)
        data, line, taken = array("I"), 1, 0
        for unit in document.units_between(1, len(document.source.lines))[1:]:
            size, (first, last) = len(data), _lines_of(unit)
            start, stop = bisect_left(loose, (first,)), bisect_left(loose, (last + 1,))
            if start > taken:
                _append(data, _encode(loose[taken:start]), -line)
                line = loose[start - 1][0]
            header = [(token[0] - first, *token[1:]) for token in loose[start:stop]]
            run = known.get(unit)
            is_same = run and run.scopes is unit.scopes and run.header == header
            if not run or not is_same or not recoloured.isdisjoint(run.names):
                run = self._run(document, unit, header)
            if run.data:
                _append(data, run.data, first - line)
                line = first + run.last_line
            taken, self._runs[unit], self._places[unit] = stop, run, len(self._sizes)
            self._sizes.append(len(data) - size)
        if loose[taken:]:
            _append(data, _encode(loose[taken:]), -line)
        old, self._data = self._data, data
        return _difference(old, data, 0)

    def _run(self, document: Document, unit: Unit, header: list[Token]) -> _Run:
        index = index_of(document, unit)
        tokens = sorted(header + self._tokens(document, index.mentions, unit.line(unit.node)))
        last_line = tokens[-1][0] if tokens else 0
        names = frozenset(mention.occurrence.name for mention in index.mentions)
        effects = _effects(document.analysis.module, unit)
        return _Run(_encode(tokens), last_line, unit.scopes, header, names, effects)

    def _tokens(self, document: Document, mentions: Iterable[Mention], origin: int) -> list[Token]:
        module, tokens = document.analysis.module, []
        known: dict[tuple[Scope, str], int] = {}
        for mention in mentions:
            occurrence, _, start, end = mention
            key = occurrence.scope, occurrence.name
            if key not in known:
                known[key] = _modifiers(module, *key)
            if modifiers := known[key]:
                line = mention.line
                text = document.source.line(line)
                if not text.isascii():
                    start = to_units(text, start, self._encoding)
                    end = to_units(text, end, self._encoding)
                if writes(occurrence):
                    modifiers |= _BIT["write"]
                tokens.append((line - origin, start, end - start, modifiers))
        return tokens


def _lines_of(function: Unit) -> tuple[int, int]:
    return function.line(function.node), function.node.end_lineno + function.offset


def _modifiers(module: Module, scope: Scope, name: str) -> int:
    """None at all in a string annotation, which keeps a string's colour."""
    outer: Scope | None = scope
    while outer and not outer.evaluated:
        if outer.type == s.QUOTED:
            return 0
        outer = outer.parent
    kind = kind_in(module, scope, name)
    if kind == GLOBAL and _is_assigned(module, name):
        return _BIT[kind] | _BIT["assigned"]
    return _BIT[kind]


def _is_assigned(module: Module, name: str) -> bool:
    binders = (module.scope, *module.global_binders(name))
    return any(scope.bound.get(name, 0) & _ASSIGNS for scope in binders)


def _global_modifiers(module: Module) -> set[tuple[str, int]]:
    """All that a function's tokens take from the rest of the file."""
    names = [name for name, roles in module.scope.bound.items() if roles & _ASSIGNS]
    names += (name for name in declared_globals(module) if _is_assigned(module, name))
    assigned = {(name, _BIT["assigned"]) for name in names}
    return assigned | {(name, _BIT[GLOBAL]) for name in module.builtins if module.binds(name)}


def _effects(module: Module, function: Unit) -> object:
    """All that other tokens take from a function: its captures, and the globals that it binds."""
    declared = {
        (name, scope.bound.get(name))
        for scope in module.declarers.get(function, ())
        for name in scope.declared
    }
    return declared, unit_blocks(function)[function.scope].free - s.CLASS_CELLS


def _encode(tokens: Iterable[Token]) -> "array[int]":
    data: list[int] = []
    last_line = last_column = 0
    for line, column, length, modifiers in tokens:
        if line != last_line:
            last_column = 0
        data += line - last_line, column - last_column, length, 0, modifiers
        last_line, last_column = line, column
    return array("I", data)


def _append(data: MutableSequence[int], run: Sequence[int], lines_down: int) -> None:
    data.extend(run)
    data[-len(run)] += lines_down


def _difference(old: "array[int]", new: "array[int]", offset: int) -> list[TokenEdit]:
    """At most one edit, of whole tokens."""
    if old == new:
        return []
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    return [TokenEdit(offset + head, len(old) - head - tail, new[head : len(new) - tail].tolist())]


def _shared(old: Sequence[int], new: Sequence[int]) -> int:
    equal = next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
    return equal - equal % _WIDTH
