"""Users' text in a Mermaid flowchart."""

import re

from scope_ls.cli.terminal import printable

# Mermaid reads a label as HTML and as Markdown, where `__init__` is bold.
_MARKUP = re.compile(r"[^\w ./,()-]|(?<!\w)_+")


def label(text: str) -> str:
    """What to write between double quotes so that just this text is shown."""

    def escaped(match: re.Match[str]) -> str:
        return "".join(f"#{ord(char)};" for char in match[0])

    return _MARKUP.sub(escaped, printable(text))
