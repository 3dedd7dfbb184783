"""Forecasts with holidays and drivers, beside Prophet and Chronos-2."""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from core import forecast
from core.stats.series import average, relative_error

from .common import ask_peer, parser, print_table, timed
from .planning_sets import Case, other_cases, planning_cases

PEERS = ("Prophet", "Chronos-2")


def error(case: Case, means: Any) -> float:
    actual = case.panel.to_numpy()[case.spans[0][1] :]
    return float(relative_error(np.asarray(means, float) - actual, actual))


def own(case: Case, *, drivers_known: bool = True) -> dict[str, float]:
    runs = []
    for first, origin in case.spans:
        last = None if drivers_known else case.panel.index[origin - 1]
        drivers = {name: each.loc[:last] for name, each in case.drivers.items()}
        past = case.panel.iloc[first:origin]
        runs.append(timed(forecast, past, case.horizon, drivers=drivers, holidays=case.holidays))
    mean, lower, upper = (
        np.vstack([getattr(run.result, part) for run in runs]) for part in ("mean", "lower", "upper")
    )
    actual = case.panel.to_numpy()[case.spans[0][1] :]
    held = np.where(np.isnan(actual + mean), np.nan, (lower <= actual) & (actual <= upper))
    return {"ND": error(case, mean), "held": float(average(held, None)), "cpu": sum(run.cpu for run in runs)}


def peer(case: Case, name: str, python: Path) -> Any:
    panel = case.panel
    drivers = np.zeros((*panel.shape, len(case.drivers)))
    for place, each in enumerate(case.drivers.values()):
        drivers[..., place] = each.to_numpy().reshape(len(panel), -1)
    # Prophet needs dates, so numbered weeks are given some.
    dates = (
        panel.index
        if panel.index.dtype.kind == "M"
        else pd.date_range("2000-01-03", periods=len(panel), freq="7D")
    )
    arrays = {"values": panel.to_numpy(), "drivers": drivers, "dates": dates.to_numpy()}
    origins = [origin for _, origin in case.spans]
    return ask_peer(
        python,
        "planning_peer",
        arrays,
        peer=name,
        holidays=case.holidays,
        horizon=case.horizon,
        origins=origins,
    )


def kept(folder: Path | None, name: str, function: Callable[..., Any], *args: Any) -> Any:
    """What the function gave when it was last run with this folder."""
    if folder is None:
        return function(*args)
    file = folder / f"{name}.json"
    if not file.exists():
        file.write_text(json.dumps(function(*args)))
    return json.loads(file.read_text())


def row_of(name: str, case: Case, args: argparse.Namespace, *, with_peers: bool) -> dict[str, Any]:
    ours = own(case)
    row = {
        "set": name,
        "ND": ours["ND"],
        "80% band held": ours["held"],
        "CPU s a window": ours["cpu"] / case.windows,
    }
    for each in PEERS if with_peers and args.peer_python else ():
        row[each] = error(
            case, kept(args.cache, f"{each}-{name}", peer, case, each, args.peer_python)["means"]
        )
    return row


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--cache", type=Path, help="a folder that keeps the others' forecasts between runs")
    options.add_argument("--only", choices=["planning", "unknown", "others"])
    args = options.parse_args()
    cases = planning_cases(args.data)
    own(replace(cases["bikes_daily"], windows=2))  # Compiling is not timed.
    if args.only in (None, "planning"):
        rows = [row_of(name, case, args, with_peers=True) for name, case in cases.items()]
        print_table(rows)
        for each in PEERS if args.peer_python else ():
            logs = [np.log(row["ND"] / row[each]) for row in rows]
            print(f"Over {each}, geometric mean: {np.exp(np.mean(logs)):.3f}\n")
    if args.only in (None, "unknown"):
        guessed = {name: own(case, drivers_known=False) for name, case in cases.items() if case.drivers}
        print_table(
            [{"set": name, "ND": each["ND"], "80% band held": each["held"]} for name, each in guessed.items()]
        )
    if args.only in (None, "others"):
        print_table(
            [row_of(name, case, args, with_peers=False) for name, case in other_cases(args.data).items()]
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
