"""All that is worked out from more than one summary. When one changes, this is made anew."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from scope_ls.project.index.cycles import Cycles
from scope_ls.project.index.graph import Graph
from scope_ls.project.index.layout import Layout
from scope_ls.project.index.mentions import Mentions
from scope_ls.project.index.modules import Modules
from scope_ls.project.index.namespaces import Namespaces
from scope_ls.project.index.stars import Stars
from scope_ls.project.index.users import Users
from scope_ls.semantics.modules import summary as k
from scope_ls.semantics.modules.project import Location, OtherFile
from scope_ls.syntax.source import Span

if TYPE_CHECKING:
    from scope_ls.project.index.submodules import Submodules


class Program:
    def __init__(self, layout: Layout, modules: Modules, mentions: Mentions) -> None:
        self.layout = layout
        self.modules = modules
        self.mentions = mentions
        self.namespaces = Namespaces(self)
        self.stars = Stars(self)
        self.graph = Graph(self)
        self.cycles = Cycles(self)
        self.users = Users(self)

    @cached_property
    def submodules(self) -> Submodules:
        from scope_ls.project.index.submodules import Submodules

        return Submodules(self)

    def location(self, path: str, span: Span, asker: str) -> Location:
        if path == asker:
            return Location(span, None)
        return Location(span, self.other_file(path, [span]))

    def other_file(self, path: str, spans: list[Span]) -> OtherFile:
        source = self.modules.document(path).source
        numbers = sorted({number for span in spans for number in (span.line, span.end_line)})
        return OtherFile(
            path, tuple((number, source.line(number)) for number in numbers), source.newline
        )

    def binding(self, module: str, name: str, asker: str) -> Location | None:
        """The first place in the module's top level that binds the name."""
        from scope_ls.semantics.scopes.occurrences import bindings_of

        found = bindings_of(self.modules.analysis(module).module.scope, name)
        return self.location(module, found[0].span, asker) if found else None

    def is_sure(self, importer: str, written: str) -> bool:
        """Whether the import means that file however the program is started.

        A file beside the importer is found only if their directory is no namespace package.
        """
        found = self.layout.resolve(importer, written)
        if not found or not found.root:
            return bool(found)
        home, summary = self.layout.home(importer), self.modules.summary(importer)
        if found.modules[0] in home.packages[:1] and found.root in home.declared:
            return True
        changes_path = any(
            f"{step.module}.{step.name or step.target}.".startswith("sys.path.")
            for step in summary.uses
        )
        if changes_path and not found.modules[0].endswith("__init__.py"):
            return False
        if found.root in home.declared or found.root not in home.roots:
            return True
        is_beside = os.path.dirname(importer) == found.root
        if is_beside and any(s.kind <= k.STAR and s.module[0] == "." for s in summary.steps):
            return False
        return not self.users.is_namespace_package(found.root, importer)
