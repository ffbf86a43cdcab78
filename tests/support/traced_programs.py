"""Random programs that can be run, in which each value is the number of the line that bound it."""

import ast
import contextlib
import random
import sys

VARIABLES = ("x", "y")
_HERE = "HERE"


class Writer:
    """Functions, generators and class bodies share `x` and `y` with a function or the module."""

    def __init__(self, seed, jump_rate=0.15):
        self.random = random.Random(seed)
        self.jump_rate = jump_rate
        self.count = 0

    def program(self):
        is_module = self.random.random() < 0.4
        self.declaration = f"{'global' if is_module else 'nonlocal'} x, y"
        lines = [f"{name} = {_HERE}" for name in VARIABLES if self.random.random() < 0.8]
        lines += self.block(0, False, not is_module, 5, 9)
        lines += [f"{name} = {_HERE}" for name in VARIABLES]
        if not is_module:
            lines = ["def main():", *indented(lines), "main()"]
        return "".join(f"{line.replace(_HERE, f'Line({n})')}\n" for n, line in enumerate(lines, 1))

    def block(self, depth, in_loop, in_function, least=1, most=3):
        lines = []
        for _ in range(self.random.randint(least, most)):
            is_simple = self.random.random() < 0.35 + 0.17 * depth
            lines += (
                [self.simple()] if is_simple else self.compound(depth + 1, in_loop, in_function)
            )
        jumps = ["break", "break", "continue"] * in_loop + ["return"] * in_function
        if depth and jumps and self.random.random() < self.jump_rate:
            lines.append(f"jump(); {self.random.choice(jumps)}")
        return lines

    def simple(self):
        name = self.random.choice(VARIABLES)
        forms = [f"see({name})"] * 8 + [f"{name} = {_HERE}"] * 4 + [f"{name} += {_HERE}"] * 2
        forms += ["poke()"] * 3 + ["thing.part", "thing[0]", "-thing", "risk()", f"del {name}"]
        forms += [
            f"keep(({name} := {_HERE}) for _ in items())",
            f"any(({name} := {_HERE}) for _ in items())",
            f"[({name} := {_HERE}) for _ in items()]",
            f"keep(lambda: see({name}))",
        ]
        return self.random.choice(forms)

    def compound(self, depth, in_loop, in_function):
        def clause(header, is_loop=in_loop):
            return [header, *indented(self.block(depth, is_loop, in_function))]

        def maybe(header):
            return clause(header) if self.random.random() < 0.4 else []

        name = self.random.choice(VARIABLES)
        kinds = ["if", "for", "for", "while", "try", "finally", "with", "match", "def", "def"]
        match self.random.choice(kinds):
            case "if":
                return clause("if ask():") + maybe("elif ask():") + maybe("else:")
            case "for":
                headers = ["_ in items()", f"{name} in items({_HERE})", "_ in range(some() + 1)"]
                return clause(f"for {self.random.choice(headers)}:", True) + maybe("else:")
            case "while":
                return clause("while ask():", True) + maybe("else:")
            case "try":
                handler = self.random.choice(["except Trouble:", "except Exception as error:"])
                return clause("try:") + clause(handler) + maybe("else:") + maybe("finally:")
            case "finally":
                return clause("try:") + clause("finally:")
            case "with":
                return clause(self.random.choice(["with thing:", "with suppress(Exception):"]))
            case "match":
                cases = clause("case True:") + clause("case _:")
                return ["match ask():", *indented(cases)]
        return self.definition(depth, name)

    def definition(self, depth, name):
        self.count += 1
        function, kind = f"f{self.count}", self.random.choice(["def", "generator", "class"])
        if kind == "class":
            return [f"class C{self.count}:", *indented([self.declaration, f"{name} = {_HERE}"])]
        body = [self.declaration, *self.block(depth, False, True)]
        if kind == "generator":
            body += ["yield", *self.block(depth, False, True)]
        made = f"{function}()" if kind == "generator" else function
        return [f"def {function}():", *indented(body), f"keep({made})"]


def indented(lines):
    return [f"    {line}" for line in lines]


class Line(int):
    def __add__(self, other):
        return other


class Trouble(Exception):
    pass


class Run:
    """One run. Any call, attribute, item, operator or `with` may resume the code that is kept."""

    def __init__(self, text, seed):
        self.random = random.Random(seed)
        self.kept, self.is_poking = [], False
        self.seen = set()
        """Pairs of the line of a `see` and the line that bound its value."""
        self.events = []
        """The frame, the event and the line, from `sys.settrace`."""
        methods = ["__getattr__", "__getitem__", "__neg__", "__enter__", "__exit__"]
        thing = type("Thing", (), dict.fromkeys(methods, self.poke))()
        names = {
            name: getattr(self, name) for name in ("ask", "items", "jump", "poke", "risk", "see")
        }
        names |= {"keep": self.kept.append, "some": lambda: self.random.randint(-1, 1)}
        names |= {"thing": thing, "Line": Line, "Trouble": Trouble, "suppress": contextlib.suppress}
        code, tracer = compile(text, "<traced>", "exec"), sys.gettrace()
        sys.settrace(self.trace)
        try:
            with contextlib.suppress(Trouble, NameError):
                exec(code, names)
        finally:
            sys.settrace(tracer)
        self.seen, self.events = set(self.seen), list(self.events)
        for each in self.kept:
            with contextlib.suppress(Exception):
                each.close()

    def trace(self, frame, event, _):
        if frame.f_code.co_filename != "<traced>":
            return None
        self.events.append((frame, event, frame.f_lineno))
        return self.trace

    def jump(self):
        """A line event would not do: code that passes an exception on may bear a jump's line."""
        frame = sys._getframe(1)
        self.events.append((frame, "jump", frame.f_lineno))

    def ask(self):
        return self.random.random() < 0.55

    def items(self, value=None):
        for _ in range(self.random.randrange(3)):
            self.poke()
            yield value

    def risk(self):
        if self.random.random() < 0.3:
            raise Trouble

    def see(self, value):
        self.seen.add((sys._getframe(1).f_lineno, int(value)))

    def poke(self, *_):
        if self.kept and not self.is_poking:
            self.is_poking, chosen = True, self.random.choice(self.kept)
            with contextlib.suppress(Trouble, NameError):
                chosen() if callable(chosen) else next(chosen, None)
            self.is_poking = False


def jumps_in(text):
    kinds = ast.Break, ast.Continue, ast.Return
    return {node.lineno: node for node in ast.walk(ast.parse(text)) if isinstance(node, kinds)}
