"""What goes with an outcome, and for whom."""
