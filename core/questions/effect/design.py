"""How a lever seems to have been decided. The table can suggest that, and only the user can say."""

from ...errors import InputError
from ...tables.roles import Design, Roles
from ...tables.schema import Table
from ...tables.time.structure import is_series
from .experiment.analysis import other_columns
from .experiment.balance import unbalanced
from .experiment.trial import has_arms, trial_of
from .rollout.schedule import looks_like_rollout
from .settings import EffectSettings
from .values import ends_of

_BALANCED = 0.01


def stated_design(settings: EffectSettings, roles: Roles) -> Design | None:
    if settings.starts:
        return "rollout"
    implied: Design | None = "random" if settings.by else None if settings.adjust_for is None else "observed"
    return settings.design or roles.designs.get(settings.lever) or implied


def likely_design(table: Table, settings: EffectSettings, roles: Roles) -> Design:
    """A lever looks random if it is balanced on everything but what follows the outcome."""
    if looks_like_rollout(table, settings.lever, roles):
        return "rollout"
    if not has_arms(table, settings.lever):
        return "observed"
    try:
        trial = trial_of(table, *ends_of(table, settings), roles)
    except InputError:
        return "observed"
    # A promotion that comes and goes within each shop's series is more often planned than drawn.
    if (
        roles.time
        and not (trial.per or trial.unit)
        and is_series(table.frame, roles)
        and settings.lever not in roles.groups
    ):
        return "observed"
    names = other_columns(table, trial, settings, roles)
    groups = [
        name
        for name in roles.groups
        if name not in (settings.lever, trial.unit) and table.schema[name].levels
    ]
    return "observed" if unbalanced(table, trial, [*names, *groups], _BALANCED) else "random"
