"""One forecast on arrays: trial windows, tuning, blending and bands."""
