"""Which fixes suit a function's read of its own unbound variable, and which is likely meant."""

import ast
from collections.abc import Iterator

from scope_ls.rules.findings import POSSIBLE, Fix, likely_if
from scope_ls.rules.fixes.declarations import add_declaration, is_plain_variable
from scope_ls.rules.fixes.imports import import_fixes
from scope_ls.rules.fixes.initialising import initialise, update_of
from scope_ls.rules.fixes.renaming import rename_local
from scope_ls.rules.fixes.spelling import respell_variable, visible_names
from scope_ls.rules.fixes.statements import is_in_own_assignment, statement_of
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence, occurrences
from scope_ls.syntax.tree import LOOPS, ancestors, end_of, start_of

# An import counts, as in `if json is None: import json`.
_ASSIGNMENTS = s.VARIABLE | s.DELETE | s.IMPORT


def unbound_local_fixes(
    view: View, read: Occurrence, hidden: Occurrence | bool, always_fails: bool
) -> Iterator[Fix]:
    """`hidden` is the outer variable of that name, or whether there is a builtin."""
    function, name = read.owner, read.name
    # All the findings on one variable must agree on its fix, so one read speaks for them.
    reads = [each for each in occurrences(function, name=name) if each.role in (s.READ, s.AUGMENT)]
    read = next(filter(update_of, reads), reads[0] if reads and always_fails else read)
    outer = hidden if isinstance(hidden, Occurrence) else None
    outer_roles = outer.owner.bound.get(name, outer.role) if outer else 0
    if outer and is_plain_variable(outer_roles) and name != "_":
        yield from _for_hidden_variable(read, outer, always_fails)
    elif function.bound[name] == s.IMPORT:
        if outer or always_fails:
            yield from import_fixes(view, read)
        if outer_roles & s.VARIABLE:
            yield from add_declaration(function, read.node.id, POSSIBLE)
    else:
        if hidden and (renaming := rename_local(read, outer_roles)):
            yield renaming
        if always_fails and update_of(read):
            spellings = respell_variable(function, name, visible_names(view, read))
            yield from spellings
            yield initialise(read, None, is_likely=not spellings)
        # A function, a class or a module is hidden by a slip of naming: few mean to replace it.
        if outer:
            yield from add_declaration(function, read.node.id, POSSIBLE)


def _for_hidden_variable(read: Occurrence, outer: Occurrence, always_fails: bool) -> Iterator[Fix]:
    function, is_update = read.owner, bool(update_of(read))
    is_assigned = not function.bound[read.name] & ~_ASSIGNMENTS
    after_loop = _reads_after(read, _outermost_loop(read)) if is_update else []
    # `text = text.strip()`, and then a use: the author may want a copy, and the outer one as it is.
    is_copy = (
        not is_update and is_in_own_assignment(read) and _reads_after(read, statement_of(read))
    )
    is_shared = is_assigned and (always_fails or is_update) and not after_loop and not is_copy
    declaration = add_declaration(function, read.node.id, likely_if(is_shared))
    # A total that is built up in a loop and then returned is the function's own.
    is_returned = any(type(statement_of(each)) is ast.Return for each in after_loop)
    start = initialise(read, outer, is_returned)
    renaming = rename_local(read, s.VARIABLE)
    if renaming and not is_assigned:
        yield renaming
    yield from (start, *declaration) if after_loop else (*declaration, start)
    if renaming and is_assigned and not is_update:
        yield renaming._replace(grade=POSSIBLE)


def _outermost_loop(read: Occurrence) -> ast.AST | None:
    around = reversed(ancestors(read.owner.node, read.node))
    return next((node for node in around if isinstance(node, LOOPS)), None)


def _reads_after(read: Occurrence, node: ast.AST | None) -> list[Occurrence]:
    return [
        each
        for each in (occurrences(read.owner, name=read.name) if node else ())
        if each.role == s.READ and start_of(each.node) >= end_of(node)
    ]
