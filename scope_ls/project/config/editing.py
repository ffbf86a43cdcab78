"""Where an item can be added to a list setting, with the rest of the file left as it is."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from scope_ls.syntax.edits import Edit, apply_edits
from scope_ls.syntax.source import Source, Span, split_lines

_HEADER = re.compile(r"""\s*\[\s*tool\s*\.\s*["']?scope-ls["']?\s*\]""")


class Place(NamedTuple):
    has_table: bool
    edit: Edit | None
    """Its text has `{}` for the item. The parser has confirmed that it adds just that."""
    source: Source


@lru_cache(maxsize=8)
def place_for_item(pyproject: bytes, key: str) -> Place:
    try:
        text = pyproject.decode("utf-8-sig")
        wanted = tomllib.loads(text)
        has_table = "scope-ls" in wanted.setdefault("tool", {})
        table = wanted["tool"].setdefault("scope-ls", {})
        table[key] = ["item", *table.get(key, ())]
    except (AttributeError, TypeError, ValueError):
        return Place(False, None, Source(""))  # Whoever reads the settings reports a broken file.
    for edit in _candidates(split_lines(text), key):
        with suppress(tomllib.TOMLDecodeError):
            edited = apply_edits(text, [Edit(edit.span, edit.text.format("item"))])
            if tomllib.loads(edited) == wanted:
                return Place(has_table, edit, Source(text))
    return Place(has_table, None, Source(text))


def _candidates(lines: list[str], key: str) -> Iterator[Edit]:
    setting = f'{key} = ["{{}}"]'
    for number, line in enumerate(lines, 1):
        for found in re.finditer(rf"""\b{key}["']?\s*=\s*\[""", line):
            rest = line[found.end() :].strip()
            text = '"{}"' if rest[:1] == "]" else '"{}", ' if rest else '\n    "{}",'
            yield Edit(Span(number, found.end(), number, found.end()), text)
        if _HEADER.match(line):
            yield Edit(Span(number, len(line), number, len(line)), f"\n{setting}")
    gap = "\n\n" if lines[-1] else "\n" if len(lines) > 1 else ""
    end = len(lines), len(lines[-1])
    yield Edit(Span(*end, *end), f"{gap}[tool.scope-ls]\n{setting}\n")
