"""What the project can offer for an undefined name: a module that has it, or a setting."""

import os
from collections.abc import Iterator
from itertools import islice

from scope_ls.project.config.pyproject import PYPROJECT
from scope_ls.project.index.layout import parent_and_name
from scope_ls.project.index.program import Program
from scope_ls.semantics.modules.project import OtherFile, Provider, SettingPlace

_MOST_PROVIDERS = 3
"""A name that more modules define, such as `logger`, is one that each defines for itself."""
_NOT_FOR_IMPORT = frozenset({"__main__", "conftest", "setup"})


def providers(program: Program, path: str, name: str, attribute: str) -> tuple[Provider, ...]:
    mentions, layout = program.mentions, program.layout
    definers = (each for each in mentions.definers(path, name) if each != path)
    found = [(each, name) for each in islice(definers, _MOST_PROVIDERS + 1)]
    found = found if len(found) <= _MOST_PROVIDERS else []
    if attribute:
        ends = (f"{os.sep}{name}.py", os.path.join(os.sep + name, "__init__.py"))
        named = [
            each for each in mentions.members(mentions.project_of(path)) if each.endswith(ends)
        ]
        found += [(e, "") for e in named if e != path and program.namespaces.binds(e, attribute)]
    own_packages = getattr(layout.resolve(path, layout.dotted_name(path)), "modules", ())
    offers = []
    for module, taken in sorted(found):
        dotted = layout.dotted_name(module)
        resolved = (
            layout.resolve(path, dotted) if all(map(str.isidentifier, dotted.split("."))) else None
        )
        if (
            resolved
            and resolved.module == module
            and parent_and_name(module)[1] not in _NOT_FOR_IMPORT
        ):
            loaded = [e for e in resolved.modules if e.endswith(".py") and e not in own_packages]
            source, _, last = (dotted, "", taken) if taken else dotted.rpartition(".")
            statement = f"from {source} import {last}" if source else f"import {last}"
            offers.append(
                Provider(statement, not taken, path in program.graph.closure([module, *loaded]))
            )
    return tuple(offers[:_MOST_PROVIDERS])


def builtins_setting(program: Program, path: str) -> SettingPlace | None:
    """In the file whose table holds for this path: a new table would cut off the one above."""
    from scope_ls.project.config.editing import place_for_item

    disk = program.layout.disk
    found = [
        (file, *place_for_item(disk.read(file) or b"", "builtins"))
        for file in _pyprojects_above(path)
        if disk.has(file)
    ]
    for file, _, edit, source in sorted(found, key=lambda each: not each[1])[:1]:
        if edit:
            lines = ((edit.span.line, source.line(edit.span.line)),)
            return SettingPlace(edit.span, edit.text, OtherFile(file, lines, source.newline))
    return None


def _pyprojects_above(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield os.path.join(parent, PYPROJECT)
        path = parent
