"""What the walk sets aside for the rules, where a node alone would not say enough.

The walk makes only cheap tests. The rule decides whether there is a fault.
"""

import ast
from typing import Any, NamedTuple

from scope_ls.semantics.versions import Version
from scope_ls.syntax.nodes import Arrow, BreakLevels, Broken


class DebugName(NamedTuple):
    """A binding of `__debug__`, or of an attribute of that name."""

    node: Any
    role: int


class Keywords(NamedTuple):
    """Arguments among which a keyword is repeated, or is `__debug__`."""

    owner: ast.Call | ast.ClassDef


class Walrus(NamedTuple):
    node: ast.NamedExpr
    iterable: ast.expr | None
    """The comprehension iterable that it stands in."""


class Generic(NamedTuple):
    """A definition with type parameters."""

    owner: Any


class AsyncComprehension(NamedTuple):
    """A list, set or dict comprehension that awaits, outside the body of an `async def`."""

    node: ast.expr


class AsyncGenerator(NamedTuple):
    """A function that both yields and awaits."""

    node: Any


class ScopeInAnnotation(NamedTuple):
    """A lambda or comprehension directly in an annotation scope."""

    node: ast.expr


class NewSyntax(NamedTuple):
    """A form that the target cannot parse."""

    node: Any
    form: str
    since: Version


class LoopRebinding(NamedTuple):
    """A `for`, `with` or `except` that binds a variable of a loop around it."""

    name: str
    statement: Any
    loop: Any


class DeepNesting:
    """The unit may nest more blocks than the compiler has room for. Noted once for a unit."""


CANDIDATE_TYPES = frozenset[type](
    {
        # Every node of these types is set aside.
        *(ast.Global, ast.Nonlocal, ast.Match, Arrow, BreakLevels, Broken),
        # Of these, only a node that is unusual in itself or in its place.
        *(ast.AsyncFor, ast.AsyncWith, ast.Await, ast.Yield, ast.YieldFrom),
        *(ast.Break, ast.Continue, ast.Return, ast.ExceptHandler, ast.Import, ast.ImportFrom),
        *(ast.JoinedStr, ast.List, ast.Tuple, ast.Starred, ast.Subscript, ast.arguments),
        *(DebugName, Keywords, Walrus, Generic, AsyncComprehension, AsyncGenerator),
        *(ScopeInAnnotation, NewSyntax, LoopRebinding, DeepNesting),
    }
)

ANNOTATION_READERS = frozenset(
    {"get_type_hints", "get_annotations", "signature", "register", "validate_call"}
)
POOL_METHODS = frozenset(
    {"apply", "apply_async", "submit", "map", "map_async", "imap", "imap_unordered"}
    | {"starmap", "starmap_async"}
)
SENDERS = POOL_METHODS | {
    *(
        "dump",
        "dumps",
        "Pool",
        "ProcessPoolExecutor",
        "Process",
        "start",
        "spawn",
        "run_in_executor",
    )
}
NOTABLE_CALLEES = ANNOTATION_READERS | SENDERS | {"set_start_method"}
"""The last names of the callees that are worth resolving in every function."""
