"""Predictions for new rows, in the columns and units of the user's own file.

A column whose log was taken on the Data page is asked for, and answered, without the log.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...tables.tidy import require_columns
from ...tables.variables import Variable
from .base import Fit
from .cells import folded, numbers
from .classic import CurveFit
from .target import Target
from .terms import Curve, Term


def is_logged(variable: Variable) -> bool:
    return variable.transforms == ("log",) and not variable.delay


def own_name(variable: Variable) -> Any:
    return variable.source if is_logged(variable) else variable.name


def own_variable(variable: Variable) -> Variable:
    return replace(variable, name=own_name(variable), transforms=()) if is_logged(variable) else variable


def own_target(target: Target) -> Target:
    return replace(target, variable=own_variable(target.variable))


def unlogged(variable: Variable, value: Any) -> Any:
    """A value of the fitted column as the user's file has it, to 12 digits, so that 3 is not 2.999…"""
    if not is_logged(variable):
        return value
    with np.errstate(over="ignore"):
        scale = 10.0 ** (11 - np.clip(np.floor(value / np.log(10)), -280, 280))
        return np.round(np.exp(value) * scale) / scale


def without_logs(fit: Fit, frame: pd.DataFrame) -> pd.DataFrame:
    """Rows of the table that was fitted, with the fit's logged columns as the user's file has them."""
    logged = [each for each in fit.variables if is_logged(each) and own_name(each) not in frame]
    frame = frame.assign(**{each.name: unlogged(each, frame[each.name]) for each in logged})
    return frame.rename(columns={each.name: own_name(each) for each in logged})


def own_value(term: Term, encoded: float) -> Any:
    """One encoded value as the user would type it."""
    return unlogged(term.variable, term.decode(np.array([encoded]))[0])


def typical_values(fit: Fit) -> np.ndarray:
    """Encoded: a middling observed value of each number or date, and each category's commonest."""
    known = (x[~np.isnan(x)] for x in fit.values)
    return np.array(
        [
            np.quantile(x, 0.5, method="lower")
            if isinstance(term, Curve)
            else np.bincount(x.astype(int)).argmax()
            for term, x in zip(fit.terms, known, strict=True)
        ]
    )


def typical_row(fit: Fit) -> np.ndarray:
    """Encoded: the real row nearest to the `typical_values`, which may never occur together."""
    typical = typical_values(fit)
    row = fit.values[:, fit.neighbours().by_distance(typical)[0]]
    return np.where(np.isnan(row), typical, row)


def encode_new(fit: Fit, frame: pd.DataFrame) -> np.ndarray:
    """`fit.encode`, for a table whose headers may differ in case, and whose columns are not logged."""
    spelt = {folded(name): name for name in frame.columns}

    def found(name: Any) -> Any:
        return name if name in frame else spelt.get(folded(name), name)

    names = [found(term.name) for term in fit.terms]
    names = [
        name if name in frame else found(own_name(term.variable))
        for name, term in zip(names, fit.terms, strict=True)
    ]
    require_columns(frame, names)
    return np.array([_encode(term, frame[name]) for term, name in zip(fit.terms, names, strict=True)])


def _encode(term: Term, column: pd.Series) -> np.ndarray:
    if folded(column.name) == folded(term.name):
        return term.encode(column)
    x = numbers(column)
    return np.log(x, out=np.full(len(x), np.nan), where=x > 0)


def predictions(fit: Fit, frame: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """By row: mean; lower and upper, for a new observation; curve_lower and curve_upper; and a remark."""
    values = encode_new(fit, frame)
    curve = fit.interval(values, level, noise=False).drop(columns="mean").add_prefix("curve_")
    table = unlogged(fit.target.variable, fit.interval(values, level).join(curve))
    return table.assign(remark=_remarks(fit, values))


def _remarks(fit: Fit, values: np.ndarray) -> pd.Series:
    """Why a row's prediction is not to be relied on."""
    remarks = np.full(values.shape[1], "", dtype=object)
    for term, x, fitted in zip(fit.terms, values, fit.values, strict=True):
        name = own_name(term.variable)
        if is_logged(term.variable):
            remarks[np.isnan(x)] += f"{name} is missing, or not above 0. "
        elif isinstance(fit, CurveFit) or not np.isnan(fitted).any():
            remarks[np.isnan(x)] += f"Missing {name}. "
        if isinstance(term, Curve):
            low, high = np.array(term.range) + np.ptp(term.range) * np.array([-1e-9, 1e-9])
            remarks[(x < low) | (x > high)] += f"Outside the fitted range of {name}. "
        else:
            remarks[x < 0] += f"A category of {name} that the fit has not seen. "
    plain = np.flatnonzero(remarks == "")
    remarks[plain[fit.neighbours().unusual(values[:, plain])]] = "No fitted row has a combination like this."
    return pd.Series(remarks, dtype=str).str.rstrip()


def beside(frame: pd.DataFrame, results: dict[str, Any], *, first: bool = False) -> pd.DataFrame:
    """The frame with more columns, none of which takes the place of one of the user's."""
    taken, renamed = set(map(str, frame.columns)), {}
    for name, values in results.items():
        while name in taken:
            name += " (Whycast)"
        renamed[name] = values
    parts = [frame.reset_index(drop=True), pd.DataFrame(renamed)]
    return pd.concat(parts[::-1] if first else parts, axis="columns")


def _title(target: Target) -> str:
    name = own_name(target.variable)
    return f"Chance that {name} is {target.yes}" if target.is_chance else f"Predicted {name}"


def prediction_table(fit: Fit, frame: pd.DataFrame, results: pd.DataFrame | None = None) -> pd.DataFrame:
    """`frame`, then its `predictions` at 95%, under titles for people."""
    results = predictions(fit, frame) if results is None else results
    titles = {"mean": _title(fit.target)}
    if fit.target.is_chance:
        titles |= {"lower": "Chance, lower 95%", "upper": "Chance, upper 95%"}
    else:
        centre = "Typical case" if is_logged(fit.target.variable) else "Average"
        titles |= {"lower": "New observation, lower 95%", "upper": "New observation, upper 95%"}
        titles |= {"curve_lower": f"{centre}, lower 95%", "curve_upper": f"{centre}, upper 95%"}
    return beside(frame, {title: results[key] for key, title in (titles | {"remark": "Remark"}).items()})


def rows_with_predictions(fit: Fit, frame: pd.DataFrame) -> pd.DataFrame:
    """All of `frame`, the table that was fitted, with each row's prediction and what moves it most."""
    values = fit.encode(frame)
    table = unlogged(fit.target.variable, fit.interval(values))
    shares = fit.shares(values)
    names = np.array([*(str(own_name(term.variable)) for term in fit.terms), ""], dtype=object)
    results = {
        _title(fit.target): table["mean"],
        "Lower 95%": table["lower"],
        "Upper 95%": table["upper"],
        "Raised most by": names[np.where(shares.max(axis=0) > 0, shares.argmax(axis=0), -1)],
        "Lowered most by": names[np.where(shares.min(axis=0) < 0, shares.argmin(axis=0), -1)],
    }
    return beside(without_logs(fit, frame), results)
