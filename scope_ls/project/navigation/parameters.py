"""Renaming a parameter, with the keywords that pass it in any file."""

import ast
from typing import Any

from scope_ls.ide.index import normalise
from scope_ls.ide.refactor import calls
from scope_ls.ide.refactor.obstacles import check_obstacles, check_visible
from scope_ls.ide.refactor.refusal import Declined, Obstacle
from scope_ls.ide.refactor.rename import variable_edits
from scope_ls.ide.variables import Variable, bindings_of_variable
from scope_ls.project.navigation.changes import Changes
from scope_ls.project.navigation.doubts import doubts
from scope_ls.project.navigation.files import SourceFile
from scope_ls.project.navigation.search import Global, Search, may_name
from scope_ls.project.navigation.targets import Target
from scope_ls.project.navigation.values import Resolver
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.syntax.tree import last_name

# These hand their arguments on as they are.
_TRANSPARENT = ("cache", "lru_cache", "contextmanager", "asynccontextmanager")


class ParameterRename:
    def __init__(self, resolver: Resolver, target: Target) -> None:
        """Declines if code that we cannot follow is likely to pass the parameter by name."""
        self._reach = reach = resolver.reach
        self._target = target
        self._signatures = [target]
        self._uses: dict[SourceFile, list[tuple[Unit, Any]]] = {}
        self._escapes: dict[SourceFile, int] = {}
        """By file, the first line from which the function may go anywhere."""
        self._rivalry = ""
        file, (function, name) = target
        holder = calls.holder_of(function)
        with reach.naming(file):
            _check_caller_is_plain(target, holder)
            check_obstacles(file.document, target.variable)
        if not holder:
            self._uses[file] = [(function.unit, function.node)]
        elif holder.owner.type == s.MODULE:
            self._follow(Search(resolver, Global(file, holder.name), follows_aliases=True))
        else:
            self._note_variable(file, holder, set(), is_definition=True)
        self._callers = {
            user: calls.callers_among(user.module, uses) for user, uses in self._uses.items()
        }
        for user, (_, line) in self._callers.items():
            if line is None:
                continue
            self._escapes[user] = line
            if calls.invites_keywords(target.variable):
                with reach.naming(user):
                    raise Declined(
                        f"The function is passed on at line {line}, to code that may pass "
                        f"`{name}` by keyword."
                    )

    def _follow(self, search: Search) -> None:
        imports = {use.node for use in search.uses}
        twins = list(search.twins(search.root))
        definitions = {each.variable for each in (search.root, *twins)}
        for variable, file in search.variables.items():
            self._note_variable(file, variable, imports, variable in definitions)
        for file, name in search.globals:
            for star in search.other_stars(file, name, name):
                self._rivalry = (
                    f"the star import at {self._place(file, star.line)} may bind `{name}`"
                )
        for twin in twins:
            parameters = calls.parameters_named(twin.variable, self._target.variable.name)
            self._signatures += [Target(twin.file, each) for each in parameters]
        for user, node, span, holders, *_ in search.uses:
            if not isinstance(user, SourceFile):
                continue
            if len(holders) > 1:
                self._rivalry = f"{self._place(user, span.line)} may take it from another module"
            if type(node) is ast.Attribute and type(node.ctx) is ast.Load:
                self._uses.setdefault(user, []).append((user.units[node], node))
            elif type(node) is ast.Attribute:
                self._rivalry = f"it is replaced at {self._place(user, span.line)}"
            elif type(node) is not ast.alias or user.imports[node].variable not in search.variables:
                self._escapes.setdefault(user, span.line)
        for user, line, reason in doubts(search):
            if isinstance(user, SourceFile) and not user.broken_line:
                self._escapes.setdefault(user, line)
            elif user.has_word(self._target.variable.name):
                with self._reach.naming(user):
                    raise Obstacle(reason)

    def _note_variable(
        self, file: SourceFile, variable: Variable, imports: set[Any], is_definition: bool
    ) -> None:
        """One that holds the function. `imports` are the aliases that import the function."""
        reads = calls.reads_of(file.document, variable)
        if reads or is_definition:
            self._uses.setdefault(file, []).extend(reads)
            with self._reach.naming(file):
                check_visible(file.document, variable)
        if file.module.options.is_stub:
            return
        bindings = bindings_of_variable(file.document, variable)
        own = [each for each in bindings if each.occurrence.role & s.GIVES_VALUE]
        own = [each for each in own if each.occurrence.node not in imports]
        if len(own) > is_definition:
            place = self._place(file, own[-1].line)
            self._rivalry = f"`{variable.name}` has more than one binding, as at {place}"

    def _place(self, file: SourceFile, line: int) -> str:
        return f"{self._reach.shown(file)}:{line}"

    def edit(self, new_name: str, changes: Changes) -> None:
        reach, (function, name) = self._reach, self._target.variable
        for file, parameter in self._signatures:
            with reach.naming(file):
                changes.add(file, variable_edits(file.document, parameter, new_name))
        # A keyword argument is never mangled, though its parameter is.
        renamed = function.mangle(normalise(new_name))
        for file, callers in self._callers.items():
            with reach.naming(file):
                edits = calls.keyword_edits(file.document, callers, name, renamed, self._rivalry)
            changes.add(file, edits)
        for source, line in self._escapes.items():
            self._check_other_calls(source, line, (name, renamed))

    def _check_other_calls(self, source: SourceFile, line: int, names: tuple[str, str]) -> None:
        """Those of the file where the function is passed on, of its own, and of their users."""
        reach, near = self._reach, dict.fromkeys([source, self._target.file])
        others = [
            file
            for file in reach.with_word(names[0])
            if isinstance(file, SourceFile) and may_name(file, source.path)
        ]
        for file in near | dict.fromkeys(others):
            place = f"line {line}" if file is source else self._place(source, line)
            callers = self._callers.get(file, calls.Callers([], None))
            with reach.naming(file):
                calls.check_other_calls(file.document, names, callers, place, file in near)


def _check_caller_is_plain(target: Target, holder: Variable | None) -> None:
    function, name = target.variable
    if holder and holder.owner.type == s.CLASS:
        raise Declined(f"`{name}` is a parameter of a method, whose callers we cannot find.")
    for decorator in getattr(function.node, "decorator_list", ()):
        if last_name(getattr(decorator, "func", decorator)) not in _TRANSPARENT:
            raise Declined(f"The decorator of `{function.name}` may pass `{name}` by keyword.")
    if holder and holder.owner.type == s.MODULE and holder.name.startswith(("test_", "pytest_")):
        raise Declined(f"pytest chooses what to pass for `{name}` by its name.")
