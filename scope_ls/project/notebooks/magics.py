"""What IPython's magics do to names, said in Python with each name in its own column.

Form feeds are the padding: the tokenizer starts counting indentation again after each.
"""

import ast
import re
import warnings
from keyword import iskeyword

STAR_IMPORT = "from __magic__ import *"
"""No such module is ever found, so any name may come from it."""
UNKNOWN_VALUE = "...()"
"""A call, so nothing is assumed of it, and with no name in it."""

_RUN_PYTHON = frozenset({"time", "timeit", "prun", "debug", "memit", "lprun", "mprun", "snakeviz"})
_PYTHON_CELLS = _RUN_PYTHON | {"capture", "ipytest", "pyinstrument"}
_FOREIGN_CELLS = frozenset(
    [
        "bash",
        "sh",
        "cmd",
        "script",
        "sx",
        "system",
        "!",
        "perl",
        "ruby",
        "python",
        "python2",
        "python3",
        "pypy",
        "html",
        "js",
        "javascript",
        "latex",
        "markdown",
        "svg",
        "writefile",
        "file",
        "sql",
        "bigquery",
        "R",
    ]
)
_BIND_ANYTHING = frozenset(
    {"run", "pylab", "paste", "cpaste", "edit", "rerun", "cython", "fortran"}
)

_MAGIC = re.compile(r"%%?(!|\w*)\s*")
_OPTIONS = re.compile(r"(?:(?:-[nrpvlsTDfbuim]\s*\S+|-[tcqor]+|--[\w-]+)\s+)*")
_NAME = r"([^\W\d]\w*)"
_EACH_WORD = re.compile(rf"(?<=\s){_NAME}(?!\S)")
_SCRIPT_OUTPUT = re.compile(rf"\s--(?:out|err|proc)[\s=]+{_NAME}")
_BOUND_NAMES = {
    "capture": _EACH_WORD,
    "aimport": re.compile(rf"(?<=[\s,]){_NAME}(?=[.,]|\s*$|\s+,)"),
    "bigquery": re.compile(rf"(?:bigquery|(?<!\S)[^-\s]\S*)\s+{_NAME}(?!\S)"),
    "macro": re.compile(rf"macro\s+(?:-\w+\s+)*{_NAME}"),
    "sc": re.compile(rf"\s{_NAME}="),
    "sql": re.compile(rf"\s{_NAME}\s*=?\s*<<"),
    "R": re.compile(rf"(?:\s(?:-o|--output)[\s=]+|(?<=\w),){_NAME}"),
    "timeit": re.compile(rf"\s-v\s*{_NAME}"),
    **dict.fromkeys(
        ["bash", "sh", "cmd", "script", "perl", "ruby", "python", "python3", "pypy"], _SCRIPT_OUTPUT
    ),
}
_RESTORE = re.compile(r"%store\s+-r\b")


def magic_name(command: str) -> str:
    """`time` for `%time f()` and `%%time`. Empty for a shell line or a call for help."""
    match = _MAGIC.match(command)
    return match[1] if match else ""


def binds_anything(command: str) -> bool:
    return magic_name(command) in _BIND_ANYTHING or bool(_RESTORE.fullmatch(command.rstrip()))


def holds_python(command: str) -> bool:
    """Whether the body of this cell magic runs in the notebook's namespace."""
    return magic_name(command) in _PYTHON_CELLS


def is_known_cell_magic(command: str) -> bool:
    return magic_name(command) in _PYTHON_CELLS | _FOREIGN_CELLS


def code_start(command: str) -> int | None:
    """Where the Python starts in a magic that runs some, such as `%timeit -n 5 f(x)`."""
    magic = _MAGIC.match(command)
    if not magic or magic[1] not in _RUN_PYTHON:
        return None
    options = _OPTIONS.match(f"{command} ", magic.end())
    start = options.end() if options else magic.end()
    code = command[start:]
    # Options differ from magic to magic, so after one, only what parses is taken for code.
    if code[:1] in "-%!#" or (start > magic.end() and not parsed(code)):
        return None
    return start


def assignment(indent: str, command: str, column: int) -> str | None:
    """A statement that binds what the magic, which starts in `column`, binds."""
    # Of the cell magics that we do not know, many take the name of their result.
    is_unknown = command.startswith("%%") and not is_known_cell_magic(command)
    takes_names = is_unknown or _RESTORE.match(command)
    pattern = _EACH_WORD if takes_names else _BOUND_NAMES.get(magic_name(command))
    if not pattern:
        return None
    line = ""
    for match in pattern.finditer(command.partition(" #")[0]):
        start = column + match.start(1)
        if match[1].isidentifier() and not iskeyword(match[1]):
            line = (f"{line},".ljust(start) if line else padding(indent, start)) + match[1]
    return f"{line} = {UNKNOWN_VALUE}" if line else None


def padding(indent: str, column: int) -> str:
    """White space that reaches `column`, and indents as `indent` does."""
    return indent.rjust(column, "\f")


def parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
