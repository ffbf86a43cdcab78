"""A package with a failing import cycle, a harmless one and deferred imports."""
