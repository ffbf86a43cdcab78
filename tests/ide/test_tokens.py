import gc
import random
import weakref

import pytest

from scope_ls.ide import index
from scope_ls.ide.tokens import MODIFIERS, Delta, Full, Tokens
from scope_ls.syntax.source import Span
from tests.ide.support import decoded, opened, patched


def described(document):
    return [
        " ".join(
            [document.source.line(line)[column : column + length]]
            + [name for bit, name in enumerate(MODIFIERS) if modifiers >> bit & 1]
        )
        for line, column, length, modifiers in decoded(Tokens("utf-32").full(document).data)
    ]


def test_each_occurrence_is_one_token():
    text = """
        n = 1
        def f(a=n, b: "f" = len):
            global n
            return lambda: a
        """
    assert described(opened(text)) == [
        "n global write assigned",
        "f global write",
        "a cell write",
        "n global assigned",
        "b local write",
        "len builtin",
        "n global assigned",
        "a free",
    ]


@pytest.mark.parametrize(
    ("encoding", "column", "length"), [("utf-8", 8, 6), ("utf-16", 6, 3), ("utf-32", 5, 2)]
)
def test_columns_are_in_the_encoding(encoding, column, length):
    assert Tokens(encoding).full(opened("'😀', é𐐀")).data[:3] == [0, column, length]


def test_tokens_are_in_the_order_of_the_text():
    text = "try: pass\nexcept E:\n def a(): x\nelse:\n def b(): y"
    assert [token.split()[0] for token in described(opened(text))] == ["E", "a", "x", "b", "y"]


def test_a_range_counts_from_its_origin():
    document, tokens = opened("a\ndef f():\n b\n c\nd"), Tokens("utf-16")
    assert [token[:2] for token in decoded(tokens.between(document, 4, 99))] == [(4, 1), (5, 0)]
    assert tokens.between(document, 4, 4, origin=4)[:2] == [0, 1]


@pytest.mark.parametrize(
    ("line", "inserted"),
    [
        (3, " y = lambda: a\n"),
        (3, "\n\n"),
        (3, " global len, other; len = other = 1\n"),
        (1, "len = other = 1\n"),
        (5, "def h(): pass\n"),
        (7, " more\n"),
    ],
)
def test_a_delta_leads_to_the_fresh_tokens(line, inserted):
    document = opened("import os\ndef f(a):\n a\n os\ndef g():\n len, other\n")
    tokens = Tokens("utf-16")
    before = tokens.full(document)
    document.edit(Span(line, 0, line, 0), inserted)
    delta = tokens.delta(document, before.result_id)
    assert type(delta) is Delta and delta.edits
    assert patched(before.data, delta) == Tokens("utf-16").full(opened(document.source.text)).data


def test_one_delta_for_edits_in_several_functions():
    chance = random.Random(0)
    text = "".join(f"def f{n}(a):\n    a\n" + "x = 1\n" * (n % 2) for n in range(12))
    document, tokens = opened(text), Tokens("utf-16")
    result_id, data = tokens.full(document)
    for _ in range(60):
        for _ in range(3):
            lines = enumerate(document.source.lines, 1)
            line = chance.choice([number for number, text in lines if text.startswith("    ")])
            document.edit(Span(line, 99, line, 99), chance.choice([" + len", "\n    b", "\n"]))
            document.analysis.findings()
        delta = tokens.delta(document, result_id)
        result_id, data = delta.result_id, patched(data, delta)
        assert data == Tokens("utf-16").full(opened(document.source.text)).data


def test_an_unknown_result_gets_everything():
    document, tokens = opened("a"), Tokens("utf-16")
    assert type(tokens.delta(document, "0")) is Full
    assert type(tokens.delta(document, "old")) is Full
    assert tokens.delta(document, tokens.full(document).result_id).edits == []


def test_an_edit_in_a_function_looks_at_that_function_alone(monkeypatch):
    document = opened("".join(f"def f{n}(a):\n    return a\n" for n in range(200)))
    tokens = Tokens("utf-16")
    result = tokens.full(document)
    asked, line_of = [], index.Mention.line.fget
    monkeypatch.setattr(index.Mention, "line", property(lambda it: asked.append(it) or line_of(it)))
    for line in (100, 301):
        document.edit(Span(line, 12, line, 12), " + b\n    c")
        asked.clear()
        result = tokens.delta(document, result.result_id)
        tokens.between(document, line, line + 1)
        assert [len(edit.data) for edit in result.edits] == [10]
        assert 0 < len(asked) < 70


def test_memory_stays_flat_and_a_closed_document_is_freed():
    document, tokens = opened("x = 1\ndef f(a):\n    return a\n"), Tokens("utf-16")
    result, counts = tokens.full(document), []
    for _ in range(2):
        for line in (1, 3) * 100:
            document.edit(Span(line, 99, line, 99), "+x")
            result = tokens.delta(document, result.result_id)
            document.edit(Span(line, len(document.source.line(line)) - 2, line, 99), "")
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert counts[1] - counts[0] < 50
    module = weakref.ref(document.analysis.module)
    del document, tokens
    gc.collect()
    gc.collect()
    assert module() is None
