"""Temporal regularised matrix factorisation (Yu, Rao and Dhillon 2016)."""
