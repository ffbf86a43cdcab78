"""Random packages whose modules import one another, and what CPython makes of them."""

import json
import subprocess
import sys

_LAYOUTS = (
    ["p", "p.a", "p.b", "p.c"],
    ["p", "p.a", "p.b", "p.s", "p.s.c", "p.s.d"],
    ["a", "b", "c", "d"],
    ["p", "p.a", "q", "q.b", "c"],
)
_PACKAGES = ("p", "q", "p.s")

_ORACLE = """
import importlib, json, sys, traceback
found = []
for directory, modules in json.load(sys.stdin):
    sys.path.insert(0, directory)
    results = {}
    for module in modules:
        before = set(sys.modules)
        try:
            importlib.import_module(module)
            loaded = [sys.modules[name].__file__ for name in modules if name in sys.modules]
            results[module] = {"loaded": loaded}
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frame for frame in frames if frame.filename.startswith(directory)][-1]
            results[module] = {"at": [last.filename, last.lineno], "raises": type(error).__name__}
        for name in set(sys.modules) - before:
            del sys.modules[name]
    found.append(results)
    del sys.path[0]
print(json.dumps(found))
"""


def import_each_first(projects, python=sys.executable):
    """For each directory and its modules: where each import fails, or which files it loads."""
    given = json.dumps([(str(directory), modules) for directory, modules in projects])
    command = [python, "-B", "-I", "-c", f"import contextlib, typing\n{_ORACLE}"]
    return json.loads(subprocess.check_output(command, input=given, text=True))


def random_project(random):
    """The modules, and the text of each file."""
    modules = random.choice(_LAYOUTS)
    density = random.choice([1, 2, 2, 3])
    writers = {module: _Writer(random, module, modules) for module in modules}
    return modules, {_path(module): writers[module].text(density) for module in modules}


def _path(module):
    return module.replace(".", "/") + ("/__init__.py" if module in _PACKAGES else ".py")


def _own(module):
    """A value, a class and a function that every module defines."""
    stem = module.replace(".", "_")
    return f"{stem}_value", f"{stem.upper()}_Class", f"{stem}_function"


class _Writer:
    def __init__(self, random, module, modules):
        self.random = random
        self.module = module
        self.others = [each for each in modules if each != module]
        self.count = 0

    def text(self, density):
        random, (value, cls, function) = self.random, _own(self.module)
        definitions = [
            [f"{value} = 1"],
            [f"class {cls}:", "    pass"],
            [f"def {function}():", *_indented(self._body(value))],
        ]
        if random.random() < 0.2:
            definitions.append([f"__all__ = {[value, cls, function]!r}"])
        if random.random() < 0.5:
            # What it re-exports, so that others may import it from here.
            other = random.choice(self.others)
            definitions.append([f"from {self._spelt(other)} import {_own(other)[0]} as shared"])
        else:
            definitions.append(["shared = 0"])
        blocks = definitions + [self._guarded() for _ in range(random.randint(0, density))]
        random.shuffle(blocks)
        return "".join(f"{line}\n" for block in blocks for line in block)

    def _body(self, value):
        other = self.random.choice(self.others)
        return self.random.choice(
            [
                ["return 1"],
                ["return 1"],
                [f"return {value}"],
                [f"from {self._spelt(other)} import {_own(other)[0]}", "return 1"],
                [f"import {other}", f"return {other}.{_own(other)[0]}"],
            ]
        )

    def _guarded(self):
        lines, roll = self._import(), self.random.random()
        if roll < 0.1:
            fallback = self._import() if roll < 0.03 else ["pass"]
            caught = self.random.choice(["ImportError", "(ImportError, AttributeError)"])
            return ["try:", *_indented(lines), f"except {caught}:", *_indented(fallback)]
        if roll < 0.13:
            return [
                "import contextlib",
                "with contextlib.suppress(ImportError):",
                *_indented(lines),
            ]
        if roll < 0.2:
            return ["from typing import TYPE_CHECKING", "if TYPE_CHECKING:", *_indented(lines)]
        if roll < 0.25:
            return ["if __name__ == '__main__':", *_indented(lines)]
        if roll < 0.3:
            test = self.random.choice([">= (3, 8)", "< (3, 8)"])
            return ["import sys", f"if sys.version_info {test}:", *_indented(lines)]
        if roll < 0.35 and "*" not in lines[0]:
            return [f"def {self._fresh()}():", *_indented(lines)]
        return lines

    def _import(self):
        random = self.random
        other = random.choice(self.others)
        parent, _, last = other.rpartition(".")
        name, alias = random.choice([*_own(other), "shared"]), self._fresh()
        forms = [
            ([f"import {other}"], f"{other}.{name}"),
            ([f"import {other}"], f"{other}.{name}"),
            ([f"import {other} as {alias}"], f"{alias}.{name}"),
            ([f"from {self._spelt(other)} import {name} as {alias}"], alias),
            ([f"from {self._spelt(other)} import (", f"    {name} as {alias},", ")"], alias),
            ([f"from {self._spelt(other)} import *"], _own(other)[0]),
        ]
        if parent:
            forms += [
                ([f"from {self._spelt(parent)} import {last} as {alias}"], f"{alias}.{name}")
            ] * 2
        lines, use = random.choice(forms)
        roll = random.random()
        if roll < 0.5:
            return lines + self._use(use, "" if "*" in lines[0] else name)
        return lines + [f"def {self._fresh()}():", f"    return {use}"] * (roll < 0.85)

    def _use(self, expression, name):
        fresh = self._fresh()
        if name.endswith("Class"):
            return [f"class {fresh}({expression}):", "    pass"]
        if name.endswith("function"):
            return [f"{fresh} = {expression}()"]
        return self.random.choice(
            [
                [f"{fresh} = {expression}"],
                [f"class {fresh}:", f"    held = {expression}"],
                [f"def {fresh}(given={expression}):", "    pass"],
            ]
        )

    def _spelt(self, other):
        """Relative, at times, where that is possible."""
        package = self.module if self.module in _PACKAGES else self.module.rpartition(".")[0]
        dots = "."
        while package and self.random.random() < 0.7:
            if f"{other}.".startswith(f"{package}."):
                return dots + other[len(package) + 1 :]
            package, dots = package.rpartition(".")[0], dots + "."
        return other

    def _fresh(self):
        self.count += 1
        return f"_local{self.count}"


def _indented(lines):
    return [f"    {line}" for line in lines]
