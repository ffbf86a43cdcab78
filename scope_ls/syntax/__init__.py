"""Text, positions, parsing and recovery."""
