"""Error recovery: a tree for text that does not parse. Start at `builder.py`."""
