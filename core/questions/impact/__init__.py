"""Did that event matter?"""
