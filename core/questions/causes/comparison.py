"""The bare fits of all the methods, side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...runtime.progress import Progress, part, silent
from ...runtime.threads import one_blas_thread
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...words import named
from .analysis import graph_of
from .knowledge import Arrow, Knowledge
from .problem import problem_of
from .settings import MAX_COLUMNS, MAX_COLUMNS_OF, METHOD_NAMES, METHODS, CausalSettings
from .simulation import Score, score
from .trust import has_head


@dataclass(frozen=True, eq=False)
class MethodComparison:
    marks: pd.DataFrame
    """A row for each linked pair (first, second), and a column for each method and any "truth".

    A cell is "forward" (first causes second), "backward", "undirected" or "none". The most agreed come first.
    """
    scores: dict[str, Score]
    """Each method against the truth, if that is known."""
    notes: tuple[Note, ...]


@one_blas_thread()
def compare_methods(
    frame: pd.DataFrame | Table,
    knowledge: Knowledge | None = None,
    *,
    columns: Sequence[str] | None = None,
    roles: Roles | None = None,
    longest_delay: int | None = None,
    truth: Iterable[Arrow] = (),
    progress: Progress = silent,
) -> MethodComparison:
    """`truth` is the known arrows. Leaving out one of its columns would change it, so it is then ignored."""
    table = as_table(frame)
    found: dict[str, pd.DataFrame] = {}
    names: list[str] = []
    worded: list[str] = []
    notes = []
    for index, method in enumerate(METHODS):
        if len(names) > (most := MAX_COLUMNS_OF.get(method, MAX_COLUMNS)):
            notes.append(f"{METHOD_NAMES[method]} is left out: it is too slow beyond {most} columns.")
            continue
        stretch = part(progress, index / len(METHODS), (index + 1) / len(METHODS))
        try:
            settings = CausalSettings(columns, method, knowledge, 0, 0, longest_delay)  # type: ignore[arg-type]
            graph = graph_of(problem_of(table, settings, roles), settings, stretch, checked=True)
        except InputError as refusal:
            if not found:
                raise
            notes.append(f"{METHOD_NAMES[method]} is left out. {refusal}")
            continue
        found[method] = graph.edges.assign(directed=has_head(graph.edges)).drop_duplicates(
            ["cause", "effect"]
        )
        names = names or graph.order
        worded = [name for name in names if name not in graph.order]
    if worded:
        notes.append(f"Only the automatic method takes {named(worded)}: the others need numbers.")
    if (knowledge or roles) and "ges" in found:
        notes.append(
            "GES cannot search with the roles or your knowledge, so they were applied to its result."
        )
    true = [(cause, effect) for cause, effect in truth]
    if not {name for arrow in true for name in arrow} <= set(names):
        notes.append(
            "The known arrows are not shown, as the columns in use are not the ones that they describe."
        )
        true = []
    scores = {method: score(edges, true) for method, edges in found.items()} if true else {}

    marks: dict[Arrow, dict[str, str]] = {arrow: {"truth": "forward"} for arrow in true}
    for source, edges in found.items():
        for cause, effect, directed in zip(edges["cause"], edges["effect"], edges["directed"], strict=True):
            turned = (effect, cause) in marks
            mark = "undirected" if not directed else "backward" if turned else "forward"
            marks.setdefault((effect, cause) if turned else (cause, effect), {})[source] = mark
    pairs = sorted(marks, key=lambda pair: (-len(marks[pair]), len(set(marks[pair].values()))))
    sources = [*found, *["truth"] * bool(true)]
    cells = [[*pair, *(marks[pair].get(source, "none") for source in sources)] for pair in pairs]
    shown = pd.DataFrame(cells, columns=["first", "second", *sources]).set_index(["first", "second"])
    return MethodComparison(shown, scores, tuple(Note(text, "comparison", Weight.CONTEXT) for text in notes))
