"""Hover, navigation and rename over a workspace, as they go over the wire."""

import time

import pytest
from lsprotocol import converters, types

from tests.project.navigation.support import write
from tests.support.raw_client import position, span
from tests.support.workdir import notebook

CONF = "level = 1\nclass A:\n    x = 1\n"
CLOSED = "\ufeffimport conf\r\nprint('😀'); conf.level = 2\r\n"


@pytest.fixture
def client(start, tmp_path):
    write(tmp_path, {"conf.py": CONF, "closed.py": CLOSED, "user.py": ""})
    client = start()
    client.initialize(tmp_path)
    client.conf, client.closed = ((tmp_path / name).as_uri() for name in ("conf.py", "closed.py"))
    # A client may spell a URI otherwise than we would.
    client.user = (tmp_path / "user.py").as_uri().replace("user.py", "us%65r.py")
    client.open(client.user, "from conf import level\nprint(level)\n")
    return client


def test_definition_and_references(client):
    at = position(1, 7)
    assert client.ask("definition", client.user, position=at) == [
        {"uri": client.conf, "range": span(0, 0, 0, 5)}
    ]
    found = client.ask(
        "references", client.user, position=at, context={"includeDeclaration": False}
    )
    assert found == [
        {"uri": client.user, "range": span(0, 17, 0, 22), "access": "read"},
        {"uri": client.user, "range": span(1, 6, 1, 11), "access": "read"},
        {"uri": client.closed, "range": span(1, 18, 1, 23), "access": "write"},
    ]
    response = {"jsonrpc": "2.0", "id": 1, "result": found}
    typed = converters.get_converter().structure(response, types.ReferencesResponse)
    assert [each.uri for each in typed.result] == [each["uri"] for each in found]


def test_highlights_tell_reads_from_writes_of_a_modules_attribute(client):
    client.change(client.user, None, "import conf\nconf.level += conf.level.real\nx.level\n")
    assert client.ask("documentHighlight", client.user, position=position(1, 6)) == [
        {"range": span(1, 5, 1, 10), "kind": types.DocumentHighlightKind.Write},
        {"range": span(1, 19, 1, 24), "kind": types.DocumentHighlightKind.Read},
    ]


def test_rename_edits_open_and_closed_files(client):
    client.open("untitled:1", "import conf\nconf.level\n")
    edit = client.ask("rename", client.user, position=position(1, 7), newName="depth")
    assert {uri: [each["range"] for each in edits] for uri, edits in edit["changes"].items()} == {
        client.conf: [span(0, 0, 0, 5)],
        client.user: [span(0, 17, 0, 22), span(1, 6, 1, 11)],
        client.closed: [span(1, 18, 1, 23)],
        "untitled:1": [span(1, 5, 1, 10)],
    }


def test_only_what_is_not_ours_is_marked_as_declined(client):
    def error(method, at, **params):
        params |= {"textDocument": {"uri": client.conf}, "position": at}
        return client.request(f"textDocument/{method}", params)["error"]

    client.open(client.conf, CONF)
    for method in ("prepareRename", "rename"):
        declined = error(method, position(2, 4), newName="y")
        assert "attribute of class 'A'" in declined["message"]
        assert declined["data"] == {"declined": True}
    assert error("rename", position(0, 0), newName="print") == {
        "code": types.LSPErrorCodes.RequestFailed,
        "message": "In user.py: The new name would hide the builtin 'print', in use on line 2.",
    }


def test_a_hover_does_not_wait_for_the_writers_and_names_them_later(start, tmp_path):
    filler = "".join(f"def f{number}(level): pass\n" for number in range(2_000))
    write(tmp_path, {f"m{number}.py": filler for number in range(8)})
    write(tmp_path, {"conf.py": CONF, "z.py": CLOSED})
    client, uri = start(), (tmp_path / "conf.py").as_uri()
    client.initialize()  # With no folder, nothing is indexed in advance.
    client.open(uri, CONF)

    def hovered():
        return client.ask("hover", uri, position=position(0, 0))["contents"]["value"]

    assert "is a global name" in (first := hovered()) and "z.py" not in first
    while "z.py" not in hovered():  # The client's watchdog ends this, if nothing else does.
        time.sleep(0.1)


def test_without_a_folder_a_rename_reaches_the_files_directory(server, uri, tmp_path):
    def edited():
        edit = server.ask("rename", uri, position=position(0, 1), newName="_other")
        return sorted(each.rpartition("/")[2] for each in edit["changes"])

    server.open(uri, "_helper = 1\n")
    assert edited() == ["main.py"]
    importer = "from main import _helper\n"
    write(tmp_path, {"other.py": importer, "n.ipynb": notebook(importer)})
    assert edited() == ["main.py", "n.ipynb", "other.py"]
    server.open((tmp_path / "other.py").as_uri(), "\n")
    assert edited() == ["main.py", "n.ipynb"]
