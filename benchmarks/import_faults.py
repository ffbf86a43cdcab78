"""The rules across files on installed packages, with CPython as the judge.

    python -m benchmarks.import_faults moved   --python ENV/bin/python PACKAGE...
    python -m benchmarks.import_faults confirm --python ENV/bin/python PACKAGE...

`moved` moves each function-level import of a copy to the top of its module, one at a time, and
compares what breaks with what we report. `confirm` runs each finding on the package as it is.
"""

import argparse
import ast
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

_IMPORT = """
import importlib, json, sys, traceback, warnings
warnings.simplefilter("ignore")
directory, module, question = sys.argv[1:]
sys.path.insert(0, directory)
try:
    importlib.import_module(module)
    answer = {"answer": bool(eval(question))}
except BaseException as error:
    while isinstance(error.__cause__, ImportError):
        error = error.__cause__
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename[0] != "<"]
    answer = {"raises": type(error).__name__, "at": [frames[-1].filename, frames[-1].lineno]}
print("\\n" + json.dumps(answer))
"""
_RULES = ("circular-import", "missing-module-name", "submodule-not-imported", "shadowed-module")


class Copy:
    """One package, alone in a project of its own."""

    def __init__(self, python: str, package: str, top: Path) -> None:
        self.python, self.package, self.top = python, package, top
        code = "import sys, importlib.util as u; print(u.find_spec(sys.argv[1]).origin)"
        origin = subprocess.check_output([python, "-c", code, package], text=True).strip()
        shutil.copytree(Path(origin).parent, top / package)
        code = "import sys; print('%d.%d' % sys.version_info[:2])"
        version = subprocess.check_output([python, "-c", code], text=True).strip()
        (top / "pyproject.toml").write_text(f'[project]\nrequires-python = ">={version}"\n')

    def run(self, module: str, question: str = "True") -> dict:
        """Import the module first in a fresh interpreter, and then evaluate the question."""
        command = [self.python, "-I", "-c", _IMPORT, str(self.top), module, question]
        done = subprocess.run(
            command, capture_output=True, text=True, stdin=subprocess.DEVNULL, cwd=self.top
        )
        last = done.stdout.splitlines()[-1:]
        return json.loads(last[0]) if last and last[0].startswith("{") else {"raises": "", "at": []}

    def findings(self, path: Path) -> list[dict]:
        command = [sys.executable, "-m", "scope_ls", "check", "--format", "json"]
        command += ["--python", self.python, str(path)]
        found = json.loads(subprocess.run(command, cwd=self.top, capture_output=True).stdout)
        return [each for each in found if each["rule"] in _RULES and each["severity"] != "info"]

    def module_of(self, path: Path) -> str:
        return ".".join(path.relative_to(self.top).with_suffix("").parts).removesuffix(".__init__")

    def fails_there(self, finding: dict, module: str) -> bool:
        place = [str(self.top / finding["path"]), finding["line"]]
        return self.run(module) == {"raises": finding["raises"], "at": place}


def moved(copy: Copy, most: int) -> Counter:
    counts: Counter = Counter()
    known = {(each["path"], each["message"]) for each in copy.findings(copy.top)}
    paths = [p for p in sorted(copy.top.rglob("*.py")) if not {"test", "tests"} & {*p.parts}]
    moves = [(path, text) for path in paths for text in _with_an_import_moved(path, copy.package)]
    for path, text in random.Random(0).sample(moves, min(most, len(moves))):
        module, original = copy.module_of(path), path.read_bytes()
        if "raises" in copy.run(module):
            continue
        _write(path, text.encode())
        result = copy.run(module)
        found = [f for f in copy.findings(path) if (f["path"], f["message"]) not in known]
        cycles = [each for each in found if "entry" in each]
        false = [each for each in cycles if not copy.fails_there(each, each["entry"])]
        _write(path, original)
        # A module may also break by what it now runs too early, such as unconfigured settings.
        breaks = result.get("raises") in ("ImportError", "AttributeError", "NameError")
        counts.update(moved=1, entries=len(cycles), false_entries=len(false))
        counts.update(breaking=breaks, found=breaks and bool(found))
        counts.update(other_failures="raises" in result and not breaks)
        if false or (breaks and not found):
            print(module, result, [(f["entry"], f["path"], f["line"]) for f in false], flush=True)
    return counts


def _write(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
        os.remove(compiled)


def _with_an_import_moved(path: Path, package: str) -> list[str]:
    """The module's text, with each of its functions' own imports below its leading imports."""
    text = path.read_text(encoding="utf-8")
    tree, lines = ast.parse(text), text.split("\n")
    top = 0
    for statement in tree.body:
        if not isinstance(statement, ast.Import | ast.ImportFrom | ast.Expr):
            break
        top = statement.end_lineno or 0
    texts = {}
    for function in ast.walk(tree):
        for node in function.body if isinstance(function, ast.FunctionDef) else ():
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            name = getattr(node, "module", node.names[0].name) or ""
            is_own = getattr(node, "level", 0) or name.partition(".")[0] == package
            if is_own and not lines[node.lineno - 1][: node.col_offset].strip():
                rest = [*lines[top : node.lineno - 1], " " * node.col_offset + "pass"]
                moved_up = [*lines[:top], ast.unparse(node), *rest, *lines[node.end_lineno :]]
                texts.setdefault(ast.unparse(node), "\n".join(moved_up))
    return list(texts.values())


def confirm(copy: Copy, most: int) -> Counter:
    counts: Counter = Counter()
    for finding in copy.findings(copy.top)[:most]:
        verdict = _verdict(copy, finding)
        counts[finding["rule"], finding["severity"], verdict] += 1
        if verdict != "confirmed":
            print(verdict, *(finding[key] for key in ("path", "line", "message")), flush=True)
    return counts


def _verdict(copy: Copy, finding: dict) -> str:
    """A line in a function is confirmed by the state that its module's import leaves."""
    module = finding.get("entry") or copy.module_of(copy.top / finding["path"])
    if copy.fails_there(finding, module):
        return "confirmed"
    quoted = finding["message"].split("'")[1::2]
    if "entry" in finding:
        result = copy.run(module)
        return "not importable" if "raises" in result else "false"
    if finding["rule"] == "submodule-not-imported":
        result = copy.run(module, f"{quoted[0]!r} not in sys.modules")
    else:
        lacks = f"not hasattr(importlib.import_module({quoted[0]!r}), {quoted[1]!r})"
        result = copy.run(module, lacks)
        result = result if "answer" in result else copy.run(quoted[0], lacks)
    return "not importable" if "raises" in result else "confirmed" if result["answer"] else "false"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("moved", "confirm"))
    parser.add_argument("packages", nargs="+")
    parser.add_argument("--python", required=True, help="an interpreter that has the packages")
    parser.add_argument("--most", type=int, default=100, help="moves or findings in a package")
    arguments = parser.parse_args()
    total: Counter = Counter()
    for package in arguments.packages:
        with tempfile.TemporaryDirectory() as directory:
            copy = Copy(os.path.abspath(arguments.python), package, Path(directory).resolve())
            counts = (moved if arguments.measure == "moved" else confirm)(copy, arguments.most)
        print(package, dict(counts), flush=True)
        total += counts
    print("all", dict(total))


if __name__ == "__main__":
    main()
