"""How likely a failing path is to be a real fault."""
