"""Worlds that students build, for each engine to find again."""
