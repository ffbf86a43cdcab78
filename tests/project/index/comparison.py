"""Our findings on random packages, beside what importing each module does."""

import json
import random
import subprocess
from typing import NamedTuple

from tests.project.index.random_packages import import_each_first, random_project
from tests.support.workdir import COMMAND


class Tally(NamedTuple):
    imports: int
    failures: int
    missed: list
    wrong_entries: list
    false_errors: list


def written(top, seeds):
    projects = []
    for seed in seeds:
        modules, files = random_project(random.Random(seed))
        for name, text in {**files, "pyproject.toml": ""}.items():
            path = top / str(seed) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        projects.append((top / str(seed), modules))
    return projects


def findings_under(top, *arguments):
    command = [*COMMAND, "check", "--no-cache", "--format", "json", *arguments]
    done = subprocess.run(command, cwd=top, capture_output=True, text=True)
    assert done.stderr == ""
    return json.loads(done.stdout)


def compare(top, seeds):
    projects = written(top, seeds)
    by_project = {}
    for finding in findings_under(top):
        by_project.setdefault(top / finding["path"].partition("/")[0], []).append(finding)
    imports, failures, missed, wrong_entries, false_errors = 0, 0, [], [], []
    for (directory, _), results in zip(projects, import_each_first(projects), strict=True):
        found = [each for each in by_project.get(directory, ()) if each["severity"] != "info"]
        places = [[str(top / each["path"]), each["line"]] for each in found]
        failed = {module: result for module, result in results.items() if "at" in result}
        imports, failures = imports + len(results), failures + len(failed)
        missed += [(module, each) for module, each in failed.items() if each["at"] not in places]
        loaded = {path for result in results.values() for path in result.get("loaded", ())}
        for finding, place in zip(found, places, strict=True):
            real = failed.get(finding.get("entry"))
            if "entry" in finding and real != {"at": place, "raises": finding["raises"]}:
                wrong_entries.append((finding["entry"], place, real))
            if "entry" in finding and finding["severity"] == "error" and place[0] in loaded:
                false_errors.append(place)
    return Tally(imports, failures, missed, wrong_entries, false_errors)
