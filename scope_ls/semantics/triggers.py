"""What the flow analysis hands to the rules. A rule names the types that trigger it."""

import ast
from enum import Enum, auto
from typing import NamedTuple

from scope_ls.semantics.modules.project import Location
from scope_ls.semantics.scopes.occurrences import Occurrence, Place
from scope_ls.semantics.scopes.scope import Scope


class Reason(Enum):
    """Why a finding is lowered to `info`: a sign that its author has ruled the path out."""

    EMPTY_LOOP = auto()
    FIRST_ITERATION = auto()
    LISTED_CASES = auto()
    SAME_TEST = auto()
    NAMED_EXIT = auto()
    ENVIRONMENT = auto()
    EARLIER_FAILURE = auto()
    UNKNOWN_CALLEE = auto()
    DECLARED = auto()
    UNREACHABLE = auto()
    LATER_CELL = auto()
    TOO_COMPLEX = auto()


class Turn(Enum):
    """What happens at a step that a user may be shown."""

    TRUE = auto()
    FALSE = auto()
    RAISES = auto()
    MAY_RAISE = auto()
    NOT_HANDLED = auto()
    SWALLOWS = auto()
    RETURNS = auto()
    EMPTY = auto()
    LOOP_ENDS = auto()
    CASE_MATCHES = auto()
    CASE_MISSES = auto()
    NO_CASE_MATCHES = auto()


class Waypoint(NamedTuple):
    place: Place
    turn: Turn
    caught: tuple[str, ...] = ()
    """For an exception, what the handler that takes it names."""


class UnboundRead(NamedTuple):
    """A read of a variable that has no value, always or on one path."""

    read: Occurrence
    unbinder: Occurrence | None = None
    """The `del` or the `except ... as` that left the name unbound."""
    path: tuple[Waypoint, ...] = ()
    call: Place | None = None
    """Where the function that holds the read is called or handed on."""
    reason: Reason | None = None
    always_fails: bool = False


class UnresolvedRead(NamedTuple):
    """A global lookup that nothing in the file, and no builtin, answers."""

    read: Occurrence
    is_evaluated: bool
    reason: Reason | None = None
    is_certain: bool = True
    """False if it may be a probe, or if other code has had the chance to bind the name."""


class OpenRead(NamedTuple):
    """Likewise, in a namespace that gets names which we cannot list."""

    read: Occurrence
    opener: Place


class MainGuardRead(NamedTuple):
    """A function's read of a global that only the main guard binds, and an importer's call."""

    read: Occurrence
    binding: Occurrence
    call: Location


class LateBinding(NamedTuple):
    """A closure that may run after its loop has rebound a variable that it reads."""

    read: Occurrence
    closure: Scope
    rebinding: Occurrence
    handed_on: Place
    reason: Reason | None


class HidingVariable(NamedTuple):
    """It is named like a builtin, an import or a definition, and the unit may use it as one."""

    owner: Scope
    name: str


class HiddenInClass(NamedTuple):
    """A member that has an outer namesake, and the reads in its class body that find it."""

    member: Occurrence
    reads: tuple[Occurrence, ...]


class ReboundDefault(NamedTuple):
    """A default argument's read of a global that has several bindings."""

    read: Occurrence
    function: Scope


class CallsExec(NamedTuple):
    function: Scope


class AnnotationsRead(NamedTuple):
    """Code that evaluates the annotations of a function or a class of this file."""

    reader: Place
    name: str
    """The reader's qualified name."""
    holder: Scope
    """Where the annotations stand."""
    annotations: tuple[ast.expr, ...]


class Start(Enum):
    """How a process starts."""

    DEFAULT = auto()
    FORK = auto()
    AFRESH = auto()  # by spawn or forkserver
    UNKNOWN = auto()


class Sending(NamedTuple):
    """A call that hands objects to pickle, or to another process."""

    call: Place
    values: tuple[ast.expr, ...]
    iterables: tuple[ast.expr, ...] = ()
    """Only their items are sent."""
    worker: ast.expr | None = None
    """What the other process calls."""
    maker: Place | None = None
    """The call that makes the pool or the process."""
    start: Start = Start.UNKNOWN
    is_inherited: bool = False
    """A forked process gets the values without pickling."""


class MissingExports(NamedTuple):
    """The names that a module's `__all__` surely holds, and that nothing in the file binds."""

    scope: Scope
    names: frozenset[str]


class UnreadLocal(NamedTuple):
    binding: Occurrence


class ShadowingLocal(UnreadLocal):
    """An outer variable has the same name."""
