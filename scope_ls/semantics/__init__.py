"""What names mean: scopes, resolution and flow."""
