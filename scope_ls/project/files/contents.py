"""Bytes from disk, and a program's text from its bytes."""

import os
import re
from importlib.util import source_hash

from scope_ls.project.problems import Problem, Unparsable
from scope_ls.syntax.source import Span, split_lines

SIZE_LIMIT = 16 * 1024 * 1024
"""Of a program, and of the code in a notebook."""
NOTEBOOK_SIZE_LIMIT = 512 * 1024 * 1024
"""Of a notebook's file, which holds its outputs too."""
STDIN = "-"

_LINE = rb"[^\r\n]*(?:\r\n?|\n)?"
_stdin: dict[str, bytes] = {}


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def read_bytes(path: str, name: str | None = None) -> bytes:
    """Read a file, or `STDIN` as the file `name`. A `Problem` gives the cause, but not the file."""
    limit = NOTEBOOK_SIZE_LIMIT if is_notebook(name or path) else SIZE_LIMIT
    if path != STDIN:
        return _read(path, limit)
    if STDIN not in _stdin:
        _stdin[STDIN] = _read(0, limit)
    return _stdin[STDIN]


def stdin_if_read() -> bytes | None:
    """What a newer interpreter must be given again, since it is gone from the stream."""
    return _stdin.get(STDIN)


def _read(file: str | int, limit: int) -> bytes:
    try:
        with open(file, "rb", closefd=isinstance(file, str)) as stream:
            size = os.fstat(stream.fileno()).st_size
            if size <= limit:
                # A pipe has no size, and may have no end.
                data = stream.read(-1 if size else limit + 1)
                if len(data) <= limit:
                    return data
    except OSError as error:
        raise Problem(f"cannot be read: {error.strerror}") from error
    raise Problem(f"too large: the size limit is {limit >> 20} MiB")


def digest(data: bytes) -> str:
    """CPython's own test of whether a source has changed. `hashlib` would load OpenSSL."""
    return source_hash(data).hex()


def decode(data: bytes) -> tuple[str, str]:
    """The text, with its own line ends and no BOM, and the encoding that gives the bytes back."""
    from tokenize import detect_encoding

    # `tokenize` refuses first lines that are not UTF-8 or hold a NUL, and ends none at a bare CR.
    heads = (line[0].replace(b"\0", b"") for line in re.finditer(_LINE, data))
    lines = (head.decode(errors="ignore").encode() for head in heads)
    try:
        encoding = detect_encoding(lines.__next__)[0]
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        before = split_lines(error.object[: error.start].decode(error.encoding, "replace"))
        line, column = len(before), len(before[-1])
        raise Unparsable(
            f"cannot decode byte 0x{error.object[error.start]:02x} as {encoding}: "
            "save the file as UTF-8, or declare its encoding in a coding line",
            Span(line, column, line, column + 1),
        ) from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise Unparsable(f"cannot decode the file: {error}", Span(1, 0, 1, 0)) from error


def read_text(path: str) -> str:
    """A program's text, or a `Problem`."""
    return decode(read_bytes(path))[0]
