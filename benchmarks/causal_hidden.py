"""Graphs in which some causes are hidden, beside lingam's RCD.

python -m benchmarks.causal_hidden [--peer-python PYTHON] [--first 100] [--seeds 20]
"""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import ask_peer, parser, print_table, timed
from core import discover
from core.questions.causes.simulation import simulate

Marks = dict[frozenset[str], str]
"""For each linked pair, its cause, or "hidden"."""


def problem(count: int, rows: int, seed: int) -> tuple[pd.DataFrame, Marks]:
    """About one arrow a column, and a hidden cause behind two or three unlinked columns for every four."""
    rng = np.random.default_rng([seed, count])
    names = [f"x{index}" for index in rng.permutation(count)]
    arrows = [pair for pair in combinations(names, 2) if rng.random() < 2 / (count - 1)]
    truth: Marks = {frozenset(arrow): arrow[0] for arrow in arrows}
    hidden = [f"h{index}" for index in range(count // 4)]
    for cause in hidden:
        effects = rng.choice(names, rng.choice([2, 2, 3]), replace=False).tolist()
        pairs = [frozenset(pair) for pair in combinations(effects, 2)]
        arrows = [arrow for arrow in arrows if frozenset(arrow) not in pairs] + [
            (cause, each) for each in effects
        ]
        truth |= dict.fromkeys(pairs, "hidden")
    weights = {arrow: rng.uniform(0.5, 1.0) * rng.choice([-1, 1]) for arrow in arrows}
    frame = simulate([*names, *hidden], weights, rows, seed=seed)[sorted(names)]
    return (frame - frame.mean()) / frame.std(), truth


def _figures(found: list[Marks], truths: list[Marks]) -> dict[str, Any]:
    cases = [
        (each.get(pair), truth.get(pair))
        for each, truth in zip(found, truths, strict=True)
        for pair in each | truth
    ]
    shared = [true for told, true in cases if told == "hidden"]
    return {
        "Wrong edges": f"{sum(told != true for told, true in cases)} / {sum(map(len, truths))}",
        "Hidden causes named rightly": f"{shared.count('hidden')} of {len(shared)}",
        "Of true ones": sum(true == "hidden" for _, true in cases),
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--first", type=int, default=100)
    options.add_argument("--seeds", type=int, default=20)
    args = options.parse_args()
    discover(problem(4, 200, 0)[0])
    lines = []
    for count, rows in ((6, 500), (8, 1000), (12, 2000)):
        seeds = range(args.first, args.first + args.seeds)
        frames, truths = map(list, zip(*(problem(count, rows, seed) for seed in seeds), strict=True))
        runs = [timed(discover, frame) for frame in frames]
        found, right = [], []
        for run, truth in zip(runs, truths, strict=True):
            edges = run.result.edges.query("verdict != 'weak'")
            marks = {frozenset(pair): pair[0] for pair in zip(edges["cause"], edges["effect"], strict=True)}
            found.append(
                marks
                | {
                    frozenset(pair): "hidden"
                    for group in run.result.hidden
                    for pair in combinations(group, 2)
                }
            )
            firm = edges.query("verdict == 'confident'")
            right += [
                truth.get(frozenset(pair)) == pair[0]
                for pair in zip(firm["cause"], firm["effect"], strict=True)
            ]
        own = {
            "Confident arrows right": f"{sum(right)} of {len(right)}",
            "CPU seconds": sum(run.cpu for run in runs) / len(runs),
        }
        lines.append({"Table": f"{count} × {rows:,}", "Method": "Whycast"} | _figures(found, truths) | own)
        if args.peer_python:
            arrays = {str(place): frame.to_numpy() for place, frame in enumerate(frames)}
            peer = ask_peer(args.peer_python, "lingam_fit", arrays, method="rcd").values()
            names = frames[0].columns
            found = [
                {
                    frozenset(names[pair]): "hidden" if pair in each["hidden"] else names[pair[0]]
                    for pair in each["arrows"]
                }
                for each in peer
            ]
            theirs = {"Confident arrows right": "", "CPU seconds": np.mean([each["cpu"] for each in peer])}
            lines.append({"Table": "", "Method": "RCD"} | _figures(found, truths) | theirs)
    print_table(lines)


if __name__ == "__main__":
    main()
