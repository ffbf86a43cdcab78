import pytest

from scope_ls import analyze
from scope_ls.syntax.edits import apply_edits
from tests.support.editing import Editor
from tests.support.fixes import offers
from tests.support.snapshots import assert_equals_fresh

WANT = "  # want: warning undefined-export"
OPTIONAL = "try:\n    import m\nexcept ImportError:\n    m = None\n"


@pytest.mark.parametrize(
    "text",
    [
        f"more = []\n__all__ = ['a'] + more{WANT}",
        f"__all__ = []\n__all__ += ['a']{WANT}\n__all__.extend(['b']){WANT}",
        f"__all__ = ['a',{WANT}\n    'b']\n__all__.remove('b')",
        f"__all__ = ['a']\n__all__ = ['b']{WANT}",
        f"__all__ = '''a\n    b'''.split(){WANT}\na = 1",
        f"__all__ = ['a']{WANT}\ndef export(f):\n    __all__.append(f.__name__)",
        f"__all__ = []\ntry:\n import m\n __all__ += ['a']{WANT}\nexcept ImportError:\n pass",
        f"{OPTIONAL}__all__ = []\nif m is not None:\n    __all__ += ['a']{WANT}",
        "import os\n__all__ = ['a']\nif os.sep:\n    __all__.remove('a')",
        "__all__ = ['a']\nfor name in 'a':\n    __all__.remove(name)",
        "__all__ = ['a']\n__all__ = [name for name in __all__ if name in dir()]",
        "__all__ = ['a']\ndel __all__[0]",
        "__all__ = {'a'}\n__all__ -= {'a'}",
        "__all__ = ['a']\ndef hide(name):\n    __all__.remove(name)",
        "__all__ = [name for name in dir() if name != 'a']",
        "import sys\n__all__ = []\nif sys.platform == 'win32':\n    __all__ += ['a']",
        "import sys\n__all__ = ['unicode'] if sys.version_info < (3,) else []",
        "import os\nold = os.name == 'nt'\n__all__ = []\nif old:\n    __all__ += ['a']",
        "__all__ = []\nif 'a' in dir():\n    __all__ += ['a']",
        "__all__ = ['a']\nglobals()['a'] = 1",
        "__all__ = ['a']\ndef __getattr__(name): ...",
    ],
)
def test_findings(text):
    lines = enumerate(text.splitlines(), 1)
    wanted = [(n, *line.partition("# want: ")[2].split()) for n, line in lines if "# want" in line]
    assert [(f.line, f.severity, f.rule) for f in analyze(text).findings] == wanted


def test_one_word_of_a_string_is_fixed():
    text = "__all__ = 'load prase'.split()\nload = parse = 1\n"
    [(_, [fix])] = offers(text)
    assert apply_edits(text, fix.edits) == text.replace("prase", "parse")


def test_it_follows_the_edits_of_a_function():
    editor = Editor("__all__ = ['a']\ndef f():\n    pass\n")
    for old, new, count in [
        ("pass", "__all__.remove('a')", 0),
        ("remove", "append", 1),
        ("__all__.append('a')", "global a; a = 1", 0),
    ]:
        editor.replace(old, new)
        assert len(editor.document.analysis.findings()) == count
        assert_equals_fresh(editor.document, editor.text)
