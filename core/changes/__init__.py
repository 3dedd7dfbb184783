"""A difference between two periods, split into parts; and the periods that stand out."""
