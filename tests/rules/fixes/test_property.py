"""The fixes of random programs, which are compiled and run before and after."""

import itertools
import os
import random
import re
import sys
import types
from collections import Counter
from contextlib import suppress

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.engine.document import Document
from scope_ls.project.config.configuration import Configuration
from scope_ls.project.loader import Opened, open_text
from scope_ls.project.running.autofix import fixed_text
from scope_ls.project.visible import offered_fixes, visible_findings
from scope_ls.rules.findings import LIKELY, SAFE
from scope_ls.semantics.options import Options
from scope_ls.syntax.edits import apply_edits
from tests.support.programs import generate
from tests.support.snapshots import assert_equals_fresh
from tests.support.traced_programs import Run, Writer, indented

SCALE = int(os.environ.get("SCOPE_LS_TEST_SCALE", "1"))

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

PROVIDED = ["log", "kept", "change", "suppress"]
IMPORTS = ["import conf", "from conf import level", "from other import level"]
GUARDS = ["if False:", "if __name__ == '__main__':", "if len(''):"]
STATEMENTS = [
    *IMPORTS,
    *["log(conf.level)", "log(level)"] * 2,
    *["total += 1", "total = total + 1", "total: int = total + 1", "total = 0", "log(total)"],
    *[
        "size = size('ab')",
        "log(size)",
        "log(totla)",
        "change()",
        "return",
        "log(sorted(locals()))",
    ],
    "kept.append(lambda: i)",
]
HEADERS = ["if a:", "if b:", "if not a:", "for i in range(b):", "with suppress(Exception):"]


def hiding_program(seed):
    """A function whose locals hide the module's names, often in a branch that a run may skip."""
    chance = random.Random(seed)

    def block(depth, most):
        lines = []
        for _ in range(chance.randint(1, most)):
            if depth > 1 or chance.random() < 0.6:
                lines.append(chance.choice(STATEMENTS))
            elif chance.random() < 0.8:
                lines += [chance.choice(HEADERS), *indented(block(depth + 1, 2))]
            else:
                lines += ["try:", *indented(block(depth + 1, 2))]
                lines += ["except Exception:", *indented(block(depth + 1, 2))]
        return lines

    lines = ["total = 300", "def size(text): return len(text)"]
    for line in chance.sample(IMPORTS, 2):
        lines.append(f"{chance.choice(GUARDS)} {line}" if chance.random() < 0.25 else line)
    body = ["if a and b: return", *block(0, 5), chance.choice(IMPORTS)]
    return "\n".join([*lines, "def f(a, b):", *indented(body), ""])


def results(text, monkeypatch):
    """By its arguments, all that a run without an exception logs and leaves in the module."""
    found = {}
    for arguments in itertools.product((0, 1), (0, 2)):
        logged, kept = [], []
        for name in ("conf", "other"):
            monkeypatch.setitem(sys.modules, name, types.SimpleNamespace(level=name))

        def change():
            sys.modules["conf"].level += " changed"

        names = {"log": logged.append, "kept": kept, "change": change, "suppress": suppress}
        with suppress(NameError, TypeError):
            exec(text, names)
            change()
            for _ in range(2):
                names["f"](*arguments)
            logged += [names["total"], *(get() for get in kept)]
            found[arguments] = [each if not callable(each) else "a function" for each in logged]
    return found


def fixed(text, grade):
    path, configuration = os.path.join(os.sep, "a.py"), Configuration({"builtins": PROVIDED})
    return fixed_text(text, lambda each: open_text(each, path, configuration), [], grade)[0]


def test_a_safe_fix_never_changes_a_run_that_worked(monkeypatch):
    counts = Counter()
    for seed in range(300 * SCALE):
        text = hiding_program(seed)
        before = results(text, monkeypatch)
        for grade in (SAFE, LIKELY):
            if (after := fixed(text, grade)) != text:
                now = results(after, monkeypatch)
                counts[grade, all(now.get(key) == result for key, result in before.items())] += 1
        assert not counts[SAFE, False], text
    # The guesses show that these programs can tell.
    assert counts[SAFE, True] > 15 and counts[LIKELY, False] > 15, counts


def slipped(text, chance):
    """The program with one mistake in a declaration, or None."""
    lines = text.split("\n")
    places = [index for index, line in enumerate(lines) if line.endswith(" x, y")]
    if not places:
        return None
    index = chance.choice(places)
    line, following = lines[index], lines[index + 1]
    margin = line[: -len(line.lstrip())]
    slips = [
        [line.replace("global", "nonlocal"), following],
        [line.replace("global", "nonlocal x; global"), following],
        [f"{margin}nonlocal x, y, z", following],
        [f"{margin}pass", following],
        [line, following.replace(" = ", ": int = ", 1)],
    ]
    if not following.endswith(":"):
        slips += [[following, line], [line, f"{following}; {line.strip()}"]]
    lines[index : index + 2] = chance.choice(slips)
    return "\n".join(lines)


def compiles(text):
    try:
        compile(text, "<fixed>", "exec")
    except SyntaxError:
        return False
    return True


def test_a_safe_fix_gives_back_the_program_that_was_meant():
    restored = 0
    for seed in range(50 * SCALE):
        meant = Writer(seed).program()
        text = slipped(meant, random.Random(seed))
        if text and (after := fixed(text, SAFE)) != text and compiles(after):
            for run in range(4):
                values = [
                    sorted(value for _, value in Run(each, run).seen) for each in (meant, after)
                ]
                assert values[0] == values[1], seed
            restored += 1
    assert restored > 8


def offers_on(document, findings):
    return offered_fixes(Opened(document.analysis, None), findings, document)


def programs(seed):
    """Each has one mistake that the compiler refuses, or none."""
    yield hiding_program(seed)
    if text := slipped(Writer(seed).program(), random.Random(seed)):
        yield re.sub(r"\b(see|keep|poke|ask|risk|items|some|jump|Line|thing)\b", "id", text)
    text = generate(seed, sys.version_info[:2], valid=True)
    if seed % 4 == 0 and compiles(text):
        yield text


def test_no_offered_fix_makes_a_file_that_does_not_compile():
    titles = Counter()
    for seed in range(60 * SCALE):
        for text in programs(seed):
            document = Document(text, Options())
            findings = visible_findings(document.analysis)
            faults = [each for each in findings if each.raises == "SyntaxError"]
            # A statement with two wrong names takes a fix for each.
            for fixes in offers_on(document, faults or findings) if len(faults) < 2 else ():
                for fix in fixes:
                    is_silencing = fix.title.startswith("Silence")
                    assert compiles(apply_edits(text, fix.edits)) or (faults and is_silencing), seed
                    titles[fix.title.split()[0]] += 1
    kinds = (
        "Add",
        "Bind",
        "Did",
        "Drop",
        "Initialise",
        "Move",
        "Remove",
        "Rename",
        "Silence",
        "Use",
    )
    assert titles.keys() >= set(kinds), titles


def test_trials_leave_the_document_as_it_was_and_pass_no_more_together_than_alone():
    agreed = Counter()
    for seed in range(40 * SCALE):
        chance = random.Random(seed)
        text = hiding_program(seed) + hiding_program(seed + 1).replace("def f", "def g")
        text = re.sub("\n", lambda _, chance=chance: chance.choice(["\n", "\r\n", "\r"]), text)
        analysis = Analysis.of(text, Options(builtins=frozenset(PROVIDED)))
        findings, document = visible_findings(analysis), Document.taking_over(analysis)
        for index, together in enumerate(offers_on(document, findings)):
            (alone,) = offers_on(document, [visible_findings(document.analysis)[index]])
            grades = {fix.edits: fix.grade for fix in alone}
            agreed[all(grades.get(fix.edits, 9) <= fix.grade for fix in together)] += 1
        assert_equals_fresh(document, text)
    # Rarely, one fix hides the harm of another, by cutting off the path to it.
    assert agreed[True] > 100 * max(agreed[False], 1)
