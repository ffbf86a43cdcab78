"""What reaches across files, in VS Code."""

from tests.editors import mock_server, projects
from tests.editors.common import eventually, settles
from tests.editors.projects import FAULTS, OPEN_ALONE, OPEN_WITH_TY, SHARED_NAME, write
from tests.support.workdir import notebook

# On line 2 of second.py, and then on line 3 of closed.py.
CYCLE = (2, "scope-ls")
CLOSED_ALONE = [CYCLE, (3, "scope-ls")]
CLOSED_WITH_TY = [CYCLE, (3, "ty")]


def test_closed_files_in_problems(vscode, workspace):
    write(workspace, FAULTS)
    window = vscode()
    window.show_problems()
    settles(window.problems, sorted(OPEN_ALONE + CLOSED_ALONE))
    [command] = window.server.launches()
    assert "bundled" in command

    (workspace / "closed.py").unlink()
    write(workspace, {"new.pyw": "\n" * 8 + "absent\n", "new.ipynb": notebook("absent")})
    everything = [(1, "scope-ls"), CYCLE, *OPEN_ALONE, (9, "scope-ls")]
    settles(window.problems, everything)

    window.configure({"scope-ls.diagnostics": "open-files"})
    settles(window.problems, OPEN_ALONE)
    window.configure({})
    settles(window.problems, everything)


def test_the_settings_of_a_project_and_the_bundled_stubs(vscode, workspace):
    write(workspace, projects.NEEDS_SETTINGS)
    write(workspace, {"stars.py": "from math import *\n\nprint(floor(pi))\nprint(flor)\n"})
    window = vscode()
    window.show_problems()
    settles(window.problems, [(2, "scope-ls"), (4, "scope-ls")])
    window.configure({f"scope-ls.{name}": value for name, value in projects.SETTINGS.items()})
    settles(window.problems, [(1, "scope-ls"), (4, "scope-ls")])


def test_an_import_fault_that_ty_marks_is_shown_once_and_keeps_its_fix(vscode, workspace):
    write(workspace, FAULTS | {"ty.toml": ""})
    window = vscode(settings={"editor.inlayHints.enabled": "off"})
    window.show_problems()
    settles(window.problems, sorted(OPEN_WITH_TY + CLOSED_WITH_TY))
    window.click(projects.MISSPELT_IMPORT)
    window.choose_fix("'level'")
    eventually(lambda: "import level as levle\n" in window.file.read_text())


def test_rename_alone_shows_the_reason_and_edits_closed_files(vscode, workspace, tmp_path):
    write(workspace, SHARED_NAME)
    window = vscode(settings={"scope-ls.path": mock_server.program(tmp_path)})
    eventually(window.server.launches)

    window.click(projects.DECLINED_NAME)
    window.open_with("F2", ".monaco-editor-overlaymessage", mock_server.DECLINED)
    window.run("scope-ls: Rename Safely")
    eventually(lambda: mock_server.DECLINED in window.notifications())

    window.click(projects.ACCEPTED_NAME)
    window.run("scope-ls: Rename Safely")
    box = window.find(".quick-input-widget", "Rename Safely").locator(".quick-input-box input")
    settles(box.input_value, "level")
    box.fill("depth")
    window.page.keyboard.press("Enter")
    renamed = {name: text.replace("level", "depth") for name, text in SHARED_NAME.items()}
    settles(lambda: {name: (workspace / name).read_text() for name in SHARED_NAME}, renamed)


def test_a_declined_rename_goes_on_to_the_other_server(vscode, workspace, tmp_path):
    write(workspace, SHARED_NAME | {"ty.toml": "", "marked.py": "absent\n"})
    settings = {"scope-ls.navigation": "on", "editor.inlayHints.enabled": "off"}
    window = vscode(settings=settings | {"scope-ls.path": mock_server.program(tmp_path)})
    window.show_problems()
    settles(window.problems, [(1, "ty")])
    # The provider that registers last is asked first.
    eventually(window.server.launches)
    window.run("scope-ls: Restart Server")
    settles(lambda: len(window.server.launches()), 2)

    def rename(place, name):
        window.click(place)
        window.open_with("F2", ".rename-box input").fill(name)
        window.page.keyboard.press("Enter")
        eventually(lambda: name in window.file.read_text())

    rename(projects.DECLINED_NAME, "depth")
    rename(projects.ACCEPTED_NAME, "declined")
    assert not any(mock_server.DECLINED in text for text in window.notifications())

    window.click(projects.DECLINED_NAME)
    window.run("scope-ls: Rename Safely")
    advice = f"{mock_server.DECLINED} Try Rename Symbol for this one."
    eventually(lambda: advice in window.notifications())
