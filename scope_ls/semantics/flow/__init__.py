"""Whether a name is bound when it is read."""
