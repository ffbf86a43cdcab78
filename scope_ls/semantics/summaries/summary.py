"""What a call does. The records hold no nodes and no words, so they compare by value."""

from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from scope_ls.semantics.flow.feasibility.claims import Claim


class Raised(NamedTuple):
    """The exceptions that an operation raises. No names at all means any."""

    names: tuple[str, ...] = ()
    is_rare: bool = False
    """It is expected only where a handler asks for it by name."""
    is_exact: bool = False
    """It can be nothing else, as with `raise KeyError`."""


ANYTHING = Raised()
HARDLY_ANYTHING = Raised(("",), is_rare=True)


class Result(Enum):
    UNKNOWN = auto()
    OBJECT = auto()  # never None
    BOOL = auto()
    FILLED = auto()  # a sequence with items
    COLLECTION = auto()  # empty without arguments, else of its argument's items
    SAME_LENGTH = auto()  # as many items as its first argument
    VIEW = auto()  # as many items as its receiver


class Use(Enum):
    """What becomes of a function, a generator or a coroutine that is an argument."""

    UNKNOWN = auto()
    CALLS = auto()  # at once, and keeps nothing
    CONSUMES = auto()  # draws all its items at once
    DRAWS = auto()  # is done with each item before it draws the next
    WRAPS = auto()  # the result is a function that carries it on
    ITERATES = auto()  # the result is an iterator or an awaitable that carries it on
    KEEPS = auto()  # to run it later


class Change(Enum):
    """What a method does to the container that it is called on."""

    NONE = auto()
    ADDS_ONE = auto()
    ADDS_MANY = auto()
    REMOVES = auto()


class Swallows(Enum):
    """Which exceptions the context manager that it returns stops."""

    UNKNOWN = auto()
    NOTHING = auto()
    ANY = auto()
    ARGUMENTS = auto()
    EXPECTED = auto()  # in a test, the one that the block's last statement must raise


Term: TypeAlias = "str | tuple[str, tuple[Term, ...]]"
"""A stable expression: a name or a literal, or an operator with its operands."""


class Proof(NamedTuple):
    """What a return shows of the arguments."""

    positional: tuple[str, ...]
    parameters: frozenset[str]
    defaults: tuple[tuple[str, Any], ...]
    """Those that are literals."""
    ways: tuple[tuple[tuple[Term, Claim], ...], ...]
    """The claims of one of these all hold."""


class Summary(NamedTuple):
    never_returns: bool = False
    raises: Raised = ANYTHING
    proof: Proof | None = None
    assigns: tuple[str, ...] = ()
    """The outer variables, and the attributes of `self`, that the callee itself assigns."""
    is_pure: bool = False
    """The same arguments give the same result."""
    result: Result = Result.UNKNOWN
    use: Use = Use.UNKNOWN
    change: Change = Change.NONE
    swallows: Swallows = Swallows.UNKNOWN
    waits: bool = False
    """For the thread, the future or the tasks that it is given."""


class OuterRead(NamedTuple):
    name: str
    ordinal: int
    """Among the occurrences of that variable within the function."""


class OuterUse(NamedTuple):
    """What a function takes from the scopes around it."""

    reads: tuple[OuterRead, ...]
    """Those that it makes whatever its caller has set up."""
    calls: tuple[tuple[str, bool], ...]
    """Likewise: each callee's spelling, and whether its result is iterated or awaited."""
