"""Which periods stand out?"""
