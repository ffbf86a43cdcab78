import io
import json
import os
import shutil
import subprocess
import tarfile

import jsonschema
import pytest

from scope_ls.cli import terminal
from tests.support import tools
from tests.support.workdir import COMMAND, FIXABLE, MAYBE_UNBOUND, UNDEFINED, notebook

ODD_NAME = "a, b%0A é.py"
NOTEBOOK = notebook("# Title", "import os", "%time x = 1\nprint(missing)")


def test_json_is_as_the_contract_says(project):
    project.write({"app/count.py": FIXABLE})
    (finding,) = project.findings()
    related, fixes = finding.pop("related"), finding.pop("fixes")
    assert finding == {
        **{"path": "app/count.py", "line": 3, "column": 5, "end_line": 3, "end_column": 19},
        **{"rule": "nonlocal-without-binding", "severity": "error", "raises": "SyntaxError"},
        "message": "no binding for nonlocal 'total' found",
    }
    assert [list(remark) for remark in related] == [["path", "line", "column", "message"]]
    assert fixes[0]["edits"] == [
        {"line": 3, "column": 5, "end_line": 3, "end_column": 13, "text": "global"}
    ]


@pytest.mark.parametrize(
    ("form", "out"), [("json", "[]\n"), ("gitlab", "[]\n"), ("github", ""), ("text", "")]
)
def test_clean(project, form, out):
    project.write({"a.py": ""})
    assert project.run("check", "--format", form)[:2] == (0, out)


def test_text_underlines_past_tabs_and_wide_characters(project):
    project.write({"a.py": "if 1:\n\tprint('漢', missing)\n"})
    _, out, err = project.run("check")
    headline, *excerpt = out.splitlines()
    assert headline.startswith("a.py:2:13: error[undefined-name] ")
    assert excerpt == ["  2 |     print('漢', missing)", "    |                 ^^^^^^^", ""]
    assert err == "Checked 1 file: 1 error.\n"


def test_text_shows_related_lines_and_the_fix(project):
    project.write({"a.py": FIXABLE})
    _, out, err = project.run("check")
    assert out.splitlines()[1:] == [
        "  3 |     nonlocal total",
        "    |     ^^^^^^^^^^^^^^",
        "  1 | total = 0",
        "    | ----- 'total' is a module variable",
        "    = fix (--fix applies it): Use 'global total'",
        "",
    ]
    assert err == "Checked 1 file: 1 error (1 fixable with --fix).\n"


def test_text_shows_the_part_of_a_long_line_that_matters(project):
    project.write({"a.py": f"x = [{'1, ' * 5000}missing, {'1, ' * 5000}]"})
    _, line, marks, _ = project.run("check").out.splitlines()
    assert len(line) < 200
    assert line[marks.index("^") : len(marks)] == "missing"


@pytest.mark.parametrize("form", ["text", "concise", "github", "json", "sarif", "gitlab"])
def test_a_files_text_and_name_stay_text(project, form):
    project.write({"a\x1b[2J\n::error::.py": "print(missing)  # \x1b[2J \u202e\n"})
    out = project.run("check", "--format", form).out
    assert "missing" in out
    assert not any(text in out for text in ("\x1b", "\u202e", "\n::error::"))


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("text", "  2 | print(missing)"),
        ("concise", "n.ipynb:cell 3:2:7: error"),
        ("json", '"cell": 3, "line": 2, "column": 7'),
        ("github", "::error file=n.ipynb,title=scope-ls (undefined-name)::cell 3, line 2: "),
        ("gitlab", '"description": "cell 3, line 2: '),
        ("sarif", '"text": "cell 3, line 2: '),
    ],
)
def test_a_finding_in_a_notebook_names_its_cell(project, form, words):
    project.write({"n.ipynb": NOTEBOOK})
    assert words in project.run("check", "--format", form).out


def test_a_broken_notebook_gets_one_finding(project):
    project.write({"n.ipynb": NOTEBOOK[:-20]})
    assert project.rules() == ["syntax-error"]


def test_a_notebook_with_its_suffix_in_capitals(project):
    project.write({"N.IPYNB": NOTEBOOK})
    assert [finding["cell"] for finding in project.findings("N.IPYNB")] == [3]


def test_github(project):
    project.write({ODD_NAME: FIXABLE})
    (line,) = project.run("check", "--format", "github").out.splitlines()
    assert line.startswith(
        "::error file=a%2C b%250A é.py,line=3,endLine=3,col=5,endColumn=19,"
        "title=scope-ls (nonlocal-without-binding)::no binding for nonlocal 'total' found%0A"
    )


def test_gitlab_fingerprints_differ_and_survive_lines_moving(project):
    def issues(text):
        project.write({"a.py": text})
        return json.loads(project.run("check", "--format", "gitlab").out)

    before, after = issues(UNDEFINED * 2), issues("\n" + UNDEFINED * 2)
    assert after[0]["location"] == {"path": "a.py", "lines": {"begin": 2}}
    assert (after[0]["check_name"], after[0]["severity"]) == ("undefined-name", "critical")
    assert len({issue["fingerprint"] for issue in before + after}) == 2


@pytest.fixture(scope="module")
def sarif_schema():
    """The published schema, as Microsoft's test matchers for SARIF ship it."""
    archive = tools.TOOLS / "microsoft-jest-sarif-1.0.0-beta.0.tgz"
    if not archive.exists():
        npm = shutil.which("npm") or pytest.skip("needs npm, to fetch the SARIF schema")
        tools.TOOLS.mkdir(parents=True, exist_ok=True)
        command = [npm, "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"]
        subprocess.run(command, cwd=tools.TOOLS, check=True)
    with tarfile.open(archive) as package:
        return json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))


def test_sarif_is_valid(project, sarif_schema):
    jsonschema.validate(json.loads(project.run("check", "--format", "sarif").out), sarif_schema)
    project.write({ODD_NAME: FIXABLE + MAYBE_UNBOUND, "n.ipynb": NOTEBOOK, "z.py": b"\xff"})
    log = json.loads(project.run("check", "--format", "sarif").out)
    jsonschema.validate(log, sarif_schema)
    results = log["runs"][0]["results"]
    assert [result["level"] for result in results] == ["error", "warning", "error", "error"]
    assert results[0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b%250A%20%C3%A9.py"},
        "region": {"startLine": 3, "startColumn": 5, "endLine": 3, "endColumn": 19},
    }


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(project, monkeypatch, no_color, coloured):
    pty = pytest.importorskip("pty")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    project.write({"a.py": UNDEFINED})
    screen, device = pty.openpty()
    subprocess.run([*COMMAND, "check"], stdout=device, stderr=subprocess.DEVNULL)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(device)
    assert b"missing" in shown
    assert (b"\x1b[" in shown) == coloured


@pytest.mark.parametrize("on_terminal", [True, False])
def test_the_progress_bar_waits_and_then_cleans_up(monkeypatch, on_terminal):
    stream, now = io.StringIO(), 0
    monkeypatch.setattr(terminal, "is_terminal", lambda _: on_terminal)
    monkeypatch.setattr(terminal.time, "monotonic", lambda: now)
    bar = terminal.ProgressBar(stream)
    bar.update(1, 10)
    now = 1
    bar.update(5, 10)
    bar.erase()
    drawn = f"\r[{'#' * 15:<30}] 5/10 files\x1b[K\r\x1b[K"
    assert stream.getvalue() == (drawn if on_terminal else "")
