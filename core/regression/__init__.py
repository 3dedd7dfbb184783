"""Basis-function regression: bases, fitting and the choice of a size."""
