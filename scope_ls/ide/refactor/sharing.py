"""Which names other files may use."""

import ast
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.refactor.calls import Callers, callers_of, takes_keyword
from scope_ls.ide.variables import Variable, bindings_of_variable
from scope_ls.semantics.exports import ALL, DunderAll, read_dunder_all
from scope_ls.semantics.imports import STAR, read_import
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.syntax.fragments import parse_fragment, without_mark

_MAY_IMPORT_STAR = re.compile(r"import[\s\\]*\*")


class Neighbours(NamedTuple):
    """The project's other files. They are read only for the sake of a module-level name."""

    module_name: str
    """The last part of the name by which they would import this file."""
    texts: Callable[[], Iterable[str]]
    """Their code: for a notebook, that of its cells."""


def is_shared(document: Document, variable: Variable, neighbours: Neighbours | None) -> bool:
    owner = variable.owner
    if owner.type == s.CLASS:
        return variable.name in owner.bound
    if owner.type == s.MODULE:
        return _is_module_attribute(document, variable, neighbours)
    if not takes_keyword(variable):
        return False
    callers = callers_of(document, owner)
    if callers.holder and is_shared(document, callers.holder, neighbours):
        return True
    return _invites_keywords(variable, callers)


def _is_module_attribute(
    document: Document, variable: Variable, neighbours: Neighbours | None
) -> bool:
    """Public names are. The rest, and those in `__all__`, are if a neighbour seems to use them."""
    module, name = document.analysis.module, variable.name
    bindings = [mention.occurrence for mention in bindings_of_variable(document, variable)]
    if not bindings:
        return name in module.starred or (module.has_unknown_star and not module.is_builtin(name))
    if module.options.is_notebook:
        return False
    listed, is_package = read_dunder_all(module), module.options.is_package
    if name[:2] == name[-2:] == "__":
        return True
    if listed and any(entry.name == name for entry in listed.entries):
        return not neighbours or _is_imported(neighbours, name, is_package, by_star=True)
    by_star = not (name[0] == "_" or _leaves_out(listed, name))
    if by_star and (module.binds(ALL) or not _is_only_imported(bindings, is_package)):
        return True
    return bool(neighbours and _is_imported(neighbours, name, is_package, by_star))


def _leaves_out(listed: DunderAll | None, name: str) -> bool:
    if not listed or not (listed.is_certain and listed.is_complete):
        return False
    return not listed.borrowed and name not in listed.names


def _is_only_imported(bindings: list[Occurrence], is_package: bool) -> bool:
    """For the module's own use: a package's imports, and `import a as a`, are there to export."""
    imports = [binding.node for binding in bindings if binding.role == s.IMPORT]
    return (
        not is_package
        and bindings[0].role == s.IMPORT
        and all(alias.asname != alias.name for alias in imports)
    )


def _is_imported(neighbours: Neighbours, name: str, is_package: bool, by_star: bool) -> bool:
    """Whether a neighbour imports the name, or seems to reach it through the module."""
    module, word = neighbours.module_name, re.escape(name)
    names_module = re.compile(rf"\b{re.escape(module)}\b").search
    names_variable = re.compile(rf"\b{word}\b").search
    names_attribute = re.compile(rf"""[.:"']{word}\b""").search
    # A package's own modules need not name it: `from . import name`.
    sources = {module, ""} if is_package else {module}
    taken = {name, STAR} if by_star else {name}

    def may_import(text: str) -> bool:
        is_named = names_variable(text) or (by_star and _MAY_IMPORT_STAR.search(text))
        return bool(is_named and "import" in text and (is_package or names_module(text)))

    return any(
        (names_attribute(text) and names_module(text))
        or (may_import(text) and _imports(text, sources, taken, may_import))
        for text in neighbours.texts()
        if is_package or module in text
    )


def _imports(
    text: str, sources: set[str], taken: set[str], may_import: Callable[[str], bool]
) -> bool:
    """Whether any scope takes one of the names from a module whose last part is in `sources`.

    What is not parsed errs towards yes: broken text, and code in a string, such as a doctest.
    """
    tree = parse_fragment(without_mark(text))
    if not isinstance(tree, ast.Module):
        return True
    for node in ast.walk(tree):
        if type(node) is ast.ImportFrom:
            for each in (read_import(node, alias) for alias in node.names):
                if each.attribute in taken and each.module.dotted.rpartition(".")[2] in sources:
                    return True
        elif type(node) is ast.Constant and type(node.value) is str and may_import(node.value):
            return True
    return False


def _invites_keywords(parameter: Variable, callers: Callers) -> bool:
    """Whether code that we cannot see gets the function, and likely passes this one by name."""
    node = parameter.owner.node
    if getattr(node, "decorator_list", None):
        return True
    if callers.escape_line is None:
        return False
    arguments = node.args
    required = arguments.args
    if not isinstance(node, ast.Lambda):  # whose defaults are there to bind a loop's variables
        required = required[: max(len(required) - len(arguments.defaults), 0)]
    names = [parameter.owner.mangle(each.arg) for each in required]
    return bool(arguments.kwarg) or parameter.name not in names
