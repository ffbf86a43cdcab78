"""The settings, where they are read from, and which hold for which file."""
