"""Runs each tool's rules for names on a folder, and gives their findings one form."""

import json
import re
import subprocess
import sys
import tokenize
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

_VERSION = "3.12"
_OUR_RULES = [
    "class-variable-not-visible",
    "deleted-before-call",
    "late-binding",
    "loop-dependent-binding",
    "mangled-name",
    "possibly-unbound",
    "possibly-undefined",
    "type-checking-only",
    "unbound-name",
    "undefined-export",
    "undefined-name",
]
_TY_RULES = ["unresolved-reference", "possibly-unresolved-reference"]
_PYRIGHT_RULES = [
    "reportUndefinedVariable",
    "reportUnboundVariable",
    "reportPossiblyUnboundVariable",
]
_RUFF_RULES = ["F821", "F823", "B023"]


class Finding(NamedTuple):
    path: Path
    line: int
    name: str
    is_info: bool = False
    reason: str = ""
    """Why scope-ls has lowered it to `info`."""


def scope_ls(folder: Path, *files: Path) -> Iterator[Finding]:
    command = [sys.executable, "-m", "scope_ls", "check", "--format=json", "--no-cache"]
    options = [f"--target-version={_VERSION}", f"--select={','.join(_OUR_RULES)}"]
    for found in _run(folder, *command, *options, *files):
        if found["rule"] not in _OUR_RULES:
            continue
        path, line = folder / found["path"], found["line"]
        if found["rule"] == "late-binding":
            name = _quoted_name(found["message"])
        else:
            name = _line(path, line)[found["column"] - 1 : found["end_column"] - 1]
        is_info = found["severity"] == "info"
        reason = re.search(r"\(([^()]+)\)$", found["message"])
        yield Finding(path, line, name, is_info, reason[1] if reason else f"`{found['rule']}`")


def _ty(program: Path, folder: Path) -> Iterator[Finding]:
    options = [f"--python-version={_VERSION}", *(f"--warn={rule}" for rule in _TY_RULES)]
    for found in _run(folder, program, "check", "--output-format=gitlab", *options):
        if found["check_name"] in _TY_RULES:
            path, span = folder / found["location"]["path"], found["location"]["positions"]
            line, start, end = span["begin"]["line"], span["begin"]["column"], span["end"]["column"]
            yield Finding(path, line, _line(path, line)[start - 1 : end - 1])


def _basedpyright(program: Path, folder: Path) -> Iterator[Finding]:
    settings = {"pythonVersion": _VERSION, "typeCheckingMode": "off"}
    settings |= dict.fromkeys(_PYRIGHT_RULES, "warning")
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    for found in _run(folder, program, "--outputjson")["generalDiagnostics"]:
        # Some releases report the third rule without its last word.
        if found.get("rule") in (*_PYRIGHT_RULES, "reportPossiblyUnbound"):
            path, start, end = Path(found["file"]), found["range"]["start"], found["range"]["end"]
            line = start["line"] + 1
            # Its columns count UTF-16 code units.
            units = _line(path, line).encode("utf-16-le")
            name = units[2 * start["character"] : 2 * end["character"]].decode("utf-16-le")
            yield Finding(path, line, name)


def _ruff(program: Path, folder: Path) -> Iterator[Finding]:
    command = ["check", "--isolated", "--no-cache", "--output-format=json"]
    target = f"--target-version=py{_VERSION.replace('.', '')}"
    for found in _run(folder, program, *command, target, f"--select={','.join(_RUFF_RULES)}"):
        if found["code"] not in _RUFF_RULES:
            continue
        path, start, end = Path(found["filename"]), found["location"], found["end_location"]
        if found["code"] == "B023":
            name = _quoted_name(found["message"])
        else:
            name = _line(path, start["row"])[start["column"] - 1 : end["column"] - 1]
        yield Finding(path, start["row"], name)


PEERS: dict[str, Callable[[Path, Path], Iterator[Finding]]] = {
    "ty": _ty,
    "basedpyright": _basedpyright,
    "ruff": _ruff,
}


def _run(folder: Path, *command: str | Path) -> Any:
    finished = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    # A run that left files unchecked would pass for a quiet one.
    if finished.returncode not in (0, 1) or not finished.stdout:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{finished.stderr}")
    return json.loads(finished.stdout)


def _line(path: Path, number: int) -> str:
    with tokenize.open(path) as file:
        return file.readlines()[number - 1]


def _quoted_name(message: str) -> str:
    match = re.search(r"['`](\w+)['`]", message)
    if not match:
        raise SystemExit(f"no quoted name in the message: {message}")
    return match[1]
