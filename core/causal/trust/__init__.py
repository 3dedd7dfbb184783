"""How far a graph can be trusted: the bootstrap, the checks and the verdicts."""
