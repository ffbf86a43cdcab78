"""Small programs that put each doubtful form in each kind of place.

Most have no error or one, so agreeing on CPython's first error is agreeing on all of them. The
forms are those of the newest grammar. In a template, S is a block, E an expression, P a pattern,
G a target and N a name; `|` starts a line and `~` is a space that may become a line break.
"""

import random
import re
import textwrap


def _templates(text):
    return re.split(r"\s*;;\s*|\n\s*", text.strip())


SIMPLE = _templates("""
    E ;; E ;; E ;; G = E ;; G = E ;; N += E ;; a.N += E ;; N: E ;; N: E = E ;; (~N): E
    (~N): E = E ;; (~a~.N): E ;; a[E]: E ;; del (a,~N) ;; del a.N ;; a = *E ;; *N = E
    return ;; return E
    return *a ;; break ;; continue ;; pass ;; global N ;; global N ;; global N, N ;; nonlocal N
    nonlocal N ;; nonlocal N, N ;; N = 1 ;; N ;; import N.a ;; from a import (b,~N) ;; import a as N
    from a import * ;; lazy import N ;; lazy from a import N ;; lazy from a import * ;; assert E, E
    from __future__ import (division,~annotations) ;; from .__future__ import division ;; "text"
    from __future__ import (division,~braces) ;; from __future__ import (~N) ;; raise E from E
    type N = E ;; type N[N] = E ;; type a[N: E,~N] = E
""")
COMPOUND = _templates("""
    def N(): S ;; def f(): S ;; def f(N): S ;; async def f(): S ;; async def f(): S ;; class C: S
    class N: S ;; def f(N,~*N,~N=E,~**N): S ;; def f(a: E) -> E: S ;; def f(*a: *E): S
    @E|def f(): S ;; class C(E,~N=E,~N=1): S ;; def f[N](a: E): S ;; def f[N,~N](): S
    class C[N](E): S ;; class C[N: E]: S ;; def f[N: (E, a)](): S ;; def f[N = E,~N](): S
    def f[*N = *E](): S ;; def f[**N = E](): S ;; if E: S|else: S ;; while E: S ;; for G in E: S
    while a: S|else: S ;; async for G in E: S ;; with E as G: S ;; async with E: S
    try: S|finally: S ;; try: S|except E as N: S|else: S ;; try: S|except: S|except a: S
    try: S|except* E: S ;; try: S|except a, b: S ;; try: S|except (a), (b): S
    try: S|except (~(a), b): S ;; if TYPE_CHECKING: S|else: S ;; match E:| case P: pass
    match a:| case P: pass| case P: pass ;; match a:| case P if E: pass| case P: pass
""")
EXPRESSIONS = _templates("""
    N ;; N ;; 1 ;; (N :=~E) ;; (~N := E) ;; (~yield) ;; (yield E) ;; (yield from E) ;; (~await E)
    (yield *a) ;; [~E for G in E] ;; [E~for N in a~if E~for G in E] ;; (E for N in a)
    {E:~E for N in a} ;; [~E async for N in E] ;; (E async for N in a) ;; [*E for N in a]
    {**E for N in a} ;; (~lambda: E) ;; (lambda N,~N=E: E) ;; f(E,~N=E,~N=1) ;; a.f(~*E,~**a, **b)
    (E,~*E) ;; (E if E else E) ;; (E or E) ;; a[*E] ;; a[(~*E, 1)] ;; a[(1), *(E)] ;; a[E:E]
    super() ;; f"{N}" ;; f'{a:{N}}' ;; t"{N}" ;; f"{*a}" ;; "(yield)" ;; "(a := 1)"
    {E for N in a}
""")
TARGETS = _templates("""
    N ;; N ;; N ;; N ;; (G,~G) ;; [G,~*N] ;; (~*N,~G,~*N) ;; (a~.N) ;; a[E] ;; *N
""")
PATTERNS = _templates("""
    N ;; N ;; _ ;; 1 ;; +1 ;; a.b ;; f"a" ;; (~P as~N) ;; (~P ¦~P) ;; (P ¦~P ¦~P) ;; [~P,~P]
    [P,~*_,~P] ;; [~*N,~*_] ;; [~_,~*N,~_] ;; {~1:~P,~2:~P} ;; {1:~P,~True:~P} ;; {"k":~P,~**N}
    {-0:~P,~0j:~P} ;; {a.b: P,~a.b:~P} ;; {f"a": P} ;; C(~P,~P) ;; C(N=~P,~N=~P) ;; [~P,~*N]
""")
NAMES = ["x"] * 5 + ["y", "z", "w", "__x", "_C__x"]
SPECIAL_NAMES = ["__debug__", "__debug__", "__class__", "__classdict__", "__type_params__"]
SPECIAL_NAMES += ["__conditional_annotations__"]


def small_program(seed):
    rng = random.Random(seed)
    names = NAMES + [rng.choice(SPECIAL_NAMES)] * rng.choice([0, 0, 0, 3])
    detail = rng.choice([0.15, 0.4, 0.7])

    def fill(template, depth):
        return re.sub(r" S\b|\b[EGPN]\b", lambda hole: expand(hole[0], depth), template)

    def expand(hole, depth):
        if hole == " S":
            return "\n" + textwrap.indent(block(depth + 1), "  ")
        if hole == "N" or depth > 5 or (hole != "P" and rng.random() > detail):
            return rng.choice(names)
        return fill(rng.choice({"E": EXPRESSIONS, "G": TARGETS, "P": PATTERNS}[hole]), depth + 1)

    def block(depth):
        count = rng.choice([1, 1, 2])
        kinds = (COMPOUND if rng.random() < 0.8 - 0.25 * depth else SIMPLE for _ in range(count))
        return "\n".join(fill(rng.choice(kind).replace("|", "\n"), depth) for kind in kinds)

    head = "from __future__ import annotations\n" * (rng.random() < 0.1)
    start = rng.choice(["", "", "def f(x):", "async def f():", "class C:"])
    text = start + expand(" S", -1) if start else block(0)
    return head + re.sub("~", lambda _: rng.choice(" \n"), text).replace("¦", "|") + "\n"


_NESTING = _templates("""
    while a: S ;; for a in b: S ;; for a in E: pass|else: S ;; with a: S ;; with (a,~E as c,~b): S
    try: S|finally: pass ;; try: pass|finally: S ;; try: S|except a: pass ;; if a: S
    try: pass|except E as b: S ;; try: pass|except: S|finally: pass
    try: pass|except a: pass|else: S ;; try: S|except a: pass|finally: pass ;; while E: S
""")
_ASYNC_NESTING = ["async for a in E: S", "async with (a,~b): S"]
_ASYNC_EXPRESSIONS = _templates("""
    a ;; a ;; [~E for a in E] ;; [~E async for a in E] ;; (~E async for a in b async for a in b)
    [~a for a in b~async for a in E]
""")


def nested_program(seed):
    """A program that nests about as many blocks as the compiler allows."""
    rng = random.Random(seed)
    header = rng.choice(["if a:", "def f():", "async def f():", "async def f():", "class C:"])
    is_async = header.startswith("async")
    text = rng.choice(["E", "return E", "yield"]) if "def" in header else "E"
    for _ in range(rng.randint(11, 21)):
        template = rng.choice(_NESTING + _ASYNC_NESTING * is_async).replace("|", "\n")
        text = template.replace(" S", "\n" + textwrap.indent(text, " "))
    text = f"{header}\n{textwrap.indent(text, ' ')}\n"
    while "E" in text:
        forms = _ASYNC_EXPRESSIONS if is_async and rng.random() < 0.5 else _ASYNC_EXPRESSIONS[:3]
        text = text.replace("E", rng.choice(forms), 1)
    return re.sub("~", lambda _: rng.choice(" \n"), text)


def f_string_program(seed):
    """Adjacent string literals. Many parse only from Python 3.12, and some never."""
    rng = random.Random(seed)

    def literal(depth):
        quote = rng.choice(["'", '"', "'''", '"""'])
        prefix = rng.choice(["f", "f", "f", "F", "rf", "fR", "", "r"])
        return prefix + quote + text(depth) + quote

    def text(depth):
        pieces = [
            "a",
            " ",
            "#",
            "{{",
            "}}",
            "\\n",
            "\\\\",
            "\\N{BULLET}",
            "'",
            '"',
            "\\'",
            "\n",
            "é",
            "\\",
        ]
        parts = range(rng.randint(0, 2))
        return "".join(field(depth) if rng.random() < 0.6 else rng.choice(pieces) for _ in parts)

    def field(depth):
        forms = [
            "a",
            "a",
            "a != b",
            "a for a in b",
            "*a, b",
            "a:=1",
            "yield",
            " a ",
            "a[1:2]",
            " {a: b} ",
            "(lambda: a)",
            "a # c\n",
            "a\n",
            "a\\\n",
        ]
        value = literal(depth + 1) if depth < 3 and rng.random() < 0.3 else rng.choice(forms)
        ending = rng.choice(["", "", "", "=", "!r", "!r ", " = !s"])
        specification = f":{text(depth + 1)}" if depth < 3 and rng.random() < 0.3 else ""
        return f"{{{value}{ending}{specification}}}"

    following = rng.choice(["", "", " " + literal(1), " # {#\n" + literal(1)])
    return f"({literal(0)}{following})\n"
