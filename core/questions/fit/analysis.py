"""Fitting a curve to a table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from ...methods.basis_regression.linear import Method
from ...runtime.progress import Progress, silent
from ...runtime.threads import one_blas_thread
from ...stats.bases import Basis
from ...tables.cases import cases_of
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import as_names, require_columns
from ...tables.variables import Variable
from .auto import fit_auto
from .base import Fit
from .classic import fit_classic
from .settings import FitSettings


@one_blas_thread()
def fit_curve(
    frame: pd.DataFrame | Table,
    target: Any,
    inputs: Iterable[Any],
    *,
    basis: Basis | Literal["auto"] = "polynomial",
    size: int | None = None,
    method: Method = "bayes",
    width: float = 1.0,
    penalty: float | None = None,
    yes: Any = None,
    categories: Iterable[Any] | None = None,
    roles: Roles | None = None,
    progress: Progress = silent,
) -> Fit:
    """Fit target = constant + a curve for each number or date + an offset for each category + noise.

    With `basis="auto"` each input earns its own shape, pairs can interact, and the target can be yes/no, or
    the one category that `yes` names. `categories` are the inputs whose numbers are only codes, such as a
    shop's. The other options are for the classic bases.

    `size` is the number of basis functions per input; None has it chosen, by evidence for "bayes" and by
    leave-one-out error for "ml" and "ridge". `width` is that of a Gaussian or sigmoid function, in multiples
    of the distance between centres. `penalty` is ridge's; None has it chosen by leave-one-out error.
    Of `roles`, only what they state of the rows and measures is used.
    """
    names = tuple(dict.fromkeys(as_names(inputs)))
    codes = as_names(categories)
    settings = FitSettings(target, names, basis, size, method, width, penalty, yes, codes or None)
    require_columns(as_table(frame).frame, (*settings.columns_used, *codes))
    cases = cases_of(frame, roles, target, lever=names[0] if len(names) == 1 else None)
    settings = replace(settings, inputs=tuple(name for name in names if name != cases.count))
    table = cases.table.declare(Variable(name, "category") for name in codes if name in settings.inputs)
    fit = (
        fit_auto(table, settings, progress)
        if basis == "auto"
        else fit_classic(table, settings, basis, progress)
    )
    return replace(fit, positions=cases.positions[fit.positions], notes=(*cases.notes, *fit.notes))
