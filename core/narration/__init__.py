"""Results as plain-text sentences, shared by the pages and the report."""
