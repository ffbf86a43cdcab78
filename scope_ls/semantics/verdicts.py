"""What the flow analysis concludes. Rules follow these as leads, by type."""

from typing import Any, NamedTuple

from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.source import Span


class Place(NamedTuple):
    """A node, with the scope that can say where it is now."""

    node: Any
    scope: Scope

    @property
    def span(self) -> Span:
        return self.scope.unit.span(self.node)


class Waypoint(NamedTuple):
    place: Place
    text: str


class UnboundRead(NamedTuple):
    read: Occurrence
    unbinder: Occurrence | None = None
    """The `del` or the `except ... as` that left the name unbound."""
    path: tuple[Waypoint, ...] = ()
    call: Place | None = None
    """Where the function that holds the read is called or handed on."""
    reason: str | None = None
    """What the verdict hangs on that we cannot know."""


class AlwaysUnbound(UnboundRead):
    pass


class SometimesUnbound(UnboundRead):
    pass


class UnboundByLoop(UnboundRead):
    """Unbound only if a loop never ran, or if no earlier pass bound the name."""


class OutlivedVariable(UnboundRead):
    """A closure reads a variable that is deleted before the closure runs."""


class MissingName(NamedTuple):
    """A global lookup that nothing answers."""

    read: Occurrence
    is_evaluated: bool


class UndefinedName(MissingName):
    pass


class HiddenClassVariable(MissingName):
    pass


class MismangledName(MissingName):
    pass


class TypingOnlyName(MissingName):
    pass


class UndefinedExport(NamedTuple):
    name: str
    place: Place


class LateBinding(NamedTuple):
    read: Occurrence
    closure: Scope
    rebinding: Occurrence
    handed_on: Place
    is_seen_to_escape: bool


class UnreadLocal(NamedTuple):
    binding: Occurrence


class ShadowingLocal(UnreadLocal):
    """An outer variable has the same name."""
