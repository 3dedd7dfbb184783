"""Drawing a causal graph."""
