"""How well `split_budget` finds known paybacks, and how much of the possible gain its plan takes."""

from pathlib import Path

import numpy as np
import pandas as pd

from core import Roles, split_budget

from .budget_tables import KINDS, LEVERS, market
from .common import ask_peer, parser, print_table, timed

ROLES = Roles("Revenue", "Week")


def measure(kind: str, seeds: range) -> dict[str, object]:
    paybacks, plans = [], []
    for seed in seeds:
        truth = market(kind, seed)
        run = timed(split_budget, truth.frame, "Revenue", LEVERS, roles=ROLES)
        found = run.result
        paybacks.append(found.table.assign(truth=truth.paybacks))
        gain = truth.gain(found.proposed)
        plans.append((gain, truth.possible(), found.lower - 1e-6 <= gain <= found.upper + 1e-6, run.cpu))
    table = pd.concat(paybacks)
    gains, possible, covered, seconds = np.array(plans).T
    return {
        "Simulation": KINDS[kind],
        **_accuracy(table),
        "Of the possible gain, %": round(100 * gains.sum() / possible.sum()),
        "Gain covered, %": round(100 * covered.mean()),
        "Plans worse": f"{np.sum(gains < -1e-6)} of {len(gains)}",
        "CPU s": round(float(np.median(seconds)), 1),
    }


def _accuracy(table: pd.DataFrame) -> dict[str, object]:
    errors = (table["payback"] - table["truth"]).abs()
    return {
        "Median error": round(errors.median(), 2),
        "As a share, %": round(100 * (errors / table["truth"])[table["truth"] > 0].median()),
        "Covered, %": round(100 * table["truth"].between(table["lower"], table["upper"]).mean()),
    }


def beside_peer(python: Path, seeds: range) -> list[dict[str, object]]:
    tables: dict[str, list[pd.DataFrame]] = {"Whycast": [], "PyMC-Marketing": []}
    for kind in ("own", "other"):
        for seed in seeds:
            truth = market(kind, seed)
            run = timed(split_budget, truth.frame, "Revenue", LEVERS, roles=ROLES)
            tables["Whycast"].append(run.result.table.assign(truth=truth.paybacks, seconds=run.cpu))
            arrays = {name: truth.frame[name].to_numpy() for name in truth.frame}
            peer = pd.DataFrame(ask_peer(python, "pymc_mix", arrays, levers=LEVERS))
            tables["PyMC-Marketing"].append(peer.assign(truth=truth.paybacks))
    return [
        {"Method": name, **_accuracy(table := pd.concat(each)), "CPU s": round(table["seconds"].median(), 1)}
        for name, each in tables.items()
    ]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--repeats", type=int, default=30)
    options.add_argument("--peer-repeats", type=int, default=3)
    options.add_argument(
        "--first-seed", type=int, default=1000, help="the method was developed on those below 100"
    )
    given = options.parse_args()
    if given.repeats:
        print_table(
            [measure(kind, range(given.first_seed, given.first_seed + given.repeats)) for kind in KINDS]
        )
    if given.peer_python:
        print_table(
            beside_peer(given.peer_python, range(given.first_seed, given.first_seed + given.peer_repeats))
        )


if __name__ == "__main__":
    main()
