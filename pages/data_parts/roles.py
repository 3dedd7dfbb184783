"""The sentence that says what the table means, the columns by role, and the controls that change them."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.project import Project
from core.questions.summary.table_text import ROLE_WORDS, columns_by_role, stated_facts
from core.tables.clues.outcome import named_better, possible_outcomes
from core.tables.role_proposal import roles_about
from core.tables.roles import Roles
from core.tables.schema import Table
from core.tables.tidy import as_names
from core.words import quoted
from pages.widgets import jobs, show, state

_MOST_NAMED = 8
_BETTER = {"higher": "Better", "lower": "Worse"}
_COLOURS = {"outcome": "blue", "levers": "green", "consequences": "orange"}


def by_role(frame: pd.DataFrame, roles: Roles) -> None:
    lines = []
    for role, names in columns_by_role(frame, roles).items():
        badges = [f":{_COLOURS.get(role, 'gray')}-badge[{show.plain(name)}]" for name in names[:_MOST_NAMED]]
        if len(names) > _MOST_NAMED:
            badges.append(f":small[and {len(names) - _MOST_NAMED:,} more]")
        if badges:
            lines.append(f":small[**{ROLE_WORDS[role][0]}**]&ensp;{' '.join(badges)}")
    meanings = (f"**{name}:** {meaning}" for name, meaning in ROLE_WORDS.values())
    st.markdown("  \n".join(lines), help="\n\n".join(meanings))


def outcome_question(project: Project, table: Table, roles: Roles) -> None:
    """The one thing that is asked of every upload. Only a sure outcome is preselected."""
    names = jobs.run("Listing the outcomes", possible_outcomes, table, roles.without(as_names(roles.outcome)))
    if not names:
        return
    keys = state.key("outcome"), state.key("better")
    better = roles.better or named_better(roles.outcome)

    def store() -> None:
        outcome = st.session_state[keys[0]]
        chosen = st.session_state.get(keys[1]) if outcome == roles.outcome else None
        _load(project, replace(roles_about(table, roles, outcome), better=chosen))

    with st.container(border=True, horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.selectbox(
            "Which number matters to you?",
            names,
            names.index(roles.outcome) if roles.outcome in names else None,
            key=keys[0],
            on_change=store,
            placeholder="Choose a column",
            help="Every page starts from it. Find causes does not need it.",
            width=220,
        )
        if roles.outcome is None:
            return
        variable = table.schema[roles.outcome]
        more = f"More {quoted(variable.levels[1])} is" if variable.kind == "yes_no" else "More of it is"
        st.segmented_control(
            show.plain(more),
            _BETTER,
            default=better,
            format_func=_BETTER.__getitem__,
            key=keys[1],
            on_change=store,
            help="Advice, and the best setting, then aim that way.",
        )
        if project.choices.roles is None or roles.better != better:
            tip = "Once confirmed, the roles are kept for your next file."
            st.button("That is right", on_click=store, type="primary", icon=":material/check:", help=tip)


def replies(project: Project, roles: Roles) -> None:
    """What the visitor has told Whycast, each with a way to take it back."""
    if not (told := stated_facts(roles)):
        return
    with st.expander(f"What you have told Whycast ({len(told)})", icon=":material/forum:"):
        for place, (sentence, without) in enumerate(told):
            with st.container(horizontal=True, vertical_alignment="center"):
                tip = "Whycast then goes by the table, and asks again if it must."
                forget = project.choose(roles=without)
                st.button(
                    "Take back",
                    f"reply-{place}",
                    tip,
                    state.load,
                    (forget,),
                    type="tertiary",
                    icon=":material/undo:",
                )
                show.text(sentence)


def controls(project: Project, table: Table, roles: Roles) -> None:
    frame = table.frame
    chosen = columns_by_role(frame, roles)
    editable = [role for role in ROLE_WORDS if role != "levers"]
    with st.container(border=True):
        for role, place in zip(editable, [*st.columns(4), *st.columns(3)], strict=True):
            label, meaning = ROLE_WORDS[role]
            key = state.key(f"role-{role}")
            options = {"key": key, "help": meaning, "placeholder": "None"}
            wiring = {"on_change": _assign, "args": (project, table, roles, role, key)}
            if role in ("outcome", "count"):
                index = frame.columns.get_loc(chosen[role][0]) if chosen[role] else None
                place.selectbox(label, frame.columns, index, **options, **wiring)  # type: ignore[call-overload]
            else:
                place.multiselect(label, frame.columns, chosen[role], **options, **wiring)  # type: ignore[call-overload]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Every other column is a possible lever.")
            if project.choices.roles is not None:
                st.button("Propose again", on_click=_load, args=(project, None), help="Forget your changes.")


def _assign(project: Project, table: Table, roles: Roles, role: str, key: str) -> None:
    chosen = st.session_state[key]
    changed = roles_about(table, roles, chosen) if role == "outcome" else roles.assigned(role, chosen)
    if role == "count" and chosen is None:
        changed = replace(changed, count="")
    if role == "consequences" and roles.outcome is not None:
        # A column that is set free is vouched for, or a value that gives the outcome away would put it back.
        freed = [(name, roles.outcome) for name in roles.consequences if name not in chosen]
        kept = [pair for pair in roles.earlier if pair[::-1] not in freed and pair[0] not in chosen]
        changed = replace(changed, earlier=(*kept, *freed))
    _load(project, changed)


def _load(project: Project, roles: Roles | None) -> None:
    state.load(state.with_roles(project, roles))
