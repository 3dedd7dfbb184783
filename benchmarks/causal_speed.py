"""How fast causes are found: DirectLiNGAM beside lingam's, large tables, and the whole default analysis."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import ask_peer, parser, peak_megabytes, print_table, timed
from core import discover
from core.methods.lingam.direct import direct_order
from core.questions.causes.simulation import random_problem


def warm_up() -> None:
    discover(random_problem(4, 200)[0], resamples=2)


def measure(count: int, rows: int, method: str, resamples: int) -> dict[str, object]:
    """In a process of its own, so that the peak memory is this table's."""
    warm_up()
    frame, _ = random_problem(count, rows)
    with threadpool_limits(1):
        run = timed(discover, frame, method, resamples=resamples)
    return {
        "table": f"{count} x {rows:,}",
        "analysis": f"{method}, {run.result.resamples} resamples",
        "CPU s": round(run.cpu, 2),
        "wall s": round(run.wall, 2),
        "peak MB": round(peak_megabytes()),
    }


def main() -> None:
    options = parser(__doc__).parse_args()
    if options.peer_python:
        warm_up()
        frame, _ = random_problem(50, 10_000)
        data = ((frame - frame.mean()) / frame.std(ddof=0)).to_numpy().T.copy()
        with threadpool_limits(1):
            runs = [timed(discover, frame, "direct", resamples=0) for _ in range(9)]
            searches = [timed(direct_order, data, np.corrcoef(data), np.zeros((50, 50), bool)) for _ in runs]
        peer = ask_peer(options.peer_python, "lingam_fit", {"x": frame.to_numpy()}, method="direct")["x"]
        same = runs[0].result.order == list(frame.columns[peer["order"]])
        parts = {"whole bare fit": runs, "its search for the order": searches}
        seconds = {part: median(run.cpu for run in timings) for part, timings in parts.items()}
        print(f"lingam takes {peer['cpu']:.1f} CPU s on 50 x 10,000. Same order: {same}\n")
        print_table(
            [
                {"Whycast": part, "CPU s": cpu, "ratio": round(peer["cpu"] / cpu)}
                for part, cpu in seconds.items()
            ]
        )
    cases = [(200, 10_000, "direct", 0), (20, 1_000_000, "direct", 0)]
    cases += [(count, rows, "auto", 200) for count, rows in ((12, 2000), (50, 2000), (200, 2000))]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        print_table([pool.submit(measure, *case).result() for case in cases])


if __name__ == "__main__":
    main()
