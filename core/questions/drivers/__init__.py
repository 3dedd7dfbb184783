"""What goes with my outcome, and for whom?"""
