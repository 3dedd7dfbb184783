"""The published methods, on arrays: one paper a file or a small folder."""
