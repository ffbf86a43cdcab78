"""What hover says of random programs, against what they do when they run."""

import os
import re
from collections import Counter

import pytest

from scope_ls.ide.hover import hover
from tests.ide.support import opened
from tests.support.traced_programs import Run, Writer, jumps_in

SEEDS = range(100 * int(os.environ.get("SCOPE_LS_TEST_SCALE", "1")))
RUNS = range(12)

pytestmark = pytest.mark.filterwarnings("ignore:.* in a 'finally' block")


def lines_in(sentence):
    return {int(number) for number in re.findall(r"(?:on|at) line (\d+)", sentence)}


def test_every_binding_that_a_read_gets_is_said_to_reach_it():
    counts = Counter()
    for seed in SEEDS:
        text = Writer(seed).program()
        document, lines = opened(text), text.split("\n")
        for line, binding in set().union(*(Run(text, run).seen for run in RUNS)):
            facts = hover(document, line, lines[line - 1].index("see(") + len("see(")).lines
            origin, last = facts[1], facts[-1]
            if "reach" in last:
                assert binding in lines_in(last), (seed, line, last)
                counts["from elsewhere"] += binding in lines_in(last.partition("may be reached")[2])
                counts["narrowed"] += bool(lines_in(origin) - lines_in(last))
            else:
                # In a closure, the list of all the bindings is all that hover says.
                assert binding in lines_in(origin) or origin.endswith(" more."), (seed, line)
                assert "global" in facts[0] or "free" in facts[0], (seed, line)
                counts["in a closure"] += 1
    assert len(counts) == 3 and min(counts.values()) > len(SEEDS) / 5, counts


def lines_after(run, index):
    """Those that the same frame runs next, up to any exception. None stands for its end."""
    frame = run.events[index][0]
    for other, event, line in run.events[index + 1 :]:
        if other is frame:
            if event == "exception":
                return
            if event in ("line", "return"):
                yield line if event == "line" else None


def clean_up_lines(text, facts):
    """Of the `with` statements and the `finally` blocks that hover says run on the way."""
    lines, found = text.split("\n"), set()
    for first in (
        line for fact in facts if fact.startswith("On the way") for line in lines_in(fact)
    ):
        found.add(first)
        header = lines[first - 1]
        inside = " " * (len(header) - len(header.lstrip()) + 1)
        while header.strip() == "finally:" and lines[first].startswith(inside):
            found.add(first := first + 1)
    return found


def test_the_line_given_for_a_jump_is_the_next_one_run():
    counts = Counter()
    for seed in SEEDS:
        text = Writer(seed, jump_rate=0.5).program()
        document, jumps = opened(text), jumps_in(text)
        hovers = {
            line: hover(document, line, node.col_offset).lines for line, node in jumps.items()
        }
        for run in (Run(text, number) for number in RUNS):
            for index, (_, event, line) in enumerate(run.events):
                if event == "jump":
                    counts[judge(text, hovers[line], lines_after(run, index), (seed, line))] += 1
    for kind in ("goes on at", "goes back to", "ends", "next iteration", "called off", "unless"):
        assert counts[kind] > len(SEEDS) / 30, counts


def judge(text, facts, lines_run, place):
    """Assert that the run went where hover says. Gives the kind of claim that it bore out."""
    claim, _, rest = facts[0].partition(", unless")
    if " more takes" in facts[0]:
        return "a list that is cut short"
    is_called_off = "called off" in claim
    rivals, on_the_way = lines_in(claim if is_called_off else rest), clean_up_lines(text, facts)
    for line in lines_run:
        if line in rivals:
            return "called off" if is_called_off else "unless"
        if line not in on_the_way:
            break
    else:
        return "an exception"
    assert not is_called_off, place
    found = re.search(r"(goes on at|goes back to|next iteration)\D*(\d+)", claim)
    if line != (int(found[2]) if found else None):
        # Only a jump that was waiting for its `finally` block can take control elsewhere.
        assert "is waiting" in claim, (place, facts, line)
        return "a waiting jump"
    return found[1] if found else "ends"
