"""Finding a graph by searching over causal orders (Teyssier and Koller 2005)."""
