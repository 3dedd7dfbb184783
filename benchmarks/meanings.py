"""How often Whycast settles a fact about a real table wrongly, and how much it asks before a first answer.

python -m benchmarks.meanings --peer-python PYTHON

`meanings.json` is model-labelled. For each table it has the outcome that its source studies, the truthful
reply to each further ask, and a verdict on each fact that Whycast settles.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from core import InputError, read_table
from core.tables.cases import tidied
from core.tables.clues.measures import measure_of
from core.tables.role_proposal import settled_roles
from core.tables.schema import as_table

from .common import parser, print_table, real_tables
from .replying import by_words, settled

SEED, FIRST, COUNT = 0, 660, 120
"""The tables before the first were used to make the rules."""


def settled_facts(frame: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """Each with its kind. Columns that share a measure are one fact."""
    roles = settled_roles(as_table(frame))
    said = {"outcome": roles.outcome, "count": roles.count, "consequences": roles.consequences}
    said["time and groups"] = (roles.time or roles.groups) and (roles.time, roles.groups)
    yield from ((kind, f"{kind}: {value}") for kind, value in said.items() if value)
    table, notes = tidied(frame, roles)
    yield from (("repeats", "repeats: copies") for note in notes if note.kind == "copies")
    measures: dict[str, list[str]] = {}
    for name in frame.columns.difference([*roles.time_columns, *roles.groups, *roles.ignored], sort=False):
        if table.schema[name].kind == "number" and not (found := measure_of(table, name)).is_open:
            measures.setdefault(str(found.measure), []).append(name)
    yield from (("measure", f"{measure}: {', '.join(names)}") for measure, names in measures.items())


def count_asks(frame: pd.DataFrame, replies: Mapping[str, str]) -> int:
    """Before What changed answers, if the table has a time, or else Drivers."""
    question = "change" if settled_roles(as_table(frame)).time else "drivers"
    return len(settled(frame, question, by_words(replies))[1])


def main() -> None:
    labels = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))
    verdicts: Counter[tuple[str, bool | None]] = Counter()
    asks = []
    for name, content in list(real_tables(parser(__doc__).parse_args().peer_python, SEED, FIRST + COUNT))[
        FIRST:
    ]:
        frame, own = read_table(content).frame, labels[name]
        verdicts.update((kind, own["facts"].get(fact)) for kind, fact in settled_facts(frame))
        if own["replies"]:
            with suppress(InputError):  # Such as for a table too short to compare two spans.
                asks.append(count_asks(frame, own["replies"]))
    columns = {"Right": True, "Wrong": False, "Not labelled": None}
    kinds = dict.fromkeys(kind for kind, _ in verdicts)
    print_table(
        [
            {"Settled": kind} | {title: verdicts[kind, each] for title, each in columns.items()}
            for kind in kinds
        ]
    )
    print_table(
        [
            {"Tables": len(asks), "Median": np.median(asks)}
            | {f"{count} asks": tables for count, tables in sorted(Counter(asks).items())}
        ]
    )


if __name__ == "__main__":
    main()
