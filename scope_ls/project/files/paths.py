"""Paths as people and other programs read them."""

import os


def relative_path(path: str, directory: str) -> str:
    """From one absolute path to another, with forward slashes."""
    if path.startswith(directory + os.sep):
        path = path[len(directory) + 1 :]
    elif os.path.splitdrive(path)[0].lower() == os.path.splitdrive(directory)[0].lower():
        path = os.path.relpath(path, directory)
    return path.replace(os.sep, "/")
