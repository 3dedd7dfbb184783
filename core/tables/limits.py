"""How large a table may be."""

MAX_BYTES = 500 * 2**20
MAX_UNPACKED_BYTES = 1000 * 2**20
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000
# A workbook may hold one text or cell once, and ask for it a million times.
MAX_SHEET_TEXT_BYTES = 250 * 2**20
MAX_REPEATED_CELLS = 2_000_000
MAX_COLUMNS = 20_000
MAX_LAG = 1000
MAX_PERIODS = 5_000_000
# Up to this share of the rows may repeat a time within their group, and the time still orders the rows.
MOST_REPEATS = 0.05


COINCIDENCES = 10
"""Where chance would make so many rows alike and none are, the columns are a key."""
