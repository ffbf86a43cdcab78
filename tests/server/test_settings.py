"""Settings, baselines and star-imported modules, as they change under a running server."""

import subprocess
import sys

import pytest

from tests.support.raw_client import span

IGNORE = '[tool.scope-ls]\nignore = ["undefined-name"]\n'
UNDEFINED = ["undefined-name"]


def configure(client, settings):
    client.notify("workspace/didChangeConfiguration", {"settings": settings})


def write(client, path, text):
    path.write_text(text)
    changes = [{"uri": path.as_uri(), "type": 2}]
    client.notify("workspace/didChangeWatchedFiles", {"changes": changes})


def test_editor_settings_override_the_project_and_change_without_a_restart(start, tmp_path, uri):
    (tmp_path / "pyproject.toml").write_text('[tool.scope-ls]\nseverity.undefined-name = "info"')
    refresh = {"refreshSupport": True}
    capabilities = {"workspace": {"inlayHint": refresh, "semanticTokens": refresh}}
    client = start()
    client.initialize(tmp_path, capabilities, {"severity": {"undefined-name": "warning"}})
    client.open(uri, "def f(x):\n    return lambda: x + gone\n")
    assert [each["severity"] for each in client.diagnostics(uri)] == [2]
    assert client.ask("inlayHint", uri, range=span(0, 0, 2, 0))

    configure(client, {"scope-ls": {"inlay-hints": False}})
    assert [each["severity"] for each in client.diagnostics(uri)] == [3]
    assert client.ask("inlayHint", uri, range=span(0, 0, 2, 0)) == []
    assert client.asked == ["workspace/semanticTokens/refresh", "workspace/inlayHint/refresh"]

    configure(client, {"builtins": ["gone"]})
    assert client.rules(uri) == []
    configure(client, {"python": {"analysis": {}}})
    assert client.rules(uri) == []
    configure(client, {"scope-ls": []})
    assert client.rules(uri) == UNDEFINED


def test_settings_are_fetched_from_a_client_that_only_says_that_they_changed(start, uri):
    client = start()
    client.initialize(capabilities={"workspace": {"configuration": True}})
    client.open(uri, "gone\n")
    assert client.rules(uri) == UNDEFINED
    client.configuration["scope-ls"] = {"builtins": ["gone"]}
    configure(client, None)
    assert client.diagnostics(uri) == []


def test_a_bad_editor_setting_is_shown_once_and_the_others_hold(start, tmp_path, uri):
    client = start()
    client.initialize(tmp_path, options={"selct": [], "builtins": ["known"], "python": None})
    client.open(uri, "known, gone\n")
    client.open("untitled:1", "")
    write(client, tmp_path / "pyproject.toml", "")
    assert client.rules(uri) == UNDEFINED
    (message,) = client.shown
    assert "did you mean 'select'?" in message


def test_paths_in_editor_settings_count_from_the_folder_that_holds_the_file(start, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    client = start()
    client.initialize(first, options={"exclude": ["/old.py"]})
    uris = [(folder / "old.py").as_uri() for folder in (first, second)]
    for uri in uris:
        client.open(uri, "gone\n")
    assert list(map(client.rules, uris)) == [[], UNDEFINED]
    assert client.ask("semanticTokens/full", uris[0])["data"]
    event = {"added": [{"uri": second.as_uri(), "name": "second"}], "removed": []}
    client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
    assert list(map(client.rules, uris)) == [[], []]


def test_a_client_that_can_watch_files_is_asked_to(start):
    client = start()
    watching = {"didChangeWatchedFiles": {"dynamicRegistration": True}}
    client.initialize(capabilities={"workspace": watching})
    (registration,) = client.read()["params"]["registrations"]
    assert registration["method"] == "workspace/didChangeWatchedFiles"
    assert "pyproject.toml" in registration["registerOptions"]["watchers"][0]["globPattern"]


def test_a_change_of_pyproject_that_the_client_reports(server, tmp_path, uri):
    server.open(uri, "gone\n")
    assert server.rules(uri) == UNDEFINED
    write(server, tmp_path / "pyproject.toml", IGNORE)
    assert server.rules(uri) == []


def test_a_change_of_pyproject_that_nobody_reports(server, tmp_path, uri):
    if sys.platform == "win32":
        pytest.skip("on Windows the server looks when a message arrives")
    server.open(uri, "gone\n")
    assert server.rules(uri) == UNDEFINED
    (tmp_path / "new").write_text(IGNORE)
    (tmp_path / "new").replace(tmp_path / "pyproject.toml")
    assert server.diagnostics(uri) == []


def test_a_bad_pyproject_is_shown_once_for_as_long_as_it_is_bad(server, tmp_path, uri):
    pyproject, bad = tmp_path / "pyproject.toml", IGNORE.replace("name", "nam")
    pyproject.write_text(bad)
    server.open(uri, "gone\n")
    server.open((tmp_path / "other.py").as_uri(), "")
    write(server, pyproject, bad + "\n")
    assert server.rules(uri) == UNDEFINED
    (message,) = server.shown
    assert "did you mean 'undefined-name'?" in message
    write(server, pyproject, IGNORE)
    assert server.rules(uri) == []
    write(server, pyproject, bad)
    assert server.rules(uri) == UNDEFINED
    assert server.shown == [message, message]


def test_a_message_makes_no_link_of_what_it_quotes(server, tmp_path, uri):
    (tmp_path / "pyproject.toml").write_text('[tool.scope-ls]\nignore = ["[a](command:b)"]\n')
    server.open(uri, "")
    server.settle()
    assert "[a] (command:b)" in server.shown[0]


def test_the_baseline_that_the_checker_writes_is_honoured(server, tmp_path, uri):
    (tmp_path / "main.py").write_text("old\n")
    server.open(uri, "old\n")
    assert server.rules(uri) == UNDEFINED
    check = [sys.executable, "-m", "scope_ls", "check", "--write-baseline", "old.json"]
    subprocess.run(check, cwd=tmp_path, check=True)
    write(server, tmp_path / "pyproject.toml", '[tool.scope-ls]\nbaseline = "old.json"\n')
    assert server.rules(uri) == []
    server.change(uri, span(0, 0, 0, 0), "new\n")
    assert [each["range"] for each in server.diagnostics(uri)] == [span(0, 0, 0, 3)]
    write(server, tmp_path / "old.json", '{"version": 1, "findings": []}')
    assert server.rules(uri) == UNDEFINED * 2


def test_a_comment_silences_a_line(server, uri):
    server.open(uri, "gone  # scope-ls: ignore[undefined-name]\n")
    assert server.rules(uri) == []


def test_a_star_imported_module_is_followed_on_disk_and_in_the_editor(server, tmp_path, uri):
    shapes = tmp_path / "shapes.py"
    shapes.write_text("circle = 1\n")
    server.open(uri, "from shapes import *\ncircle, square\n")
    assert server.rules(uri) == UNDEFINED
    write(server, shapes, "")
    assert server.rules(uri) == UNDEFINED * 2
    server.open(shapes.as_uri(), "circle = 1\n")
    assert server.rules(uri) == UNDEFINED
    server.change(shapes.as_uri(), span(0, 0, 0, 0), "square = ")
    assert server.rules(uri) == []

    server.published.clear()
    server.change(shapes.as_uri(), span(1, 0, 1, 0), "# No new name.")
    server.settle()
    assert list(server.published) == [shapes.as_uri()]

    server.close(shapes.as_uri())
    assert server.rules(uri) == UNDEFINED * 2
