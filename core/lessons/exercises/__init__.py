"""Predict, then reveal. Each exercise is made from a seed."""
