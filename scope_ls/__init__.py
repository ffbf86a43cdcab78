"""What each name in a Python program is, and where that goes wrong."""

__version__ = "0.1.0"
