"""What an event did: what happened, against what would have without it."""
