"""The fix that gives a closure its own copy of a variable, as a default."""

import ast
from collections.abc import Iterator

from scope_ls.rules.findings import Edit, Fix
from scope_ls.semantics.scope import Scope
from scope_ls.syntax.nodes import Arrow, Broken
from scope_ls.syntax.source import Span

Position = tuple[int, int]


def bind_as_default(closure: Scope, name: str) -> Iterator[Fix]:
    is_unsure = any(type(site.node) in (Broken, Arrow) for site in closure.unit.sites)
    if is_unsure or type(closure.node) is ast.GeneratorExp:
        return
    previous, (line, column) = _last_token_of_parameters(closure)
    default = f"{name}={name}"
    if closure.node.args.kwarg:
        text = {"(": "", ",": " ", "lambda": " "}[previous] + f"{default},"
        text += " " * (previous == "(")
    else:
        text = {"(": "", ",": " ", "lambda": " "}.get(previous, ", ") + default
    yield Fix(f"Bind '{name}' as a default", (Edit(Span(line, column, line, column), text),))


def _last_token_of_parameters(closure: Scope) -> tuple[str, Position]:
    """The token after which a parameter with a default can go, and its end."""
    import tokenize

    unit, node = closure.unit, closure.node
    span = unit.span(node)
    is_lambda = isinstance(node, ast.Lambda)
    body = unit.span(node.body if is_lambda else node.body[0])
    stop = unit.span(node.args.kwarg)[:2] if node.args.kwarg else None
    # The bracket joins the lines, whatever their indentation.
    lines = iter(f"({unit.source.slice(Span(*span[:2], *body[:2]))}\n".split("\n"))
    seen: list[tuple[str, Position]] = []
    depth, lambdas, is_list = -1, 0, False
    for token in tokenize.generate_tokens(lambda: next(lines) + "\n"):
        if token.type in (tokenize.COMMENT, tokenize.NL):
            continue
        text, (row, column) = token.string, token.end
        end = span.line + row - 1, column + (span.column - 1 if row == 1 else 0)
        if stop and end > stop:
            return seen[-2]
        if token.type == tokenize.OP and text in "([{":
            depth += 1
            is_list = text == "(" if depth == 1 else is_list
        elif token.type == tokenize.OP and text in ")]}":
            depth -= 1
        lambdas += (text == "lambda") - (text == ":") if is_lambda and not depth else 0
        if not depth and (text == ":" and not lambdas if is_lambda else is_list):
            break
        seen.append((text, end))
    return seen[-1]
