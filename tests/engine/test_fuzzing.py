"""After any edits, the result equals that of opening the text afresh.

SCOPE_LS_TEST_SCALE multiplies the number of seeds.
"""

import ast
import os
import random

import pytest

from scope_ls.syntax.layout import FLUSH
from scope_ls.syntax.recovery import builder
from scope_ls.syntax.source import split_lines
from tests.support.editing import MODULES, Editor, library_text, random_change, random_text
from tests.support.snapshots import assert_equals_fresh

EFFORT = int(os.environ.get("SCOPE_LS_TEST_SCALE", "1"))


@pytest.mark.parametrize("seed", range(30 * EFFORT))
def test_random_edits(seed):
    rng = random.Random(seed)
    editor, undo = Editor(random_text(rng, 60)), []
    for _ in range(20):
        if undo and rng.random() < 0.4 and undo[-1][1] <= len(editor.text):
            editor.change(*undo.pop())
        else:
            undo.append(editor.change(*random_change(editor.text, rng)))
        if rng.random() < 0.8:
            assert_equals_fresh(editor.document, editor.text)


@pytest.mark.parametrize("seed", range(4 * EFFORT))
def test_typing_code_in_and_deleting_it(seed):
    rng = random.Random(seed)
    text = random_text(rng, 25)
    start = text.rfind("\n", 0, rng.randrange(len(text))) + 1
    end = text.find("\n", start + 120) + 1 or len(text)
    editor = Editor(text[:start] + text[end:])
    for place in range(start, end):
        editor.change(place, place, text[place])
        assert_equals_fresh(editor.document, editor.text)
    assert editor.text == text
    for place in reversed(range(start, end)):
        editor.change(place, place + 1, "")
        assert_equals_fresh(editor.document, editor.text)


@pytest.mark.parametrize("seed", range(5 * EFFORT))
def test_whole_texts_and_scattered_edits(seed):
    rng = random.Random(seed)
    editor = Editor(random_text(rng, 200))
    for _ in range(12):
        editor.change(*random_change(editor.text, rng))
    assert_equals_fresh(editor.document, editor.text)
    start, end, new = random_change(editor.text, rng)
    text = editor.text[:start] + new + editor.text[end:]
    editor.document.replace(text)
    assert_equals_fresh(editor.document, text)


@pytest.mark.parametrize("name", MODULES)
def test_valid_code_read_line_by_line_gives_the_parsers_tree(name, monkeypatch):
    monkeypatch.setattr(builder, "run_end", lambda *_: None)
    text = library_text(name)
    built = ast.Module(builder.Builder(split_lines(text)).block(FLUSH, -1), [])
    assert ast.dump(built, include_attributes=True) == ast.dump(
        ast.parse(text), include_attributes=True
    )
