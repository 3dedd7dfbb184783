"""From a file to a typed table."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()


def read_table(source: Any, **settings: Any) -> Table:
    raw = (
        source
        if isinstance(source, bytes)
        else source.read()
        if hasattr(source, "read")
        else Path(source).read_bytes()
    )
    frame = pd.read_parquet(io.BytesIO(raw)) if raw[:4] == b"PAR1" else pd.read_csv(io.BytesIO(raw))
    for name in frame.select_dtypes("str"):
        if frame[name].str.match(r"\d{4}-\d\d-\d\d").all():
            frame[name] = pd.to_datetime(frame[name], format="ISO8601")
    return Table(frame)
