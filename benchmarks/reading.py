"""The time and memory that `read_table` takes, beside `pandas.read_csv`, on CSV files made for the purpose.

Each reading runs in a fresh process, and the fastest of three counts. Memory is the rise of that process's
peak, over the file's size.
"""

import multiprocessing
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from core.tables.reading.reader import read_table

from .common import parser, peak_megabytes, print_table, timed

READERS: dict[str, Callable[[Path], object]] = {"pandas": pd.read_csv, "whycast": read_table}


def sales(rows: int, rng: np.random.Generator) -> dict[str, object]:
    return {
        "time": np.datetime64("2020-01-01T00:00:00") + 60 * np.arange(rows),
        "shop": rng.choice([f"shop {number}" for number in range(50)], rows),
        "units": rng.integers(0, 5000, rows),
        **{f"amount {number}": rng.normal(100, 30, rows).round(2) for number in range(5)},
    }


def measurements(rows: int, rng: np.random.Generator) -> dict[str, object]:
    return {f"x{number}": rng.normal(size=rows).round(6) for number in range(20)}


def three_decimals(rows: int, rng: np.random.Generator) -> dict[str, object]:
    """Any one of these could also be a whole number with a thousands separator."""
    return {f"x{n}": pa.array(rng.uniform(1, 999, rows)).cast(pa.decimal128(6, 3)) for n in range(20)}


def counts(rows: int, rng: np.random.Generator) -> dict[str, object]:
    return {f"meter {number}": rng.integers(0, 2000, rows) for number in range(300)}


def with_gaps(rows: int, rng: np.random.Generator) -> dict[str, object]:
    """As R writes them."""
    columns = measurements(rows, rng).items()
    return {
        name: pa.array(values, mask=rng.random(rows) < 0.05).cast(pa.string()).fill_null("NA")
        for name, values in columns
    }


def write(
    path: Path, make: Callable[[int, np.random.Generator], dict[str, object]], megabytes: float
) -> None:
    rows = 1000
    for _ in range(2):
        table = pa.table(make(rows, np.random.default_rng(0)))
        pa.csv.write_csv(table, path, pa.csv.WriteOptions(quoting_style="none"))
        rows = round(rows * megabytes * 1e6 / path.stat().st_size)


def measure(reader: str, path: Path) -> tuple[float, float]:
    before = peak_megabytes()
    seconds = timed(READERS[reader], path).cpu
    return seconds, (peak_megabytes() - before) * 2**20 / path.stat().st_size


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--megabytes", type=float, default=100)
    size = options.parse_args().megabytes
    cases = [
        (sales, size / 10),
        *((make, size) for make in (sales, measurements, three_decimals, counts, with_gaps)),
    ]
    rows = []
    fresh = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        path = Path(folder) / "table.csv"
        for make, megabytes in cases:
            fresh.apply(write, (path, make, megabytes))
            (theirs, _), (ours, memory) = (
                min(fresh.apply(measure, (reader, path)) for _ in range(3)) for reader in READERS
            )
            rows.append(
                {
                    "File": f"{make.__name__.replace('_', ' ')}, {megabytes:g} MB",
                    "pandas, CPU s": round(theirs, 2),
                    "Whycast, CPU s": round(ours, 2),
                    "Ratio": round(ours / theirs, 1),
                    "Memory / size": round(memory, 1),
                }
            )
    print_table(rows)


if __name__ == "__main__":
    main()
