"""Dates, calendars, and tables arranged by time."""
