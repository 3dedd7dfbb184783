"""Tables as CSV downloads that Excel opens correctly."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _inert(value: object) -> object:
    """Excel runs text that starts like a formula, unless an apostrophe leads it.

    Text that has such apostrophes of its own gets one more, since the reader takes one off.
    """
    guarded = isinstance(value, str) and value.lstrip("'").startswith(_FORMULA_STARTS)
    return f"'{value}" if guarded else value


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with a named index as ordinary columns; an unnamed one is dropped."""
    return frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents and Japanese."""
    safe = flat(frame).rename(columns=_inert)
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, safe.iloc[:, position].map(_inert))
    return safe.to_csv(index=False).encode("utf-8-sig")
