"""What is in the table, and how much for each group or period?"""
