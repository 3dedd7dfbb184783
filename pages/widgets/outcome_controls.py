"""Choosing what is to be explained: a column and, for categories, the one that is meant."""

from core.questions.fit.target import choices_of_yes, possible_targets
from core.tables.schema import Table

from . import controls, jobs


def choose_outcome(
    label: str, table: Table, name: str, yes: str | None, *, key: str, help: str
) -> tuple[str, str | None]:
    offered = jobs.run("Looking for outcomes", possible_targets, table)
    options = [each for each in table.frame if each in offered or each == name]
    chosen = controls.choose(label, options, name, key=key, help=help)
    levels = jobs.run("Listing the categories", choices_of_yes, table, chosen)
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
