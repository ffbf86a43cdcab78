"""Random packages: each module is imported first by CPython, and we must name the same line."""

from tests.project.index.comparison import compare, findings_under, written
from tests.project.index.random_packages import import_each_first
from tests.support.fixes import apply_json_edits


def test_the_failing_lines_are_cpython_s_and_no_error_is_false(tmp_path):
    tally = compare(tmp_path, range(250))
    assert 300 < tally.failures < tally.imports - 300
    assert (tally.missed, tally.wrong_entries, tally.false_errors) == ([], [], [])


def test_each_fix_makes_its_entry_import_and_breaks_no_other(tmp_path):
    projects = dict(written(tmp_path / "before", range(250, 650)))
    before = dict(zip(projects, import_each_first(projects.items()), strict=True))
    trials = []
    for finding in findings_under(tmp_path / "before", "--select", "circular-import"):
        seed = finding["path"].partition("/")[0]
        for fix in finding["fixes"][:-1]:
            top = tmp_path / str(len(trials))
            (project,) = written(top, [int(seed)])
            path = top / fix["edits"][0].get("path", finding["path"])
            path.write_text(apply_json_edits(path.read_text(), fix["edits"]))
            trials.append((project, finding["entry"], before[tmp_path / "before" / seed]))
    assert len(trials) > 10
    after = import_each_first(project for project, _, _ in trials)
    for (project, entry, old), new in zip(trials, after, strict=True):
        working = [module for module, result in old.items() if "loaded" in result]
        assert [module for module in (entry, *working) if "at" in new[module]] == [], project
