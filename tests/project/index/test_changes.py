"""After any changes to the files, what is kept from before gives what a fresh run gives."""

import os
import random
import time

import pytest

from scope_ls import analyze
from scope_ls.project.index.modules import Modules
from scope_ls.project.running import scheduler
from tests.project.index.random_packages import random_project
from tests.support.changes import apply_change, random_change

SEEDS = range(int(os.environ.get("SCOPE_LS_TEST_SEEDS", 4)))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cached_checker_and_the_api_equal_a_fresh_run(project, monkeypatch, seed):
    monkeypatch.setattr(scheduler, "_WORTH_A_FORK", 1)
    chance, files, rules = random.Random(seed), {}, set()
    project.write({"pyproject.toml": ""} if seed % 2 else {})
    change = random_project(chance)[1]
    for _ in range(20):
        apply_change(project.path, files, change)
        if chance.random() < 0.3:
            time.sleep(0.06)  # Only files that have settled are known by their times.
        fresh = project.findings("--no-cache", "--jobs", "1")
        for jobs in chance.sample("123", 2):
            assert project.findings("--jobs", jobs) == fresh
        name = chance.choice(sorted(files))
        own = [each for each in fresh if each["path"] == name]
        assert [each for each in project.findings(name) if each["path"] == name] == own
        found = analyze(files[name], path=name).findings
        assert [(f.line, f.message) for f in found] == [(f["line"], f["message"]) for f in own]
        rules.update(each["rule"] for each in fresh)
        change = random_change(chance, files)
    assert rules


def test_a_run_in_which_nothing_has_changed_builds_no_index(project, monkeypatch):
    project.write({"a.py": "from b import gone\n", "b.py": "from json import *\nprint(dumps)\n"})
    for _ in range(2):
        time.sleep(0.06)
        expected = project.findings()
    monkeypatch.setattr("scope_ls.project.index.index.Index", None)
    assert project.findings() == expected != []


def test_a_check_of_one_file_parses_only_what_it_needs(project, monkeypatch):
    project.write({"pyproject.toml": "", "a.py": "import b\nprint(unknown)\n", "b.py": "x = 1\n"})
    project.write({f"other_{number}.py": "import b\n" for number in range(5)})
    parsed, summarise = [], Modules._summarise
    monkeypatch.setattr(Modules, "_summarise", lambda *a: parsed.append(a[1]) or summarise(*a))
    assert project.rules("--no-cache", "a.py") == ["undefined-name"]
    assert parsed == [str(project.path / "b.py")]
