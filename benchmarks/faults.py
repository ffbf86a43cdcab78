"""The list of real faults, and each one's file before and after its fix.

The entries are model-labelled, from the fix's diff and message alone. A tool's verdict is never a
reason to change one, and the held-out set is for scoring only: to study it is to tune on it.
"""

import csv
import io
import subprocess
import tarfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

SETS = ("tuning", "held-out")


class Fault(NamedTuple):
    repository: str
    commit: str
    """The fix."""
    path: str
    name: str
    line: int
    """Where the read fails, before the fix."""
    set: str


class Versions(NamedTuple):
    before: Path
    after: Path


def read_faults() -> list[Fault]:
    with Path(__file__).with_name("real_faults.csv").open(encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file)
    return [
        Fault(repository, commit, path, name, int(line), set_)
        for repository, commit, path, name, line, set_ in rows
    ]


def export(faults: list[Fault], clones: Path, folder: Path) -> dict[Fault, Versions]:
    """Each file is alone in its folder, so no tool sees more of the project than another."""
    exported, problems = {}, {}
    for fault in faults:
        clone = clones / fault.repository
        before, after = (_show(clone, f"{fault.commit}{up}:{fault.path}") for up in ("^", ""))
        if before is None or after is None:
            problems[fault.repository] = _what_is_missing(fault, clone)
            continue
        name = PurePosixPath(fault.path).name
        exported[fault] = Versions(
            _write(folder / fault.commit / "before" / name, before),
            _write(folder / fault.commit / "after" / name, after),
        )
    if problems:
        raise SystemExit("\n".join(problems.values()))
    return exported


def export_project(fault: Fault, clones: Path, folder: Path) -> Path:
    """All of the project's Python files before the fix. Returns the faulty one."""
    git = ["git", "-C", clones / fault.repository, "archive", f"{fault.commit}^", "*.py"]
    archive = subprocess.run(git, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, [each for each in files if each.isfile()], filter="data")
    return folder / fault.path


def _show(clone: Path, blob: str) -> bytes | None:
    shown = subprocess.run(["git", "-C", clone, "cat-file", "blob", blob], capture_output=True)
    return None if shown.returncode else shown.stdout


def _what_is_missing(fault: Fault, clone: Path) -> str:
    command = f"git clone --bare https://github.com/{fault.repository} {clone}"
    if not clone.exists():
        return f"no clone of {fault.repository}: run `{command}`"
    return f"{clone} lacks commit {fault.commit} or its parent: replace it by `{command}`"


def _write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    return path
