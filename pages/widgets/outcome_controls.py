"""Choosing what is to be explained: a column and, for categories, the one that is meant."""

import pandas as pd

from core.questions.fit.target import choices_of_yes, possible_targets

from . import controls, jobs


def choose_outcome(
    label: str, frame: pd.DataFrame, name: str, yes: str | None, *, key: str, help: str
) -> tuple[str, str | None]:
    offered = jobs.run("Looking for outcomes", possible_targets, frame)
    options = [each for each in frame.columns if each in offered or each == name]
    chosen = controls.choose(label, options, name, key=key, help=help)
    levels = jobs.run("Listing the categories", choices_of_yes, frame, chosen)
    if not levels:
        return chosen, None
    meant = controls.choose(
        "Which one",
        levels,
        yes if chosen == name else None,
        key=f"{key}-yes-{chosen}",
        help="The answer is about the chance of this value, against all the others.",
    )
    return chosen, meant
