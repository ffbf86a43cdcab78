"""An accepted rename in a random project leaves its output as it was. CPython is the judge."""

import random
import re
import runpy
import sys
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from unittest import mock

import pytest

from scope_ls.ide.refactor.refusal import RenameRefused
from tests.project.navigation.support import reach_from, renamed, write

VALUES, FUNCTIONS, PARAMETERS = ["a", "b", "_c"], ["f", "g", "_h"], ["p", "q"]
NAMES = [*VALUES, *FUNCTIONS, *PARAMETERS]
MODULES = ["pk.one", "pk.two", "pk", "top", "main"]


def path_of(module):
    return "pk/__init__.py" if module == "pk" else module.replace(".", "/") + ".py"


def expression(chance, name, prefix=""):
    if name in VALUES:
        return prefix + name
    return f"{prefix}{name}({chance.choice(['1', 'p=2', 'q=3', ''])})"


def statement(chance, earlier, number):
    """It may well fail: the caller keeps only those that run."""
    kind = chance.choice([VALUES, FUNCTIONS])
    name, other = chance.choice(kind), chance.choice(kind)
    value, parameter = chance.choice(VALUES), chance.choice(PARAMETERS)
    use = expression(chance, name)
    forms = [
        f"{value} = {number}",
        f"def {chance.choice(FUNCTIONS)}({parameter}=0): return {parameter}, {number}",
        f"def {chance.choice(FUNCTIONS)}({parameter}): return {parameter}, {value}",
        f"print({use})",
        f"print([{use} for {other} in [{other}]])",
        f"class K:\n    {other} = {name}\nprint({expression(chance, other, 'K.')})",
        f"def w():\n    global {value}\n    {value} = {number}\nw()",
        f"__all__ = ['{name}']\n{name}",
    ]
    if earlier:
        module = chance.choice(earlier)
        forms += 2 * [
            f"from {module} import {name}\nprint({use})",
            f"from {module} import {name} as {other}",
            f"from {module} import *",
            f"import {module} as m\nprint({expression(chance, name, 'm.')})",
            f"import {module} as n{number}\nn{number}.{value} = {number}",
            f"import {module} as o{number}\nprint(getattr(o{number}, '{value}'))",
            f"def u():\n    from {module} import {name}\n    return {use}\nprint(u())",
            f"try:\n    from {module} import {value}\nexcept ImportError:\n    {value} = 0",
        ]
    return chance.choice(forms) + "\n"


def run(folder, files):
    """In this process, since a test runs hundreds."""
    write(folder, files)
    with (
        mock.patch.dict(sys.modules),
        mock.patch.object(sys, "path", [str(folder)]),
        mock.patch.object(sys, "path_importer_cache", {}),
        mock.patch.object(sys, "dont_write_bytecode", True),
        redirect_stdout(StringIO()) as output,
    ):
        try:
            runpy.run_path(str(folder / "main.py"))
        except Exception as error:
            return error
    return output.getvalue()


def random_project(chance, folder):
    files = dict.fromkeys(map(path_of, MODULES), "")
    files["main.py"] = "import pk.one, pk.two, top\n"
    for place, module in enumerate(MODULES):
        for number in range(place * 100, place * 100 + 12):
            path = path_of(module)
            longer = {**files, path: files[path] + statement(chance, MODULES[:place], number)}
            if isinstance(run(folder, longer), str):
                files = longer
    return files


def rename_at_random(seed, folder, rounds):
    chance, outcomes = random.Random(seed), Counter()
    files = random_project(chance, folder)
    expected = run(folder, files)
    places = [
        (path, line, word.start())
        for path, text in files.items()
        for line, code in enumerate(text.splitlines(), 1)
        for word in re.finditer(rf"(?<![\w'])(?:{'|'.join(NAMES)})\b", code)
    ]
    for path, line, column in chance.choices(places, k=rounds):
        write(folder, files)
        new_name = chance.choice(["fresh", "_fresh", chance.choice(NAMES)])
        try:
            changed = renamed(reach_from(folder, path), line, column, new_name)
        except RenameRefused:
            outcomes["refused"] += 1
            continue
        outcomes["across files" if len(changed) > 1 else "in one file"] += 1
        assert run(folder, files | changed) == expected, (path, line, column, new_name, files)
    return outcomes


@pytest.mark.parametrize("seed", range(4))
def test_accepted_renames_keep_the_output(seed, tmp_path):
    outcomes = Counter()
    for number in range(4):
        outcomes += rename_at_random(f"{seed}.{number}", tmp_path, rounds=20)
    assert outcomes["across files"] >= 5 and outcomes["refused"] >= 5, outcomes
