"""A worker process reads a global that only its parent has set.

A forked worker has a copy of its parent's variables. One that is started by `spawn` or `forkserver`
imports the module afresh, so it lacks what the main guard binds and what the parent assigns after
the import. Those are the defaults on macOS and Windows, and everywhere from Python 3.14.

Nothing is reported if the file asks for `fork`, or if the worker, the pool's initializer or the
import itself may set the variable.

## Example

```python
import multiprocessing

def scaled(number):
    return number * gain

if __name__ == "__main__":
    gain = 3
    with multiprocessing.Pool() as pool:
        print(pool.map(scaled, [1, 2]))
```

## Fixed

```python
import multiprocessing

def scaled(number):
    return number * gain

def start_worker(value):
    global gain
    gain = value

if __name__ == "__main__":
    gain = 3
    with multiprocessing.Pool(initializer=start_worker, initargs=(gain,)) as pool:
        print(pool.map(scaled, [1, 2]))
```
"""

from collections.abc import Iterator
from functools import partial

from scope_ls.rules.base import Rule
from scope_ls.rules.findings import WARNING, Finding, Fix, Related, likely_if
from scope_ls.semantics.queries import Context, View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.triggers import Sending, Start
from scope_ls.syntax.edits import Edit
from scope_ls.syntax.source import Span

RULE = Rule(__name__, __doc__, WARNING, "NameError")


@RULE.on(Sending)
def check(sending: Sending, context: Context) -> Iterator[Finding]:
    if not sending.worker or sending.start not in (Start.DEFAULT, Start.AFRESH):
        return
    from scope_ls.semantics.flow.workers import parent_globals

    found = context.query(parent_globals, sending)
    for read, binding, is_missing in found:
        state = "has no" if is_missing else "has the old value of"
        where = "" if sending.start is Start.AFRESH else ", unless it is forked"
        finding = RULE.finding(
            read.span,
            f"the worker process {state} '{read.name}'{where}: "
            f"line {binding.span.line} runs only in the parent",
            [
                Related(binding.span, "a worker imports the module, and does not run this"),
                Related(context.unit.span(sending.worker), "this runs in the worker"),
            ],
            partial(context.peek, _fixes, sending, [each.binding for each in found]),
            raises="NameError" if is_missing else None,
        )
        yield finding._replace(once_per=read.name)


def _fixes(view: View, sending: Sending, bindings: list[Occurrence]) -> Iterator[Fix]:
    from scope_ls.rules.fixes.statements import indent_step, starts_line
    from scope_ls.rules.fixes.top_level import insert_above, statement_at, unused_global
    from scope_ls.semantics.summaries.processes import arguments_to_maker, is_pool
    from scope_ls.semantics.summaries.values import type_bound_by

    module, maker = view.module, sending.maker
    if not maker or not is_pool(view, maker) or "initializer" in arguments_to_maker(view, maker):
        return
    (call, scope), span = maker, maker.span
    top, names = statement_at(module, span.line), [each.name for each in bindings]
    if any(each.role & s.DEFINES or scope.owner(each.name).parent for each in bindings):
        return
    is_set_later = any(e.scope is scope and e.span > span for e in bindings)
    if is_set_later or not starts_line(module.skeleton, top):
        return
    name, step = unused_global(view, "_start_worker", [scope]), indent_step(module.source)
    listed = ", ".join(names)
    parameter = "values" + "_" * ("values" in names)
    comma = "," * (len(names) == 1)
    body = f"{step}global {listed}\n{step}({listed}{comma}) = {parameter}"
    definition = insert_above(module, top, f"def {name}(*{parameter}):\n{body}\n\n\n")
    arguments = [*call.args, *call.keywords]
    end = (
        max(scope.unit.span(each)[2:] for each in arguments)
        if arguments
        else (span.end_line, span.end_column - 1)
    )
    if arguments and module.source.slice(Span(*end, *span[2:])).count(")") > 1:
        return
    text = f"{', ' * bool(arguments)}initializer={name}, initargs=({listed}{comma})"
    # The values are pickled, which an open file or a lock does not survive.
    grade = likely_if(all(type_bound_by(view, each) for each in bindings))
    edits = definition, Edit(Span(*end, *end), text)
    yield Fix("Give each worker the values, through an initializer", edits, grade, tuple(names))
