"""Clients that are minimal, mistaken or gone."""

import subprocess
import sys

import pytest

from tests.support.raw_client import change_message, frame, position, span

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR, NOT_INITIALIZED, CANCELLED = -32603, -32002, -32800

# Parameters that suit every request about a document.
ANY = {
    "position": position(0, 0),
    "range": span(0, 0, 1, 0),
    "context": {"diagnostics": [], "includeDeclaration": True},
    "newName": "other",
    "previousResultId": "",
    "workDoneToken": 1,
    "partialResultToken": "a",
}
REQUESTS = [
    *["hover", "definition", "references", "documentHighlight", "prepareRename", "rename"],
    *["inlayHint", "documentSymbol", "codeAction", "scope-ls/scopeTree"],
    *["semanticTokens/full", "semanticTokens/full/delta", "semanticTokens/range"],
]


def framed(body):
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


@pytest.mark.parametrize(
    ("data", "request_id", "code"),
    [
        (framed(b"{nonsense"), None, PARSE_ERROR),
        (framed(b'"\xff"'), None, PARSE_ERROR),
        (framed(b""), None, PARSE_ERROR),
        (b"Content-Length: many\r\n\r\n", None, PARSE_ERROR),
        (framed(b"[]"), None, INVALID_REQUEST),
        (framed(b"{}"), None, INVALID_REQUEST),
        (frame(id=[1], method="shutdown"), None, INVALID_REQUEST),
        (frame(id="a"), "a", INVALID_REQUEST),
        (frame(id="a", method=["shutdown"]), "a", INVALID_REQUEST),
        (frame(id="a", method="initialize", params={"capabilities": {}}), "a", INVALID_REQUEST),
        (frame(id=0, method="no/such"), 0, NO_METHOD),
        (frame(id="a", method="$/unknown"), "a", NO_METHOD),
        (frame(id="a", method="textDocument/didOpen", params={}), "a", NO_METHOD),
        (frame(id="a", method="textDocument/hover"), "a", INVALID_PARAMS),
        (frame(id="a", method="textDocument/hover", params=[1]), "a", INVALID_PARAMS),
        (frame(id="a", method="textDocument/hover", params={"position": 3}), "a", INVALID_PARAMS),
    ],
)
def test_a_bad_request_gets_an_error(server, data, request_id, code):
    server.write(data)
    assert server.response(request_id)["error"]["code"] == code


def test_a_bad_notification_or_stray_response_is_dropped(server, uri):
    server.open(uri, "gone\n")
    server.diagnostics(uri)
    server.write(
        frame(method="no/such")
        + frame(method="$/cancelRequest", params={"id": [1]})
        + frame(method="textDocument/hover", params={})
        + frame(method="textDocument/didOpen", params={"textDocument": None})
        + frame(id=99, result=None)
        + frame(id=None, error={"code": PARSE_ERROR, "message": ""})
        + change_message(uri, 2, None, None)
        + change_message("untitled:never-opened", 2, None, "x")
        + frame(id="next", method="$/nothing")
    )
    assert server.read()["id"] == "next"
    assert server.ask("hover", uri, **ANY)["range"] == span(0, 0, 0, 4)


def test_headers_may_vary_and_arrive_in_pieces(server):
    body = '{"jsonrpc": "2.0", "id": "é", "method": "$/nothing"}'.encode()
    header = b"Content-Type: application/vscode-jsonrpc\r\ncontent-length:%d\r\n\r\n" % len(body)
    for byte in header + body:
        server.write(bytes([byte]))
    assert server.response("é")["error"]["code"] == NO_METHOD


def test_a_waiting_request_can_be_cancelled(server, uri):
    server.open(uri, "x = 1\n")
    server.settle()
    params = {"textDocument": {"uri": uri}, **ANY}
    server.write(
        frame(id="dropped", method="textDocument/hover", params=params)
        + frame(id="kept", method="textDocument/hover", params=params)
        + frame(method="$/cancelRequest", params={"id": "dropped"})
    )
    assert server.response("dropped")["error"]["code"] == CANCELLED
    assert server.response("kept")["result"]


def test_a_version_that_a_waiting_edit_replaces_is_skipped(server, uri):
    server.open(uri, "")
    server.settle()
    server.write(change_message(uri, 2, None, "a") + change_message(uri, 3, None, "b"))
    assert server.read()["params"]["version"] == 3


@pytest.mark.parametrize("method", REQUESTS)
def test_only_open_documents_are_answered_for(server, uri, tmp_path, method):
    (tmp_path / "main.py").write_text("def f(x):\n    return x\n")
    assert server.ask(method, uri, **ANY) is None


def test_a_minimal_client_gets_plain_answers(server, uri):
    server.open(uri, "class A:\n    def f(self): ...\n")
    assert server.ask("hover", uri, position=position(0, 6))["contents"]["kind"] == "plaintext"
    symbols = server.ask("documentSymbol", uri)
    assert [(each["name"], each.get("containerName")) for each in symbols] == [
        ("A", None),
        ("f", "A"),
    ]
    assert symbols[0]["location"]["uri"] == uri
    assert server.asked == []


@pytest.mark.parametrize(
    "uri",
    [
        "untitled:Untitled-1",
        "file:///c%3A/My%20Files/a%23b.py",
        "file:///C:/no such/é😀.py",
        "file://host/share/a.py",
        "file://[/a.py",
        "file:///a%00b/%ff.py",
        "file:///" + "long" * 200 + "/a.py",
        "file://",
        "git:/a.py?%7B%22ref%22%3A%22~%22%7D",
    ],
    ids=lambda uri: ascii(uri[:30]),
)
def test_odd_uris_come_back_as_they_were_sent(server, uri):
    server.open(uri, "from missing import name\nname, gone\n")
    assert server.rules(uri) == ["undefined-name"]
    assert server.ask("definition", uri, position=position(1, 0))[0]["uri"] == uri


def test_the_life_of_a_session(start, uri):
    client = start()
    client.open(uri, "gone")
    assert client.request("shutdown")["error"]["code"] == NOT_INITIALIZED
    assert "result" in client.request("initialize", {"capabilities": {"textDocument": []}})
    assert client.request("shutdown")["result"] is None
    client.open(uri, "gone")
    assert client.request("shutdown")["error"]["code"] == INVALID_REQUEST
    assert client.published == {}
    client.notify("exit", None)
    assert client.process.wait() == 0


@pytest.mark.parametrize(
    "leave",
    [
        lambda client: client.notify("exit", None),
        lambda client: client.process.stdin.close(),
        lambda client: (client.write(frame(method="exit")[:-4]), client.process.stdin.close()),
        lambda client: (client.process.stdout.close(), client.open("untitled:1", "")),
    ],
    ids=["exit", "closes input", "closes input in a message", "closes output"],
)
def test_leaving_without_a_shutdown_ends_the_server_quietly_with_1(start, leave):
    client = start(stderr=subprocess.PIPE)
    client.initialize()
    leave(client)
    assert client.process.wait() == 1
    with client.process.stderr as log:
        assert log.read() == b""


def test_the_server_ends_with_its_editor_though_the_pipe_stays_open(start):
    if sys.platform == "win32":
        pytest.skip("on Windows only the pipe tells")
    client = start()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        client.initialize(process=editor.pid)
        editor.communicate(b"\n")
    assert client.process.wait() == 1


FAULTY_SERVER = """
import sys
from scope_ls.engine.document import Document
from scope_ls.server.main import serve

analyse = Document.analysis.fget

def analysis(document):
    print("a stray print", flush=True)
    if "trouble" in document.source.text:
        raise ZeroDivisionError("trouble")
    return analyse(document)

Document.analysis = property(analysis)
sys.exit(serve())
"""


def test_an_internal_error_is_shown_once_and_the_rest_goes_on(start, uri):
    client = start([sys.executable, "-c", FAULTY_SERVER], stderr=subprocess.DEVNULL)
    client.initialize()
    client.open(uri, "trouble\n")
    client.open("untitled:other", "gone\n")
    assert client.rules("untitled:other") == ["undefined-name"]
    client.change(uri, span(0, 0, 0, 0), "\n")
    response = client.request("textDocument/hover", {"textDocument": {"uri": uri}, **ANY})
    assert response["error"]["code"] == INTERNAL_ERROR
    client.change(uri, span(1, 0, 1, 1), "")
    assert client.rules(uri) == ["undefined-name"]
    (message,) = client.shown
    assert "internal error: ZeroDivisionError: trouble" in message


FAULTY_RULE = """
import sys
from scope_ls.engine import analysis
from scope_ls.server.main import serve

checks_by_trigger = analysis.checks_by_trigger

def fail(trigger, context):
    raise KeyError(id(trigger))

def with_a_faulty_rule(rules):
    table = checks_by_trigger(rules)
    return {trigger: [(0, "faulty", fail), *checks] for trigger, checks in table.items()}

analysis.checks_by_trigger = with_a_faulty_rule
sys.exit(serve())
"""


def test_a_failing_rule_is_shown_once_and_the_others_report(start, uri):
    client = start([sys.executable, "-c", FAULTY_RULE])
    client.initialize()
    client.open(uri, "one, two\n")
    assert client.rules(uri) == ["undefined-name"] * 2
    (message,) = client.shown
    assert "internal error in the rule faulty" in message
