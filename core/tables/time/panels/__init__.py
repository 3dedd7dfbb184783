"""Series on a calendar: from a table, with the state of every cell."""
