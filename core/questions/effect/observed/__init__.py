"""The effect of a lever that people or circumstance decided: among rows that are otherwise alike."""
