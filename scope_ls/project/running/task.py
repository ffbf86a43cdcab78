"""What a run asks of each file."""

from typing import NamedTuple

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.contents import STDIN


class Task(NamedTuple):
    """Plain JSON, so that a new process can be given it."""

    overrides: dict[str, object]
    base: str
    python: str | None
    fix_grade: int | None = None
    """Work out the text with the fixes applied that have this grade or a better one."""
    stdin_name: str = STDIN

    def configuration(self) -> Configuration:
        return Configuration(self.overrides, self.base, self.python)

    def name(self, path: str) -> str:
        """The path that settles a file's settings and is shown for it."""
        return self.stdin_name if path == STDIN else path
