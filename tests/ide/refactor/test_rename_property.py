"""Random renames in real modules leave the bytecode meaning the same."""

import random
import re
import sys
from collections import Counter

import pytest

from scope_ls.ide.index import index_of
from scope_ls.ide.refactor.refusal import Declined, RenameRefused
from scope_ls.ide.variables import mentions_of, variables_of
from scope_ls.semantics.scopes import scope as s
from tests.ide.refactor.bytecode import meaning
from tests.ide.support import applied, library_text, opened, rename

PRIVATE = re.compile(r"\b__\w*[^\W_]\b")


def rename_at_random(text, seed, rounds):
    document, chance, outcomes = opened(text), random.Random(seed), Counter()
    module = document.analysis.module
    mentions = [each for unit in module.units for each in index_of(document, unit).mentions]
    for _ in range(rounds):
        place = chance.randrange(len(mentions))
        mention, nearby = mentions[place], chance.choice(mentions[max(place - 40, 0) : place + 40])
        new_name = chance.choice(["fresh_name", nearby.text, nearby.text])
        if _bytecode_would_differ(document, mention, new_name):
            continue
        try:
            edits = rename(document, mention.line, mention.column, new_name)
        except RenameRefused as refusal:
            outcomes["declined" if isinstance(refusal, Declined) else "refused"] += 1
            continue
        outcomes["done"] += 1
        if edits:
            names = {mention.text, mention.occurrence.name, new_name}
            same = meaning(applied(document.source.text, edits), names) == meaning(text, names)
            assert same, f"{mention.text} at {mention.span} to {new_name}"
    return outcomes


def _bytecode_would_differ(document, mention, new_name):
    """Cases that test_rename.py runs instead."""
    module = document.analysis.module
    names = {mention.occurrence.name, new_name}
    if any(name.startswith("__") for name in names):
        return True
    for each in mentions_of(document, variables_of(module, mention.occurrence)[0]):
        _, role, node, scope = each.occurrence
        if role == s.IMPORT and "." in node.name:
            return True
        if role == s.CLASS_DEF and PRIVATE.search(module.source.slice(scope.unit.span(node))):
            return True
    # An inlined comprehension shares one slot with any variable of the same name around it.
    return sys.version_info >= (3, 12) and any(
        scope.type == s.COMPREHENSION and not names.isdisjoint(scope.bound)
        for scope in module.scope.walk()
    )


@pytest.mark.parametrize("name", ["sched.py", "json/encoder.py", "contextlib.py", "fnmatch.py"])
def test_renames_keep_the_meaning(name):
    outcomes = rename_at_random(library_text(name), seed=name, rounds=60)
    assert outcomes["done"] >= 5 and outcomes["refused"] >= 3, outcomes


@pytest.mark.parametrize(
    "careless",
    [
        "y = 1\ndef f():\n y = 2\n return y, y, lambda y: y",
        "y = 1\ndef f():\n y = 2\n return x, y, lambda y: y",
    ],
)
def test_the_oracle_sees_a_changed_meaning(careless):
    text = "y = 1\ndef f():\n x = 2\n return x, y, lambda y: x"
    assert meaning(careless, {"x", "y"}) != meaning(text, {"x", "y"})
    assert meaning(text.replace("x", "z"), {"x", "z"}) == meaning(text, {"x", "z"})


CLASS_LINES = ["{0} = 2", "{0} += 1", "{0}: int", "del {0}", "seen.append({0})", "{0} = {1} * 3"]


def run(text):
    seen = []
    try:
        exec(text, {"seen": seen})
    except NameError:
        seen.append("unbound")
    return seen


def test_class_bodies_that_may_fall_back_to_the_module():
    """The bytecode cannot tell which variable such a read finds, so these programs are run."""
    chance, done = random.Random(0), 0
    for _ in range(300):
        body = [
            chance.choice(["", "", "if seen: ", "if not seen: ", "for i in 1, 2: "])
            + chance.choice(CLASS_LINES).format(*chance.choices(["_x", "_y"], k=2))
            for _ in range(3)
        ]
        outer = chance.choice(["if 1:", "def f():"])
        text = f"_x = 1\n{outer}\n class A:\n  " + "\n  ".join([*body, "seen.append(_x)"])
        text += "\nf()" if outer != "if 1:" else ""
        try:
            edits = rename(opened(text), 1, 0, chance.choice(["_y", "_z"]))
        except RenameRefused:
            continue
        done += 1
        assert run(applied(text, edits)) == run(text), text
    assert done > 80
