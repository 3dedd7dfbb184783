"""Whether verdicts and intervals mean what they say, on simulations with a known truth."""

from collections.abc import Callable
from itertools import permutations

import numpy as np
import pandas as pd

from benchmarks.common import parser, print_table
from core import discover
from core.questions.causes.simulation import NOISES, random_problem, score, simulate
from core.words import percent

TRIALS = 100


def where_the_model_holds(count: int, rows: int) -> dict[str, object]:
    right = confident = true = 0
    covered = []
    for seed in range(TRIALS // 2):
        frame, weights = random_problem(count, rows, arrows_each=1.25, seed=seed)
        graph, names = discover(frame), list(frame.columns)
        firm = graph.edges[graph.edges["verdict"] == "confident"]
        right, confident, true = (
            right + score(firm, weights).right,
            confident + len(firm),
            true + len(weights),
        )
        direct = np.array([[weights.get((cause, effect), 0) for effect in names] for cause in names])
        totals = np.linalg.inv(np.eye(count) - direct)
        for cause, outcome in permutations(range(count), 2):
            if abs(totals[cause, outcome]) > 1e-9:  # A true zero is covered too easily to count.
                effect = graph.effect(names[cause], names[outcome])
                covered.append(effect.lower <= totals[cause, outcome] <= effect.upper)
    return {
        "table": f"{count} x {rows:,}",
        "confident arrows that are right": f"{right / confident:.1%}",
        "true arrows that are confident": f"{right / true:.1%}",
        "95% intervals that cover": f"{np.mean(covered):.1%}",
    }


def gaussian_pair(seed: int) -> pd.DataFrame:
    return simulate(["x", "y"], {("x", "y"): 0.8}, 1000, noise="gaussian", seed=seed)


def hidden_cause(seed: int, rows: int = 1000, noise: str = "exponential") -> pd.DataFrame:
    weights = {("hidden", "x"): 1.0, ("hidden", "y"): 1.0}
    return simulate(["hidden", "x", "y"], weights, rows, noise=noise, seed=seed)[["x", "y"]]


def binary_outcome(seed: int) -> pd.DataFrame:
    """The chain w, x, y, z, of which z is cut to 0 or 1."""
    frame = simulate(list("wxyz"), {("w", "x"): 0.8, ("x", "y"): 0.8, ("y", "z"): 0.8}, 1000, seed=seed)
    return frame.assign(z=(frame["z"] > 0).astype(int))


def pure_noise(seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    return pd.DataFrame({f"{kind} {copy}": draw(rng, 500) for kind, draw in NOISES.items() for copy in "ab"})


def misled(table: Callable[[int], pd.DataFrame], truth: list[tuple[str, str]]) -> str:
    """The share of tables with a confident arrow that is not in `truth`."""
    tables = (discover(table(seed)).edges.query("verdict == 'confident'") for seed in range(TRIALS))
    return percent(np.mean([score(firm, truth).right < len(firm) for firm in tables]))


def main() -> None:
    parser(__doc__).parse_args()
    print_table([where_the_model_holds(6, 1000), where_the_model_holds(10, 200)])
    traps = {
        "Gaussian pair, 1,000 rows": misled(gaussian_pair, []),
        "skewed hidden cause, 1,000 rows": misled(hidden_cause, []),
        "skewed hidden cause, 300 rows": misled(lambda seed: hidden_cause(seed, 300), []),
        "symmetric hidden cause, 1,000 rows": misled(lambda seed: hidden_cause(seed, noise="uniform"), []),
        "0/1 outcome, 1,000 rows": misled(binary_outcome, [("w", "x"), ("x", "y"), ("y", "z")]),
        "12 columns of noise, 500 rows": misled(pure_noise, []),
    }
    print_table([{"table": name, "misled by a confident arrow": share} for name, share in traps.items()])


if __name__ == "__main__":
    main()
