"""The ways in which a rename is refused."""


class RenameRefused(Exception):
    """The rename could change what the program means. The message is plain text for the user."""

    def __init__(self, message: str, is_elsewhere: bool = False) -> None:
        super().__init__(message.replace("`", "'"))
        self.is_elsewhere = is_elsewhere
        """Its lines are of a file that it names, and not of the one where the rename began."""


class Obstacle(RenameRefused):
    """A refusal that comes from what we cannot see or rewrite, and not from a clash of names."""


class Declined(RenameRefused):
    """The name is not ours to rename. A server that knows types may be able to."""
