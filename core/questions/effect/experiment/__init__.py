"""The effect of a lever that was decided at random."""
