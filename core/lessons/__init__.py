"""The simulations behind the lessons. Each is a function of its controls and a seed."""
