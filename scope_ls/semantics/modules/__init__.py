"""A module as other modules see it: its summary, and what it may ask of the project."""
