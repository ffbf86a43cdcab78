"""Tiny programs in which two names meet in every kind of nested scope.

Inlined comprehensions have corners that the broader generator reaches too seldom.
"""

import random
import re
import textwrap

NAMES = ["x"] * 6 + ["y"] * 4 + ["__p", "__class__", "super"]

# N is a name, E an expression and B a block.
EXPRESSIONS = [
    *["[E for N in N]"] * 3,
    "[E for N in E if E]",
    "[E for N in N for N in E]",
    "{E: E for N in N}",
    "(E for N in E)",
    "(lambda: E)",
    "(lambda N=E: E)",
    "(E, E)",
    "{E: E, E: E}",
    "(N := E)",
]
STATEMENTS = [
    *["E", "N = E", "return E"] * 2,
    "N[E] = E",
    "N: E",
    "N.N: E = E",
    "global N",
    "nonlocal N",
    "del N",
]
COMPOUNDS = [
    *["def f():\nB", "class C:\nB"] * 3,
    "@E\ndef f(N: E, /, a: E = E, *b: E, c: E = E) -> E:\nB",
    "@E\nclass C(E):\nB",
    "for N[E] in E:\nB",
    "try:\nB\nexcept E:\nB\nelse:\nB\nfinally:\nB",
]
GENERICS = ["def f[N](a: E):\nB", "class C[N: E](E):\nB", "type N = E", "type N[N] = E"]


def tangle(seed, version):
    rng = random.Random(seed)
    compounds = COMPOUNDS + GENERICS * (version >= (3, 12))

    def fill(form, depth, nesting=0):
        def part(match):
            if match[0] == "B":
                return textwrap.indent(block(depth + 1), "  ")
            if match[0] == "N" or rng.random() < 0.3 + 0.2 * nesting:
                return rng.choice(NAMES)
            return fill(rng.choice(EXPRESSIONS), depth, nesting + 1)

        return re.sub("[NEB]", part, form)

    def block(depth):
        forms = compounds if rng.random() < 1 - 0.35 * depth else STATEMENTS
        lines = [rng.choice(STATEMENTS) for _ in range(rng.randint(0, depth > 0))]
        return "\n".join(fill(form, depth) for form in [*lines, rng.choice(forms)])

    return block(0) + "\n"
