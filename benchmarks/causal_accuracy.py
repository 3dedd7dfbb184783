"""How right the graphs are, beside lingam's: on simulations, on real tables, and on pairs."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import ask_peer, parser, print_table
from core import discover, pair_direction
from core.questions.causes.drawing.figure import true_edges
from core.questions.causes.simulation import random_problem, score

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


def simulations(python: Path | None) -> None:
    sizes = product((10, 15, 20), (100, 250, 500), range(5))
    problems = [random_problem(count, rows, seed=100 + index) for index, (count, rows, _) in enumerate(sizes)]
    frames, truths = zip(*problems, strict=True)
    peers = (
        {method: peer_fits(python, list(frames), method) for method in ("direct", "ica")} if python else {}
    )

    def wrong(tables: Iterable[pd.DataFrame]) -> int:
        return sum(score(edges, truth).wrong for edges, truth in zip(tables, truths, strict=True))

    rows = []
    for method in ("auto", "direct", "ica"):
        graphs = [discover(frame, method, resamples=0) for frame in frames]
        rows.append({"method": method, "wrong edges": wrong(graph.edges for graph in graphs)})
        if theirs := peers.get("ica" if method == "ica" else "direct"):
            same = sum(graph.order == order for graph, (order, _) in zip(graphs, theirs, strict=True))
            rows[-1] |= {
                "lingam's": wrong(edges for _, edges in theirs),
                "same order": f"{same} of {len(frames)}",
            }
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


def links_and_directions(edges: pd.DataFrame, truth: pd.DataFrame) -> dict[str, str]:
    """Right / judged. A partial truth judges no link, and only the directions that it speaks of."""
    kinds = truth.get("kind", pd.Series("edge", truth.index))
    true = set(zip(truth["cause"][kinds != "no_edge"], truth["effect"][kinds != "no_edge"], strict=True))

    def directions(some: pd.DataFrame) -> str:
        found = score(some, true)
        return f"{found.right} of {found.right + found.reversed}"

    solid = edges[edges["link"] == "solid"]
    linked = len(solid) - score(solid, true).extra
    return {
        "solid links that are true": "-" if "kind" in truth else f"{linked} of {len(solid)}",
        "true links that are solid": "-" if "kind" in truth else f"{linked} of {len(true)}",
        "their directions right": directions(solid),
        "where a direction is claimed": directions(solid[solid["direction"] != "none"]),
        "where confident": directions(solid[solid["verdict"] == "confident"]),
    }


def real_tables(python: Path | None, folder: Path) -> None:
    wrong, apart = [], []
    for name in REAL:
        frame = pd.read_csv(folder / f"{name}.csv").drop(columns="subject", errors="ignore")
        truth = pd.read_csv(folder / f"{name}.truth.csv")
        found = {"auto": discover(frame).edges, "ica": discover(frame, "ica", resamples=0).edges}
        for method in ("direct", "ica") if python else ():
            found[f"lingam's {method}"] = peer_fits(python, [frame], method)[0][1]
        wrong.append({"table": name} | {label: against(edges, truth) for label, edges in found.items()})
        apart.append({"table": name} | links_and_directions(found["auto"], truth))
    print_table(wrong)
    print_table(apart)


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
    simulations(options.peer_python)
    if options.data:
        real_tables(options.peer_python, options.data / "causal")
        pairs(options.data / "causal" / "pairs")


if __name__ == "__main__":
    main()
