"""Fixes for a variable that one path leaves unbound. The fixed function is run on that path."""

import itertools
import os
import random
from collections import Counter
from contextlib import suppress

import pytest

from scope_ls.engine.document import Document
from scope_ls.project.loader import Opened
from scope_ls.project.visible import offered_fixes
from scope_ls.rules.findings import LIKELY, POSSIBLE, SAFE
from scope_ls.semantics.options import Options
from scope_ls.syntax.edits import apply_edits
from tests.support.fixes import offers
from tests.support.snapshots import assert_equals_fresh
from tests.support.traced_programs import indented

SCALE = int(os.environ.get("SCOPE_LS_TEST_SCALE", "1"))
ELSE, CASE = "Add an 'else' that raises ValueError", "Add a 'case _' that raises ValueError"
RERAISE, ACQUIRE = "Re-raise in the handler", "Move the assignment of 'x' above the 'try'"

# The body of f(a), an argument for which it fails, its best fix, and what f then does.
FIXES = [
    (
        "if a == 1:\n  x = 1\nelif a > 5:\n  x = 2\n  # more\nreturn x",
        3,
        (ELSE, LIKELY),
        "ValueError('unexpected a: 3')",
    ),
    (
        "if a > 5: x = 1\nelif len(str(a)) > 1: return\nreturn x",
        3,
        (ELSE, LIKELY),
        "ValueError(\"no branch gives 'x' a value\")",
    ),
    (
        "match a:\n  case int(): x = 1\n  case [_]:\n    x = 2\nreturn x",
        "s",
        (CASE, LIKELY),
        "ValueError(\"unexpected a: 's'\")",
    ),
    ("if a:\n  x = 1\nreturn x", 0, (ELSE, POSSIBLE), "ValueError('unexpected a: 0')"),
    (
        "if a:\n  x = 1\nif x is None:\n  return 'none'",
        0,
        ("Initialise it before the branch: 'x = None'", LIKELY),
        "'none'",
    ),
    (
        "for n in a:\n  if n:\n    x = True\nreturn 'yes' if x else 'no'",
        [0],
        ("Initialise it before the loop: 'x = False'", LIKELY),
        "'no'",
    ),
    (
        "for n in a:\n  if n:\n    x = ''\n  x += 'a'\nreturn x",
        [0],
        ("Initialise it before the loop: 'x = \"\"'", LIKELY),
        "'a'",
    ),
    (
        "if a is not None:\n  for x in a: pass\n  return x",
        [],
        ("Initialise it before the loop: 'x = None'", POSSIBLE),
        "None",
    ),
    (
        "try:\n  # why\n  x = [1 // a,\n    2]\n  x.pop()\nfinally:\n  x.clear()",
        0,
        (ACQUIRE, LIKELY),
        "ZeroDivisionError",
    ),
    (
        "try:\n  x = [1 // a]\n  x.pop()\nfinally:\n  if x:\n    x.clear()",
        0,
        ("Initialise it before the 'try': 'x = None'", LIKELY),
        "ZeroDivisionError",
    ),
    (
        "try:\n  x = int(a)\nexcept ValueError:\n  print('bad')  # why\nreturn x",
        "s",
        (RERAISE, LIKELY),
        "ValueError",
    ),
    (
        "try: x = int(a)\nexcept ValueError: pass\nexcept TypeError: print(a)\nreturn x",
        None,
        (RERAISE + "s", LIKELY),
        "TypeError",
    ),
    (
        "try:\n  int(a)\nexcept ValueError as x:\n  # why\n  print(x)\nreturn x",
        "s",
        ("Keep the exception in 'x' after the handler", POSSIBLE),
        "ValueError",
    ),
]


def outcome(text, argument):
    names = {}
    exec(text, names)
    try:
        return repr(names["f"](argument))
    except Exception as error:
        return repr(error)


def function(body):
    return "def f(a):\n" + "\n".join(f"  {line}" for line in body.split("\n"))


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
@pytest.mark.parametrize(("body", "argument", "best", "after"), FIXES)
def test_the_best_fix_closes_the_path(body, argument, best, after, ending):
    text = function(body).replace("\n", ending or "\n") + ending
    assert outcome(text, argument).startswith("UnboundLocalError")
    (_, fixes), *_ = offers(text)
    assert (fixes[0].title, fixes[0].grade) == best
    fixed = apply_edits(text, fixes[0].edits)
    assert outcome(fixed, argument).startswith(after)
    assert offers(fixed) == []
    assert all(comment in fixed for comment in ("# why", "# more") if comment in text)


@pytest.mark.parametrize(
    "body",
    [
        # A run that skips the binding may skip the read too.
        "if a == 1:\n  x = 1\nelif a > 5:\n  x = 2\nif str(a).isdigit():\n  return x",
        "try:\n  x = int(a)\nexcept ValueError:\n  pass\nif a: return\nreturn x",
        # The handler would no longer see the acquisition fail.
        "try:\n  x = open(a)\n  x.read()\nexcept OSError:\n  pass\nfinally:\n  x.close()",
        # An earlier iteration's value may be meant.
        "for n in a:\n  if n > 1:\n    x = 1\n  elif n < 0:\n    x = 2\n  print(x)",
    ],
)
def test_a_fix_that_could_change_a_run_that_works_is_not_preferred(body):
    (_, fixes), *_ = offers(function(body))
    assert len(fixes) > 1 and not any(fix.is_preferred for fix in fixes)


def test_an_optional_import_can_be_given_a_value_or_be_required():
    text = "try:\n    import absent\nexcept ImportError:\n    pass\ndef f():\n    return absent.x\n"
    ((_, fixes),) = offers(text)
    assert [(fix.title, fix.grade) for fix in fixes] == [
        (RERAISE, POSSIBLE),
        ("Initialise it before the 'try': 'absent = None'", POSSIBLE),
    ]


def random_function(seed):
    """Each of its statements binds `x` on some paths."""
    chance = random.Random(seed)

    def simple():
        lines = ["x = [a]", "x = [a // b]", "x = [b]", "log(a)", "pass", "return 7"]
        return [chance.choice(lines)] + ["log(b)"] * (chance.random() < 0.3)

    def block(depth):
        return indented(statement(depth + 1) if depth < 2 and chance.random() < 0.25 else simple())

    def statement(depth):
        name, binding = chance.choice("ab"), indented(["x = [a // b]", "log(a)"])
        return chance.choice(
            [
                [f"if {name} > 1:", *block(depth)],
                [f"if {name} > 1:", *block(depth), f"elif {name} == 1:", *block(depth)],
                [f"for _ in range({name}):", *block(depth)],
                [f"match {name}:", *indented(["case 1:", *block(2), "case 2:", *block(2)])],
                ["try:", *binding, "except ZeroDivisionError:", *block(depth)],
                ["try:", *binding, "finally:", *indented(["log(x)"])],
            ]
        )

    reads = [["log(x)"], ["log(x)"], ["if a: log(x)"], ["if x: log(1)"], ["if b: return", "log(x)"]]
    return "\n".join(["def f(a, b):", *indented(statement(0) + chance.choice(reads)), ""])


def working_runs(text):
    runs = {}
    for arguments in itertools.product(range(3), repeat=2):
        logged = []
        names = {"log": logged.append}
        exec(text, names)
        with suppress(NameError, ZeroDivisionError, ValueError):
            runs[arguments] = names["f"](*arguments), logged
    return runs


def test_a_preferred_fix_removes_its_finding_and_changes_no_run_that_worked():
    builtins, counts = frozenset({"log"}), Counter()
    for seed in range(300 * SCALE):
        text = random_function(seed)
        found, before = offers(text, builtins=builtins), working_runs(text)
        for finding, fixes in found:
            for fix in fixes if finding.severity != "error" else ():
                fixed = apply_edits(text, fix.edits)
                is_kept = working_runs(fixed).items() >= before.items()
                counts[fix.title.split()[0], fix.is_preferred] += 1
                counts["changed"] += not is_kept
                assert fix.grade != SAFE
                if fix.is_preferred:
                    assert is_kept and len(offers(fixed, builtins=builtins)) < len(found), seed
    assert all(counts[kind, True] for kind in ("Add", "Initialise", "Re-raise", "Move")), counts
    # The guesses show that these programs can tell.
    assert counts["changed"] > 5


def test_fixes_that_all_touch_one_place_are_tried_up_to_a_limit():
    functions = (f"def f{n}(a): return pickle.dumps(lambda: a)\n" for n in range(40))
    counts = [len(fixes) for _, fixes in offers("import pickle\n" + "".join(functions))]
    assert counts == [1] * 32 + [0] * 8


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_fixes_that_lie_far_apart_are_tried_and_taken_back(ending):
    part = function(FIXES[0][0]) + "\ntry: import absent\nexcept ImportError: pass\nabsent\n"
    text = "".join(part.replace("absent", f"absent{n}") + "\n" * 50 for n in range(3))
    document = Document(text.replace("\n", ending), Options())
    findings = document.analysis.findings()
    offered = offered_fixes(Opened(document.analysis, None), findings, document)
    assert [fixes[0].title for fixes in offered] == [ELSE, RERAISE] * 3
    assert_equals_fresh(document, text.replace("\n", ending))
