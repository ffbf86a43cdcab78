import random
import re

import pytest

from scope_ls.syntax.source import Change, Source, Span, split_lines

MARK = re.compile("x")


def position(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return len(lines), len(lines[-1])


@pytest.mark.parametrize("seed", range(20))
def test_edits_give_the_text_that_an_editor_has(seed):
    rng = random.Random(seed)

    def scrap():
        return "".join(rng.choices("ax\n\r\f😀", k=rng.randint(0, 5)))

    text = scrap() + scrap()
    source = Source(text)
    source.lines_matching(MARK)
    for _ in range(200):
        places = [i for i in range(len(text) + 1) if text[max(i - 1, 0) : i + 1] != "\r\n" or not i]
        start, end = sorted(rng.choices(places, k=2))
        new, old = scrap(), list(source.lines)
        span = Span(*position(text, start), *position(text, end))
        text = text[:start] + new + text[end:]
        change = source.edit(span, new) if rng.random() < 0.8 else source.replace(text)
        lines = split_lines(text)
        assert (source.text, source.lines) == (text, lines)
        assert source.lines_matching(MARK) == [n for n, line in enumerate(lines, 1) if "x" in line]
        first, last, growth = change or (1, 0, 0)
        assert old[: first - 1] + lines[first - 1 : last + growth] + old[last:] == lines


def test_a_position_past_the_end_means_the_end():
    source = Source("ab\ncd")
    source.edit(Span(1, 99, 1, 99), "!")
    source.edit(Span(9, 0, 9, 5), "?")
    assert source.text == "ab!\ncd?"


def test_a_whole_new_text_changes_only_the_lines_that_differ():
    source = Source("a\nb\nc\nd\n")
    assert source.replace("a\nb\nx\ny\nd\n") == Change(3, 3, 1)
    assert source.replace("a\r\nb\r\nx\r\ny\r\nd\r\n") is None
    assert source.newline == "\r\n"


@pytest.mark.parametrize(
    ("text", "has_cells"),
    [("# %%\n", True), ("x\r#%% two", True), ("x  # %%\n", False), ("# 100%%\n", False)],
)
def test_cell_markers_begin_a_line(text, has_cells):
    assert Source(text).has_cells is has_cells


def test_columns_count_code_points():
    assert Source("é😀\ud83d = x").column(1, 2 + 4 + 3 + 3) == 6
