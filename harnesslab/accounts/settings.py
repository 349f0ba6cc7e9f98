"""Password rules and login throttling."""
