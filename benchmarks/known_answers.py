"""How often each grade is right, on simulated business tables whose true answers are known.

python -m benchmarks.known_answers [--seeds 40] [--first 0] [--only NAME ...]
"""

from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from core.project import ANALYSES
from core.questions.grading import GRADE_WORDS

from .common import parser, print_table
from .known import effects, patterns, sums  # noqa: F401  They fill KINDS.
from .known.cases import KINDS
from .replying import by_words, settled


def trial(name: str, seed: int) -> dict[str, Any]:
    case = KINDS[name](np.random.default_rng([seed, *name.encode()]))
    found, asked = settled(case.frame, case.question, by_words(case.replies), **case.settings)
    facts = {"kind": name, "question": case.question, "grade": found.grade, "asks": len(asked)}
    return facts | {"answerable": case.answerable, "design": case.design, **case.mark(found)._asdict()}


def _figures(rows: pd.DataFrame) -> dict[str, object]:
    cover = f"{rows['covered'].mean():.1%} of {rows['level'].mean():.0%}" if rows["covered"].count() else ""
    return {
        "Answers": len(rows),
        "Right": f"{rows['right'].mean():.1%}",
        "Wrong signs": rows["wrong_sign"].sum(),
        "Intervals cover": cover,
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=40)
    options.add_argument("--first", type=int, default=0)
    options.add_argument("--only", nargs="+", default=list(KINDS), choices=list(KINDS), metavar="NAME")
    args = options.parse_args()
    seeds = range(args.first, args.first + args.seeds)
    run = import_module(__spec__.name).trial  # By its module's name, so that a worker finds the kinds.
    trials = pd.DataFrame(Parallel(-1)(delayed(run)(name, seed) for name in args.only for seed in seeds))
    print_table(
        [
            {"Kind": name, "Reliable": f"{(rows['grade'] == 'good').mean():.0%}", "Asks": rows["asks"].mean()}
            | _figures(rows)
            for name, rows in trials.groupby("kind", sort=False)
        ]
    )
    print_table(
        [
            {"Question": title, "Grade": words} | _figures(rows)
            for question, title in ANALYSES.items()
            for grade, words in GRADE_WORDS.items()
            if len(rows := trials[(trials["question"] == question) & (trials["grade"] == grade)])
        ]
    )
    designed = trials[trials["design"] != ""]
    idle = designed["kind"].str.contains("without_effect|nothing")
    if len(designed):
        print_table(
            [
                {"Design": design, "Effect": "None" if none else "Some"} | _figures(rows)
                for (design, none), rows in designed.groupby([designed["design"], idle])
            ]
        )
    possible = trials[
        trials["answerable"] & (trials["design"] != "observed") & ~trials["question"].isin(["causes", "best"])
    ]
    print(
        f"Reliable, of the answerable ones but observed effects: {(possible['grade'] == 'good').mean():.0%}"
    )


if __name__ == "__main__":
    main()
