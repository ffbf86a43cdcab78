"""Small projects, with `# want:` on each line that has a finding.

`## ` starts a project, and `# path` one of its files. Where it has a `main.py`, running that
confirms the labels.
"""

import re
from pathlib import Path

import pytest

from scope_ls import analyze
from tests.support.markers import files_in, wanted
from tests.support.running import run_file

PROJECTS = {
    f"{path.stem}: {title}": files_in(text)
    for path in sorted(Path(__file__).with_name("projects").glob("*.txt"))
    for title, text in re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", path.read_text(), re.M)
}


@pytest.fixture(params=PROJECTS)
def files(request, project, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(project.path / "env"))
    texts = {
        name: text for name, text in PROJECTS[request.param].items() if text or name != "main.py"
    }
    project.write({name: text.replace("TOP", str(project.path)) for name, text in texts.items()})
    return texts


def brief(findings):
    return [(each["path"], each["line"], each["severity"], each["rule"]) for each in findings]


def test_the_findings_are_the_wanted_ones_and_running_agrees(project, files):
    found = project.findings("--no-cache")
    assert brief(found) == [(name, *each) for name in sorted(files) for each in wanted(files[name])]
    if "main.py" not in files:
        return
    faults = [each for each in found if each["severity"] != "info"]
    ending = run_file(project.path / "main.py")
    raised = [(each["raises"], each["line"]) for each in faults if each["raises"]]
    if ending is None:
        # Only a line that is never run, or a wrong value, can leave no trace.
        assert all(
            each["rule"] == "late-binding" or "def " in files[each["path"]] for each in faults
        )
    else:
        assert ending in raised or any(each["raises"] is None for each in faults)


def test_a_file_alone_and_the_api_give_what_the_whole_check_gives(project, files):
    whole = project.findings("--no-cache")
    for name in (name for name in files if name.endswith(".py") and "site-" not in name):
        own = [each for each in whole if each["path"] == name]
        assert [f for f in project.findings("--no-cache", name) if f["path"] == name] == own
        found = analyze(project.read(name), path=name).findings
        assert [(name, f.line, f.severity, f.rule) for f in found] == brief(own)
