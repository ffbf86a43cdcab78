"""Which other modules use a name: they import it, read it, set it or call it."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scope_ls.project.index.layout import parent_and_name
from scope_ls.project.index.mentions import HAS_STAR, MAY_WRITE, Need
from scope_ls.project.index.namespaces import Definition
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.summary import Step

if TYPE_CHECKING:
    from scope_ls.project.index.program import Program
    from scope_ls.semantics.scopes.occurrences import Place

_THEN_STORED = r"""(?:["',)\]]|\s*\S?\S?=|\s*:|\s+in\b)"""
_ANY_STORE = ("setattr", "__dict__", r"vars\(")
_REACHES_BUILTINS = (r"builtins\b", "__builtin", r"install\(")


class Users:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._modules = program.modules
        self._mentions = program.mentions
        self._writers: dict[object, list[str]] = {}

    def setters(self, module: str, *names: str, or_possible: bool = False) -> Iterator[str]:
        """The modules that assign one of these attributes of the module. `ANY_NAME` may be one."""
        files = self._mentions.files
        for name in filter(None, names):
            needs = [_spelt(name, _THEN_STORED)]
            if name == k.ANY_NAME:
                needs = [_ANY_STORE, _spelt(parent_and_name(module)[1])]
            for path in files(module, f"={name}", *needs):
                stores = (s for s in self._modules.summary(path).uses if s.kind == k.STORE)
                if any(self._sets(path, step, module, name, or_possible) for step in stores):
                    yield path

    def _sets(self, path: str, step: Step, module: str, name: str, or_possibly: bool) -> bool:
        if not or_possibly or self._program.layout.resolve(path, step.module):
            reads = self._program.namespaces.attribute_reads(path, step)
            return reads[step.target.count(".") :] == [(module, name)]
        # A package may be installed under another name than its directory has.
        written = ".".join(filter(None, (step.module, step.name, step.target)))
        return written.endswith(f".{parent_and_name(module)[1]}.{name}")

    def is_in_builtins(self, module: str, name: str) -> bool:
        """Whether some module of the project puts the name there."""
        mentions = self._mentions
        project = mentions.project_of(module)
        if project not in self._writers:
            self._writers[project] = mentions.files(module, MAY_WRITE, _REACHES_BUILTINS)
        return any(
            name in self._program.namespaces.written(path).in_builtins
            for path in self._writers[project]
            if name.encode() in mentions.text(path) or not name.isascii() or name == "_"
        )

    def is_taken(self, module: str, name: str) -> bool:
        """Whether another module may take this very name from this module."""
        layout, namespaces = self._program.layout, self._program.namespaces
        for path in self._candidates(module, name):
            summary = self._modules.summary(path)
            for step in (*summary.steps, *summary.uses) if path != module else ():
                if step.kind == k.STAR or (step.kind == k.FROM and name in step.name.split()):
                    if layout.in_project(path, step.module) == module:
                        return True
                elif step.kind in (k.READ, k.STORE) and (
                    (module, name) in namespaces.attribute_reads(path, step)
                ):
                    return True
        return False

    def is_namespace_package(self, directory: str, importer: str) -> bool:
        """Whether some module imports from this directory by its name."""
        name, layout = os.path.basename(directory), self._program.layout
        for path in self._mentions.files(importer, name, _spelt(name)):
            summary = self._modules.summary(path)
            for step in (*summary.steps, *summary.uses):
                if step.kind <= k.STAR and name in step.module.split("."):
                    found = layout.resolve(path, step.module)
                    if found and directory in found.modules:
                        return True
        return False

    def names_for(self, definition: Definition) -> dict[str, set[str]]:
        """By file, the names under which it may reach the definition, through any re-exports."""
        namespaces, found = self._program.namespaces, dict[str, set[str]]()
        words = [definition.name]
        for word in words:
            for path in self._candidates(definition.module, word):
                found.setdefault(path, set()).add(word)
                words += [
                    name
                    for name, alias in namespaces.table(path).names.items()
                    if alias and alias[1] == word and name not in words
                    if namespaces.meaning(path, name) == definition
                ]
        return found

    def reads(self, definition: Definition) -> Iterator[tuple[str, Place]]:
        """The names and attribute expressions in other files that are the definition."""
        for path, words in sorted(self.names_for(definition).items()):
            if path != definition.module and self._may_reach(path, words, definition):
                yield from ((path, place) for place in self._reads_in(path, words, definition))

    def _candidates(self, module: str, name: str) -> list[str]:
        mentions = self._mentions
        starring = mentions.files(module, HAS_STAR, _spelt(name))
        return sorted({*mentions.files(module, name, _spelt(name)), *starring})

    def _may_reach(self, path: str, words: Iterable[str], definition: Definition) -> bool:
        """The gate of the tree."""
        namespaces, summary = self._program.namespaces, self._modules.summary(path)
        reached = [namespaces.meaning(path, word) for word in words]
        for step in (*summary.steps, *summary.uses):
            if step.kind == k.FROM:
                taken = [name for name in step.name.split() if name in words]
                reached += [namespaces.imported(path, (step.module, name)) for name in taken]
            elif step.kind == k.READ and step.target.rpartition(".")[2] in words:
                reached.append(namespaces.reached(path, step))
        return definition in reached

    def _reads_in(self, path: str, words: set[str], definition: Definition) -> Iterator[Place]:
        from scope_ls.semantics.modules.uses import Aliases, attributes_of
        from scope_ls.semantics.scopes.occurrences import Place

        module, namespaces = self._modules.analysis(path).module, self._program.namespaces
        aliases = Aliases(module)
        for scope in (scope for unit in module.units for scope in unit.scopes):
            for node, is_evaluated in scope.reads():
                whole: ast.expr = scope.chains.get(node, node)
                alias, found = aliases.of(scope, node.id), None
                if alias and (alias[1] in words or getattr(whole, "attr", "") in words):
                    found = namespaces.reached(path, k.Step(k.READ, *alias, attributes_of(whole)))
                elif whole is node and node.id in words and not scope.owner(node.id).parent:
                    found = namespaces.meaning(path, node.id)
                if is_evaluated and found == definition:
                    yield Place(whole, scope)


def _spelt(name: str, after: str = "") -> Need:
    """Other letters than ASCII's have several encodings and forms."""
    return (re.escape(name) + after if name.isascii() else "",)
