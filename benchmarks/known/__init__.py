"""Simulated business tables whose true answers are known."""
