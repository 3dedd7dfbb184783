"""Scripts that write files kept in the repository."""
