"""Whether a closure lives on after the statement that makes it."""
