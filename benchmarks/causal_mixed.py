"""Graphs of business-like tables: mixed columns, links apart from directions, and delays."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.causal_tables import mixed_problem, panel_problem
from benchmarks.common import parser, print_table, timed
from core import Roles, discover
from core.questions.causes.simulation import score

PANEL = Roles(outcome="sales", time="week", groups=["shop"])


def linked(edges: pd.DataFrame, truth: list[tuple[str, str]]) -> int:
    """How many of the edges join a truly linked pair, whichever way they point."""
    return len(edges) - score(edges, truth).extra


def mixed_tables(label: str, seeds: range, **options: object) -> dict[str, object]:
    tally: Counter[str] = Counter()
    seconds = []
    for seed in seeds:
        frame, truth = mixed_problem(seed=seed)
        run = timed(discover, frame, **options)
        edges = run.result.edges
        solid = edges[edges["link"] == "solid"]
        confident = edges[edges["verdict"] == "confident"]
        seconds.append(run.cpu)
        tally.update(
            true=len(truth), wrong=score(edges, truth).wrong, solid=len(solid), confident=len(confident)
        )
        tally.update(solid_right=linked(solid, truth), confident_right=score(confident, truth).right)
    return {
        "search": label,
        "wrong edges / true edges": f"{tally['wrong']} / {tally['true']}",
        "solid links that are right": f"{tally['solid_right']} of {tally['solid']}",
        "true links that are solid": f"{tally['solid_right'] / tally['true']:.0%}",
        "confident arrows that are right": f"{tally['confident_right']} of {tally['confident']}",
        "true arrows that are confident": f"{tally['confident_right'] / tally['true']:.0%}",
        "CPU s": round(float(np.median(seconds)), 1),
    }


def delays(label: str, seeds: range, **options: float) -> dict[str, object]:
    exact = false = 0
    for delay, seed in product(range(1, 5), seeds):
        frame = panel_problem(delay, seed=10 * seed + delay, **options)
        edges = discover(frame, roles=PANEL, resamples=50).edges.query("link == 'solid'")
        found = set(zip(edges["cause"], edges["effect"], edges["delay"], strict=True))
        truth = {("ads", "sales", delay), ("price", "sales", 0)}
        exact += truth <= found
        false += len(found - truth)
    return {
        "panels": label,
        "both causes, at their delays": f"{exact} of {4 * len(seeds)}",
        "false solid links": false,
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--first-seed", type=int, default=100)
    first = options.parse_args().first_seed
    discover(mixed_problem(4, 200)[0], resamples=2)
    seeds = range(first, first + 16)
    print_table(
        [
            mixed_tables("no roles", seeds),
            mixed_tables("the outcome named", seeds, roles=Roles(outcome="outcome")),
        ]
    )
    seeds = range(first, first + 5)
    print_table(
        [
            delays("no memory", seeds),
            delays("causes with memory 0.8", seeds, memory=0.8),
            delays("and noise with memory 0.6", seeds, memory=0.8, echo=0.6),
            delays("one shop, memory 0.5", seeds, memory=0.5, shops=1),
            delays("60 shops of 16 weeks", seeds, memory=0.5, shops=60, weeks=16),
        ]
    )


if __name__ == "__main__":
    main()
