"""The flake8 plugin."""

from collections.abc import Iterator
from typing import Any

import scope_ls

_CODES = {"error": "SLS100", "warning": "SLS200", "info": "SLS300"}
_NOT_CHECKED = "SLS000"


class Plugin:
    """flake8 passes what the parameters are named after; `tree` makes it call once per file."""

    def __init__(self, tree: object, filename: str, lines: list[str]) -> None:
        self._filename = filename
        self._lines = lines

    @staticmethod
    def add_options(options: Any) -> None:
        # Any line that flake8 prints fails the run, which an `info` should not do unasked.
        options.extend_default_ignore([_CODES["info"]])

    def run(self) -> Iterator[tuple[int, int, str, type]]:
        try:
            findings = scope_ls.analyze("".join(self._lines), path=self._filename).findings
        except Exception as error:  # One that escaped would end the run of every other plugin.
            yield 1, 0, f"{_NOT_CHECKED} scope-ls: {error}", Plugin
            return
        for finding in findings:
            text = f"{_CODES[finding.severity]} {finding.message} [{finding.rule}]"
            yield finding.line, finding.column - 1, text, Plugin
