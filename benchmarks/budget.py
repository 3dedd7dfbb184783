"""How well `split_budget` finds known paybacks, and how much of the possible gain its plan takes."""

from pathlib import Path

import pandas as pd

from core import Roles, estimate_effect, split_budget

from .budget_tables import KINDS, LEVERS, market
from .common import ask_peer, parser, print_table, timed

ROLES = Roles("Revenue", "Week")


def trial(kind: str, seed: int, noise: float) -> pd.DataFrame:
    """A line for each lever. The first also has the plan's figures."""
    truth = market(kind, seed, noise_share=noise)
    run = timed(split_budget, truth.frame, "Revenue", LEVERS, roles=ROLES)
    found, gain = run.result, truth.gain(run.result.proposed) - truth.gain(run.result.fitted.spends)
    line = found.table.iloc[seed % len(LEVERS)]
    effect = estimate_effect(truth.frame, line["lever"], "Revenue", design="observed", roles=ROLES)
    plan = {
        "gain": gain,
        "possible": truth.possible(found.fitted.spends),
        "covered": found.lower - 1e-6 <= gain <= found.upper + 1e-6,
        # An average slope lies between the payback on the next unit and that so far.
        "agrees": effect.lower <= max(line["upper"], line["marginal_upper"])
        and effect.upper >= min(line["lower"], line["marginal_lower"]),
        "seconds": run.cpu,
    }
    return found.table.assign(truth=truth.paybacks, kind=KINDS[kind]).join(pd.DataFrame([plan], dtype=float))


def summary(name: object, table: pd.DataFrame) -> dict[str, object]:
    return {
        "Simulation": name,
        **_accuracy(table),
        "Of the possible gain, %": round(100 * table["gain"].sum() / table["possible"].sum()),
        "Gain covered, %": round(100 * table["covered"].mean()),
        "Plans worse": f"{(table['gain'] < -1e-6).sum()} of {table['gain'].count()}",
        "Agrees with What if, %": round(100 * table["agrees"].mean()),
        "CPU s": round(table["seconds"].median(), 1),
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
    options.add_argument("--repeats", type=int, default=20)
    options.add_argument("--noise", type=float, default=0.02, help="as a share of the base revenue")
    options.add_argument("--peer-repeats", type=int, default=2)
    options.add_argument(
        "--first-seed", type=int, default=1000, help="the method was developed on those below 100"
    )
    given = options.parse_args()
    if seeds := range(given.first_seed, given.first_seed + given.repeats):
        table = pd.concat(
            [trial(kind, seed, given.noise) for kind in KINDS for seed in seeds], ignore_index=True
        )
        print_table([summary(*each) for each in (*table.groupby("kind", sort=False), ("All", table))])
    if given.peer_python:
        print_table(
            beside_peer(given.peer_python, range(given.first_seed, given.first_seed + given.peer_repeats))
        )


if __name__ == "__main__":
    main()
