"""From bytes to a typed table, and from there to a clean frame or a panel."""
