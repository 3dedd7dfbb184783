"""What is known at a cut-off: the seasons, and what in the history should not be carried forward."""
