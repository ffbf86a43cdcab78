"""Whether ten times the input costs ten times as much."""

from benchmarks.editing import LARGE, SMALL
from benchmarks.tables import US, Row, Target

_LINEAR = Target("at most 13: linear, with room for noise", 13)


def _many_files(bench, scale):
    text = bench.module(SMALL)
    for number in range(50 * scale):
        path = bench.write(f"files{scale}/module{number}.py", text)
    return path.parent


def _linked_files(bench, scale):
    """Packages of ten modules in a harmless cycle, each importing from the package before."""
    top = bench.scratch / f"project{scale}"
    for package in range(300 * scale):
        (top / f"p{package}").mkdir(parents=True)
        (top / f"p{package}/__init__.py").write_text("from .m0 import value0\n")
        earlier = f"from p{package // 2} import value0 as earlier\n" * bool(package)
        for number in range(9):
            after = f"m{(number + 1) % 9}"
            (top / f"p{package}/m{number}.py").write_text(
                f"{earlier}value{number} = 1\nfrom . import {after}\n"
                f"from .{after} import value{(number + 1) % 9} as next_value\n"
                f"def read():\n    return {after}.next_value + unknown{package}\n"
            )
    (top / "pyproject.toml").touch()
    return top


def _one_file(bench, scale):
    return bench.write(f"file{scale}.py", bench.module(LARGE) * 2 * scale)


def _one_function(bench, scale):
    blocks = (
        f"    if items[{n}]:\n        v{n} = total + {n}\n    else:\n        v{n} = 0\n"
        f"    for item in items:\n        total += v{n} * item\n"
        for n in range(1000 * scale)
    )
    text = f"def huge(items):\n    total = 0\n{''.join(blocks)}    return total\n"
    return bench.write(f"function{scale}.py", text)


def _one_literal(bench, scale):
    rows = (f"    'key{n}': [{n}, 1.5, None, ('text', len)],\n" for n in range(5000 * scale))
    return bench.write(f"literal{scale}.py", f"DATA = {{\n{''.join(rows)}}}\n")


def _many_fixes(bench, scale):
    functions = (f"count{n} = 0\ndef bump{n}():\n    count{n} += 1\n" for n in range(200 * scale))
    return bench.write(f"fixes{scale}.py", "".join(functions))


_SHAPES = {
    "many files": _many_files,
    "3,000 files that import one another": _linked_files,
    "one huge file": _one_file,
    "one huge function": _one_function,
    "one huge data literal": _one_literal,
    "one file full of fixes to try": _many_fixes,
}


def growth(bench):
    """In one process, and beyond what an empty file costs."""
    for work, make in _SHAPES.items():
        paths = [bench.write("empty.py", ""), make(bench, 1), make(bench, 10)]
        commands = {path: bench.check("--no-cache", "--jobs=1", path) for path in paths}
        empty, small, large = bench.costs(commands, runs=min(bench.runs, 3)).values()
        for field, unit in ("processor", "s"), ("megabytes", "MB"):
            base, once, tenfold = (getattr(cost, field) for cost in (empty, small, large))
            name = f"{work}, {once:.3g} to {tenfold:.3g} {unit}"
            yield Row(name, "times", {US: (tenfold - base) / (once - base)}, _LINEAR)
