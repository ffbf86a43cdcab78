"""What keeps us from doing the job, as opposed to what we find in the code."""

from scope_ls.syntax.source import Span


class Problem(Exception):
    """Bad settings, or a file that cannot be read or written. The message is for the user."""


class Unparsable(Problem):
    """A file that gives no text to analyse. To the checker, that is the file's one finding."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


class NewerPythonFound(Exception):
    """A file needs a newer parser, and the whole command should run again in this interpreter."""

    def __init__(self, interpreter: str) -> None:
        super().__init__(interpreter)
        self.interpreter = interpreter


def internal_error(error: BaseException) -> str:
    return f"internal error: {type(error).__name__}: {error}"
