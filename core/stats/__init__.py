"""Statistics on arrays, each thing once. Nothing here knows a column by name."""
