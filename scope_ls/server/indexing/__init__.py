"""The workspace beyond the open files: a second process checks it, and fills the index."""
