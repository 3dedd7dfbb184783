"""Each everyday question on a simulated order list, whose labels are text with thousands of values.

Each runs in a fresh process, whose peak memory includes the libraries and the reading of the file. An answer
is timed with the details that a report adds, and the fastest of three runs counts. The headlines are printed
beside what the simulation put in.
"""

import multiprocessing
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from core import Roles, answer, propose_roles, read_table

from .common import parser, peak_megabytes, print_table, timed

CUSTOMERS, PRODUCTS = 50_000, 4000
REGIONS = np.array(["North", "South", "East", "West"])
DAYS = pd.date_range("2022-01-01", "2024-12-31")
STEPS = {
    "Reading and roles": None,
    "What changed, with its report details": "change",
    "Drivers": "drivers",
    "Forecast, with its report details": "forecast",
}
TRUTH = (
    "Orders grow by 10% a year, and are 30% fewer at weekends. In December 2024 alone, the West has half its "
    "orders. Revenue is Quantity times Price, and a line's revenue goes with nothing else."
)


def orders(rows: int) -> pa.Table:
    rng = np.random.default_rng(0)
    rate = 1.1 ** (np.arange(len(DAYS)) / 365) * np.where(DAYS.day_of_week < 5, 1.0, 0.7)
    rates = np.outer(rate, np.ones(len(REGIONS)))
    rates[DAYS >= "2024-12-01", REGIONS == "West"] /= 2
    count = rows * 2 // 5
    day, region = np.divmod(rng.choice(rates.size, count, p=rates.ravel() / rates.sum()), len(REGIONS))
    by_day = np.argsort(day, kind="stable")
    customer = rng.integers(0, CUSTOMERS // len(REGIONS), count) * len(REGIONS) + region
    order, product = np.sort(rng.integers(0, count, rows)), rng.integers(0, PRODUCTS, rows)
    quantity, price = rng.integers(1, 10, rows), rng.lognormal(3, 0.7, PRODUCTS).round(2)[product]
    columns = {
        "Date": DAYS.to_numpy("datetime64[D]")[day[by_day][order]],
        "Order": order + 100_000,
        "Customer": [f"C{number:05}" for number in customer[by_day][order]],
        "Product": [f"P{number:04}" for number in product],
        "Region": REGIONS[region[by_day][order]],
        "Quantity": quantity,
        "Price": price,
        "Revenue": (quantity * price).round(2),
    }
    return pa.table(columns)


def write(path: Path, rows: int) -> None:
    pa.csv.write_csv(orders(rows), path, pa.csv.WriteOptions(quoting_style="none"))


def read(path: Path) -> tuple[pd.DataFrame, Roles]:
    frame = read_table(path).frame
    return frame, propose_roles(frame)


def reported(question: str, frame: pd.DataFrame, roles: Roles) -> str:
    found = answer(frame, question, roles=roles)
    return f"{found.headline} (Grade: {found.grade}. Further charts: {len(found.details.charts)}.)"


def measure(question: str | None, path: Path, small: Path) -> tuple[float, float, str]:
    few = read(small)  # Loading and compiling are not timed.
    if question is None:
        reading = timed(read, path)
        return reading.cpu, peak_megabytes(), f"The outcome is {reading.result[1].outcome}."
    reported(question, *few)
    run = timed(reported, question, *read(path))
    return run.cpu, peak_megabytes(), run.result


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    sizes = options.parse_args().rows
    table: dict[str, dict[str, object]] = {step: {"Step": step} for step in STEPS}
    print(f"Simulated: {TRUTH}\n")
    fresh = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        path, small = Path(folder) / "orders.csv", Path(folder) / "few.csv"
        write(small, 5000)
        for rows in sizes:
            fresh.apply(write, (path, rows))
            for step, question in STEPS.items():
                seconds, megabytes, said = min(
                    fresh.apply(measure, (question, path, small)) for _ in range(3)
                )
                table[step] |= {f"{rows:,} rows, CPU s": round(seconds, 1), f"{rows:,}, MB": round(megabytes)}
                print(f"{rows:,} rows. {step}: {said}\n", flush=True)
    print_table(list(table.values()))


if __name__ == "__main__":
    main()
