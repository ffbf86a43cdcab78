"""The places that take an attribute of a given name from something that may be a module."""

import ast
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from scope_ls.ide.navigation import attribute_access
from scope_ls.ide.parts import name_span
from scope_ls.project.navigation.files import SourceFile, TextFile, word_pattern
from scope_ls.project.navigation.reach import PROSE
from scope_ls.project.navigation.values import MODULE, UNRESOLVED, Resolver, Values
from scope_ls.semantics.imports import written
from scope_ls.syntax.source import Span
from scope_ls.syntax.tree import last_name

_BY_NAME = {
    **dict.fromkeys(("getattr", "hasattr", "spy"), "read"),
    **dict.fromkeys(("setattr", "delattr", "object", "patch"), "write"),
}
"""Functions that take an object and an attribute's name, or one dotted path, as `patch` does."""

_PATH = re.compile(r"(?<![\w./-])[^\W\d][\w.]*(?: ?: ?[^\W\d][\w.]*)?(?![\w/])")
_ONLY_A_PATH = re.compile(r"[\w.]+|(?:[^=\n]+=)?\s*[\w.]+ ?: ?[\w.]+\s*(?:\[.*\])?\s*")
_NAMES_AN_ATTRIBUTE = re.compile(r"\battr\s*[:=]\s*")
_PACKAGING = ("pyproject.toml", "setup.cfg", "setup.py", "entry_points.txt")


class Use(NamedTuple):
    file: TextFile
    node: Any
    """An `alias`, an `Attribute` or a string. None in a file that is not Python."""
    span: Span
    holders: Values
    """What the attribute is taken from."""
    access: str = "read"
    is_certain: bool = True
    """False for text that reads like the path of the attribute, but may mean something else."""


def uses_of(resolver: Resolver, name: str) -> Iterator[Use]:
    for file in resolver.reach.with_word(name):
        if isinstance(file, SourceFile):
            yield from _in_code(resolver, file, name)
            for node, text in file.strings():
                if name in text and not getattr(node, "quoted", None):
                    yield from _in_string(resolver, file, node, text, name)
        else:
            yield from _in_text(resolver, file, name)


def _in_code(resolver: Resolver, file: SourceFile, name: str) -> Iterator[Use]:
    for alias, meaning, scope in file.imports.values():
        if meaning.attribute == name:
            holders = resolver.module(file, written(meaning.module))
            yield Use(file, alias, name_span(scope.unit, alias), holders)
    for node in file.nodes(ast.Attribute):
        if node.attr == name:
            span, holders = name_span(file.units[node], node), resolver.expression(file, node.value)
            yield Use(file, node, span, holders, attribute_access(node))


def _in_string(
    resolver: Resolver, file: SourceFile, node: ast.Constant, text: str, name: str
) -> Iterator[Use]:
    call, whole = file.call_given(node), file.span(node)
    access = _BY_NAME.get(last_name(call.func) or "") if call else None
    spelt = _spans_of(file, whole, name)
    if text == name:
        if call and (pair := holder_and_key(call)) and pair[1] is node:
            holders = resolver.expression(file, pair[0])
            yield Use(file, node, (spelt or [whole])[0], holders, access or "read", len(spelt) == 1)
        return
    if file.is_docstring(node):
        return
    is_packaging, is_path = _is_packaging(file), _ONLY_A_PATH.fullmatch(text)
    starts = [match.start() for match in word_pattern(name).finditer(text)]
    is_spelt_out = len(starts) == len(spelt) and type(file.parents.get(node)) is not ast.JoinedStr
    for start, path, holders in _paths_to(resolver, file, text, name):
        is_entry_point = ":" in path and " " not in path
        # Elsewhere a path is part of a message.
        if is_path or is_entry_point or (is_packaging and ":" in path):
            # "app.log" may well be a file, and "user:name" a key.
            is_long = len(re.split("[.:]", path)) > 2
            is_meant = access or (is_packaging and ":" in path) or (is_path and is_long)
            span = spelt[starts.index(start)] if is_spelt_out else whole
            yield Use(file, node, span, holders, access or "read", bool(is_meant and is_spelt_out))


def _in_text(resolver: Resolver, file: TextFile, name: str) -> Iterator[Use]:
    is_packaging = _is_packaging(file)
    if file.path.endswith(PROSE) and not is_packaging:
        return
    for line in file.source.lines_matching(word_pattern(name)):
        text = file.source.line(line)
        directive = _NAMES_AN_ATTRIBUTE.search(text)
        code = " " * directive.end() + text[directive.end() :] if directive else text
        for start, path, holders in _paths_to(resolver, file, code.partition("#")[0], name):
            is_meant = is_packaging and bool(directive or ":" in path)
            if is_meant or (" " not in path and (":" in path or path.count(".") > 1)):
                span = Span(line, start, line, start + len(name))
                yield Use(file, None, span, holders, "read", is_meant)


def _paths_to(
    resolver: Resolver, file: TextFile, text: str, name: str
) -> Iterator[tuple[int, str, Values]]:
    """For each `pkg.mod.name` and `pkg.mod:name`: where the name is, the path, and its holder."""
    for path in _PATH.finditer(text):
        first, *rest = re.finditer(r"\w+", path[0])
        if name not in (word[0] for word in rest):
            continue
        holders, colon = resolver.module(file, first[0]), path[0].find(":")
        for word in rest:
            # A submodule comes before an attribute of the same name, as it does for `patch`.
            children = [
                resolver.layout.child(at, word[0]) for kind, at in holders if kind == MODULE
            ]
            may_be_module = word.start() < colon if colon > 0 else word is not rest[-1]
            if may_be_module and len(children) == 1 and children[0]:
                holders = frozenset({next(iter(holders))._replace(name=children[0])})
                continue
            if word[0] == name and any(kind in (MODULE, UNRESOLVED) for kind, _ in holders):
                yield path.start() + word.start(), path[0], holders
            holders = resolver.attribute(holders, word[0])


def _spans_of(file: TextFile, within: Span, word: str) -> list[Span]:
    found = (
        Span(line, match.start(), line, match.end())
        for line in range(within.line, within.end_line + 1)
        for match in word_pattern(word).finditer(file.source.line(line))
    )
    return [span for span in found if within[:2] < span[:2] < within[2:]]


def _is_packaging(file: TextFile) -> bool:
    return os.path.basename(file.path) in _PACKAGING


def holder_and_key(call: ast.Call) -> tuple[ast.expr, ast.expr] | None:
    """For `getattr(holder, key)` and its like."""
    if last_name(call.func) not in _BY_NAME:
        return None
    named = {keyword.arg: keyword.value for keyword in call.keywords}
    given = [
        *call.args,
        *(named[each] for each in ("target", "attribute", "name") if each in named),
    ]
    return (given[0], given[1]) if len(given) > 1 else None
