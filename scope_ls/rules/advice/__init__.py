"""Rules for legal code that is probably not what was meant."""
