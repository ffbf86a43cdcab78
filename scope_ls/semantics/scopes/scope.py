"""The lexical tree of scopes, and which of them owns a name.

The tree follows the text: a comprehension is a scope here even where the compiler inlines it.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from scope_ls.semantics.versions import CLASS_CELL_SINCE

if TYPE_CHECKING:
    from scope_ls.semantics.scopes.unit import Unit

# Types of scope.
MODULE = "module"
CLASS = "class"
FUNCTION = "function"
LAMBDA = "lambda"
COMPREHENSION = "comprehension"
GENERATOR = "generator"
ANNOTATION = "annotation"
TYPE_PARAMETERS = "type-parameters"
TYPE_VARIABLE = "type-variable"  # a type parameter's bound or default
TYPE_ALIAS = "type-alias"
QUOTED = "quoted"  # a string annotation, which the compiler never sees

SEES_CLASS = frozenset({ANNOTATION, TYPE_PARAMETERS, TYPE_VARIABLE, TYPE_ALIAS, QUOTED})
COMPREHENSIONS = frozenset({COMPREHENSION, GENERATOR})
RUNS_IN_PLACE = frozenset({CLASS, COMPREHENSION, TYPE_PARAMETERS})
CLASS_CELLS = frozenset(CLASS_CELL_SINCE)

# Roles: the ways a name can occur. They are plain bits because enum flags are slow.
READ = 0
ASSIGN = 1 << 0
AUGMENT = 1 << 1
ANNOTATED_ASSIGN = 1 << 2
BARE_ANNOTATION = 1 << 3
WALRUS = 1 << 4
DELETE = 1 << 5
IMPORT = 1 << 6
DEF = 1 << 7
CLASS_DEF = 1 << 8
PARAMETER = 1 << 9
FOR_TARGET = 1 << 10
WITH_TARGET = 1 << 11
EXCEPT_TARGET = 1 << 12
MATCH_CAPTURE = 1 << 13
TYPE_PARAMETER = 1 << 14
ALIAS_DEF = 1 << 15
GUESSED = 1 << 16  # seems to be bound by text that does not parse
GLOBAL = 1 << 17
NONLOCAL = 1 << 18
TYPING_ONLY = 1 << 19  # in `Scope.bound`, replaces the role under `if TYPE_CHECKING`

GIVES_VALUE = ~(AUGMENT | BARE_ANNOTATION | DELETE | GLOBAL | NONLOCAL | TYPING_ONLY)
STORES = GIVES_VALUE | AUGMENT
UNBINDS = DELETE | EXCEPT_TARGET
ANNOTATES = ANNOTATED_ASSIGN | BARE_ANNOTATION
VARIABLE = ASSIGN | AUGMENT | ANNOTATES | WALRUS | PARAMETER
TARGETS = FOR_TARGET | WITH_TARGET | EXCEPT_TARGET
HOLDS_DATA = (VARIABLE | TARGETS | MATCH_CAPTURE) & ~BARE_ANNOTATION
DEFINES = IMPORT | DEF | CLASS_DEF


class Binding(NamedTuple):
    """An occurrence of a name other than a read."""

    name: str
    """Mangled."""
    role: int
    node: Any
    """A `Name`, an `arg`, an `alias`, a definition, a handler, a pattern or a declaration."""


TraceItem: TypeAlias = "ast.Name | Binding | Scope | Unit | ast.stmt | int"

# Marks in a trace: the shape of the control flow, as the definite-assignment pass needs it.
FORK, ARM, JOIN = 0, 1, 2  # one of the arms runs
MAYBE, END_MAYBE = 3, 4  # this may not run
LOOP, BREAK, LOOP_ELSE = 5, 6, 7  # ends with JOIN
FINALLY, END_FINALLY = 8, 9  # after a FORK around the rest of the statement
STOP = 10  # control does not go on from here
END_HANDLER = 11  # unbinds the innermost `except ... as` name
UNEVALUATED, END_UNEVALUATED = 12, 13  # compiled, but never run


class Frame(NamedTuple):
    """A block that a jump has to leave, within its scope."""

    kind: str
    node: Any
    outer: Frame | None

    def outward(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.outer


# Kinds of frame.
IN_LOOP = "loop"
IN_WITH = "with"
IN_TRY = "try"  # the body, where there are handlers
IN_HANDLER = "except"
IN_STAR_HANDLER = "except*"
BEFORE_FINALLY = "try-finally"  # all of the statement but its `finally` body
IN_FINALLY = "finally"


class Scope:
    """One block, and what happens to names in it.

    `trace` holds, in the order of the statements: a `Name` for each read, a `Binding` for each
    other occurrence, a `Scope` or a `Unit` for each inner block, each import statement, and marks.
    """

    __slots__ = (
        "awaits",
        "bound",
        "chains",
        "declared",
        "evaluated",
        "frame",
        "mangles_only",
        "name",
        "node",
        "outer",
        "outer_now",
        "parent",
        "private",
        "trace",
        "type",
        "unit",
        "yields",
    )
    outer: set[str]
    """The names that this scope, or one within it and its unit, reads from outside."""
    outer_now: set[str]
    """Those of them that are read while this scope itself runs."""

    def __init__(self, type: str, name: str, node: Any, parent: Scope | None, unit: Unit) -> None:
        self.type = type
        self.name = name
        self.node = node
        self.parent = parent
        self.unit = unit
        self.trace: list[TraceItem] = []
        self.bound: dict[str, int] = {}
        """The roles in which each name is bound here, declared names included."""
        self.chains: dict[ast.Name, ast.Attribute] = {}
        """`a.b.c` by its `a`, unless that is `self`."""
        self.declared: dict[str, int] = {}
        """GLOBAL or NONLOCAL, written or implied by a comprehension's walrus."""
        self.private: str | None = parent.private if parent else None
        """The class whose name is used for mangling."""
        self.mangles_only: set[str] | None = parent.mangles_only if parent else None
        """In the header of a generic class, only its type parameters are mangled."""
        self.frame: Frame | None = None
        """Where this scope stands within its parent."""
        self.evaluated = True
        """False in annotations that are lazy or quoted, and under `if TYPE_CHECKING`."""
        self.yields = False
        self.awaits = False
        """Whether the compiler takes it for a coroutine, as it does any scope with an `await`."""

    def mangle(self, name: str) -> str:
        if name[:2] != "__" or not self.private or name[-2:] == "__" or "." in name:
            return name
        if self.mangles_only is not None and name not in self.mangles_only:
            return name
        prefix = self.private.lstrip("_")
        return f"_{prefix}{name}" if prefix else name

    def owner(self, name: str) -> Scope:
        """The scope that the (mangled) name belongs to when used here: the module, if no other."""
        declared = self.declared.get(name, 0)
        if declared & GLOBAL:
            return self.module
        if not declared and name in self.bound:
            return self
        visible = self.visible_class
        if visible and not declared:
            if visible.declared.get(name, 0) & GLOBAL:
                return self.module
            if name in visible.bound and name not in visible.declared:
                return visible
        return self.enclosing_owner(name)

    def enclosing_owner(self, name: str) -> Scope:
        """The scope that the name would belong to if this one said nothing about it."""
        scope = self.parent or self
        while scope.parent:
            if scope.type == CLASS:
                if name in CLASS_CELLS and CLASS_CELL_SINCE[name] <= self.unit.dialect.target:
                    return scope
            elif name in scope.declared:
                if scope.declared[name] & GLOBAL:
                    return scope.module
            elif name in scope.bound:
                return scope
            scope = scope.parent
        return scope

    @property
    def module(self) -> Scope:
        scope = self
        while scope.parent:
            scope = scope.parent
        return scope

    @property
    def is_async_function(self) -> bool:
        return self.type == FUNCTION and type(self.node) is ast.AsyncFunctionDef

    @property
    def walrus_home(self) -> Scope:
        """The scope in which `:=` binds when it is written here."""
        scope = self
        if scope.type in COMPREHENSIONS:
            while scope.parent and (scope.type in COMPREHENSIONS or scope.type == ANNOTATION):
                scope = scope.parent
        return scope

    @property
    def visible_class(self) -> Scope | None:
        """The class body that this scope can read, as only annotation scopes can."""
        scope = self
        while scope.type in SEES_CLASS and scope.parent:
            scope = scope.parent
        return scope if scope is not self and scope.type == CLASS else None

    @property
    def host(self) -> Scope:
        """The scope whose run this one is part of: itself, unless it runs in place."""
        scope = self
        while scope.type in RUNS_IN_PLACE and scope.parent:
            scope = scope.parent
        return scope

    @property
    def outermost(self) -> Scope:
        """The scope of the top level that holds this one: other code reaches it by that name."""
        scope = self
        while scope.parent and scope.parent.parent:
            scope = scope.parent
        return scope

    @property
    def children(self) -> list[Scope]:
        """The scopes directly within, those of other units included."""
        inner = (Scope, type(self.unit))
        found: list[Any] = [item for item in self.trace if type(item) in inner]
        return [item if type(item) is Scope else item.scope for item in found]

    @property
    def is_generic(self) -> bool:
        return bool(getattr(self.node, "type_params", None))

    @property
    def own_children(self) -> list[Scope]:
        """Those of this unit alone."""
        return [item for item in self.trace if type(item) is Scope]

    def walk(self) -> Iterator[Scope]:
        """This scope and all within it, each before its children."""
        pending = [self]
        while pending:
            scope = pending.pop()
            yield scope
            pending += reversed(scope.children)

    def bindings(self, name: str | None = None) -> list[Binding]:
        """Those in this scope: all, or of one name."""
        return [item for item in self.trace if type(item) is Binding and name in (None, item.name)]

    def reads(self) -> Iterator[tuple[ast.Name, bool]]:
        """Each read in this scope, and whether it is ever evaluated."""
        unevaluated = 0 if self.evaluated else 1
        for item in self.trace:
            if type(item) is ast.Name:
                yield item, not unevaluated
            elif type(item) is int and item >= UNEVALUATED:
                unevaluated += 1 if item == UNEVALUATED else -1
