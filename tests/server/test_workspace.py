"""Closed files, and what an edit of one file does to the others."""

import json
import os
import random
import subprocess
import time

import pytest

from tests.project.index.random_packages import random_project
from tests.support.changes import apply_change, random_change
from tests.support.raw_client import span
from tests.support.workdir import COMMAND, notebook

SEEDS = range(int(os.environ.get("SCOPE_LS_TEST_SEEDS", 2)))


def shown(client, top):
    """By file, the line and the message of each diagnostic."""
    client.settle()
    return {
        uri.removeprefix(f"{top.as_uri()}/"): [
            (each["range"]["start"]["line"] + 1, each["message"]) for each in params["diagnostics"]
        ]
        for uri, params in client.published.items()
        if params["diagnostics"]
    }


def eventually(look, expected, for_seconds=0):
    """The other process may be yet to answer, so what is right for a moment proves little."""
    since = start = time.monotonic()
    while (now := time.monotonic()) < start + 30:
        if (seen := look()) != expected:
            since = now
        elif now >= since + for_seconds:
            return
        time.sleep(0.02)
    assert seen == expected


def write(top, files):
    apply_change(top, {}, files)


def test_closed_files_show_their_errors_and_warnings_with_progress(start, tmp_path):
    write(
        tmp_path,
        {"a.py": "print('😀', gone)\n", "b.py": "def f(xs):\n    for x in xs: ...\n    x\n"},
    )
    write(tmp_path, {"c.ipynb": notebook("# Title", "print(gone)"), "d.py": "\0" * 17_000_000})
    client, progress = start(), []
    client.initialize(tmp_path, {"window": {"workDoneProgress": True}})
    while progress[-1:] != ["end"]:
        if (message := client.read()).get("method") == "$/progress":
            progress.append(message["params"]["value"]["kind"])
    assert progress[0] == "begin"
    assert shown(client, tmp_path) == {
        "a.py": [(1, "name 'gone' is not defined")],
        "c.ipynb": [(1, "cell 2, line 1: name 'gone' is not defined")],
        "d.py": [(1, "not checked: too large: the size limit is 16 MiB")],
    }
    (diagnostic,) = client.published[(tmp_path / "a.py").as_uri()]["diagnostics"]
    assert diagnostic["range"] == span(0, 12, 0, 16)
    assert (tmp_path / ".scope-ls-cache").is_dir()

    client.notify("workspace/didChangeConfiguration", {"settings": {"diagnostics": "open-files"}})
    eventually(lambda: shown(client, tmp_path), {})


def test_an_unsaved_edit_reaches_open_and_closed_files_until_it_is_dropped(start, tmp_path):
    user, fault = "from lib import value\n", [(1, "module 'lib' has no 'value'")]
    write(tmp_path, {"lib.py": "value = 1\n", "open.py": user, "closed.py": user})
    client, lib = start(), (tmp_path / "lib.py").as_uri()
    client.initialize(tmp_path)
    client.open((tmp_path / "open.py").as_uri(), user)
    client.open(lib, "value = 1\n")
    client.change(lib, None, "other = 1\n")
    assert shown(client, tmp_path)["open.py"] == fault
    eventually(lambda: shown(client, tmp_path), {"open.py": fault, "closed.py": fault})
    client.close(lib)
    eventually(lambda: shown(client, tmp_path), {})


def test_a_change_on_disk_is_seen_without_the_client_s_help(start, tmp_path):
    write(tmp_path, {"a.py": "print(gone)\n"})
    client = start()
    client.initialize(tmp_path)
    eventually(lambda: list(shown(client, tmp_path)), ["a.py"])
    (tmp_path / "a.py").rename(tmp_path / "b.py")
    eventually(lambda: list(shown(client, tmp_path)), ["b.py"])


def test_a_cycle_points_into_the_other_file_and_its_fix_edits_that(start, tmp_path):
    text = "import a\nclass B(a.A): ...\n"
    (tmp_path / "a.py").write_bytes(b"import b\r\nclass A:\r\n    def f(self):\r\n        b.B\r\n")
    client, uri, other = start(), (tmp_path / "b.py").as_uri(), (tmp_path / "a.py").as_uri()
    client.initialize(tmp_path)
    client.open(uri, text)
    (diagnostic,) = client.diagnostics(uri)
    assert {each["location"]["uri"] for each in diagnostic["relatedInformation"]} == {other}
    actions = client.ask("codeAction", uri, range=diagnostic["range"], context={"diagnostics": []})
    assert [each["newText"] for each in actions[0]["edit"]["changes"][other]] == [
        "",
        "        import b\r\n",
    ]
    client.change(uri, span(0, 0, 0, 0), "\n")
    assert client.diagnostics(uri)[0]["range"]["start"]["line"] == 2


def test_what_takes_much_reading_is_answered_later(start, tmp_path):
    filler = "".join(f"name_{number} = {number}\n" for number in range(4000))
    files = {f"m{n}.py": f"from m{(n + 1) % 6} import name_0\n{filler}" for n in range(6)}
    write(tmp_path, files)
    client, uri = start(), (tmp_path / "m0.py").as_uri()
    client.initialize()
    client.open(uri, files["m0.py"])
    assert client.diagnostics(uri) == []
    eventually(lambda: client.rules(uri), ["circular-import"])


@pytest.mark.parametrize("seed", SEEDS)
def test_after_random_changes_the_server_equals_a_fresh_check(start, tmp_path, seed):
    top, chance, on_disk, in_editor = tmp_path / "live", random.Random(seed), {}, {}
    apply_change(top, on_disk, {"pyproject.toml": "", **random_project(chance)[1]})
    client = start()
    client.initialize(top)
    for step in range(6):
        for _ in range(3):
            texts = {name: text for name, text in (on_disk | in_editor).items() if name[-1] == "y"}
            for name, text in random_change(chance, texts).items():
                _make(client, top, name, text, on_disk, in_editor, chance.random() < 0.5)
        copy = tmp_path / str(step)
        write(copy, on_disk | in_editor)
        command = [*COMMAND, "check", "--no-cache", "--format", "json"]
        expected = {}
        for each in json.loads(subprocess.run(command, cwd=copy, capture_output=True).stdout):
            if each["path"] in in_editor or each["severity"] != "info":
                expected.setdefault(each["path"], []).append((each["line"], each["message"]))
        eventually(lambda: shown(client, top), expected, for_seconds=0.5)


def _make(client, top, name, text, on_disk, in_editor, is_typed):
    uri = (top / name).as_uri()
    if is_typed and text is not None and name in on_disk:
        if name not in in_editor:
            client.open(uri, on_disk[name])
        client.change(uri, None, text)
        in_editor[name] = text
        return
    if in_editor.pop(name, None) is not None:
        client.close(uri)
    apply_change(top, on_disk, {name: text})
    client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": uri, "type": 2}]})
