"""The controls under “What you know”: tiers, and arrows that are required or forbidden."""

from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.questions.causes.knowledge import Arrow, Knowledge
from core.questions.causes.settings import CausalSettings
from pages.widgets import controls, show, state

_TIER_HELP = (
    "Nothing can cause a column in an earlier tier. A column in no tier can go anywhere. "
    "If you fill only one tier, it comes before all the rest or, if it is not tier 1, after them."
)


def editor(offered: list[str], columns: list[str], settings: CausalSettings) -> tuple[CausalSettings, str]:
    """The settings, and any contradiction in the tiers on show, which are then not taken over."""
    known = settings.knowledge or Knowledge()
    contradiction = ""
    try:
        settings = replace(settings, knowledge=replace(known, tiers=_tiers(offered, known)) or None)
    except InputError as error:
        contradiction = str(error)
    if len(columns) >= 2:
        cause = controls.choose("Arrow from", columns, None, key="causes-from", help="The cause.")
        others = [name for name in columns if name != cause]
        effect = controls.choose("Arrow to", others, None, key="causes-to", help="The effect.")
        arrow_buttons(settings, (cause, effect), "sidebar")
    _rules(settings)
    return settings, contradiction


def _tiers(names: list[str], known: Knowledge) -> tuple[tuple[str, ...], ...]:
    """There is always one empty tier more to fill."""
    tiers: list[tuple[str, ...]] = []
    for index in range(len(names) + 1):
        key = f"causes-tier-{index}"
        shown = st.session_state.get(state.key(key))
        if index > max(1, len(known.tiers)) and not tiers[-1] and not shown:
            break
        start = known.tiers[index] if index < len(known.tiers) and shown is None else ()
        label = f"Tier {index + 1}" + (": what comes first" if index == 0 else "")
        tiers.append(controls.choose_many(label, names, start, key=key, help=_TIER_HELP))
    return tuple(tiers)


def _rules(settings: CausalSettings) -> None:
    """A rule that is removed keeps its line, lest the next one slide under a double click."""
    known = settings.knowledge or Knowledge()
    standing = [(kind, arrow) for kind in ("required", "forbidden") for arrow in getattr(known, kind)]
    listed = st.session_state.setdefault(state.key("causes-rules"), {})
    listed |= dict.fromkeys(standing)
    for index, (kind, arrow) in enumerate(listed):
        label = show.plain(f"{kind.capitalize()}: {arrow[0]} → {arrow[1]}")
        gone = (kind, arrow) not in standing
        label, tip = (f"~~{label}~~", "Removed.") if gone else (label, "Remove this.")
        pressed = st.button(
            label, f"causes-rule-{index}", tip, icon=":material/close:", type="tertiary", disabled=gone
        )
        if pressed and not gone:
            rest = replace(known, **{kind: tuple(each for each in getattr(known, kind) if each != arrow)})
            state.remember(causes=replace(settings, knowledge=rest or None))
            st.rerun()


def arrow_buttons(
    settings: CausalSettings, arrow: Arrow, place: str, labels: tuple[str, ...] = ("Require", "Forbid")
) -> None:
    """Buttons that add to the user's knowledge. A contradiction is refused, and changes nothing."""
    known = settings.knowledge or Knowledge()
    actions = {
        "Require": ("required", arrow, "Put this direct arrow in the graph, as your knowledge."),
        "Forbid": (
            "forbidden",
            arrow,
            "Rule out this direct arrow. Paths through other columns stay possible.",
        ),
        "Require the reverse": ("required", arrow[::-1], "You know that it points the other way."),
    }
    row = st.container(horizontal=True)
    for label in labels:
        kind, added, tip = actions[label]
        if row.button(label, f"{place}-{label}", tip):
            with show.refusal():
                more = replace(known, **{kind: (*getattr(known, kind), added)})
                state.override(causes=replace(settings, knowledge=more))
