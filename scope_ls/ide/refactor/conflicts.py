"""Whether a new name clashes. We analyse the renamed text, so no scoping rule is written twice."""

import keyword
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.index import normalise
from scope_ls.ide.refactor.refusal import Obstacle, RenameRefused
from scope_ls.ide.variables import Variable, bindings_of_variable, mentions_of, variables_of
from scope_ls.ide.wording import title
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence, bindings_of, occurrences
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.edits import Edit


class _Meaning(NamedTuple):
    occurrence: Occurrence
    variables: list[tuple[int, str]]
    """Each owner is given by its place among the scopes, which a rename does not change."""


def check_new_name(document: Document, variable: Variable, new_name: str) -> str:
    """Returns the name as the compiler will have it."""
    if not new_name.isidentifier():
        raise RenameRefused(f"{new_name!r} is not an identifier.")
    name, owner = normalise(new_name), variable.owner
    if keyword.iskeyword(name):
        raise RenameRefused(f"`{name}` is a keyword, and so not an identifier.")
    if len(name) > 4 and name[:2] == name[-2:] == "__":
        raise RenameRefused(f"Python reserves names of the form `{name}`.")
    renamed = owner.mangle(name)
    rivals = bindings_of_variable(document, Variable(owner, renamed))
    if rivals and renamed != variable.name:
        raise RenameRefused(
            f"`{name}` is already bound in {title(owner)}, on line {rivals[0].line}."
        )
    for mention in mentions_of(document, variable):
        mangled = mention.occurrence.scope.mangle(name)
        if mangled != renamed:
            raise RenameRefused(
                f"On line {mention.line}, `{name}` would be mangled to `{mangled}`."
            )
        if name == "super" and mention.occurrence.scope.private:
            raise RenameRefused(f"On line {mention.line}, `super` would capture `__class__`.")
        if mention.occurrence.role == s.CLASS_DEF:
            _check_prefixes(document, (mention.occurrence.node.name, name))
    return renamed


def _check_prefixes(document: Document, class_names: tuple[str, str]) -> None:
    """A class's name is part of its private names, and some code spells those out."""
    prefixes = "|".join(re.escape(name.lstrip("_")) for name in class_names)
    spelt_out = re.compile(rf"\b_(?:{prefixes})__\w*").search
    for line, text in enumerate(document.source.lines, 1):
        if found := spelt_out(text):
            raise RenameRefused(f"`{found[0]}` on line {line} depends on the name of the class.")


def check_meaning(document: Document, variable: Variable, renamed: str, edits: list[Edit]) -> None:
    """Refuse unless, after the edits, every occurrence is of the variable that it was of."""
    module = document.analysis.module
    trial = Document(document.source.text, module.options)
    for edit in reversed(edits):
        trial.edit(*edit)
    old = (list(module.scope.walk()).index(variable.owner), variable.name)
    new = (old[0], renamed)
    for before, after in zip_longest(_meanings(module), _meanings(trial.analysis.module)):
        if not before or not after or before.occurrence.role != after.occurrence.role:
            line = (before or after).occurrence.span.line
            raise RenameRefused(
                f"With `{renamed}` the code would read otherwise, near line {line}."
            )
        if old in before.variables:
            # A class's later attribute would not yet hide the name, but it would seem to.
            meets_class = after.occurrence.owner.type == s.CLASS != before.occurrence.owner.type
            if meets_class or after.variables != [new]:
                raise _lost(before.occurrence, after.occurrence, variable, renamed)
        elif new in after.variables or _owners(before) != _owners(after):
            raise _hiding(module, before.occurrence)


def _meanings(module: Module) -> Iterator[_Meaning]:
    places = {scope: place for place, scope in enumerate(module.scope.walk())}
    for scope in places:
        for occurrence in occurrences(scope):
            # `import a.b, a as c` has two names where `import a.b` had one.
            if occurrence.role != s.IMPORT:
                variables = variables_of(module, occurrence)
                yield _Meaning(occurrence, [(places[owner], name) for owner, name in variables])


def _owners(meaning: _Meaning) -> list[int]:
    return [owner for owner, _ in meaning.variables]


def _lost(before: Occurrence, after: Occurrence, variable: Variable, renamed: str) -> RenameRefused:
    """Why an occurrence of the variable would no longer be of it."""
    line = before.span.line
    if after.name == variable.name:
        return Obstacle(f"The `{variable.name}` on line {line} is split or escaped in its string.")
    scope: Scope | None = before.scope
    while scope:
        if rivals := bindings_of(scope, renamed):
            return RenameRefused(
                f"The `{variable.name}` on line {line} would be captured by the `{renamed}` "
                f"of {title(scope)}, from line {rivals[0].span.line}."
            )
        scope = scope.parent
    return RenameRefused(f"On line {line}, `{renamed}` would be another variable.")


def _hiding(module: Module, hidden: Occurrence) -> RenameRefused:
    name, owner = hidden.name, hidden.owner
    is_builtin = owner.type == s.MODULE and module.is_builtin(name)
    what = f"the builtin `{name}`" if is_builtin else f"the `{name}` of {title(owner)}"
    return RenameRefused(f"The new name would hide {what}, in use on line {hidden.span.line}.")
