"""The `.ipynb` format."""

import json
import re
from collections.abc import Iterator
from typing import Any

from scope_ls.rules.findings import ERROR, SYNTAX_ERROR, Finding
from scope_ls.syntax.source import Span

_PUNCTUATION = re.compile(r"[\s,:]*")
_STORED_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class NotebookError(Exception):
    """The file is not a notebook that we can read."""

    def __init__(self, reason: str, line: int = 1, column: int = 0) -> None:
        super().__init__(message := f"not a valid notebook: {reason}")
        span = Span(line, column, line, column)
        self.finding = Finding(span, SYNTAX_ERROR, ERROR, None, message)


def read_cells(text: str) -> list[str | None]:
    """The text of each cell, or None for one that is not Python code."""
    if not text.strip():
        raise NotebookError("the file is empty")
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise NotebookError(f"bad JSON ({error.msg})", error.lineno, error.colno - 1) from None
    except (RecursionError, ValueError):
        raise NotebookError("its JSON nests too deeply, or holds too long a number") from None
    if _get(notebook, "worksheets") is not None:
        raise NotebookError("it is in format 3 or older; save it again with Jupyter")
    if not isinstance(cells := _get(notebook, "cells"), list):
        raise NotebookError("it has no list of cells")
    kernel = _get(notebook, "metadata", "kernelspec", "language") or _get(
        notebook, "metadata", "language_info", "name"
    )
    if not _is_python(kernel):
        return []
    return [_code(cell, number) for number, cell in enumerate(cells, 1)]


def _code(cell: Any, number: int) -> str | None:
    if not isinstance(_get(cell, "cell_type"), str):
        raise NotebookError(f"cell {number} has no cell_type")
    language = _get(cell, "metadata", "vscode", "languageId")
    if cell["cell_type"] != "code" or not _is_python(language):
        return None
    source = cell.get("source")
    parts = source if isinstance(source, list) else [source]
    if not all(isinstance(part, str) for part in parts):
        raise NotebookError(f"the source of cell {number} is not text")
    return "".join(parts)


def _is_python(language: object) -> bool:
    return not language or str(language).lower().startswith(("python", "ipython"))


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def with_sources(text: str, sources: dict[int, str]) -> str:
    """Give cells new sources. All else stays byte for byte, which `json.dumps` would not do."""
    if not sources:
        return text
    cells_start, _ = _members(text, text.index("{"))["cells"]
    cells = list(_values(text, cells_start))
    escapes = text.isascii() and "\\u" in text
    for number in sorted(sources, reverse=True):
        start, end = _members(text, cells[number - 1][0])["source"]
        text = text[:start] + _written_like(text[start:end], sources[number], escapes) + text[end:]
    return text


def _written_like(old: str, source: str, escapes: bool) -> str:
    if old.startswith('"'):
        return json.dumps(source, ensure_ascii=escapes)
    items = list(_values(old, 0))
    spellings = {json.loads(old[start:end]): old[start:end] for start, end in items}
    lines = [
        spellings.get(line) or json.dumps(line, ensure_ascii=escapes)
        for line in _STORED_LINE.findall(source)
    ]
    opening, closing = (old[: items[0][0]], old[items[-1][1] :]) if items else "[]"
    comma = old[items[0][1] : items[1][0]] if len(items) > 1 else "," + opening[1:]
    return opening + comma.join(lines) + closing


def _members(text: str, start: int) -> dict[str, tuple[int, int]]:
    """By key, where each value is in the object at `start`."""
    spans = list(_values(text, start))
    pairs = zip(spans[::2], spans[1::2], strict=True)
    return {json.loads(text[slice(*key)]): value for key, value in pairs}


def _values(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each item is in the array at `start`, or each key and value in the object."""
    decoder, end = json.JSONDecoder(), start + 1
    while (gap := _PUNCTUATION.match(text, end)) and text[gap.end()] not in "]}":
        _, end = decoder.raw_decode(text, gap.end())
        yield gap.end(), end
