"""Telling, without a parser for it, syntax that is too new for us from a plain mistake."""

import re

from scope_ls.semantics.versions import RUNNING, Version
from scope_ls.syntax.source import Source, Span

_SIGNS: dict[Version, list[str]] = {
    (3, 12): [
        r"\b(?:def|class)\s+\w+\s*\[",
        r"(?:^|[:;])\s*type\s+\w+\s*[=\[]",
        # A field of an f-string that holds a quote, a backslash or a comment, or spans lines.
        r"""\b(?i:f|fr|rf)["'].*\{[^{}]*(?:["'\\#]|$)""",
        r"""\b(?i:f|fr|rf)(?:'''|\"\"\")""",
    ],
    (3, 13): [r"\b(?:def|class|type)\s+\w+\s*\[(?s:.*)="],
    (3, 14): [r"""(?<![\w'"\\%])(?i:t|tr|rt)["']""", r"\bexcept\b[^:]*,"],
    (3, 15): [
        r"(?:^|[:;])\s*lazy\s+(?:import|from)\b",
        r"[(\[{]\s*\*(?s:.*)\bfor\b",
        r"^\s*case\b.*\+",
    ],
}


def looks_newer(source: Source, span: Span, target: Version) -> bool:
    """Whether these lines seem to use syntax that the target has and the running Python lacks."""
    text = "\n".join(source.lines[span.line - 1 : span.end_line])
    return any(
        re.search(sign, text, re.MULTILINE)
        for version, signs in _SIGNS.items()
        if RUNNING < version <= target
        for sign in signs
    )
