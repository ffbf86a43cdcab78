"""What an edit makes us do again, in parses and in units."""

import ast

import pytest

from scope_ls.syntax.source import Span
from tests.support.editing import Editor
from tests.support.snapshots import assert_equals_fresh

TEXT = '''\
import os
LIMIT: "int" = 1


def first(path):
    """Size."""
    size = os.stat(path).st_size
    if size > LIMIT:
        return None
    return size


class Shape(object):
    sides: "Missing" = 0

    @property
    def area(self):
        return self.sides * unknown

    def scale(self, factor: "float" = 2):
        return [factor * side for side in self.sides]


try:
    import fast
except ImportError:
    def fast(value):
        return value
else:
    def slow(value):
        return value
'''
FUNCTIONS = {
    "first": "os.stat",
    "area": "unknown",
    "scale": "for side",
    "fast": "def fast",
    "slow": "def slow",
}


@pytest.fixture
def follow(monkeypatch):
    """Make edits. Gives the texts that were parsed, and the units that were walked again."""

    def follow(editor, *replacements):
        before = [unit.scopes for unit in editor.document.analysis.module.units]
        parsed, parse = [], ast.parse
        with monkeypatch.context() as patch:
            patch.setattr(ast, "parse", lambda t, **how: parsed.append(t) or parse(t, **how))
            for old, new in replacements:
                editor.replace(old, new)
            units = editor.document.analysis.module.units
        assert_equals_fresh(editor.document, editor.text)
        return parsed, {u.scope.name for u in units if not any(u.scopes is s for s in before)}

    return follow


def test_a_keystroke_parses_one_statement(follow):
    parsed, walked = follow(Editor(TEXT), ("st_size", "st_sizes"))
    assert [text.splitlines()[-1] for text in parsed] == ["    size = os.stat(path).st_sizes"]
    assert walked == {"first"}


def test_a_burst_of_edits_costs_one_parse(follow):
    parsed, _ = follow(Editor(TEXT), *[("st_size", "st_sizes")] * 50)
    assert len(parsed) == 1


@pytest.mark.parametrize("is_broken_elsewhere", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "units"),
    [
        ("size > LIMIT", "size >= LIMIT", {"first"}),
        ("size > LIMIT:", "size >", {"first"}),
        ("st_size\n", "st_size\n    size += 1\n\n", {"first"}),
        ("return size\n", "return size\n    pass\n", {"first"}),
        ("return size\n\n", "return (size\n\n", {"first"}),
        ('"""Size."""\n', "\n", {"first"}),
        ("\n\nclass", "\n\n\n\nclass", {"first"}),
        ("import os\n", "# A comment.\n\nimport os\n", {"<module>"}),
        ("import os\n", "import os\n\n# A comment.\n", {"<module>"}),
        ("= 1\n", "= 10\n", {"<module>"}),
        ("= 1\n", "= (\n", {"<module>"}),
        ("= 0\n", "= 0\n    corners = 0\n", {"<module>"}),
        ("Shape(object)", "Shape(dict)", {"<module>"}),
        ("Shape(object):", "Shape(", {"<module>"}),
        ("ImportError", "OSError", {"<module>"}),
        ("first(path)", "first(path, mode)", {"<module>", "first"}),
        ("first(path):", "first(path,", {"<module>", "first"}),
        ("@property", "@staticmethod", {"<module>", "area"}),
        ("    @property", "    def new(self): pass\n    @property", {"<module>", "new"}),
    ],
)
def test_other_functions_are_neither_parsed_nor_walked(
    follow, old, new, units, is_broken_elsewhere
):
    text = TEXT.replace("self.sides]", "self.sides") if is_broken_elsewhere else TEXT
    editor = Editor(text)
    changed = text.replace(old, new, 1)
    for replacement in ((text, changed), (changed, text)):
        parsed, walked = follow(editor, replacement)
        assert walked <= units
        others = [mark for name, mark in FUNCTIONS.items() if name not in units]
        assert not [mark for mark in others if mark in "".join(parsed)]


def test_a_line_at_the_margin_does_not_reparse_the_methods_below_it(follow):
    editor = Editor(TEXT)
    for replacement in (("= 0\n\n", "= 0\nx\n"), ("= 0\nx\n", "= 0\n\n")):
        parsed, _ = follow(editor, replacement)
        assert "unknown" not in "".join(parsed)


def test_a_string_that_is_never_closed_leaves_later_edits_local(follow):
    editor = Editor(TEXT.replace('"""Size."""', '"""Size.'))
    assert follow(editor, ("unknown", "known"))[1] == {"area"}
    assert "<module>" in follow(editor, ("sides]", 'sides]"""'))[1]


def test_edits_far_apart_leave_what_is_between_them(follow):
    between = "".join(f"def between_{n}():\n    pass\n" for n in range(50))
    editor = Editor(f"def top():\n    return 1\n{between}def end():\n    return 2\n")
    _, walked = follow(editor, ("return 1", "return 3"), ("return 2", "return 4"))
    assert walked == {"top", "end"}


def test_a_cell_marker_in_a_function_changes_the_skeleton(follow):
    _, walked = follow(Editor(TEXT), ("    return size", "# %%\n    return size"))
    assert "<module>" in walked


def test_units_are_found_by_line_after_lines_moved():
    document = Editor(TEXT).document
    document.edit(Span(1, 0, 1, 0), "\n" * 10)
    found = [document.unit_at(line + 10).scope.name for line in (4, 5, 10, 11, 16, 17, 28, 31)]
    assert found == ["<module>", "first", "first", "<module>", "<module>", "area", "fast", "slow"]
    between = document.units_between(20, 30)
    assert [unit.scope.name for unit in between] == ["<module>", "first", "area", "scale"]


def test_edited_functions_are_those_that_have_every_change():
    editor = Editor(TEXT)

    def edited(since):
        growths = editor.document.edited_functions(since)
        return growths and {unit.scope.name: growth for unit, growth in growths.items()}

    editor.replace("st_size", "st_mode")
    assert edited(0) == {"first": 0}
    editor.replace("unknown", "(\nknown)")
    assert edited(0) == {"first": 0, "area": 1}
    assert edited(1) == {"area": 1}
    editor.replace("import os", "import sys")
    assert edited(2) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    return size", "\\\n    return size"),
        ("return None\n", "return None \\\n\n"),
        ("return None\n", "return None;\n"),
        ("return size\n", "return size  # \0\n"),
        ("import os", "\ufeffimport os"),
        ("import os", "\n\ufeffimport os"),
        ('"""Size."""', '"""Size.'),
        ("    def scale", "   def scale"),
        ("    def scale", "     def scale"),
        ("except ImportError:\n", ""),
        ("import os\n", "".join(f"{' ' * n}if 1:\n" for n in range(120)) + " " * 120 + "pass\n"),
    ],
    ids=range(11),
)
def test_odd_edits_and_their_undoing(old, new):
    editor = Editor(TEXT)
    undo = editor.change(TEXT.index(old), TEXT.index(old) + len(old), new)
    assert_equals_fresh(editor.document, editor.text)
    editor.change(*undo)
    assert_equals_fresh(editor.document, TEXT)
