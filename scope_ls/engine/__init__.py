"""A document's analysis, and what to redo after an edit."""
