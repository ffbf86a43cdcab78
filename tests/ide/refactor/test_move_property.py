"""Moving random functions of generated and of real programs keeps their output."""

import os
import random
import subprocess
import sys
from collections import Counter

import pytest

from scope_ls.engine.document import Document
from scope_ls.ide.refactor.move import move_at
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes.scope import FUNCTION, LAMBDA
from scope_ls.syntax.edits import apply_edits
from tests.ide.support import library_text
from tests.support.traced_programs import indented

SCALE = int(os.environ.get("SCOPE_LS_TEST_SCALE", "1"))
VARIABLES = "abc"


def closures_program(seed):
    """Closures that are called, kept and compared, while their variables change."""
    chance, numbers = random.Random(seed), iter(range(1, 10**6))
    pick = chance.choice

    def value():
        return pick([pick(VARIABLES), f"{pick(VARIABLES)} + {pick(VARIABLES)}", str(next(numbers))])

    def use(callee):
        return pick(
            [
                *[f"log({callee}({value()}))"] * 4,
                f"kept.append({callee})",
                f"log({callee} in kept)",
                f"log(list(map({callee}, [1])))",
                f"kept.append(lambda n: {callee}(n))",
                f"log([{callee}(1) for {pick(VARIABLES + 'zz')} in (7,)])",
                f"log({callee}({pick(VARIABLES)} := {next(numbers)}))",
            ]
        )

    def function(depth, callees):
        name, variable = f"f{next(numbers)}", pick(VARIABLES)
        body = [f"nonlocal {variable}", f"{variable} += 1"][: pick([0, 0, 0, 0, 0, 0, 1, 2])]
        body += block(depth + 1, list(callees), 2, False) if chance.random() < 0.4 else []
        result = f"(n, {value()})"
        body.append(
            pick([f"return {result}"] * 4 + [f"yield {result}", f"return lambda n: {result}"])
        )
        default = pick(["", "", "", "", ", m=0", f", m={value()}"])
        callees.append(name)
        return [f"def {name}(n{default}):", *indented(body), use(name)]

    def block(depth, callees, most, may_bind=True):
        lines = []
        for _ in range(chance.randint(1, most)):
            roll = chance.random()
            if roll < 0.3 and depth < 3:
                lines += function(depth, callees)
            elif roll < 0.5 and callees:
                lines.append(use(pick(callees)))
            elif roll < 0.65:
                lines.append(use(f"(lambda n: (n, {value()}))"))
            elif roll < 0.8 and depth < 2 and may_bind:
                header = pick([f"for {pick(VARIABLES + 'ii')} in (1, 2):", "if a % 2:"])
                lines += [header, *indented(block(depth + 1, list(callees), 3))]
            else:
                lines.append(f"{pick(VARIABLES)} = {value()}" if may_bind else f"log({value()})")
        return lines

    body = ["b = 5", *block(0, [], 3), "c = 6"] if seed % 5 == 0 else ["b, c = 5, 6"]
    return "\n".join(["def main(a):", *indented(body + block(0, [], 5)), ""])


def output_of(text):
    """None if it fails. What is logged or kept is run to its end only after `main`."""
    logged, kept = [], []
    names = {"log": logged.append, "kept": kept}

    def forced(result):
        if callable(result):
            return forced(result(0))
        is_many = isinstance(result, list | tuple) or hasattr(result, "__next__")
        return [*map(forced, result)] if is_many else result

    try:
        exec(text, names)
        for argument in (1, 2):
            names["main"](argument)
            logged.append([*kept])
            kept.clear()
        return forced(logged)
    except NameError:
        return None


def closures_in(document):
    scopes = [scope for unit in document.analysis.module.units for scope in unit.scopes[1:]]
    return [each.unit.span(each.node)[:2] for each in scopes if each.type in (FUNCTION, LAMBDA)]


def test_generated_programs():
    outcomes = Counter()
    for seed in range(150 * SCALE):
        text = closures_program(seed)
        try:
            before = output_of(text)
        except SyntaxError:
            continue
        document = Document(text, Options(builtins=frozenset({"log", "kept"})))
        for place in closures_in(document) if before is not None else ():
            move = move_at(document, *place)
            outcomes["moved" if move.edits else "refused"] += 1
            if move.edits:
                assert output_of(apply_edits(text, move.edits)) == before, (seed, place)
    print("\n", dict(outcomes))
    assert outcomes["moved"] > 150 and outcomes["refused"] > 50


DRIVERS = {
    "ast": "print(m.dump(m.parse('f(1, k=[-2])'), indent=1), m.literal_eval('[1, {2: -3}]'))",
    "difflib": "print(m.HtmlDiff().make_table(['ab', 'c', 'x'], ['ad', 'c'], context=True))",
    "argparse": "p = m.ArgumentParser('a'); p.add_argument('-x', nargs=2); p.add_argument('y')\n"
    "print(p.format_help(), p.parse_args('-x 1 2 3'.split()))",
    "string": "print(m.Template('${a}').substitute(a=1), m.Template('$c').safe_substitute())",
    "shutil": "print(m.ignore_patterns('*.a')('.', ['x.a', 'y']))",
    "json.encoder": "print(*m.JSONEncoder(indent=1).iterencode({'a': [1.5, {'é': None}]}))",
    "dataclasses": "@m.dataclass(order=True)\nclass A:\n x: int = 1\nprint(A(), m.asdict(A(2)))",
}


def driven(path, name):
    program = f"""
import importlib.util, sys
spec = importlib.util.spec_from_file_location("copy_of_it", {str(path)!r})
m = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(m)
{DRIVERS[name]}"""
    return subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout


@pytest.mark.parametrize("name", DRIVERS)
def test_real_modules(name, tmp_path):
    file = "string/__init__" if name == "string" and sys.version_info >= (3, 14) else name
    text, path = library_text(file.replace(".", "/") + ".py"), tmp_path / "module.py"
    path.write_text(text, encoding="utf-8")
    before, document, chance, count = (
        driven(path, name),
        Document(text, Options()),
        random.Random(0),
        0,
    )
    for _ in range(40):
        if not (places := closures_in(document)):
            break
        if edits := move_at(document, *chance.choice(places)).edits:
            document.replace(apply_edits(document.source.text, edits))
            count += 1
    path.write_text(document.source.text, encoding="utf-8")
    assert count and driven(path, name) == before != b""
