from scope_ls.ide.hints import capture_hints
from scope_ls.ide.outline import document_symbols, scope_at, scope_tree
from tests.ide.support import opened

SAMPLE = """
    import os
    LIMIT = 1
    class Box:
        size: int
        def fill(self, items):
            super().fill()
            def outer():
                def inner():  # a comment
                    return items, self
            return map(lambda n: n + len(items), [items for _ in ()])
    """


def test_document_symbols():
    def shape(symbols):
        return [
            (each.name, each.category, each.span.line, shape(each.children)) for each in symbols
        ]

    nested = [("outer", "function", 7, [("inner", "function", 8, [])])]
    assert shape(document_symbols(opened(SAMPLE))) == [
        ("LIMIT", "variable", 2, []),
        ("Box", "class", 3, [("size", "variable", 4, []), ("fill", "method", 5, nested)]),
    ]


def test_scope_tree():
    root = scope_tree(opened(SAMPLE, target=(3, 14)))
    [box] = root.children
    [fill] = box.children
    assert (fill.name, fill.type, fill.span[:3]) == ("fill", "function", (5, 4, 10))
    assert fill.name_span == (5, 8, 5, 12)
    assert [child.type for child in fill.children] == ["function", "lambda", "comprehension"]
    assert {symbol.name: symbol.kind for symbol in fill.symbols} == {
        "self": "cell",
        "items": "cell",
        "super": "builtin",
        "outer": "local",
        "map": "builtin",
    }


def test_scope_at():
    document = opened(SAMPLE)
    places = [(1, 0), (4, 5), (6, 9), (9, 20), (10, 30), (99, 0)]
    names = [scope_at(document, *place).name for place in places]
    assert names == ["<module>", "Box", "fill", "inner", "<lambda>", "<module>"]


def test_each_closure_has_a_hint():
    document = opened(SAMPLE)
    assert [hint[:3] for hint in capture_hints(document, 1, 99)] == [
        (7, 20, "captures items, self"),
        (8, 37, "captures items, self"),
        (10, 43, "captures items"),
    ]
    [hint] = capture_hints(document, 10, 10)
    assert hint.tooltip == "Captures 'items' of function 'fill' (line 5)."
