"""A default argument keeps the old value of a global that is rebound later.

A default is evaluated once, when the `def` runs. The finding needs a rebinding that can come after
that, and a caller that may leave the argument out. A definition in a loop takes its copy on
purpose. So may a parameter with the global's own name, as in `limit=limit`: that is an `info`, and
only if a function rebinds the global.

## Example

```python
WIDTH = 4

def set_width(width):
    global WIDTH
    WIDTH = width

def rule(width=WIDTH):
    return "-" * width
```

## Fixed

```python
WIDTH = 4

def set_width(width):
    global WIDTH
    WIDTH = width

def rule(width=None):
    if width is None:
        width = WIDTH
    return "-" * width
```
"""

import ast
from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import INFO, WARNING, Finding, Fix, Related, likely_if
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes.definitions import header_of, value_of
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.readers import reads_of_global
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.scopes.signatures import defaults_of, passed_by, positional_names
from scope_ls.semantics.scopes.unit import Unit
from scope_ls.semantics.triggers import ReboundDefault
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.tree import LOOPS, ancestors, contains

RULE = Rule(__name__, __doc__, WARNING, None)


@RULE.on(ReboundDefault)
def check(trigger: ReboundDefault, context: Context) -> Iterator[Finding]:
    read, function = trigger
    if rebinding := context.query(_rebinding, read, function.unit):
        yield RULE.finding(
            read.span,
            f"this default keeps the value that '{read.name}' has now, "
            f"and line {rebinding.span.line} rebinds it later",
            [Related(rebinding.span, "the default does not follow this")],
            partial(_fixes, read, function),
            severity=INFO if _is_copy(read, function) else WARNING,
        )


def _default_with(read: Occurrence, function: Scope) -> tuple[str, ast.expr]:
    return next(pair for pair in defaults_of(function).items() if contains(pair[1], read.node))


def _is_copy(read: Occurrence, function: Scope) -> bool:
    """`limit=limit` and `_limit=limit` are the usual ways to keep a value."""
    return _default_with(read, function)[0].strip("_") == read.name.strip("_")


def _rebinding(view: View, read: Occurrence, unit: Unit) -> Occurrence | None:
    from scope_ls.semantics.flow.dataflow.sources import all_bindings
    from scope_ls.semantics.summaries.effects import used_by_top_level

    module, function = view.module.scope, view.scope_of(unit)
    parameter, header = _default_with(read, function)[0], header_of(function)
    is_in_loop = any(isinstance(each, LOOPS) for each in ancestors(module.node, header))
    resets = read.name in function.declared and read.name in function.bound
    if is_in_loop or resets or _is_always_passed(view, function, parameter):
        return None
    used = used_by_top_level(view, function.outermost.name)
    for binding in all_bindings(view, module, read.name):
        if binding.scope.host is not module:
            # A function that the module calls only above has set the value up.
            calls = used_by_top_level(view, binding.scope.outermost.name)
            is_later = not calls or calls[-1] >= header.lineno
        else:
            # A script may use the function, and then the name for something else.
            line = binding.node.lineno
            is_later = line > header.lineno and (not used or used[-1] > line)
            is_later = is_later and not (_is_copy(read, function) or _is_same_value(view, binding))
        if is_later:
            return binding
    return None


def _is_same_value(view: View, binding: Occurrence) -> bool:
    bindings = view.module.scope.bindings(binding.name)
    values = [value_of(Occurrence(*each, binding.scope)) for each in bindings]
    return all(values) and len({ast.dump(each) for each in values if each}) == 1


def _is_always_passed(view: View, function: Scope, parameter: str) -> bool:
    """Whether the file calls the function, and each time gives this argument."""
    calls = []
    for node, scope in reads_of_global(view, function.name):
        call = next(iter(ancestors(scope.unit.node, node)), None)
        calls.append(call if type(call) is ast.Call and call.func is node else None)
    names = positional_names(function)
    return bool(calls) and all(each and parameter in passed_by(each, names) for each in calls)


def _fixes(read: Occurrence, function: Scope) -> Iterator[Fix]:
    from scope_ls.rules.fixes.statements import indent_step, insert_first, margin_of, starts_line

    (parameter, default), unit = _default_with(read, function), function.unit
    span, first = read.scope.unit.span(default), function.node.body[0]
    names = {each.id for each in ast.walk(default) if type(each) is ast.Name}
    is_visible = not any(
        scope.owner(each).parent for each in names for scope in (function, read.scope)
    )
    has_body = len(function.node.body) > 1 or ast.get_docstring(function.node) is None
    if is_visible and has_body and span.line == span.end_line and starts_line(unit, first):
        margin = margin_of(unit, first) + indent_step(unit.source)
        text = f"if {parameter} is None:\n{margin}{parameter} = {unit.source.slice(span)}"
        edits = Edit(span, "None"), *insert_first(function, text)
        # If it already tests for None, that has another meaning.
        is_plain = f"{parameter} is " not in unit.source.slice(unit.span(function.node))
        yield Fix(f"Read '{read.name}' at each call", edits, likely_if(is_plain))
