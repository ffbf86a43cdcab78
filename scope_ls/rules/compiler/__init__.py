"""Rules for what CPython refuses to compile."""
