"""Causal discovery and causal effects."""
