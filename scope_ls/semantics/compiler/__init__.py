"""What the target's compiler makes of the scopes: kinds of name, and code objects."""
