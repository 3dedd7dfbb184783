"""The effect of a lever that began on a date, in some groups."""
