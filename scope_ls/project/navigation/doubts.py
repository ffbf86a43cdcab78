"""The places that may use a global in a way that we cannot resolve or edit."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from scope_ls.project.index.layout import parent_and_name
from scope_ls.project.navigation.files import Doctest, SourceFile, TextFile, word_pattern
from scope_ls.project.navigation.handles import Handle, handles_on
from scope_ls.project.navigation.reach import PROSE, PYTHON
from scope_ls.project.navigation.search import Search, may_name
from scope_ls.project.navigation.stars import binds
from scope_ls.project.navigation.uses import Use
from scope_ls.project.navigation.values import LOADERS, MODULE, UNKNOWN, UNRESOLVED, Value
from scope_ls.semantics.scopes import scope as s
from scope_ls.syntax.tree import last_name

_OF_COMMON_TYPES = frozenset().union(*map(dir, (str, bytes, list, dict, set, int)))
# Object-relational mappers take a model by its name.
_RELATIONS = ("ForeignKey", "OneToOneField", "ManyToManyField", "relationship")


class Doubt(NamedTuple):
    file: TextFile
    line: int
    reason: str


def doubts(search: Search) -> Iterator[Doubt]:
    """The cheapest come first, since one is enough to refuse."""
    for name in dict.fromkeys(each.name for each in search.globals):
        yield from _Doubts(search, name).all()


class _Doubts:
    def __init__(self, search: Search, name: str) -> None:
        self._search = search
        self._reach = search.reach
        self._resolver = search.resolver
        self._name = name
        self._modules = search.holders(name)

    def all(self) -> Iterator[Doubt]:
        name, candidates = self._name, self._search.candidates(self._name)
        for use in candidates:
            if reason := self._against(use):
                yield self._doubt(use.file, use.span.line, reason)
        for file in self._reach.with_word(name):
            is_near = any(may_name(file, module) for module in self._modules)
            if isinstance(file, SourceFile):
                yield from self._in_source(file, is_near)
            elif is_near:
                yield from self._in_text(file)
        yield from self._unresolved_stars()
        handles = list(handles_on(self._resolver, self._modules, name))
        for file, line, is_reflected in handles:
            if is_reflected:
                yield Doubt(file, line, f"Line {line} may reach `{name}` by its spelling.")
        yield from self._of_unknown_objects(candidates, handles)
        yield from self._loose_strings(candidates, handles)

    def _doubt(self, file: TextFile, line: int, reason: str) -> Doubt:
        return Doubt(file, line, f"The `{self._name}` on line {line} {reason}.")

    def _against(self, use: Use) -> str | None:
        ours = {each for each in use.holders if any(map(each.may_be, self._modules))}
        if any(each.kind == UNRESOLVED for each in ours):
            return "may be this one, but we cannot tell which module it is taken from"
        if ours and ours != use.holders:
            return "may be this one or another module's"
        if ours and not use.is_certain:
            return "may be a path to this one, in a text that we cannot safely edit"
        if not ours and any(map(self._may_forward, self._resolver.sources(use.holders))):
            return "is taken from a module that makes its names at run time, and may be this one"
        return None

    def _may_forward(self, file: SourceFile) -> bool:
        name = self._name
        if binds(file, name) or self._resolver.layout.child(file.path, name):
            return False
        if self._resolver.stars.bringing(file, name):
            return False
        is_open = self._reach.index.program.namespaces.written(file.path).is_open
        return is_open or binds(file, "__getattr__")

    def _in_source(self, file: SourceFile, is_near: bool) -> Iterator[Doubt]:
        name = self._name
        if is_near and (line := file.broken_line):
            reason = f"Line {line} does not parse, and `{name}` is on line {file.line_with(name)}."
            yield Doubt(file, line, reason)
        listed = file.dunder_all if is_near else None
        entries = {entry.node for entry in listed.entries} if listed else set()
        is_ours = file.path in self._modules
        lists_names = is_near and (
            binds(file, "__getattr__") or bool(is_ours and listed and not listed.is_complete)
        )
        for node, text in file.strings():
            if name not in text or (is_ours and node in entries) or file.is_docstring(node):
                continue
            call = file.call_given(node)
            is_relation = call and last_name(call.func) in _RELATIONS
            if (is_relation and text.rpartition(".")[2] == name) or (lists_names and text == name):
                yield self._doubt(file, file.line(node), "is a string that may name this one")
            elif is_near and self._ends_a_path(file, node, text):
                yield self._doubt(file, file.line(node), "ends a path that is built at run time")
            elif is_near and ">>>" not in text and self._is_code(text):
                yield self._doubt(file, file.line(node), "is in a string of code")

    def _ends_a_path(self, file: SourceFile, node: ast.Constant, text: str) -> bool:
        """As in `patch(f"{MODULE}.name")`."""
        is_joined = type(file.parents.get(node)) in (ast.JoinedStr, ast.BinOp)
        start = r"(?:%s|\{\w*\})?" if is_joined else r"(?:%s|\{\w*\})"
        ending = rf"(?:[.:]\w+)*[.:]{re.escape(self._name)}(?:\.\w+)*"
        return re.fullmatch(start + ending, text) is not None

    def _is_code(self, text: str) -> bool:
        modules = "|".join(re.escape(parent_and_name(each)[1]) for each in self._modules)
        statement = rf"\bfrom [\w.]*\b(?:{modules}) c?import\b|\bimport [\w.]*\b(?:{modules})\b"
        return bool(word_pattern(self._name).search(text) and re.search(statement, text))

    def _in_text(self, file: TextFile) -> Iterator[Doubt]:
        line = file.line_with(self._name)
        if file.path.endswith(PYTHON):
            yield self._doubt(file, line, "may be this one, but the file cannot be read as Python")
        elif not file.path.endswith(PROSE) and self._is_code(file.text):
            yield self._doubt(file, line, "is in code that we cannot edit")

    def _unresolved_stars(self) -> Iterator[Doubt]:
        for file in self._search.starring:
            if file.has_word(self._name):
                for star in self._resolver.stars.bringing(file, self._name):
                    lenders = () if star.lender else self._resolver.module(file, star.written)
                    if star.written and any(v.may_be(m) for v in lenders for m in self._modules):
                        reason = f"may come from the star import on line {star.line}"
                        yield self._doubt(file, file.line_with(self._name), reason)

    def _of_unknown_objects(self, candidates: list[Use], handles: list[Handle]) -> Iterator[Doubt]:
        """`thing.name` is the module's if the module can have become that thing."""
        unknown = [use for use in candidates if Value(UNKNOWN) in use.holders]
        unknown = [use for use in unknown if all(kind != MODULE for kind, _ in use.holders)]
        if not unknown:
            return
        if handles:
            cause = f"its module is passed on at {self._reach.shown(handles[0].file)}"
            cause += f":{handles[0].line}"
        elif not self._has_namesake(candidates) and (loader := self._loader):
            cause = f"{self._reach.shown(loader)} imports modules at run time"
        else:
            return
        for use in unknown:
            yield self._doubt(use.file, use.span.line, f"may be this one, since {cause}")

    def _loose_strings(self, candidates: list[Use], handles: list[Handle]) -> Iterator[Doubt]:
        """Where both the module and the name are values, something may put the two together."""
        resolved = {use.node for use in candidates}
        words = {parent_and_name(module)[1] for module in self._modules}
        for file in self._reach.with_word(self._name):
            if not isinstance(file, SourceFile):
                continue
            known = resolved.union(entry.node for entry in file.exported(self._name))
            loose = [n for n, text in file.strings() if text == self._name and n not in known]
            if loose and (
                handles
                or (any(t.rpartition(".")[2] in words for _, t in file.strings()) and self._loader)
            ):
                yield self._doubt(file, file.line(loose[0]), "is a string that may name this one")

    def _has_namesake(self, candidates: list[Use]) -> bool:
        """Whether some object other than a module is known to have such an attribute."""
        return (
            self._name in _OF_COMMON_TYPES
            or any(
                use.access == "write" and type(use.node) is ast.Attribute
                for use in candidates
                if use not in self._search.uses and Value(UNKNOWN) not in use.holders
            )
            or any(
                scope.type == s.CLASS and self._name in scope.bound
                for file in self._reach.with_word(self._name)
                if isinstance(file, SourceFile) and not isinstance(file, Doctest)
                for scope in file.module.scope.walk()
            )
        )

    @cached_property
    def _loader(self) -> TextFile | None:
        sources = (file for file in self._reach.files if isinstance(file, SourceFile))
        return next((f for f in sources if any(f"{each}(" in f.text for each in LOADERS)), None)
