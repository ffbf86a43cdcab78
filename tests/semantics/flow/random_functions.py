"""Random functions whose calls may raise or answer either way, and what happens when they run."""

import ast
import contextlib
import random

NAMES = "abc"
STABLE_TESTS = ["p", "flag", "flag", "p > 0", "p <= 1", "q == 1", "p < q", "p == q", "i == 0", "i"]
STABLE_TESTS += ["q in (0, 2)", "flag is None", "i == p - 1", "0 < q < 2"]
STABLE_CHANGES = ["flag = True", "flag = None", "flag = p > 0", "flag = p", "flag = ask()", "p = q"]
STABLE_CHANGES += ["q += 1", "p, q = q, p", "i = 0", "flag = p and q", "flag = []"]
STABLE_LOOPS = ["for i in range(2):", "for i in range(p):", "for i, _ in enumerate(items()):"]
STABLE_LOOPS += ["for q in (0, 1):", "for i in range(2, 0, -1):"]


class Writer:
    """With `stable`, tests also look at arguments and flags, and so depend on each other."""

    def __init__(self, seed, stable=False):
        self.random = random.Random(seed)
        self.stable = stable

    def function(self):
        preset = [f"    {name} = 0" for name in NAMES if self.random.random() < 0.6]
        # The last line makes every name local.
        body = [*preset, *self.block(1, False, 3, 5), "    return", "    a = b = c = 0"]
        return "\n".join(["def f(p, q, flag, i=0):", *body, ""])

    def test(self, depth=0):
        name = self.random.choice(NAMES)
        forms = ["ask()"] * 4 + [f"({name} := ask())", f"ask({name})"]
        forms = forms[3:] + STABLE_TESTS if self.stable else forms
        if depth < 2:
            left, right = self.test(depth + 1), self.test(depth + 1)
            forms += [f"({left} and {right})", f"({left} or {right})", f"(not {left})"]
            forms += [f"({left} if ask() else {right})"]
        return self.random.choice(forms)

    def block(self, depth, in_loop, least=1, most=2):
        count = self.random.randint(least, most)
        lines = [line for _ in range(count) for line in self.statement(depth, in_loop)]
        if depth > 1 and self.random.random() < 0.2:
            jumps = ["return", "raise Trouble"] + ["break", "continue"] * in_loop
            lines.append("    " * depth + self.random.choice(jumps))
        return lines

    def statement(self, depth, in_loop):
        choose, indent, name = self.random.choice, "    " * depth, self.random.choice(NAMES)
        if depth > 3 or self.random.random() < 0.6:
            forms = [f"{name} = ask()", f"{name} = 1", f"ask({name})", f"ask({name})", "ask()"] * 3
            forms += [f"del {name}", f"{name} += 1", f"[ask({name}) for _ in items()]"]
            return [indent + choose(forms + STABLE_CHANGES * self.stable)]

        def clause(header, is_loop=in_loop):
            return [indent + header, *self.block(depth + 1, is_loop)]

        def maybe(header):
            return clause(header) if self.random.random() < 0.4 else []

        kind = choose(["if", "if", "for", "while", "try", "try", "finally", "with", "match"])
        if kind == "if":
            return clause(f"if {self.test()}:") + maybe(f"elif {self.test()}:") + maybe("else:")
        if kind == "for" and self.stable:
            return clause(choose(STABLE_LOOPS), True) + maybe("else:")
        if kind == "for":
            return clause(f"for {choose([name, '_'])} in items():", True) + maybe("else:")
        if kind == "while":
            return clause(f"while {self.test()}{' and ask()' * self.stable}:", True) + maybe(
                "else:"
            )
        if kind == "try":
            handler = choose(["except Trouble:", "except Exception:", "except Trouble as e:"])
            handler = choose([handler] * 4 + [f"except Trouble as {name}:"])
            return clause("try:") + clause(handler) + maybe("else:") + maybe("finally:")
        if kind == "finally":
            return clause("try:") + clause("finally:")
        if kind == "with":
            return clause("with suppress(Trouble):")
        cases = [f"case [{name}]:", "case True:", choose(["case _:", "case None:"])]
        lines = [f"{indent}match ask() or items() or None:"]
        for case in cases:
            lines += [f"{indent}    {case}", *self.block(depth + 2, in_loop)]
        return lines


class Trouble(Exception):
    def __add__(self, other):
        return self


class Recorder(ast.NodeTransformer):
    """Wraps each read, `+=` and `del` of the variables, to note when it is tried and succeeds."""

    def mark(self, function, node, *arguments):
        place = ast.Constant((node.lineno, node.col_offset))
        return ast.Call(ast.Name(function, ast.Load()), [place, *arguments], [])

    def visit_Name(self, node):
        if node.id in NAMES and isinstance(node.ctx, ast.Load):
            return self.mark("passed", node, self.mark("tried", node), node)
        return node

    def visit_AugAssign(self, node, target=None):
        target = target or node.target
        return [ast.Expr(self.mark("tried", target)), node, ast.Expr(self.mark("passed", target))]

    def visit_Delete(self, node):
        return self.visit_AugAssign(node, node.targets[0])


def observe(source, runs, seed):
    """The places of the reads that failed at least once, and of those that succeeded."""
    chance = random.Random(seed)
    tries, passes = {}, {}

    def ask(*_):
        if chance.random() < risk:
            raise Trouble
        return chance.random() < 0.5

    def passed(place, _=None, value=None):
        passes[place] = passes.get(place, 0) + 1
        return value

    def items():
        ask()
        return [0] * chance.randrange(3)

    namespace = {
        "ask": ask,
        "items": items,
        "passed": passed,
        "tried": lambda place: tries.update({place: tries.get(place, 0) + 1}),
        "Trouble": Trouble,
        "suppress": contextlib.suppress,
    }
    tree = ast.fix_missing_locations(Recorder().visit(ast.parse(source)))
    exec(compile(tree, "<random>", "exec"), namespace)
    for run in range(runs):
        risk = (0.03, 0.15, 0.35)[run % 3]
        with contextlib.suppress(Trouble, NameError):
            namespace["f"](chance.randrange(3), chance.randrange(3), chance.choice([0, 1, None]))
    failed = {place for place, count in tries.items() if count > passes.get(place, 0)}
    return failed, set(passes)
