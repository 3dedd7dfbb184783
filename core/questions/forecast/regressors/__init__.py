"""Holidays, drivers and events, as an adjustment around any method.

Their effects are fitted on the past, taken out of it, and put back into the forecast of what is left.
"""
