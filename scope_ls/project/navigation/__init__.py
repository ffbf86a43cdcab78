"""Definitions, references and rename across files. Start at `search.py`."""
