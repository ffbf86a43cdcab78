"""Seeded random programs, dense in what decides scopes and in what the compiler refuses.

The programs are for compiling, never for running. This file needs only the standard library,
so any of the supported interpreters can import it.
"""

import random
from typing import NamedTuple

NAMES = ["a", "b", "c", "d", "x", "y", "__p", "_C__p", "len"]
RARE_NAMES = ["__class__", "super", "T", "U", "__q__", "C", "f"]
TYPE_NAMES = ["T", "U", "V", "__T", "a", "x"]


def generate(seed, version, valid=False):
    """A program in the grammar of `version`, such as `(3, 12)`.

    With `valid`, nearly all of them compile. Without it, about half have one or more of the
    errors that the compiler raises after parsing.
    """
    return _Writer(random.Random(seed), version, valid).module()


class _Place(NamedTuple):
    """Where code is being written, which tells what is legal there."""

    depth: int = 0
    scope: str = "module"
    is_async: bool = False
    in_loop: bool = False
    in_star_handler: bool = False
    plain: bool = False
    """No walrus, yield or await is allowed."""
    enclosing: tuple = ()
    """Names that `nonlocal` can reach."""
    own: tuple = ()

    def deeper(self, **changes):
        return self._replace(depth=self.depth + 1, **changes)


class _Writer:
    def __init__(self, rng, version, valid):
        self.rng = rng
        self.version = version
        self.fault_rate = 0 if valid else rng.choice([0.01, 0.03, 0.1])

    def chance(self, probability):
        return self.rng.random() < probability

    def allowed(self, legal=False):
        return legal or self.chance(self.fault_rate)

    def some(self, make, least, most):
        return [make() for _ in range(self.rng.randint(least, most))]

    def distinct(self, pool, least, most):
        pick = self.rng.choices if self.allowed() else self.rng.sample
        return pick(pool, k=self.rng.randint(least, most))

    def name(self):
        if self.chance(self.fault_rate / 20):
            return "__debug__"
        return self.rng.choice(RARE_NAMES if self.chance(0.08) else NAMES)

    def module(self):
        head = ["from __future__ import annotations"] if self.chance(0.12) else []
        return "\n".join(head + self.block(_Place(), 2, 4)) + "\n"

    # Statements. Each method gives a list of lines, or None where its statement is not allowed.

    def block(self, place, least=1, most=2):
        return [
            line
            for lines in self.some(lambda: self.statement(place), least, most)
            for line in lines
        ]

    def suite(self, header, place):
        return [f"{header}:", *_indent(self.block(place))]

    def statement(self, place):
        makers = [self.simple] * 3 + [self.jump, self.imports, self.late_declaration, self.alias]
        if place.depth < 4 and self.chance(0.9 - 0.17 * place.depth):
            makers = [self.function] * 4 + [self.class_] * 2
            makers += [self.if_, self.loop, self.with_, self.try_, self.match]
        return self.rng.choice(makers)(place) or self.statement(place)

    def simple(self, place):
        value = self.expression(place)
        forms = [
            lambda: f"{self.target(place)} = {value}",
            lambda: f"{self.target(place)} = {value}",
            lambda: f"{self.name()} += {value}",
            lambda: f"print({value})",
            lambda: f"assert {value}, {self.name()}",
            lambda: f"del {self.name()}",
            lambda: f"{self.annotated_name()}: {self.annotation(place)}",
            lambda: f"{self.annotated_name()}: {self.annotation(place)} = {value}",
        ]
        return [self.rng.choice(forms)()]

    def annotated_name(self):
        name = self.name() if self.allowed() else self.rng.choice(["m", "n", "T"])
        return self.rng.choice([name, name, name, f"({self.name()})", f"{name}.{self.name()}"])

    def jump(self, place):
        if self.chance(0.5):
            return [self.rng.choice(["break", "continue"])] if self.allowed(place.in_loop) else None
        if not self.allowed(place.scope == "function" and not place.in_star_handler):
            return None
        return [
            f"return {self.expression(place)}" if self.allowed(not place.is_async) else "return"
        ]

    def imports(self, place):
        forms = ["import {}", "import {}.sub", "import os.path as {}", "from os import {}"]
        text = self.rng.choice(forms).format(self.name())
        if self.allowed():
            text = self.rng.choice(["from os import *", "from __future__ import division"])
        if self.version >= (3, 15) and self.chance(0.3) and self.allowed(not place.depth):
            text = f"lazy {text}"
        return [text]

    def late_declaration(self, place):
        keyword = self.rng.choice(["global", "nonlocal"])
        return [f"{keyword} {', '.join(self.some(self.name, 1, 2))}"] if self.allowed() else None

    def declarations(self, place, parameters):
        lines = []
        for name in dict.fromkeys(self.some(self.name, 0, 2)):
            if ("__" in name and not self.allowed()) or not self.allowed(name not in parameters):
                continue
            if self.allowed(name in place.enclosing):
                lines.append(f"nonlocal {name}")
            elif self.chance(0.4):
                lines.append(f"global {name}")
        return lines

    def body(self, place, parameters=()):
        lines = self.declarations(place, parameters)
        hidden = {line.split()[1] for line in lines if line.startswith("global")}
        own = list(parameters)
        if place.scope == "function":
            assigned = self.some(self.name, 0, 2)
            lines += [f"{name} = 0" for name in assigned]
            own += assigned
        reachable = [name for name in (*place.enclosing, *own) if name not in hidden]
        return _indent(lines + self.block(place._replace(own=tuple(reachable)), 1, 3))

    def function(self, place):
        is_async = self.chance(0.2)
        generic = self.type_parameters(place)
        names, parameters = self.parameters(place, annotated=True)
        returns = f" -> {self.annotation(place)}" if self.chance(0.2) else ""
        inner = _Place(place.depth + 1, "function", is_async, enclosing=place.own)
        header = f"{'async ' * is_async}def {self.definition_name('f')}{generic}({parameters})"
        return [*self.decorators(place), f"{header}{returns}:", *self.body(inner, names)]

    def class_(self, place):
        generic = self.type_parameters(place)
        bases = self.arguments(place.deeper(plain=bool(generic))) if self.chance(0.3) else ""
        inner = _Place(place.depth + 1, "class", enclosing=place.own)
        header = f"class {self.definition_name('C')}{generic}({bases}):"
        return [*self.decorators(place), header, *self.body(inner)]

    def definition_name(self, usual):
        return usual if self.chance(0.7) else self.name()

    def decorators(self, place):
        return [f"@{self.expression(place.deeper())}"] if self.chance(0.1) else []

    def alias(self, place):
        if self.version < (3, 12):
            return None
        return [f"type {self.name()}{self.type_parameters(place)} = {self.annotation(place)}"]

    def type_parameters(self, place):
        if self.version < (3, 12) or self.chance(0.75):
            return ""
        parts, defaults = [], False
        for name in self.distinct(TYPE_NAMES, 1, 3):
            part = self.rng.choice(["", "", "", "*", "**"]) + name
            if part == name and self.chance(0.3):
                part += f": {self.annotation(place)}"
            if self.version >= (3, 13) and (self.chance(0.2) or (defaults and not self.allowed())):
                part, defaults = f"{part} = {self.annotation(place)}", True
            parts.append(part)
        return f"[{', '.join(parts)}]"

    def parameters(self, place, annotated):
        names = self.distinct(NAMES[:7], 0, 3)
        parts, defaults = [], False
        stars = self.rng.choice([["", "", ""], ["", "", ""], ["", "*", ""], ["", "*", "**"]])
        for name, star in zip(names, stars, strict=False):
            part = star + name
            if annotated and self.chance(0.25):
                part += f": {self.annotation(place)}"
            if not star and (defaults or self.chance(0.2)):
                part, defaults = f"{part} = {self.expression(place.deeper())}", True
            parts.append(part)
        return names, ", ".join(parts)

    def if_(self, place):
        lines = self.suite(f"if {self.expression(place)}", place.deeper())
        return lines + self.maybe_suite("else", place)

    def maybe_suite(self, header, place):
        return self.suite(header, place.deeper()) if self.chance(0.3) else []

    def async_prefix(self, place):
        return "async " if self.chance(0.3) and self.allowed(place.is_async) else ""

    def loop(self, place):
        header = f"while {self.expression(place)}"
        if self.chance(0.7):
            header = (
                f"{self.async_prefix(place)}for {self.target(place)} in {self.expression(place)}"
            )
        return self.suite(header, place.deeper(in_loop=True)) + self.maybe_suite("else", place)

    def with_(self, place):
        items = self.some(lambda: f"{self.expression(place)} as {self.target(place)}", 1, 2)
        return self.suite(f"{self.async_prefix(place)}with {', '.join(items)}", place.deeper())

    def try_(self, place):
        lines, inner = self.suite("try", place.deeper()), place.deeper()
        if self.chance(0.2):
            return lines + self.suite("finally", inner)
        star = "*" if self.version >= (3, 11) and self.chance(0.25) else ""
        if star:
            inner = place.deeper(in_loop=False, in_star_handler=True)
        for _ in range(self.rng.randint(1, 2)):
            header = f"except{star} {self.name()}" + f" as {self.name()}" * self.chance(0.6)
            lines += self.suite("except" if not star and self.allowed() else header, inner)
        return lines + self.maybe_suite("else", place) + self.maybe_suite("finally", place)

    def match(self, place):
        lines = []
        for _ in range(self.rng.randint(1, 2)):
            guard = f" if {self.expression(place)}" if self.chance(0.2) else ""
            pattern = self.pattern(self.rng.sample(NAMES[:7], 7), 0, refutable=True)
            lines += self.suite(f"case {pattern}{guard}", place.deeper())
        return [f"match {self.expression(place)}:", *_indent(lines)]

    def pattern(self, unused, depth, refutable=False):
        def capture():
            return self.name() if self.allowed() else unused.pop() if unused else "_"

        def inner():
            return self.pattern(unused, depth + 1)

        def alternatives():
            name = capture()
            return f"([{name}] | [0, {capture() if self.allowed() else name}])"

        def mapping():
            keys = self.distinct(["1", "'k'", "a.b", "-2", "None"], 0, 2)
            rest = [f"**{unused.pop()}"] if unused and self.chance(0.3) else []
            return "{" + ", ".join([f"{key}: {inner()}" for key in keys] + rest) + "}"

        def sequence():
            stars = self.some(lambda: f"*{capture()}", 0, 2 if self.allowed() else 1)
            return f"[{', '.join(self.some(inner, 0, 2) + stars)}]"

        def instance():
            keywords = [f"{key}={inner()}" for key in self.distinct(NAMES, 0, 2)]
            return f"{self.name()}({', '.join(self.some(inner, 0, 1) + keywords)})"

        forms = [lambda: "1", lambda: "a.b", lambda: "None"]
        if self.allowed(not refutable):
            forms += [capture] * 4
        if depth < 2:
            forms += [alternatives, mapping, sequence, instance]
            forms += [lambda: f"(0 as {capture()})"] * bool(unused)
            forms += [lambda: f"({inner()} | {inner()})"] * self.allowed()
        return self.rng.choice(forms)()

    # Expressions. Each can stand wherever an operand can.

    def target(self, place, pool=None):
        def name():
            return self.rng.choice(pool) if pool else self.name()

        if self.chance(0.75):
            return name()
        if self.allowed():
            return self.rng.choice([f"(*{name()}, *{name()})", f"*{name()}"])
        index = self.expression(place.deeper(plain=place.plain or bool(pool)))
        forms = ["({}, {})", "[{}, *{}]", "{}.{}", "{}[{index}]"]
        return self.rng.choice(forms).format(name(), name(), index=index)

    def annotation(self, place):
        if not self.allowed(self.version != (3, 12) or place.scope != "class"):
            return self.name()
        return self.expression(place.deeper(plain=True, is_async=False))

    def expression(self, place):
        if place.depth > 6 or self.chance(0.35 + 0.07 * place.depth):
            return self.name() if self.chance(0.9) else "0"
        makers = [self.operation] * 3 + [self.comprehension] * 3 + [self.lambda_] * 2
        makers += [self.call, self.walrus, self.suspension]
        return self.rng.choice(makers)(place.deeper()) or self.name()

    def operation(self, place):
        forms = [
            "({} + {})",
            "({} and {})",
            "({} if {} else 0)",
            "[{}, *{}]",
            "({})[{}]",
            "({} < {})",
        ]
        forms += ["{{{}: {}}}", "({},\n {})", "({}).__p", "super().f({})"]
        if self.chance(0.05):
            return f"f'{{{self.name()}:{{{self.name()}}}}}'"
        return self.rng.choice(forms).format(self.expression(place), self.expression(place))

    def call(self, place):
        return f"{self.name()}({self.arguments(place)})"

    def arguments(self, place):
        keywords = [f"{name}={self.expression(place)}" for name in self.distinct(NAMES, 0, 2)]
        return ", ".join(self.some(lambda: self.expression(place), 0, 2) + keywords)

    def lambda_(self, place):
        _, parameters = self.parameters(place, annotated=False)
        inner = _Place(place.depth, "lambda", plain=place.plain)
        return f"(lambda {parameters}: {self.expression(inner)})"

    def walrus(self, place):
        if not self.allowed(not place.plain):
            return None
        # The comprehensions' own variables come from the other names.
        name = self.rng.choice(["c", "d", "len"])
        name = self.name() if self.allowed(place.scope != "comprehension") else name
        return f"({name} := {self.expression(place)})"

    def suspension(self, place):
        legal = {
            "await": place.is_async,
            "yield": place.scope in ("function", "lambda"),
            "yield from": place.scope in ("function", "lambda") and not place.is_async,
        }
        keyword = self.rng.choice(list(legal))
        if not self.allowed(legal[keyword] and not place.plain):
            return None
        return f"({keyword} {self.expression(place)})"

    def comprehension(self, place):
        inner = place._replace(scope="comprehension", plain=place.plain or place.scope == "class")
        clauses = []
        for _ in range(self.rng.choice([1, 1, 1, 2])):
            target = self.target(inner, NAMES if self.allowed() else ["a", "b", "x", "y", "__p"])
            iterable = self.expression((inner if clauses else place)._replace(plain=True))
            clauses.append(f"{self.async_prefix(place)}for {target} in {iterable}")
            if self.chance(0.25):
                clauses.append(f"if {self.expression(inner)}")
        element, brackets = self.expression(inner), self.rng.choice(["[]", "[]", "()", "{}"])
        if brackets == "{}" and self.chance(0.5):
            element += f": {self.expression(inner)}"
        elif self.version >= (3, 15) and self.chance(0.1):
            element = f"*{element}"
        return f"{brackets[0]}{element} {' '.join(clauses)}{brackets[1]}"


def _indent(lines):
    return [f"    {line}" for line in lines]
