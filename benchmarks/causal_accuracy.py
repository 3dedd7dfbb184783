"""How right the graphs are, beside lingam's: on simulations, on real tables, and on pairs."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import ask_peer, parser, print_table
from core import discover, pair_direction
from core.causal.simulation import random_problem, score
from core.figures.graph import true_edges

REAL = ("sachs_853", "sachs_7466", "netsim2", "auto_mpg", "airfoil", "wine_red")


def peer_fits(python: Path, frames: list[pd.DataFrame], method: str) -> list[tuple[list[str], pd.DataFrame]]:
    """lingam's order and edges for each standardised table."""
    arrays = {
        str(index): ((frame - frame.mean()) / frame.std()).to_numpy() for index, frame in enumerate(frames)
    }
    fits = ask_peer(python, "lingam_fit", arrays, method=method).values()
    return [
        (
            list(frame.columns[fit["order"]]),
            true_edges(tuple(frame.columns[arrow]) for arrow in fit["arrows"]),
        )
        for frame, fit in zip(frames, fits, strict=True)
    ]


def simulations(python: Path) -> None:
    sizes = product((10, 15, 20), (100, 250, 500), range(5))
    problems = [random_problem(count, rows, seed=100 + index) for index, (count, rows, _) in enumerate(sizes)]
    frames, rows = [frame for frame, _ in problems], []
    peers = {method: peer_fits(python, frames, method) for method in ("direct", "ica")}
    for method in ("auto", "direct", "ica"):
        graphs = [discover(frame, method, resamples=0) for frame in frames]
        theirs = peers["ica" if method == "ica" else "direct"]
        ours = sum(
            score(graph.edges, truth).wrong for graph, (_, truth) in zip(graphs, problems, strict=True)
        )
        wrong = sum(
            score(edges, truth).wrong for (_, edges), (_, truth) in zip(theirs, problems, strict=True)
        )
        same = sum(graph.order == order for graph, (order, _) in zip(graphs, theirs, strict=True))
        row = {"method": method, "wrong edges": ours, "lingam's": wrong, "ratio": round(ours / wrong, 2)}
        rows.append(row | {"same order": f"{same} of {len(frames)}"})
    print_table(rows)


def against(edges: pd.DataFrame, truth: pd.DataFrame) -> str:
    """Wrong edges / precision / recall. Against a partial truth, only arrows that it speaks of count."""
    kinds = truth.get("kind", pd.Series("edge", truth.index))
    true, later, apart = (
        set(zip(truth["cause"][kinds == kind], truth["effect"][kinds == kind], strict=True))
        for kind in ("edge", "order", "no_edge")
    )
    found = set(zip(edges["cause"], edges["effect"], strict=True))
    if "kind" in truth:
        false = {arrow for arrow in found if arrow in apart or arrow[::-1] in true | later | apart}
        missing = {arrow for arrow in true if not {arrow, arrow[::-1]} & found}
        wrong, judged = len(false) + len(missing), false | found & (true | later)
        right = len(judged - false)
    else:
        wrong, judged, right = score(edges, true).wrong, found, len(found & true)
    precision = f"{right / len(judged):.2f}" if judged else "-"
    return f"{wrong} / {precision} / {f'{len(found & true) / len(true):.2f}' if true else '-'}"


def real_tables(python: Path, folder: Path) -> None:
    frames = [pd.read_csv(folder / f"{name}.csv").drop(columns="subject", errors="ignore") for name in REAL]
    rows = []
    peers = (peer_fits(python, frames, method) for method in ("direct", "ica"))
    for name, frame, (_, theirs), (_, their_ica) in zip(REAL, frames, *peers, strict=True):
        truth, edges = pd.read_csv(folder / f"{name}.truth.csv"), discover(frame).edges
        firm = edges[edges["verdict"] == "confident"]
        row = {"table": name, "auto": against(edges, truth), "lingam": against(theirs, truth)}
        row["ica"] = against(discover(frame, "ica", resamples=0).edges, truth)
        row["lingam's ICA"] = against(their_ica, truth)
        rows.append(row | {"confident": f"{len(firm)} of {len(edges)}"})
    print_table(rows)


def pairs(folder: Path) -> None:
    truth, rng, results = pd.read_csv(folder / "truth.csv"), np.random.default_rng(0), []
    for pair in truth.itertuples():
        names = dict(zip("xy", rng.permutation(["a", "b"]).tolist(), strict=True))
        result = pair_direction(pd.read_csv(folder / f"{pair.pair}.csv").rename(columns=names), "a", "b")
        results.append((result.cause == names[pair.cause], result.verdict == "confident"))
    right, confident = np.array(results).T
    row = {"pairs": len(truth), "weighted accuracy": np.average(right, weights=truth["weight"])}
    print_table([row | {"confident": int(confident.sum()), "of those right": int(right[confident].sum())}])


def main() -> None:
    options = parser(__doc__).parse_args()
    if options.peer_python:
        simulations(options.peer_python)
    if options.peer_python and options.data:
        real_tables(options.peer_python, options.data / "causal")
    if options.data:
        pairs(options.data / "causal" / "pairs")


if __name__ == "__main__":
    main()
