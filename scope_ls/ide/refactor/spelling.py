"""The edits that give each occurrence its new name, and keep working what shows the old one."""

import ast
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

from scope_ls.engine.document import Document
from scope_ls.ide.index import Mention, normalise
from scope_ls.ide.nodes import nodes_of
from scope_ls.ide.parts import name_span
from scope_ls.ide.refactor.refusal import Obstacle
from scope_ls.ide.variables import Variable, mentions_of
from scope_ls.semantics.exports import Entry, read_dunder_all
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

_FIELD_START = re.compile(r"\{[\s(]*$")
_SHOWS_SOURCE = re.compile(r"[\s)]*?(\s*=\s*)")
_NOT_FOR_A_LABEL = re.compile(r"""[{}"'\\]""")


def spelling_edits(
    document: Document, variable: Variable, new_name: str, linked: Container[ast.AST]
) -> list[Edit]:
    mentions = mentions_of(document, variable)
    edits = [_respell(mention, new_name, mention.occurrence.node in linked) for mention in mentions]
    nodes = {mention.occurrence.node: mention.occurrence.scope.unit for mention in mentions}
    edits += _label_edits(document, nodes)
    if variable.owner.type == s.MODULE and (listed := read_dunder_all(document.analysis.module)):
        entries = {entry.node: entry for entry in listed.entries if entry.name == variable.name}
        for entry in entries.values():
            edits += _respell_entry(entry, variable.owner.unit, normalise(new_name))
    return sorted(edits)


def part_edits(document: Document, parts: Mapping[Any, Unit], new_name: str) -> list[Edit]:
    """For attributes, keywords, and the names that `from` imports take."""
    edits = []
    for node, unit in parts.items():
        span = name_span(unit, node)
        name = getattr(node, "attr", None) or getattr(node, "arg", None) or node.name
        if normalise(document.source.slice(span)) != name:
            raise Obstacle(f"The `{name}` on line {span.line} is split or escaped.")
        edits.append(Edit(span, new_name))
    return edits + _label_edits(document, parts)


def _label_edits(document: Document, nodes: Mapping[Any, Unit]) -> list[Edit]:
    edits: list[Edit] = []
    for unit in set(nodes.values()):
        for node in nodes_of(document.analysis.module, unit):
            is_field = type(node).__name__ in ("FormattedValue", "Interpolation")
            if is_field and not nodes.keys().isdisjoint(ast.walk(vars(node)["value"])):
                edits += _keep_label(unit, vars(node)["value"])
    return edits


def _respell(mention: Mention, new_name: str, is_linked: bool) -> Edit:
    _, role, node, scope = mention.occurrence
    if role != s.IMPORT or is_linked:
        return Edit(mention.span, new_name)
    whole = scope.unit.span(node)
    if node.asname:
        is_needless = node.name == new_name and whole.line == whole.end_line
        return Edit(whole if is_needless else mention.span, new_name)
    # `import a.b as c` would bind the submodule, where `import a.b` binds the package.
    alias = f", {mention.text} as {new_name}" if "." in node.name else f" as {new_name}"
    return Edit(Span(*whole[2:], *whole[2:]), alias)


def _respell_entry(entry: Entry, skeleton: Unit, new_name: str) -> list[Edit]:
    if spans := entry.spans(skeleton):
        return [Edit(span, new_name) for span in spans]
    line = skeleton.line(entry.node)
    raise Obstacle(f"The `{entry.name}` in `__all__` on line {line} is split or escaped.")


def _keep_label(unit: Unit, value: Any) -> Iterator[Edit]:
    """`f"{x=}"` prints its own source, so it becomes `f"x={y!r}"`."""
    first, start, line, end = unit.span(value)
    text = unit.source.line(line)
    if type(value) in (ast.Tuple, ast.GeneratorExp) and text[end - 1 : end] == "=":
        end -= 1  # Python 3.11 counts the field's own marks as the brackets of such a value.
    sign = _SHOWS_SOURCE.match(text, end)
    if not sign and (text[end:].strip(" \t)") or not _continues_with_sign(unit, line)):
        return
    opening = _FIELD_START.search(text, 0, start) if first == line else None
    if not sign or not opening or _NOT_FOR_A_LABEL.search(text, opening.start() + 1, sign.end()):
        raise Obstacle(f"The f-string on line {line} prints the name's spelling, with `=`.")
    brace = opening.start()
    yield Edit(Span(line, brace, line, brace + 1), text[brace + 1 : sign.end()] + "{")
    conversion = "" if text[sign.end() : sign.end() + 1] in ("!", ":") else "!r"
    yield Edit(Span(line, sign.start(1), line, sign.end(1)), conversion)


def _continues_with_sign(unit: Unit, line: int) -> bool:
    rest = (text.lstrip(" \t)") for text in unit.source.lines[line:])
    return next(filter(None, rest), "").startswith("=")
