"""Edits that more than one rule offers."""
