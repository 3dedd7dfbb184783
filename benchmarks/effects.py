"""Effects by adjustment, beside DoubleML: real tables, coverage on simulated ones, and speed."""

from pathlib import Path

import numpy as np
import pandas as pd

from core import estimate_effect, read_table
from core.questions.grading import GRADE_WORDS
from core.words import number

from .common import ask_peer, parser, print_table, timed
from .effect_tables import KINDS, Simulated

REAL = {
    "infants_1": ("visited", "score", "4.016"),
    "infants_2": ("visited", "score", "4.051"),
    "infants_3": ("visited", "score", "4.099"),
    "job_training": ("trt", "re78", "1,794, among the treated"),
    "quit_smoking": ("quit", "gain", "3.4 to 3.5"),
    "pensions": ("e401k", "nettfa", "about 8 to 9"),
    "smokers": ("smoker", "died", "above 0"),
}
AMONG_TREATED = ["job_training"]
PEER_KINDS = ("Yes/no lever, no effect", "Number, no effect")


def for_peer(frame: pd.DataFrame, lever: str, outcome: str) -> np.ndarray:
    ends = frame[[outcome, lever]].replace({"No": 0, "Yes": 1})
    return np.column_stack([ends, pd.get_dummies(frame.drop(columns=[outcome, lever]))]).astype(float)


def doubleml(python: Path, arrays: dict[str, np.ndarray]) -> dict[str, list[float]]:
    return ask_peer(python, "doubleml_fit", arrays, treated=AMONG_TREATED)


def interval(estimate: float, lower: float, upper: float) -> str:
    return f"{number(estimate)} ({number(lower)} to {number(upper)})"


def real(data: Path, python: Path | None) -> None:
    frames = {name: read_table(data / "effects" / f"{name}.csv").frame for name in REAL}
    peer = (
        doubleml(python, {name: for_peer(frames[name], *REAL[name][:2]) for name in REAL}) if python else {}
    )
    rows = []
    for name, (lever, outcome, reference) in REAL.items():
        others = list(frames[name].columns.drop([lever, outcome]))
        run = timed(
            estimate_effect,
            frames[name],
            lever,
            outcome,
            others,
            "treated" if name in AMONG_TREATED else "all",
        )
        row = {"Table": name, "Reference": reference, "Raw": number(run.result.naive)}
        row |= {
            "Whycast": interval(*run.result.change),
            "Grade": GRADE_WORDS[run.result.grade],
            "CPU s": number(run.cpu, 2),
        }
        if peer:
            row |= {"DoubleML": interval(*peer[name][:3]), "Its CPU s": number(peer[name][3], 2)}
        rows.append(row)
    print_table(rows)


def scored(truths: list[float], changes: list[list[float]]) -> dict[str, object]:
    estimate, lower, upper = np.transpose(changes)[:3]
    covered = np.mean((lower <= truths) & (truths <= upper))
    return {
        "Tables": len(truths),
        "Covered": f"{covered:.1%} ± {100 * np.sqrt(covered * (1 - covered) / len(truths)):.1f}",
        "Bias": f"{np.mean(estimate - truths):+.3f}",
        "RMS error": f"{np.sqrt(np.mean((estimate - truths) ** 2)):.3f}",
        "Median width": f"{np.median(upper - lower):.3f}",
    }


def answer(table: Simulated) -> list[float]:
    effect = estimate_effect(table.frame, "lever", "outcome", **table.options)
    return list(effect.between(*table.move) if table.move else effect.change)


def coverage(repeats: int, peer_repeats: int, size: int, python: Path | None) -> None:
    rows = []
    for kind, make in KINDS.items():
        tables = [make(np.random.default_rng(seed), size) for seed in range(repeats)]
        truths = [table.truth for table in tables]
        rows.append({"Simulation": kind} | scored(truths, [answer(table) for table in tables]))
        if python and kind in PEER_KINDS:
            arrays = {
                str(at): for_peer(each.frame, "lever", "outcome")
                for at, each in enumerate(tables[:peer_repeats])
            }
            rows.append(
                {"Simulation": "The same, by DoubleML"}
                | scored(truths[:peer_repeats], [*doubleml(python, arrays).values()])
            )
    print_table(rows)


def speed(python: Path | None) -> None:
    rows = []
    for kind in PEER_KINDS:
        table = KINDS[kind](np.random.default_rng(0), 10_000)
        row: dict[str, object] = {"10,000 rows": kind, "CPU s": number(timed(answer, table).cpu, 2)}
        if python:
            row["DoubleML"] = number(
                doubleml(python, {"table": for_peer(table.frame, "lever", "outcome")})["table"][3], 2
            )
        rows.append(row)
    print_table(rows)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--repeats", type=int, default=150, help="simulated tables of each kind")
    options.add_argument("--peer-repeats", type=int, default=40, help="how many of those DoubleML gets")
    options.add_argument("--rows", type=int, default=600)
    chosen = options.parse_args()
    answer(KINDS[PEER_KINDS[0]](np.random.default_rng(0), 300))  # Imports are not timed.
    if chosen.data:
        real(chosen.data, chosen.peer_python)
    speed(chosen.peer_python)
    if chosen.repeats:
        coverage(chosen.repeats, chosen.peer_repeats, chosen.rows, chosen.peer_python)


if __name__ == "__main__":
    main()
