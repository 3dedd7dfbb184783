"""Where to spend."""
