"""The controls for a comparison of like rows: the move, and what to hold fixed."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.questions.effect.observed.answer import proposal_of, question_of
from core.questions.effect.observed.move import move_of
from core.questions.effect.observed.result import LikeRows
from core.questions.effect.settings import Among, EffectSettings
from core.questions.effect.values import has_levels, is_yes_no, measured
from core.words import quoted, unit_step
from pages.widgets import controls, jobs, show, state


def among(work: state.Workspace, settings: EffectSettings) -> EffectSettings:
    lever = measured(work.prepared, settings.lever)
    if not has_levels(lever):
        return replace(settings, among=None)
    treated = quoted(lever.levels[1]) if is_yes_no(lever) else "the second value"
    names: dict[Among | None, str] = {
        None: "As the rows allow",
        "all": "All rows",
        "treated": f"The rows that have {treated}",
    }
    tip = "Whom the effect is averaged over: everyone (the ATE), or the treated (the ATT)."
    return replace(
        settings,
        among=controls.choose(
            "Among", names, settings.among, key=f"what-if-among-{settings.lever}", help=tip
        ),
    )


def move(result: LikeRows, settings: EffectSettings) -> None:
    """From and to. They start from the result, so they are drawn after it, and act through a callback."""
    lever = result.lever
    made = move_of(result, settings.move)
    ends = made.start, made.end
    keys = [state.key(f"what-if-{end}-{settings.lever}-{settings.outcome}-{ends}") for end in ("from", "to")]

    def store() -> None:
        typed = [st.session_state[key] for key in keys]
        if not lever.levels:
            typed = [each and each / controls.typed_scale(lever.unit_of_numbers) for each in typed]
        start, end = (usual if own is None else own for own, usual in zip(typed, ends, strict=True))
        if start == end:  # Choosing the other end's value swaps the two.
            start, end = ends[::-1]
        state.load(state.project().choose(effect=replace(settings, move=(start, end))))

    for column, label, value, key in zip(st.columns(2), ("From", "To"), ends, keys, strict=True):
        options: dict[str, Any] = {
            "key": key,
            "on_change": store,
            "help": f"The effect is that of moving {show.plain(lever.name)} from one value to the other.",
        }
        options["placeholder"] = "Any"  # An answer per unit holds wherever the lever starts.
        if lever.levels:
            levels = list(result.curve.index)
            column.selectbox(label, levels, None if made.step else levels.index(value), str, **options)
        else:
            step = unit_step(result.seen[0].std())
            with column:
                controls.number(
                    label, None if made.step else float(value), lever.unit_of_numbers, step=step, **options
                )
    if settings.move is not None and st.button(
        "Use a typical change", type="tertiary", icon=":material/undo:"
    ):
        state.override(effect=replace(settings, move=None))


def held_fixed(work: state.Workspace, settings: EffectSettings) -> EffectSettings:
    """What came after the lever is left free, and the rest is held fixed. Or the user lists all that is."""
    lever = settings.lever
    proposal = proposal_of(question_of(work.table, replace(settings, adjust_for=None)), jobs.run)
    if not proposal.reasons:
        return settings
    tip = "List the columns yourself. The groups and the time are always held fixed."
    if st.toggle(
        "Hold only these fixed",
        settings.adjust_for is not None,
        key=state.key(f"what-if-only-{lever}"),
        help=tip,
    ):
        start = proposal.held if settings.adjust_for is None else settings.adjust_for
        tip = "Choose what came before the lever, and may have moved both it and the outcome."
        held = controls.choose_many(
            "Held fixed",
            proposal.reasons,
            start,
            key=f"what-if-held-{lever}",
            help=tip,
            placeholder="Nothing",
        )
        return replace(
            settings, adjust_for=held, after=tuple(name for name in settings.after if name not in held)
        )
    after = proposal.because("follows_lever", "stage", "after_background")
    chosen = controls.choose_many(
        show.plain(f"Came after {lever}"),
        [name for name, why in proposal.reasons.items() if why not in ("restates", "follows_outcome")],
        after,
        key=f"what-if-after-{lever}-{after}",
        placeholder="Nothing",
        help="What the lever could have changed is left free, as holding it fixed would hide part of the "
        "effect. The rest is held fixed. Every outcome, and Find causes, use this order.",
    )
    if set(chosen) != set(after):
        own = work.table.own_name
        pairs = [
            *((own(lever), own(name)) for name in chosen),
            *((own(name), own(lever)) for name in after if name not in chosen),
        ]
        state.override(
            roles=work.table.stated.ordered(*pairs), effect=replace(settings, adjust_for=None, after=())
        )
    return replace(settings, adjust_for=None)
