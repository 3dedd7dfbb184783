"""The fit in which each input earns its own shape by the evidence: `basis="auto"`."""
