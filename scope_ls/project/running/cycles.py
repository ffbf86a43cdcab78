"""The failing cycles that run through the checked files, and raise in some other file."""

from collections.abc import Mapping

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.discovery import File, find_files
from scope_ls.project.running.cache import Cache
from scope_ls.project.running.outcome import Outcome, Report
from scope_ls.project.running.scheduler import check_files
from scope_ls.project.running.task import Task
from scope_ls.rules.findings import CIRCULAR_IMPORT


def failures_elsewhere(
    outcomes: Mapping[str, Outcome], task: Task, configuration: Configuration, cache: Cache | None
) -> list[tuple[File, list[Report]]]:
    """As those files' own checks report them, so their comments and settings count."""
    names = {path: configuration.absolute(task.name(path)) for path in outcomes}
    checked = set(names.values())
    others = {other for outcome in outcomes.values() for other in outcome.get("fails_in", ())}
    paths = [path for path in sorted(others - checked) if not configuration.is_excluded(path)]
    if not paths:
        return []
    files = find_files(paths, configuration).files
    task = task._replace(fix_grade=None)
    theirs = check_files(files, task, configuration, cache, 1)
    found = []
    for file in files:
        reports = [
            report
            for report in theirs[file.path].get("reports", ())
            if report["rule"] == CIRCULAR_IMPORT
            and any(label.get("path") in checked for label in report["related"])
        ]
        if reports:
            found.append((file, reports))
    return found
