"""The scopes of a file, and what happens to names in each."""
