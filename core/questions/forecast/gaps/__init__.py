"""Filling and inspecting a panel's gaps."""
