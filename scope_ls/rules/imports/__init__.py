"""Faults that show only across files."""
