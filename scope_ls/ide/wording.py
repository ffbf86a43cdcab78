"""Phrases that hovers, hints and refusals share. Code stands in backticks."""

from collections.abc import Sequence

from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.scope import Scope

_SCOPES = {
    s.MODULE: "the module",
    s.CLASS: "class `{}`",
    s.FUNCTION: "function `{}`",
    s.LAMBDA: "the lambda",
    s.COMPREHENSION: "the comprehension",
    s.GENERATOR: "the generator expression",
    s.ANNOTATION: "the annotation",
    s.TYPE_PARAMETERS: "the type parameter list",
    s.TYPE_VARIABLE: "the bound or default of `{}`",
    s.TYPE_ALIAS: "type alias `{}`",
    s.QUOTED: "the string annotation",
}


def title(scope: Scope) -> str:
    return _SCOPES[scope.type].format(scope.name)


def describe(scope: Scope) -> str:
    """Its title and its line."""
    return f"{title(scope)} (line {scope.unit.line(scope.node)})" if scope.parent else title(scope)


def file_name(path: str) -> str:
    """Within backticks nothing is markup, so only what could end them is spelt out."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in path)
    return "`{}`".format(shown.replace("`", r"\x60"))


def listing(items: Sequence[str], last: str = " and ", longest: int = 6) -> str:
    """Such as "a, b and c". A long list is cut short."""
    if len(items) > longest:
        shown = longest - 1
        return f"{', '.join(items[:shown])} and {len(items) - shown} more"
    return last.join(filter(None, (", ".join(items[:-1]), *items[-1:])))
