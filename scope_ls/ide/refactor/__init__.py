"""Refactorings. Start at `rename.py`."""
