"""The controls and views of the What changed page."""
