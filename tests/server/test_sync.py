"""Positions, line ends and sizes."""

import pytest

from scope_ls.project.files.contents import SIZE_LIMIT
from tests.support.raw_client import position, span


def ranges(diagnostics):
    return [diagnostic["range"] for diagnostic in diagnostics]


@pytest.mark.parametrize(
    ("offered", "chosen", "column"),
    [
        (["utf-8", "utf-16"], "utf-8", 14),
        (["latin-1", "utf-32"], "utf-32", 10),
        (["latin-1"], "utf-16", 11),
    ],
)
def test_position_encodings(start, uri, offered, chosen, column):
    client = start()
    result = client.initialize(capabilities={"general": {"positionEncodings": offered}})
    assert result["capabilities"]["positionEncoding"] == chosen
    client.open(uri, "x = '😀é'; gone\n")
    name = span(0, column, 0, column + 4)
    assert ranges(client.diagnostics(uri)) == [name]
    assert client.ask("hover", uri, position=name["start"])["range"] == name
    assert client.ask("semanticTokens/full", uri)["data"][5:8] == [0, column, 4]
    client.change(uri, name, "len")
    assert client.diagnostics(uri) == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_line_ends_end_a_line(server, uri, end):
    server.open(uri, end.join(["\f", "x = '\x0b\x85\u2028'", "y = 1", "z = x"]))
    server.change(uri, span(2, 4, 2, 5), "gone")
    assert ranges(server.diagnostics(uri)) == [span(2, 4, 2, 8)]


def test_a_fix_has_the_line_ends_of_its_file(server, uri):
    server.open(uri, "def f():\r\n    print(n)\r\n    global n\r\n    n = 1\r\n")
    diagnostic = server.diagnostics(uri)[-1]
    foreign = {**diagnostic, "code": 7, "severity": 0, "tags": [1], "data": {"fix": [None]}}
    context = {"diagnostics": [foreign], "triggerKind": 2}
    actions = server.ask("codeAction", uri, range=diagnostic["range"], context=context)
    texts = "".join(edit["newText"] for edit in actions[0]["edit"]["changes"][uri])
    assert texts.count("\r\n") == texts.count("\n") > 0


def test_changes_in_one_message_apply_in_order(server, uri):
    server.open(uri, "old\n")
    changes = [
        {"text": "a = 1\n"},
        {"range": span(0, 0, 0, 0), "text": "# 😀\n"},
        {"range": span(1, 4, 1, 5), "rangeLength": 1, "text": "b"},
    ]
    document = {"uri": uri, "version": 7}
    server.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
    server.settle()
    assert server.published[uri]["version"] == 7
    assert ranges(server.published[uri]["diagnostics"]) == [span(1, 4, 1, 5)]


@pytest.mark.parametrize("far", [99, 2**31 - 1, 2**53, 1.7e308])
def test_a_position_past_the_end_means_the_end(server, uri, far):
    server.open(uri, "a = 1\nb = a")
    server.change(uri, span(0, far, 0, far), " + one")
    server.change(uri, span(far, 0, far, far), " + two")
    assert ranges(server.diagnostics(uri)) == [span(0, 8, 0, 11), span(1, 8, 1, 11)]
    assert server.ask("hover", uri, position=position(0, far))["range"] == span(0, 8, 0, 11)
    assert server.ask("semanticTokens/range", uri, range=span(far, 0, far, 1)) == {"data": []}


def test_half_a_surrogate_pair(server, uri):
    server.open(uri, "x = '\ud83d'; gone\n")
    assert span(0, 9, 0, 13) in ranges(server.diagnostics(uri))


def test_a_byte_order_mark_is_no_fault(server, uri):
    server.open(uri, "\ufeffx = gone\n")
    assert ranges(server.diagnostics(uri)) == [span(0, 5, 0, 9)]


def test_tokens_from_before_a_reopening_are_not_patched(server, uri):
    server.open(uri, "a = 1\n")
    old = server.ask("semanticTokens/full", uri)
    server.open(uri, "a = b = 1\n")
    new = server.ask("semanticTokens/full", uri)
    delta = server.ask("semanticTokens/full/delta", uri, previousResultId=old["resultId"])
    assert delta["data"] == new["data"]


def test_a_text_past_the_size_limit_is_refused_until_it_shrinks(server, uri):
    server.open(uri, "gone\n")
    assert server.rules(uri) == ["undefined-name"]
    server.change(uri, span(1, 0, 1, 0), "#" + "é" * (SIZE_LIMIT // 2))
    assert server.rules(uri) == []
    server.change(uri, span(0, 0, 0, 0), "\n")
    assert server.ask("hover", uri, position=position(1, 0)) is None
    assert server.shown == ["scope-ls: main.py is too large: the size limit is 16 MiB"]
    server.change(uri, span(2, 0, 3, 0), "")
    assert server.rules(uri) == ["undefined-name"]
