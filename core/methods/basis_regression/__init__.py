"""Regression on basis functions that are chosen by their evidence (Bishop 2006, chapters 3 and 7)."""
