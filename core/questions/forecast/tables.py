"""A forecast's results as tables for people: on the page, in the report and in the workbook."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from ...tables.time.panels.panel import Panel
from ...tables.time.panels.subtotals import levels, subtotals
from ...tables.time.panels.totals import has_whole
from ...words import exact_percent
from .backtesting import Backtest
from .checks import series_grades
from .comparison import series_changes
from .filling import Gaps
from .result import Forecast, Patterns
from .settings import METHOD_NAMES
from .text import quantity_of

_MOST_PARTS = 60


def time_title(index: pd.Index) -> str:
    return str(index.name or ("Date" if isinstance(index, pd.DatetimeIndex) else "Step"))


def dated(frame: pd.DataFrame) -> pd.DataFrame:
    """A panel with its times as the first column."""
    return frame.rename_axis(index=time_title(frame.index), columns=None).reset_index(allow_duplicates=True)


def wide_table(result: Forecast) -> pd.DataFrame:
    return dated(result.ongoing(result.mean))


def _bound_titles(result: Forecast) -> tuple[str, str, str]:
    level = exact_percent(result.settings.level)
    return (
        f"Forecast of {result.quantity.name}" if result.quantity else "Forecast",
        f"Lower ({level} band)",
        f"Upper ({level} band)",
    )


def _long(panel: Panel, frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each period and series, with a column for each of the series' keys."""
    index = next(iter(frames.values())).index
    keys = pd.DataFrame(np.repeat(np.array(panel.keys, object), len(index), axis=0), columns=panel.key_names)
    values = pd.DataFrame({title: frame.to_numpy().T.ravel() for title, frame in frames.items()})
    table = pd.concat([keys, values], axis="columns")
    return dated(table.set_axis(index[np.tile(np.arange(len(index)), len(panel.keys))]))


def long_table(result: Forecast) -> pd.DataFrame:
    paths = map(result.ongoing, (result.mean, result.lower, result.upper))
    return _long(result.panel, dict(zip(_bound_titles(result), paths, strict=True)))


def total_table(result: Forecast) -> pd.DataFrame:
    return dated(result.total.set_axis(_bound_titles(result), axis="columns"))


def subtotals_table(result: Forecast) -> pd.DataFrame:
    """A row for each period and each subtotal of every level. A key that is summed over is blank."""
    tables = [result.subtotals(by).reset_index(list(by)) for by in levels(result.panel)]
    table = pd.concat(tables).rename(
        columns=dict(zip(result.total.columns, _bound_titles(result), strict=True))
    )
    keys = [name for name in result.panel.tags if name in table]
    return dated(table[[*keys, *_bound_titles(result)]])


def overall_table(result: Forecast, chosen: Sequence[Hashable | None], title: str = "Series") -> pd.DataFrame:
    """A row for each series, subtotal or total: the whole horizon's figure, with its own band."""
    _, lower, upper = _bound_titles(result)
    summed = [quantity_of(result, each).is_amount for each in chosen]
    figure = (
        "Forecast in all"
        if all(summed)
        else "Forecast, in all or on average"
        if any(summed)
        else "Average forecast"
    )
    table = pd.DataFrame([result.overall(each) for each in chosen]).set_axis(
        [figure, lower, upper], axis="columns"
    )
    table.insert(0, title, ["All series" if each is None else str(each) for each in chosen])
    errors = [result.together(each).past_errors()[0] for each in chosen]
    return table.assign(**{"Past error (%)": 100 * np.array(errors)})


def level_table(result: Forecast, by: tuple[str, ...]) -> pd.DataFrame:
    return overall_table(result, subtotals(result.panel, by), " | ".join(by))


def series_table(result: Forecast) -> pd.DataFrame:
    """A row for each series. The change is against the last comparable period."""
    table = {
        "Series": result.mean.columns.map(str),
        "Average forecast": result.ongoing(result.mean).mean(),
        # Adding zero turns a rounded −0.0 into 0.0.
        "Change (%)": np.round(100 * series_changes(result), 1) + 0.0,
        "Past error (%)": 100 * result.trials.by_series,
        "Reliability": series_grades(result),
    }
    return pd.DataFrame(table).reset_index(drop=True)


def sparklines(result: Forecast) -> list[list[float]]:
    """The latest stretch of each series and then its forecast, in at most 72 means."""
    recent = result.history.iloc[-max(2 * len(result.mean), 24) :]
    path = pd.concat([recent, result.ongoing(result.mean)], ignore_index=True)
    means = path.groupby(path.index // -(-len(path) // 72)).mean().to_numpy().T
    return [row[~np.isnan(row)].tolist() for row in means]


def leaderboard_table(test: Backtest) -> pd.DataFrame:
    board = test.leaderboard
    wins = test.by_series.dropna(how="all").idxmin(axis="columns").value_counts()
    table = {
        "Method": board.index.map(METHOD_NAMES),
        "Error (%)": 100 * board,
        "Best for this many series": wins.reindex(board.index, fill_value=0),
    }
    return pd.DataFrame(table).reset_index(drop=True)


def series_error_table(test: Backtest) -> pd.DataFrame:
    """Errors in percent, the chosen method first."""
    method = test.settings.method
    table = 100 * test.by_series[[method, *test.by_series.columns.drop(method)]].rename(columns=METHOD_NAMES)
    return table.rename(index=str).rename_axis("Series").reset_index()


def loadings_table(patterns: Patterns) -> pd.DataFrame:
    table = (
        patterns.loadings.rename(index=str, columns="Pattern {}".format)
        .rename_axis("Series")
        .rename_axis(columns=None)
    )
    table.insert(0, "Explained (%)", 100 * patterns.explained.to_numpy())
    return table.reset_index()


def oddities_table(gaps: Gaps) -> pd.DataFrame:
    titles = [time_title(gaps.observed.index), "Series", "Value", "Expected", "Usual deviations away"]
    return gaps.oddities.astype({"series": str}).set_axis(titles, axis="columns")


def filled_table(panel: Panel, gaps: Gaps) -> pd.DataFrame:
    """A row for each cell, which says whether it was filled."""
    return _long(panel, {"Value": gaps.filled, "Filled": gaps.observed.isna() & gaps.filled.notna()})


def forecast_tables(result: Forecast) -> dict[str, pd.DataFrame]:
    tables = {
        "Series": series_table(result),
        "Whole horizon": overall_table(result, _main_parts(result)),
        "Forecast": wide_table(result),
        "Forecast with bands": long_table(result),
    }
    if levels(result.panel):
        tables["Subtotals"] = subtotals_table(result)
    return tables | {"Total": total_table(result)} if has_whole(result.panel) else tables


def _main_parts(result: Forecast) -> list[Hashable | None]:
    """The total, the subtotals from the coarsest, and then the series, as far as there is room."""
    panel = result.panel
    groups = [each for level in levels(panel).values() for each in level]
    return [*([None] if has_whole(panel) else []), *groups, *panel.frame.columns[panel.running]][:_MOST_PARTS]
