"""The action that moves a function to module level, for clients of each kind."""

import pytest

from scope_ls.syntax.edits import Edit, apply_edits
from scope_ls.syntax.source import Span
from tests.support.raw_client import span

MOVABLE = "def f(k):\r\n    return sorted([1], key=lambda n: n * k)\r\n"
STUCK = "def f(k):\n    def g():\n        nonlocal k\n        k += 1\n    return g\n"
REASON = "it rebinds the captured variable 'k' on line 4"
INVOKED, AUTOMATIC = 1, 2


def actions(client, uri, line, column, **context):
    where = span(line, column, line, column)
    return client.ask("codeAction", uri, range=where, context={"diagnostics": [], **context})


def applied(text, action):
    (edits,) = action["edit"]["changes"].values()
    ends = [(each["range"]["start"], each["range"]["end"], each["newText"]) for each in edits]
    return apply_edits(
        text,
        [
            Edit(
                Span(a["line"] + 1, a["character"], b["line"] + 1, b["character"]),
                new.replace("\r", ""),
            )
            for a, b, new in ends
        ],
    )


@pytest.mark.parametrize("only", [None, ["refactor"], ["refactor.move"]])
def test_the_edit_moves_it(server, uri, only):
    server.open(uri, MOVABLE)
    (action,) = actions(server, uri, 1, 38, only=only)
    assert (action["title"], action["kind"]) == ("Move the lambda to module level", "refactor.move")
    assert applied(MOVABLE, action) == (
        "import functools\r\n\r\n\r\ndef _key(k, n):\r\n    return n * k\r\n\r\n\r\n"
        "def f(k):\r\n    return sorted([1], key=functools.partial(_key, k))\r\n"
    )


def test_it_is_not_worked_out_unasked_within_a_lambda_s_body(server, uri):
    server.open(uri, MOVABLE)
    assert actions(server, uri, 1, 38, only=["quickfix"]) == []
    assert actions(server, uri, 1, 38, triggerKind=AUTOMATIC) == []
    assert len(actions(server, uri, 1, 28, triggerKind=AUTOMATIC)) == 1


def test_a_refusal_is_a_disabled_action(start, uri):
    client = start()
    client.initialize(capabilities={"textDocument": {"codeAction": {"disabledSupport": True}}})
    client.open(uri, STUCK)
    (action,) = actions(client, uri, 1, 8, triggerKind=AUTOMATIC)
    assert action["disabled"] == {"reason": f"It cannot be moved: {REASON}."}
    assert "edit" not in action


def test_any_other_client_gets_the_reason_in_the_title_when_it_asks(server, uri):
    server.open(uri, STUCK)
    (action,) = actions(server, uri, 1, 8, triggerKind=INVOKED)
    assert action["title"] == f"Cannot move 'g' to module level: {REASON}" and "edit" not in action
    assert actions(server, uri, 1, 8, triggerKind=AUTOMATIC) == []


def test_the_fix_of_a_finding_is_not_offered_twice(server, uri):
    server.open(uri, "import pickle\npickle.dumps(lambda: 1)\n")
    moves = [each for each in actions(server, uri, 1, 14) if each["title"].startswith("Move")]
    assert [(each["kind"], each["isPreferred"]) for each in moves] == [("quickfix", True)]


@pytest.mark.parametrize(("body", "is_moved"), [("f()", True), ("f.__name__", False)])
def test_a_partial_does_not_go_to_a_module_that_looks_into_it(server, tmp_path, body, is_moved):
    (tmp_path / "lib.py").write_text(f"def take(f): return {body}\n")
    uri = (tmp_path / "main.py").as_uri()
    server.open(uri, "from lib import take\ndef f(k):\n    take(lambda: k)\n")
    (action,) = actions(server, uri, 2, 10)
    assert ("edit" in action) == is_moved
