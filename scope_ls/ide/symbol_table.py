"""A module's symbol table, as plain data."""

from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from scope_ls.semantics.compiler.code_objects import CodeNames, code_names
from scope_ls.semantics.compiler.kinds import kind_in
from scope_ls.semantics.compiler.resolve import FREE, Block, is_only_text, module_blocks
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.source import Span

_DECLARES = s.GLOBAL | s.NONLOCAL

# The roles that give each flag, in the meaning that the standard `symtable` module has for it.
_FLAGS = {
    "parameter": s.PARAMETER,
    "type-parameter": s.TYPE_PARAMETER,
    "imported": s.IMPORT,
    "assigned": ~(s.PARAMETER | s.IMPORT | s.TYPING_ONLY | _DECLARES),
    "annotated": s.ANNOTATED_ASSIGN | s.BARE_ANNOTATION,
    "declared-global": s.GLOBAL,
    "declared-nonlocal": s.NONLOCAL,
}


class Symbol(NamedTuple):
    name: str
    """As the compiler has it: normalised and mangled."""
    kind: str
    flags: tuple[str, ...]
    """Empty for a free variable that the scope only passes on, or that the compiler added."""


class ScopeEntry(NamedTuple):
    name: str
    type: str
    line: int
    parent: int | None
    symbols: list[Symbol]
    inlined: bool
    code: CodeNames | None
    """None for a scope that gets no code object of its own."""


class OccurrenceEntry(NamedTuple):
    spelling: str
    mangled: str | None
    span: Span
    scope: int
    kind: str


class SymbolTable(NamedTuple):
    scopes: list[ScopeEntry]
    """The module first, and each scope before its children. Entries refer to them by index."""
    occurrences: list[OccurrenceEntry]
    """In the order of the text."""


def symbol_table(module: Module) -> SymbolTable:
    blocks = module_blocks(module.scope)
    codes = code_names(blocks)
    table = SymbolTable([], [])

    def add(block: Block, parent: int | None) -> None:
        scope, index = block.scope, len(table.scopes)
        found = [occurrence for part in block.scopes for occurrence in occurrences(part)]
        # An annotation that is never compiled is shown as part of the code around it.
        if parent is not None and scope.type == s.ANNOTATION and block not in codes:
            index = parent
        else:
            symbols = _symbols(module, block, found)
            entry = scope.name, scope.type, _line(scope), parent, symbols, block.inlined
            table.scopes.append(ScopeEntry(*entry, codes.get(block)))
        table.occurrences.extend(_entry(module, occurrence, index) for occurrence in found)
        for child in sorted(block.children, key=_start):
            if child.scope.type != s.QUOTED:
                add(child, index)

    add(blocks[module.scope], None)
    table.occurrences.sort(key=lambda entry: entry.span)
    return table


def _line(scope: Scope) -> int:
    return scope.unit.line(scope.node) if scope.parent else 1


def _start(block: Block) -> tuple[int, int]:
    return _line(block.scope), block.scope.node.col_offset


def _symbols(module: Module, block: Block, found: list[Occurrence]) -> list[Symbol]:
    scope = block.scope
    if is_only_text(scope):
        return []
    roles = {occurrence.name: 0 for occurrence in found} | scope.bound
    for occurrence in found:
        roles[occurrence.name] |= occurrence.role
    if "__type_params__" in roles and "__type_params__" in block.bound:
        roles["__type_params__"] |= s.ASSIGN
    read = {occurrence.name for occurrence in found if occurrence.role == s.READ}
    symbols = [
        Symbol(
            name,
            kind_in(module, scope, name),
            tuple(_flags(role | scope.declared.get(name, 0), name in read)),
        )
        for name, role in roles.items()
    ]
    unwritten = [name for name in block.storage if name not in roles]
    return symbols + [
        Symbol(name, FREE, ()) for name in unwritten if block.storage_of(name) == FREE
    ]


def _flags(roles: int, is_read: bool) -> Iterator[str]:
    yield from (flag for flag, mask in _FLAGS.items() if roles & mask)
    if is_read:
        yield "used"


def _entry(module: Module, occurrence: Occurrence, scope: int) -> OccurrenceEntry:
    span = occurrence.span
    spelling = module.source.slice(span)
    mangled = None if occurrence.name == normalize("NFKC", spelling) else occurrence.name
    kind = kind_in(module, occurrence.scope, occurrence.name)
    return OccurrenceEntry(spelling, mangled, span, scope, kind)
