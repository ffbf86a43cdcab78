"""Jupyter notebooks. Start at `notebook.py`."""
