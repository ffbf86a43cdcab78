"""Which names other files may use."""

import ast
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.refactor.calls import Callers, callers_of, takes_keyword
from scope_ls.ide.refactor.exports import read_exports
from scope_ls.ide.variables import Variable, bindings_of_variable
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence


class Neighbours(NamedTuple):
    """The project's other files. They are read only for the sake of a module-level name."""

    module_name: str
    """The last part of the name by which they would import this file."""
    texts: Callable[[], Iterable[str]]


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
    exports, is_package = read_exports(document), module.options.is_package
    if name[:2] == name[-2:] == "__":
        return True
    if exports.of(name):
        return not neighbours or _is_imported(neighbours, name, is_package, by_star=True)
    by_star = not (name[0] == "_" or exports.is_complete)
    if by_star and (exports.exists or not _is_only_imported(bindings, is_package)):
        return True
    return bool(neighbours and _is_imported(neighbours, name, is_package, by_star))


def _is_only_imported(bindings: list[Occurrence], is_package: bool) -> bool:
    """For the module's own use: a package's imports, and `import a as a`, are there to export."""
    imports = [binding.node for binding in bindings if binding.role == s.IMPORT]
    return (
        not is_package
        and bindings[0].role == s.IMPORT
        and all(alias.asname != alias.name for alias in imports)
    )


def _is_imported(neighbours: Neighbours, name: str, is_package: bool, by_star: bool) -> bool:
    """By the look of their text, which errs towards yes."""
    module, word = re.escape(neighbours.module_name), re.escape(name)
    source = rf"(?:\b{module}|\s\.+)" if is_package else rf"\b{module}"
    taken = rf"(?:\b{word}\b|\*)" if by_star else rf"\b{word}\b"
    imports = re.compile(rf"{source}\s+import\s*(?:\([^)]*?|(?:\\\r?\n|.)*?){taken}").search
    names_module = re.compile(rf"\b{module}\b").search
    names_attribute = re.compile(rf"""[.:"']{word}\b""").search
    return any(
        imports(text) or (names_attribute(text) and names_module(text))
        for text in neighbours.texts()
        if is_package or neighbours.module_name in text
    )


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
