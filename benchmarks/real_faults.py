"""Scores scope-ls and its peers on faults that other projects shipped and fixed."""

import argparse
import ast
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks import name_findings
from benchmarks.faults import SETS, Fault, Versions, export, export_project, read_faults
from benchmarks.installing import DEFAULT_FOLDER, describe, install_peers
from benchmarks.name_findings import PEERS, Finding
from benchmarks.tables import US, grid


class Score(NamedTuple):
    found: set[Fault]
    only_as_info: set[Fault]
    noise: int
    """Warnings and errors on the fixed files."""


def main() -> None:
    arguments = _arguments()
    sets = SETS if arguments.set == "all" else [arguments.set]
    faults = [fault for fault in read_faults() if fault.set in sets]
    installed = arguments.folder.absolute()
    with tempfile.TemporaryDirectory() as scratch:
        # Some tools report paths with their links resolved.
        folder = Path(scratch).resolve()
        files = export(faults, arguments.clones, folder)
        install_peers(installed, arguments.peers, arguments.python)
        print(describe(installed), flush=True)
        findings = {US: list(name_findings.scope_ls(folder))}
        for peer in arguments.peers:
            findings[peer] = list(PEERS[peer](installed / "peers/bin" / peer, folder))
        for name in sets:
            chosen = {fault: versions for fault, versions in files.items() if fault.set == name}
            scores = {tool: _score(chosen, found) for tool, found in findings.items()}
            print(_table(name, len(chosen), scores))
            print(_in_their_projects(chosen, scores[US], arguments.clones))
            print(_reasons(name, chosen, findings[US]))
            if arguments.list_misses:
                print(_misses(name, list(chosen), scores))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.real_faults", description=__doc__)
    parser.add_argument(
        "--clones", type=Path, required=True, metavar="DIR", help="holds each as DIR/owner/name"
    )
    parser.add_argument(
        "--set", choices=[*SETS, "all"], default="tuning", help="(default: %(default)s)"
    )
    parser.add_argument("--list-misses", action="store_true", help="list what scope-ls misses")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="only these")
    parser.add_argument("--python", help="a Python 3.15 (default: from PATH, else by micromamba)")
    parser.add_argument(
        "--folder",
        type=Path,
        default=DEFAULT_FOLDER,
        help="where to install; remove it to get newer peers (default: %(default)s)",
    )
    return parser.parse_args()


def _score(files: dict[Fault, Versions], findings: list[Finding]) -> Score:
    found, seen = set(), set()
    for fault, versions in files.items():
        hits = _hits(fault, versions.before, findings)
        if hits:
            seen.add(fault)
        if not all(hit.is_info for hit in hits):
            found.add(fault)
    fixed = {versions.after for versions in files.values()}
    noise = sum(finding.path in fixed and not finding.is_info for finding in findings)
    return Score(found, seen - found, noise)


def _hits(fault: Fault, path: Path, findings: list[Finding]) -> list[Finding]:
    """Any read of the name in the same function will do, since tools differ in which they flag."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(path.read_bytes())
    home = _outermost_function(tree, fault.line)
    return [
        finding
        for finding in findings
        if (finding.path, finding.name) == (path, fault.name)
        and _outermost_function(tree, finding.line) is home
    ]


def _outermost_function(tree: ast.Module, line: int) -> ast.AST | None:
    # The walk is breadth first, so it meets a function before those within it.
    for node in ast.walk(tree):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        if node.lineno <= line <= (node.end_lineno or node.lineno):
            return node
    return None


def _table(name: str, total: int, scores: dict[str, Score]) -> str:
    header = ["tool", "found", "share", "only as info", "findings on fixed files", "ratio to ty's"]
    baseline = scores["ty"].noise if "ty" in scores else 0
    rows = [
        [
            tool,
            str(len(score.found)),
            f"{len(score.found) / total:.0%}",
            str(len(score.only_as_info)) if tool == US else "",
            f"{score.noise:,}",
            f"{score.noise / baseline:.2f}" if baseline else "",
        ]
        for tool, score in scores.items()
    ]
    return grid(f"{name}: {total} faults", header, rows)


def _in_their_projects(files: dict[Fault, Versions], score: Score, clones: Path) -> str:
    """A star import resolves only in its project, and scope-ls reads no other file but for that."""
    starred = [fault for fault in files if b"import *" in files[fault].before.read_bytes()]
    found = len(score.found.difference(starred))
    for fault in starred:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            path = export_project(fault, clones, folder)
            hits = _hits(fault, path, list(name_findings.scope_ls(folder, path)))
            found += not all(hit.is_info for hit in hits)
    return (
        f"\nWith the {len(starred)} files that have a star import checked in their projects, "
        f"{US} finds {found} ({found / len(files):.0%})."
    )


def _reasons(name: str, files: dict[Fault, Versions], findings: list[Finding]) -> str:
    """What would change if a reason for lowering were switched off."""
    faults: Counter[str] = Counter()
    for fault, versions in files.items():
        hits = _hits(fault, versions.before, findings)
        if all(hit.is_info for hit in hits):
            faults.update({hit.reason for hit in hits})
    fixed = {versions.after for versions in files.values()}
    others = Counter(each.reason for each in findings if each.is_info and each.path in fixed)
    rows = [[key, str(faults[key]), str(others[key])] for key, _ in (others + faults).most_common()]
    header = ["reason for `info`", "faults lowered", "findings lowered on fixed files"]
    return grid(f"{name}: reasons", header, rows)


def _misses(name: str, faults: list[Fault], scores: dict[str, Score]) -> str:
    rows = [
        [
            fault.repository,
            fault.commit[:10],
            f"{fault.path}:{fault.line}",
            f"`{fault.name}`",
            "info" if fault in scores[US].only_as_info else "nothing",
            ", ".join(tool for tool, score in scores.items() if fault in score.found),
        ]
        for fault in faults
        if fault not in scores[US].found
    ]
    header = ["repository", "fix", "place", "name", f"{US} says", "found by"]
    return grid(f"{name}: missed by {US}", header, rows)


if __name__ == "__main__":
    main()
