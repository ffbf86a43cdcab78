"""The project's modules, and the answers that need more than one file. Nothing is ever run."""
