"""The sidebar of Find causes."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.causal.columns import default_columns
from core.causal.knowledge import Arrow, Knowledge
from core.causal.settings import MAX_RESAMPLES, METHOD_NAMES, METHODS, CausalSettings
from core.errors import InputError
from core.settings import MAX_SEED
from pages.widgets import controls, show, state

_METHOD_HELP = """\
**Automatic** runs DirectLiNGAM, then searches for a better order. It makes the fewest mistakes.

**DirectLiNGAM** and **ICA-LiNGAM** are the textbook methods.

**PC** and **GES** also work with bell-shaped noise, but leave some edges without a direction."""


def _offered(frame: pd.DataFrame) -> list[str]:
    return [name for name, dtype in frame.dtypes.items() if pd.api.types.is_numeric_dtype(dtype)]


def fitted_to(frame: pd.DataFrame, settings: CausalSettings) -> CausalSettings:
    """The settings without the columns that the table no longer has."""
    offered = _offered(frame)
    columns = settings.columns and tuple(name for name in settings.columns if name in offered)
    knowledge = settings.knowledge and settings.knowledge.about(offered)
    return replace(settings, columns=columns or None, knowledge=knowledge or None)


def search_settings(frame: pd.DataFrame, start: CausalSettings) -> CausalSettings:
    start, usual = fitted_to(frame, start), tuple(default_columns(frame))
    method = controls.choose(
        "Method",
        METHODS,
        start.method,
        key="causes-method",
        help=_METHOD_HELP,
        names=METHOD_NAMES.__getitem__,
    )
    columns = controls.choose_many(
        "Columns",
        _offered(frame),
        start.columns or usual,
        key="causes-columns",
        help="Include anything that might drive two of the others: a cause that is left out misleads.",
    )
    knowledge_box, advanced = st.expander("What you know", bool(start.knowledge)), st.expander("Advanced")
    resamples = advanced.number_input(
        "Resamples",
        0,
        MAX_RESAMPLES,
        start.resamples,
        50,
        key=state.key("causes-resamples"),
        help="Refits on redrawn rows, which show what recurs. 0 skips the verdicts and checks.",
    )
    seed = advanced.number_input(
        "Seed",
        0,
        MAX_SEED,
        start.seed,
        key=state.key("causes-seed"),
        help="The same seed redraws the same rows.",
    )
    settings = CausalSettings(
        None if columns == usual else columns, method, start.knowledge, resamples, seed, start.plain
    )
    with knowledge_box:
        settings = _tiers(_offered(frame), settings)
        _arrows(list(columns), settings)
    return settings


def _tiers(names: list[str], settings: CausalSettings) -> CausalSettings:
    """There is always one empty tier more to fill."""
    known = settings.knowledge or Knowledge()
    tiers: list[tuple[str, ...]] = []
    for index in range(len(names) + 1):
        later = st.session_state.get(state.key(f"causes-tier-{index}"))
        if index > max(1, len(known.tiers)) and not tiers[-1] and not later:
            break
        tiers.append(
            controls.choose_many(
                f"Tier {index + 1}" + (": what comes first" if index == 0 else ""),
                names,
                known.tiers[index] if index < len(known.tiers) and later is None else (),
                key=f"causes-tier-{index}",
                help="Nothing can cause a column in an earlier tier. A column in no tier can go anywhere.",
            )
        )
    return replace(settings, knowledge=replace(known, tiers=tuple(tiers)) or None)


def _arrows(names: list[str], settings: CausalSettings) -> None:
    if len(names) >= 2:
        cause = controls.choose("Arrow from", names, None, key="causes-from", help="The cause.")
        others = [name for name in names if name != cause]
        effect = controls.choose("Arrow to", others, None, key="causes-to", help="The effect.")
        arrow_buttons(settings, (cause, effect), "sidebar")
    known = settings.knowledge or Knowledge()
    for kind in ("required", "forbidden"):
        for index, arrow in enumerate(arrows := getattr(known, kind)):
            label = show.plain(f"{kind.capitalize()}: {arrow[0]} → {arrow[1]}")
            if st.button(label, f"{kind}-{index}", "Remove this.", icon=":material/close:", type="tertiary"):
                rest = replace(known, **{kind: arrows[:index] + arrows[index + 1 :]})
                state.override(causes=replace(settings, knowledge=rest or None))


def arrow_buttons(settings: CausalSettings, arrow: Arrow, place: str, *, turnable: bool = False) -> None:
    """Buttons that add to the user's knowledge. A contradiction is refused, and changes nothing."""
    known = settings.knowledge or Knowledge()
    actions = [
        ("Require", "required", arrow, "Put this direct arrow in the graph, as your knowledge."),
        (
            "Forbid",
            "forbidden",
            arrow,
            "Rule out this direct arrow. Paths through other columns stay possible.",
        ),
        ("Require the reverse", "required", arrow[::-1], "You know that it points the other way."),
    ]
    row = st.container(horizontal=True)
    for label, kind, added, tip in actions[: 2 + turnable]:
        if row.button(label, f"{place}-{label}", tip):
            try:
                more = replace(known, **{kind: (*getattr(known, kind), added)})
            except InputError as contradiction:
                show.error(str(contradiction))
            else:
                state.override(causes=replace(settings, knowledge=more))
