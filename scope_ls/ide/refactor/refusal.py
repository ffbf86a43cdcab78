"""The ways in which a rename is refused."""


class RenameRefused(Exception):
    """The rename could change what the program means. The message is plain text for the user."""

    def __init__(self, message: str) -> None:
        super().__init__(message.replace("`", "'"))


class Obstacle(RenameRefused):
    """A refusal that comes from what we cannot see or rewrite, and not from a clash of names."""
