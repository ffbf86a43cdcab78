"""What we read of `__all__`, beside what running the module gives."""

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.exports import read_dunder_all
from scope_ls.semantics.options import Options
from tests.support.editing import Editor


def read(text):
    return read_dunder_all(Analysis.of(text, Options()).module)


@pytest.mark.parametrize(
    "text",
    [
        "__all__ = ['a', *('b',)] + 'c d'.split() + 'e, f'.split(', ')",
        "__all__: list\n__all__ = ['a']\n__all__ += ['b']\n__all__.insert(0, 'c')",
        "__all__ = ['a']\n__all__ = ['b']\n__all__ = sorted(__all__ + ['c'])",
        "__all__ = ['a', 'b']\n__all__.remove('b')",
        "__all__ = ['a', 'a']\n__all__.remove('a')",
        "__all__ = ['a']\n__all__.remove('a')\n__all__.append('a')",
        "__all__ = ['a']\nif not __name__:\n    __all__.remove('a')",
        "__all__ = {'a', 'b'}\n__all__ |= {'c'}\n__all__.discard('a')",
        "__all__ = ['a']\ndef __dir__():\n    return __all__\nclass A:\n    __all__ = ['b']",
    ],
)
def test_the_names_are_those_that_python_lists(text):
    exec(text, namespace := {})
    found = read(text)
    assert found.is_certain and found.is_complete
    assert found.names == set(namespace["__all__"])
    assert all(entry.name in entry.node.value for entry in found.entries)


@pytest.mark.parametrize(
    "text",
    [
        "__all__ = ['a'] + more",
        "__all__ = ['a', name]",
        "other = __all__ = ['a']",
        "__all__ = ['a']\n__all__[0] = name",
        "__all__ = ['a']\nregister(__all__)",
        "__all__ = ['a']\nglobals()['__all__'].append(name)",
        "__all__ = ['a']\n@register(__all__)\ndef f(): pass",
        "__all__ = ['a']\nclass A:\n    def f(self):\n        __all__.append(name)",
        "__all__ = ['a']\nfrom m import names as __all__",
    ],
)
def test_a_use_that_we_do_not_understand_leaves_it_incomplete(text):
    found = read(text)
    assert not found.is_complete and "a" in found.names


def test_what_is_borrowed():
    text = "import a.b\nfrom .. import c as d\nfrom e import __all__\n"
    text += "__all__ += a.b.__all__ + d.__all__"
    assert read(text).borrowed == (("e", 0), ("a.b", 0), ("c", 2))


def test_a_list_that_may_not_be_set():
    assert read("a = 1") is None
    assert not read("if a:\n    __all__ = ['a']").is_certain


def test_it_follows_the_edits_of_a_function():
    editor = Editor("__all__ = ['a']\ndef f():\n    pass\ndef g():\n    pass\n    a = 1\n")
    for old, new, is_complete in [
        ("a = 1", "__all__.append(a)", False),
        ("f():\n    pass", "f():\n    pass\n\n\n\n    pass", False),
        ("__all__.append(a)", "a = 1", True),
    ]:
        editor.replace(old, new)
        assert read_dunder_all(editor.document.analysis.module).is_complete == is_complete
