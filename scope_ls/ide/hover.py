"""What a name is and why, in a few plain lines. `explain` prints the same."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scope_ls.engine.document import Document
from scope_ls.ide.closures import closure_at, keyword_span
from scope_ls.ide.effects import describe_effects, function_of
from scope_ls.ide.index import Mention, index_of, mention_at, normalise
from scope_ls.ide.jumps import explain_jump
from scope_ls.ide.variables import (
    DECLARES,
    Variable,
    bindings_of_variable,
    mentions_of,
    variables_of,
)
from scope_ls.ide.wording import describe, file_name, listing
from scope_ls.semantics.compiler.kinds import BUILTIN, GLOBAL, instruction_of, kind_of
from scope_ls.semantics.compiler.resolve import CELL, LOCAL, is_inlined
from scope_ls.semantics.flow.dataflow.reaching import Reaching, reaching_bindings
from scope_ls.semantics.modules.project import is_supplied
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import builtins
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.availability import has_cells
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.syntax.source import Span

_MOST_REACHING = 40
_BINDERS = {
    s.ASSIGN: "an assignment",
    s.AUGMENT: "an augmented assignment",
    s.ANNOTATED_ASSIGN: "an assignment",
    s.BARE_ANNOTATION: "an annotation",
    s.WALRUS: "`:=`",
    s.DELETE: "`del`",
    s.IMPORT: "`import`",
    s.DEF: "`def`",
    s.CLASS_DEF: "`class`",
    s.PARAMETER: "a parameter",
    s.FOR_TARGET: "`for`",
    s.WITH_TARGET: "`with`",
    s.EXCEPT_TARGET: "`except`",
    s.MATCH_CAPTURE: "a `case` pattern",
    s.TYPE_PARAMETER: "a type parameter",
    s.ALIAS_DEF: "`type`",
    s.GUESSED: "unfinished code",
}

_WITHOUT_INSTRUCTION = {
    s.GLOBAL: "Here it is declared, which takes no instruction.",
    s.NONLOCAL: "Here it is declared, which takes no instruction.",
    s.BARE_ANNOTATION: "Here it is annotated, which gives it no value.",
    s.PARAMETER: "Here each call stores its argument.",
    s.GUESSED: "Here it stands in code that does not parse.",
}


class Writers(NamedTuple):
    """The other files that assign a module's attribute, by their paths as they are shown."""

    of_variable: tuple[str, ...]
    original: tuple[str, str] | None = None
    """The file and the name of what the variable is an imported copy of."""
    of_original: tuple[str, ...] = ()


WritersOf = Callable[[str], Writers | None]
"""Given the name of a global. None if that is not known yet."""


class Hover(NamedTuple):
    span: Span
    lines: list[str]
    """Of the user's text they hold only identifiers and file names, each in backticks."""

    @property
    def markdown(self) -> str:
        return "\n".join([self.lines[0], "", *(f"- {line}" for line in self.lines[1:])]).rstrip()

    @property
    def plain(self) -> str:
        return "\n".join(self.lines).replace("`", "'")


def hover(
    document: Document, line: int, column: int, writers_of: WritersOf | None = None
) -> Hover | None:
    if mention := mention_at(document, line, column):
        return Hover(mention.span, list(_facts(document, mention, writers_of)))
    closure = closure_at(document, line, column, is_exact=True)
    if closure and closure.type == s.LAMBDA:
        facts = describe_effects(document.analysis.module, closure)
        return Hover(keyword_span(closure), ["`lambda` makes a function", *facts])
    jump = explain_jump(document, line, column)
    return Hover(*jump) if jump else None


def _facts(document: Document, mention: Mention, writers_of: WritersOf | None) -> Iterator[str]:
    module, occurrence = document.analysis.module, mention.occurrence
    kind, variable = kind_of(module, occurrence), Variable(occurrence.owner, occurrence.name)
    yield f"`{mention.text}` is a {kind} {'name' if kind in (GLOBAL, BUILTIN) else 'variable'}"
    yield _origin(document, variable, occurrence.scope)
    yield from _route(document, occurrence, kind)
    if variable.owner.type != s.MODULE:
        yield from _captures(document, variable, kind)
    elif writers := writers_of and writers_of(variable.name):
        yield from _written_elsewhere(writers)
    yield from _hidden(document, variable)
    if occurrence.name != normalise(mention.text):
        yield f"Class `{occurrence.scope.private}` mangles it to `{occurrence.name}`."
    elif occurrence.name != mention.text:
        yield f"Python normalises it to `{occurrence.name}`."
    yield _access(module, occurrence)
    if reaching := reaching_bindings(module, occurrence):
        yield _reached(reaching, variable.owner.type == s.MODULE and has_cells(View(module)))
    if function := function_of(module, occurrence):
        yield from describe_effects(module, function)


def _origin(document: Document, variable: Variable, scope: Scope) -> str:
    """Who owns the variable, and which lines make that so."""
    (owner, name), module = variable, document.analysis.module
    if bindings := bindings_of_variable(document, variable):
        binders = _binders((each.occurrence.role, each.line) for each in bindings)
        return f"It belongs to {describe(owner)}, bound by {listing(binders)}."
    if owner.type != s.MODULE:
        return f"The compiler provides it for {describe(owner)}."
    target = module.options.target
    if scope.type == s.CLASS and name in builtins.class_body_names(target, scope.is_generic):
        return f"Python sets it at the start of {describe(scope)}."
    if name in module.submodules:
        return "It belongs to the package, bound by the import of its submodule."
    if name in module.starred:
        return "It belongs to the module, bound by a star import."
    if name in builtins.MODULE_NAMES or (module.options.is_package and name == "__path__"):
        return "It belongs to the module, where Python sets it."
    if module.is_builtin(name):
        return "Nothing in the module binds it, so it comes from the builtins."
    if is_supplied(module.options.project, name):
        return "Nothing in the module binds it, but another module puts it here or in the builtins."
    reason = ", unless a star import does" if module.has_unknown_star else ""
    return f"It is looked up in the module, where nothing binds it{reason}."


def _written_elsewhere(writers: Writers) -> Iterator[str]:
    if writers.of_variable:
        yield f"It is written from outside the module, by {_files(writers.of_variable)}."
    if writers.original and writers.of_original:
        path, name = writers.original
        yield (
            f"It is a copy of the `{name}` of {file_name(path)}, which is written by "
            f"{_files(writers.of_original)}. The copy does not follow."
        )


def _files(paths: Iterable[str]) -> str:
    return listing([file_name(path) for path in paths])


def _route(document: Document, occurrence: Occurrence, kind: str) -> Iterator[str]:
    """How a use gets to its owner, where that is not the plain way."""
    name, _, _, here = occurrence
    owner = occurrence.owner
    mentions = index_of(document, here.unit).named(name, reads=False)
    declarations = {
        each.occurrence.scope: each for each in mentions if each.occurrence.role & DECLARES
    }
    scope: Scope | None = here
    while scope and scope is not owner:
        skipped = scope.type == s.CLASS and scope not in (here, here.visible_class)
        if skipped and name in scope.bound:
            yield f"The `{name}` of {describe(scope)} is not visible from the scopes within it."
        elif not skipped and (declaration := declarations.pop(scope, None)):
            keyword = "global" if declaration.occurrence.role == s.GLOBAL else "nonlocal"
            yield f"It is declared `{keyword}` on line {declaration.line}."
            declarations.clear()
        scope = scope.parent
    if is_inlined(here) and owner is not here and owner.type != s.MODULE:
        yield "The comprehension is inlined, so it shares the variables around it."
    if owner.type == s.CLASS:
        if variables_of(document.analysis.module, occurrence)[-1].owner is not owner:
            yield "While the class has no value for it, the lookup goes on to the module."
        elif kind == GLOBAL:
            yield "An annotation scope looks in its class before the module."


def _captures(document: Document, variable: Variable, kind: str) -> Iterator[str]:
    captors: dict[Scope, None] = {}
    is_shared = any(variable.name in inner.outer for inner in variable.owner.children)
    for mention in mentions_of(document, variable) if is_shared else ():
        scope = mention.occurrence.scope
        while scope is not variable.owner and is_inlined(scope) and scope.parent:
            scope = scope.parent
        seen_by_class = variable.owner is scope.visible_class
        if scope is not variable.owner and scope.type != s.QUOTED and not seen_by_class:
            captors[scope] = None
    if captors:
        verb = "Captured" if kind != LOCAL else "Also used"
        yield f"{verb} by {listing([describe(scope) for scope in captors])}."
    elif kind == CELL:
        yield "It shares a cell with a captured namesake in an inlined comprehension."


def _hidden(document: Document, variable: Variable) -> Iterator[str]:
    (owner, name), module = variable, document.analysis.module
    if owner.parent:
        outer = Variable(owner.enclosing_owner(name), name)
        if bindings := bindings_of_variable(document, outer):
            yield f"It hides the `{name}` of {describe(outer.owner)}, from line {bindings[0].line}."
            return
    is_bound = owner.parent or module.binds(name)
    if is_bound and name in module.builtins and name not in builtins.MODULE_NAMES:
        yield f"It hides the builtin `{name}`."


def _access(module: Module, occurrence: Occurrence) -> str:
    role, instruction = occurrence.role, instruction_of(module, occurrence)
    if instruction is None:
        return _WITHOUT_INSTRUCTION.get(role, "Here it is named, but no instruction loads it.")
    if role == s.AUGMENT:
        load = instruction_of(module, occurrence._replace(role=s.READ))
        return f"Here it is loaded and stored, with `{load}` and `{instruction}`."
    verb = {s.READ: "loaded", s.DELETE: "deleted"}.get(role, "stored")
    return f"Here it is {verb}, with `{instruction}`."


def _reached(reaching: Reaching, is_in_cells: bool) -> str:
    """One sentence, which leaves out no binding whose value the read may get."""
    own, others = (
        _binders((each.role, each.span.line) for each in bindings)
        for bindings in (reaching.bindings, reaching.elsewhere)
    )
    others += ["a star import or a write to the namespace"] * reaching.may_be_injected
    if own and others:
        fact = f"This read is reached by {_all(own)}, and may be reached by {_all(others)}"
    elif own or others:
        fact = f"This read {'is' if own else 'may be'} reached by {_all(own or others)}"
    else:
        fact = "None of those bindings reaches this read"
    if reaching.may_fall_back:
        fact += f", {'or else' if own or others else 'so'} an outer name answers it"
    elif reaching.may_be_unbound:
        fact += ", but it may be unbound" if own or others else ", so it is unbound here"
    return f"{fact}{', if the cells run in order' if is_in_cells else ''}."


def _all(binders: list[str]) -> str:
    return listing(binders, longest=_MOST_REACHING)


def _binders(roles_and_lines: Iterable[tuple[int, int]]) -> list[str]:
    return [f"{_BINDERS[role]} on line {line}" for role, line in dict.fromkeys(roles_and_lines)]
