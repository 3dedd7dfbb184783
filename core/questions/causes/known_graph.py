"""A graph that the user brings: arrows in a CSV or a DOT file."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Any

from ...errors import InputError
from ...tables.reading.reader import read_table
from ...words import named, quoted
from .arrow_text import HIDDEN
from .knowledge import Arrow

_MOST_BYTES = 200_000


def read_arrows(name: str, content: bytes, columns: Iterable[str]) -> tuple[Arrow, ...]:
    """In the columns' own names. Edges with no direction, and those from a hidden cause, are passed over."""
    if len(content) > _MOST_BYTES:
        raise InputError(
            f"{quoted(name)} is too large for a list of arrows. Give a file with a cause and an effect "
            "in each row."
        )
    own = {str(column).strip().casefold(): column for column in columns}
    found = (
        _from_dot(name, content)
        if PurePath(name).suffix.lower() in (".dot", ".gv")
        else _from_rows(content, own)
    )
    arrows = [
        (cause.strip(), effect.strip())
        for cause, effect in found
        if cause.strip("()").casefold() != HIDDEN.casefold()
    ]
    if unknown := dict.fromkeys(end for arrow in arrows for end in arrow if end.casefold() not in own):
        raise InputError(
            f"The table has no column {named(unknown, joiner='or')}, which {quoted(name)} names. Use "
            "the columns' own names."
        )
    if not arrows:
        raise InputError(
            f"There is no arrow in {quoted(name)}. Give a cause and an effect in each row, or a DOT "
            "file with “a -> b”."
        )
    return tuple(dict.fromkeys((own[a.casefold()], own[b.casefold()]) for a, b in arrows if a != b))


def _from_rows(content: bytes, own: dict[str, str]) -> Iterator[Arrow]:
    """The first two columns, under names or not."""
    frame = read_table(content, header_row=0, keep_all_rows=True, merge_spellings=False).frame.astype("str")
    rows = frame.iloc[:, :2].dropna().to_numpy().tolist() if frame.shape[1] > 1 else []
    for place, (cause, effect) in enumerate(rows):
        if place or cause.strip().casefold() in own or effect.strip().casefold() in own:
            yield cause, effect


def _from_dot(name: str, content: bytes) -> Iterator[Arrow]:
    import pydot

    graphs: list[Any] = pydot.graph_from_dot_data(content.decode("utf-8-sig", "replace")) or []
    if not graphs or graphs[0].get_type() != "digraph":
        raise InputError(
            f"{quoted(name)} cannot be read as a graph of arrows. It should look like: digraph {{ a -> b }}"
        )
    for graph in graphs:
        graphs += graph.get_subgraphs()
    labels = {
        _text(node.get_name()): _text(node.get("label"))
        for graph in graphs
        for node in graph.get_nodes()
        if node.get("label")
    }
    for edge in (
        edge for graph in graphs for edge in graph.get_edges() if _text(edge.get("dir") or "") != "none"
    ):
        causes, effects = (
            [end] if isinstance(end, str) else end["nodes"]
            for end in (edge.get_source(), edge.get_destination())
        )
        yield from (
            (labels.get(_text(a), _text(a)), labels.get(_text(b), _text(b))) for a in causes for b in effects
        )


def _text(name: str) -> str:
    return name[1:-1].replace('\\"', '"').replace("\\\\", "\\") if name.startswith('"') else name
