"""The controls under “What you know”: tiers, and arrows that are required or forbidden."""

from dataclasses import replace

import streamlit as st

from core.questions.causes.knowledge import Arrow, Knowledge
from core.questions.causes.known_graph import read_arrows
from core.questions.causes.settings import CausalSettings, KnownGraph
from core.words import counted
from pages.widgets import controls, show, state

_FEWEST_TIERS = 3
_TIER_HELP = (
    "Nothing can cause a column in an earlier tier. A column in no tier can go anywhere. "
    "If you fill only one tier, it comes before all the rest or, if it is not tier 1, after them."
)


def editor(offered: list[str], columns: list[str], settings: CausalSettings) -> None:
    _tiers(offered, settings)
    if len(columns) >= 2:
        cause = controls.choose("Arrow from", columns, None, key="causes-from", help="The cause.")
        others = [name for name in columns if name != cause]
        effect = controls.choose("Arrow to", others, None, key="causes-to", help="The effect.")
        arrow_buttons(settings, (cause, effect), "sidebar")
    _rules(settings)
    _known_graph(offered, settings)


def _tiers(names: list[str], settings: CausalSettings) -> None:
    """They apply together, and there is always an empty one more to fill."""
    known = settings.knowledge or Knowledge()
    with st.form(state.key("causes-tiers"), border=False):
        tiers = tuple(
            controls.choose_many(
                f"Tier {index + 1}" + ": what comes first" * (index == 0),
                names,
                start,
                key=f"causes-tier-{index}",
                help=_TIER_HELP,
            )
            for index, start in enumerate([*known.tiers, *[()] * max(1, _FEWEST_TIERS - len(known.tiers))])
        )
        if st.form_submit_button("Apply the tiers"):
            with show.refusal():
                state.override(causes=replace(settings, knowledge=replace(known, tiers=tiers) or None))


def _known_graph(names: list[str], settings: CausalSettings) -> None:
    tip = "A CSV file with a cause and an effect in each row, or a DOT file. Use the columns' own names."
    file = st.file_uploader(
        "Load a known graph", ["csv", "txt", "dot", "gv"], key=state.key("causes-file"), help=tip
    )
    if state.project().choices.known_graph and st.button(
        "Stop comparing with the known graph", type="tertiary", icon=":material/close:"
    ):
        state.override(known_graph=None)
    if file is None:
        return
    with show.refusal():
        arrows = read_arrows(file.name, file.getvalue(), names)
        show.caption(f"It holds {counted(len(arrows), 'arrow')}.")
        known = settings.knowledge or Knowledge()
        if st.button("Use as knowledge", help="Require each of its arrows."):
            state.override(
                causes=replace(settings, knowledge=replace(known, required=(*known.required, *arrows)))
            )
        if st.button(
            "Compare against it", help="See, under Compare methods, which of its arrows the rows bear out."
        ):
            st.session_state["causes-view"] = "Compare methods"
            state.override(known_graph=KnownGraph(arrows))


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
