"""Where did it start? Beside z-scores, and DoWhy's gcm on the graph that Whycast found.

python -m benchmarks.source [--data DIR] [--peer-python PYTHON] [--first 100] [--seeds 60]
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import ask_peer, parser, print_table, timed
from core import find_source, read_table
from core.questions.causes.simulation import random_problem
from core.questions.source.result import Source

ROWS, ODD = 1030, range(1000, 1030)
FAULTS = {
    "plant_fault1": ("A feed", "AC feed", "A feed valve", "AC feed valve"),
    "plant_fault4": ("Reactor CW valve", "Reactor temp", "Reactor CW out temp"),
    "plant_fault6": ("A feed", "A feed valve"),
    "plant_fault7": ("AC feed", "AC feed valve"),
    "plant_fault12": ("Condenser CW out temp", "Condenser CW valve", "Separator temp"),
    "plant_normal": (),
    "pump": ("Volume Flow RateRMS",),
}
"""The right columns are model-labelled, from the published description of each fault."""


def faulty(kind: str, seed: int, noise: str = "mixed", count: int = 15) -> tuple[pd.DataFrame, str | None]:
    """In the last rows one column's noise is shifted by two deviations or tripled, or an arrow into it
    turns."""
    frame, weights = random_problem(count, ROWS, arrows_each=1.5, noise=noise, seed=seed)
    names, rng = list(frame), np.random.default_rng(seed)
    direct = np.array([[weights.get((a, b), 0.0) for b in names] for a in names])
    values = frame.to_numpy(copy=True)
    errors = values - values @ direct
    at = rng.choice(np.flatnonzero(direct.any(axis=0)) if kind == "relationship" else count)
    if kind == "level":
        errors[ODD, at] += 2 * errors[:, at].std() * rng.choice([-1, 1])
    elif kind == "spread":
        errors[ODD, at] *= 3
    elif kind == "relationship":
        direct[np.abs(direct[:, at]).argmax(), at] *= -1
    values[ODD] = errors[ODD] @ np.linalg.inv(np.eye(count) - direct)
    return pd.DataFrame(values, columns=names), None if kind == "nothing" else names[at]


def by_z_scores(found: Source) -> list[str]:
    usual, odd = found.values[found.usual], found.values[found.odd]
    return ((odd.mean() - usual.mean()) / usual.std()).abs().sort_values(ascending=False).index.tolist()


def by_dowhy(python: Path, every: list[Source]) -> list[dict[str, Any]]:
    arrays = {}
    for place, found in enumerate(every):
        assert found.graph
        names = found.graph.model.names
        arrays |= {
            f"usual{place}": found.values[names][found.usual].to_numpy(),
            f"odd{place}": found.values[names][found.odd].to_numpy(),
            f"arrows{place}": found.graph.model.fit.weights != 0,
        }
    results = ask_peer(python, "dowhy_source", arrays, count=len(every))
    return [
        each | {"order": [found.graph.model.names[at] for at in each["order"]]}
        for found, each in zip(every, results, strict=True)
        if found.graph
    ]


def simulated(kind: str, noise: str, seeds: range, python: Path | None) -> dict[str, Any]:
    frames, truths = zip(*(faulty(kind, seed, noise) for seed in seeds), strict=True)
    given, sought = ([find_source(frame, odd) for frame in frames] for odd in (ODD, None))

    def first(names: Any) -> str:
        return f"{sum(name == truth for name, truth in zip(names, truths, strict=True))} of {len(truths)}"

    def named(found: Source) -> str | None:
        return found.table["column"][0] if found.table["clear"].any() else None

    wrong = kind != "nothing"
    return {
        "What changed": f"{kind}, {noise} noise",
        "Whycast": first(map(named, given)),
        "Its kind": f"{sum(each.table['kind'][0] == kind for each in given)}" if wrong else "",
        "With no span given": first(map(named, sought)),
        "z-scores": first(by_z_scores(each)[0] for each in given) if wrong else "",
        "DoWhy": first(each["order"][0] for each in by_dowhy(python, given)) if wrong and python else "",
    }


def real(data: Path, python: Path | None) -> None:
    lines = []
    for name, right in FAULTS.items():
        frame = read_table(data / "process" / f"{name}.csv").frame
        run = timed(find_source, frame)
        found = run.result

        def place(order: list[str], right: tuple[str, ...] = right) -> object:
            return next((rank for rank, each in enumerate(order, 1) if each in right), "")

        seen = found.start is not None
        lines.append(
            {
                "Table": name,
                "Span found": f"{found.start} to {found.end}" if seen else "none",
                "Whycast": place(found.table["column"].tolist()) if seen else "",
                "z-scores": place(by_z_scores(found)) if seen else "",
                "DoWhy": place(by_dowhy(python, [found])[0]["order"]) if seen and python else "",
                "CPU seconds": round(run.cpu, 1),
            }
        )
    print_table(lines)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--first", type=int, default=100)
    options.add_argument("--seeds", type=int, default=60)
    args = options.parse_args()
    seeds = range(args.first, args.first + args.seeds)
    cases = [
        ("level", "gaussian"),
        *((kind, "mixed") for kind in ("level", "spread", "relationship", "nothing")),
    ]
    print_table([simulated(*case, seeds, args.peer_python) for case in cases])
    if args.data:
        real(args.data, args.peer_python)


if __name__ == "__main__":
    main()
