"""Doubly robust effects: cross-fitted weighting and partialling out (Chernozhukov et al. 2018)."""
