"""The sandboxes' pages."""
