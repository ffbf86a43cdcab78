import io
import sys
from contextlib import redirect_stdout
from textwrap import dedent

import pytest

from scope_ls.ide.refactor.refusal import Declined, RenameRefused
from tests.ide.support import applied, at_cursor, prepare_rename, rename


def output_of(text):
    with redirect_stdout(io.StringIO()) as output:
        exec(text, {"__name__": "shapes"})
    return output.getvalue()


def renamed(text, new_name, **options):
    document, line, column = at_cursor(text, **options)
    edits = rename(document, line, column, new_name)
    assert prepare_rename(document, line, column)
    return applied(document.source.text, edits)


# In each, «old» is to become `new`, and «old|text» that text. All else must stay.
ACCEPTED = {
    "closures and nonlocal": """
        x = 0
        def f():
            «$x» = 1
            def g():
                nonlocal «x»
                «x» += 1
            def h(x):
                return x
            g()
            return «x», h(5), [«x» for _ in "a"], [x for x in (7,)]
        print(f(), x)
        """,
    "global": """
        def f():
            global «_n»
            «$_n» = 1
        def g():
            _n = 2
            def h():
                global «_n»
                return «_n»
            return h()
        f()
        print(«_n», g())
        """,
    "every binding form": """
        def f(*«$x»):
            for «x» in "a": pass
            with open(__import__("os").devnull) as «x»: pass
            try: 1 / 0
            except ZeroDivisionError as «x»: pass
            match {1: [2], 3: 4}:
                case {1: [*«x»]}: pass
                case {**«x»}: pass
                case int(real=«x») | (str() as «x»): pass
            def «x»(): pass
            class «x»: pass
            [«x» := 1 for _ in "a"]
            del «x»
            «x»: int = 3
            return dict(x=«x»), «x».real
        print(f())
        """,
    "mangled and spelt out": """
        «_A__x» = 1
        class A:
            def m(self): return «$__x»
        class B:
            def m(self): return __x
        print(A().m())
        """,
    "normalised": "def f():\n    «$ﬁn» = '😀'; return '😀', «fin»\nprint(f())",
    "import": "import «$os|os as new»\nprint(«os».sep)",
    "from import": "from os import («$sep|sep as new», name)\nprint(«sep», name)",
    "import as": "import os.path as «$p»\nprint(«p».sep)",
    "dotted imports": """
        def f():
            import «xml.dom|xml.dom, xml as new», «xml.sax|xml.sax, xml as new»
            return «$xml».__name__, «xml».dom.__name__, «xml».sax.__name__
        print(f())
        """,
    "keyword arguments": """
        def _f(«$a», b=0, **rest): return «a», b, rest
        def g(a): return _f(«a» = a, b=a, c=dict(a=1))
        print(_f(«a»=1), g(a=2), _f(3))
        """,
    "keyword arguments of a lambda": """
        def f():
            g = lambda «$a»: «a»
            return g(«a»=1), (lambda a: a)(a=2)
        print(f())
        """,
    "a sort key": "print(sorted([2, 1], key=lambda «$sep»: -«sep»), sep='')",
    "a returned closure": "def f():\n    return lambda «$a»: «a»\nprint(f()(1))",
    "positional only": "def f(«$a», /, **k): return «a», k\nprint(f(1, a=2, new=3))",
    "star parameters": "def f(**«$k»): return «k»\nprint(f(k=2))",
    "self-documenting f-strings": """
        def f(«$x», /):
            print(f"«{x=}|x={new!r}» «{ x + 1 = :>4}| x + 1 = { new + 1:>4}» {«x» == 1}")
            print(f"«{x=!s}|x={new!s}» «{(x)=}|(x)={(new)!r}» {«x»}= {1:{«x»}}")
        f(1)
        """,
    "string annotations": """
        from typing import Literal
        class «$_Node»: pass
        def f(a: "«_Node»", b: list["«_Node» | None"], c: Literal["_Node"]) -> "«_Node»": pass
        print(«_Node».__bases__)
        """,
    "left out of __all__": "__all__ = ['f']\ndef f(): return «$g»\n«g» = 1\nprint(f())",
    "a class body falls back to the module": """
        «$_x» = 1
        class A:
            _x: int
            y = «_x»
        print(A.y)
        """,
    "a class body reads before it binds": """
        «$_x» = 1
        class A:
            _x = «_x» + 1
            y = _x
        print(A._x, A.y)
        """,
    "the new name is a class attribute that methods skip": """
        def f(«$x», /):
            class A:
                new = 2
                def m(self): return «x»
            return A().m()
        print(f(1))
        """,
    "the new name is in use elsewhere": """
        new = 1
        def f(«$x», /):
            def g(new): return new
            return g(«x»)
        print(f(2), new)
        """,
    "locals() of another frame": """
        def f(«$x», /):
            def g(y): return locals()
            return g(«x»), vars(int) is None, eval("1", {})
        print(f(1))
        """,
}
if sys.version_info >= (3, 12):
    ACCEPTED["type parameters"] = """
        class A[«$T», U: «T»]:
            def m(self, a: "«T»") -> «T»: return «T»
            def n[T](self, a: T): return T
        print(A().m(1) is A.__type_params__[0])
        """


def both_sides(marked):
    before, after = [], []
    for index, part in enumerate(dedent(marked).lstrip("\n").replace("»", "«").split("«")):
        old, _, new = part.rpartition("|") if index % 2 and "|" in part else (part, "", "new")
        before.append(old)
        after.append(new if index % 2 else part)
    return "".join(before), "".join(after)


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name):
    before, after = both_sides(ACCEPTED[name])
    assert renamed(before, "new") == after
    assert output_of(after) == output_of(before.replace("$", "")) != ""


@pytest.mark.parametrize("name", ["match", "type", "case", "_", "größe", "len"])
def test_odd_but_legal_names(name):
    assert renamed("def f():\n    $x = 1\n    x", name) == f"def f():\n    {name} = 1\n    {name}"


@pytest.mark.parametrize(
    "use",
    [
        "sorted(xs, key=_f)\nrun(**options)",
        "def _g(b): pass\nrun(_f)\n_g(**options)",
        "run(_f, **{'b': 1})",
        "run(_f, dict(**options), '{b}'.format(**options))",
    ],
)
def test_keywords_that_cannot_reach_the_function_are_no_obstacle(use):
    assert renamed(f"def _f($a): pass\n{use}", "c") == f"def _f(c): pass\n{use}"


def test_a_needless_alias_goes():
    assert renamed("import os as $o\no.sep", "os") == "import os\nos.sep"


def test_a_keyword_argument_is_not_mangled_though_its_parameter_is():
    text = "class A:\n def m(self):\n  def f($a): return a\n  return f(a=1)\nprint(A().m())"
    assert output_of(renamed(text, "__b")) == "1\n"


def test_the_same_name_changes_nothing():
    assert renamed("def f():\n    $x = 1", "x") == "def f():\n    x = 1"


REFUSED = [
    ("def f():\n $x = 1", "1x", "'1x' is not an identifier"),
    ("def f():\n $x = 1", "", "'' is not an identifier"),
    ("def f():\n $x = 1", "a\nb", r"'a\nb' is not an identifier"),
    ("def f():\n $x = 1", "class", "'class' is a keyword"),
    ("def f():\n $x = 1", "\uff2eone", "'None' is a keyword"),
    ("def f():\n $x = 1", "__debug__", "reserves"),
    ("def f():\n $x = 1\n y = 2", "y", "'y' is already bound in function 'f', on line 3"),
    ("def f():\n $x = 1\n fi = 2", "ﬁ", "'fi' is already bound"),
    ("def f($a, b): pass", "b", "'b' is already bound"),
    ("$_x = 1\ndef f():\n global y\n y = 2", "y", "already bound in the module, on line 4"),
    ("def f():\n $x = 1\n def g():\n  y = 2\n  x", "y", "line 5 would be captured by the 'y'"),
    ("def f():\n $x = 1\n [x for y in ()]", "y", "of the comprehension, from line 3"),
    ("def f():\n $x = 1\n def g():\n  global y\n  x", "y", "from line 4"),
    ("def f():\n $x = 1\n class A:\n  z = x\n  y = 2", "y", "of class 'A', from line 5"),
    ("$_x = 1\nclass A:\n z = _x\n y = 2", "y", "of class 'A', from line 4"),
    ("def f():\n global y\n $x = 1", "y", "line 2"),
    ("y = 1\ndef f():\n $x = 1\n y", "y", "hide the 'y' of the module, in use on line 4"),
    ("def f():\n $x = 1\n return lambda: len", "len", "hide the builtin 'len', in use on line 3"),
    ("$_x = 1\ndef f(): len", "len", "hide the builtin 'len', in use on line 2"),
    ("def f():\n $x = 1\n a: 'T'", "T", "in use on line 3"),
    ("class A:\n def m(s):\n  $x = 1", "super", "On line 3, 'super' would capture"),
    ("def f():\n [($y := 1) for x in ()]", "x", "line 2"),
    ("def f():\n [(y := 1) for $x in ()]", "y", "line 2"),
    ("def f(v):\n match v:\n  case $x: x", "_", "line 3"),
    ("def f():\n $x = 1\n class A:\n  x", "__y", "On line 4, '__y' would be mangled to '_A__y'"),
    ("class $_A:\n __x = 1\n_A._A__x", "_B", "'_A__x' on line 3"),
    ("__all__ = ['_a' 'b']\n$_ab = 1", "_c", "'__all__' on line 1 is split or escaped"),
    ("$len([])", "size", "'len' is a builtin"),
    ("$nowhere", "y", "'nowhere' is not bound"),
    ("from io import $open\nopen", "y", "also a builtin"),
    ("from m import *\nimport $os", "y", "star import, such as that on line 1"),
    ("from m import *\n$_x = 1", "y", "may bind 'y'"),
    ("$_x = 1\nclass A:\n if c: _x = 2\n y = _x", "z", "line 4 may be the class's or the module's"),
    ("$_x = 1\nclass A:\n _x = 2\n if c: del _x\n _x", "z", "line 5 may be the class's"),
    ("$_x = 1\ndef f():\n class A:\n  if c: _x = 2\n  _x", "z", "line 5 may be the class's"),
    ("$_x = 1\nclass A:\n _x += 1", "z", "line 3 may be the class's or the module's"),
    ("def f():\n $x = 1\n return '{x}'.format(**locals())", "y", "'locals' on line 3"),
    ("def f():\n $x = 1\n return [eval('x') for _ in 'a']", "y", "'eval' on line 3"),
    ("def f():\n $x = 1\n def g(): return x, vars()", "y", "'vars' on line 3"),
    ("def f():\n $x = 1\n return f'{len(locals())}'", "y", "'locals' on line 3"),
    ("def f():\n $x = 1\n return map(eval, 'x')", "y", "'eval' on line 3"),
    ("$_x = 1\ndef f(n): return globals()[n]", "y", "'globals' on line 2"),
    ("def f():\n $x = 1\n print(x +\n", "y", "does not parse"),
    ("def _f($a): pass\n_f(**k)", "b", "line 2 may pass 'a' through '**'"),
    ("def _f($a, **k): pass\n_f(1, b=2)", "b", "line 2 already passes 'b'"),
    ("def _f($a): pass\nif c: _f = g\n_f(a=1)", "b", "may be of another function"),
    ("def _f($a): pass\n_g = _f\n_g(a=1)", "b", "passed on at line 2, and the 'a' on line 3"),
    ("def _f($a): pass\nrun(_f, kwargs={'a': 1})", "b", "may be an argument"),
    *(
        (f"def _f($a): pass\n{use}", "b", "the call on line 3 may pass 'a' through '**'")
        for use in (
            "COMMANDS = {'f': _f}\nCOMMANDS[name](**vars(args))",
            "\npartial(_f, **options)",
            "for pattern, fn in [('(?P<a>.)', _f)]:\n fn(**match.groupdict())",
            "\nThread(target=_f, kwargs=options)",
            "\nframe.map(_f, **options)",
            "routes = dict(key=_f)\nroutes['key'](**{**options})",
        )
    ),
    ("def f():\n return lambda $a: a\nf()(a=1)", "b", "the 'a' on line 3"),
    ("def f($d, /):\n print(f\"{d['k']=}\")", "y", "f-string on line 2"),
    ("def f($d, /):\n print(f'''{d\n=}''')", "y", "f-string on line 2"),
    ("class $_Node: pass\nx: '_No' 'de'", "_N", "line 2 is split or escaped"),
]
if sys.version_info >= (3, 12):
    REFUSED += [
        ("def f[$T](x):\n return T", "x", "line 2 would be captured by the 'x' of function 'f'"),
        ("def f[$T, U](): pass", "U", "already bound in the type parameter list"),
    ]


@pytest.mark.parametrize(("text", "new_name", "message"), REFUSED)
def test_refused(text, new_name, message):
    with pytest.raises(RenameRefused) as refusal:
        rename(*at_cursor(text), new_name)
    assert message in str(refusal.value)


DECLINED = [
    ("$__version__ = 1", "Python and its tools look for"),
    ("class _A:\n $x = 1", "attribute of class '_A'"),
    ("def f():\n class A:\n  $__x = 1", "attribute of class 'A'"),
    ("class _A:\n def _m(self, $a): pass", "parameter of a method"),
    ("@fixture\ndef _f($a): pass", "The decorator of '_f'"),
    ("@pytest.fixture()\ndef $f(): pass", "is a fixture"),
    ("def test_it($tmp_path): pass", "pytest chooses"),
    ("def f():\n def g(*, $a): pass\n return g", "passed on at line 3"),
    ("def f():\n def g($a=1): pass\n return g", "passed on at line 3"),
    ("def _on($sender, **named): pass\nconnect(_on)", "passed on at line 2"),
    ("from m import *\n$unknown", "star import of another package"),
    ("a.$b", "'b' is an attribute"),
    ("import os\nos.$sep", "'sep' is an attribute"),
    ("from os import $sep as s", "not a variable of a module in this project"),
    ("from os.$path import sep", "'path' is a module"),
    ("print($sep='')", "not a parameter of a plain function"),
    ("$len([])", "is a builtin"),
]


@pytest.mark.parametrize(("text", "message"), DECLINED)
def test_declined(text, message):
    with pytest.raises(Declined, match=message):
        rename(*at_cursor(text), "new")
    with pytest.raises(Declined, match=message):
        prepare_rename(*at_cursor(text))


def test_a_conflict_is_named_even_where_we_would_decline():
    with pytest.raises(RenameRefused, match="already bound") as refusal:
        rename(*at_cursor("class A:\n def m(self, $a, b): pass"), "b")
    assert not isinstance(refusal.value, Declined)


@pytest.mark.parametrize("text", ["# $x", "x = '$x'", "pa$ss"])
def test_there_is_no_answer_where_there_is_no_name(text):
    assert rename(*at_cursor(text), "new") is prepare_rename(*at_cursor(text)) is None


def test_all_is_updated():
    text = "__all__ = ['area']\n__all__ += (\"area\",)\ndef $area(): 'area'"
    assert renamed(text, "size") == "__all__ = ['size']\n__all__ += (\"size\",)\ndef size(): 'area'"


def test_all_may_be_one_string():
    text = "__all__ = '''a aa\nr'''.split() + [r'r']\n$r = 1"
    assert renamed(text, "b") == "__all__ = '''a aa\nb'''.split() + [r'b']\nb = 1"


def test_a_name_that_is_removed_from_all_is_updated_in_both_places():
    text = "__all__ = ['a', 'b']\n__all__.remove('a')\n$a = b = 1"
    assert renamed(text, "c") == "__all__ = ['c', 'b']\n__all__.remove('c')\nc = b = 1"


def test_prepare_gives_the_name_or_the_obstacle():
    assert prepare_rename(*at_cursor("def f():\n total$ = 1")) == (2, 1, 2, 6)
    with pytest.raises(RenameRefused, match="'locals' on line 3"):
        prepare_rename(*at_cursor("def f():\n $x = 1\n locals()"))
