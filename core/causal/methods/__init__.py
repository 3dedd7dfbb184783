"""The methods that find a graph, on standardised arrays."""
