"""Where an item can be added to a list setting, with the rest of the file left as it is."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from scope_ls.syntax.edits import Edit, apply_edits
from scope_ls.syntax.source import Span, split_lines

_HEADER = re.compile(r"""\s*\[\s*tool\s*\.\s*["']?scope-ls["']?\s*\]""")


def place_for_item(text: str, key: str) -> Edit | None:
    """Its text has `{}` for the item. The parser has confirmed that it adds just that."""
    wanted = tomllib.loads(text)
    if not isinstance(tools := wanted.setdefault("tool", {}), dict):
        return None
    table = tools.setdefault("scope-ls", {})
    table[key] = ["item", *table.get(key, ())]
    for edit in _candidates(split_lines(text), key):
        with suppress(tomllib.TOMLDecodeError):
            if (
                tomllib.loads(apply_edits(text, [Edit(edit.span, edit.text.format("item"))]))
                == wanted
            ):
                return edit
    return None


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
