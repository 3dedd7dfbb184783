"""The evidence behind a forecast in words: its accuracy, its patterns, and the table's gaps."""

from collections.abc import Hashable

import numpy as np

from ...notes import Weight, weighing
from ...stats.series import average, relative_error
from ...tables.time.panels.panel import Panel, is_sum
from ...tables.time.timeline import when
from ...words import counted, named, number, percent, quoted
from ..grading import Finding, Story
from .backtesting import Backtest
from .checks import off
from .comparison import outcome_of
from .engine.running import BASELINES
from .filling import Gaps
from .result import Forecast, Patterns
from .settings import METHOD_NAMES
from .text import ahead

ERROR_MEANING = "An error is the sum of the misses as a share of the sum of the real values (ND)."
_COVERAGE_SLACK = 0.08
_TIE = 0.02
"""Errors closer than this share are called equal."""


def accuracy_story(test: Backtest) -> Story:
    board = test.leaderboard
    method = test.settings.method
    if board.isna().all():
        return Story("The latest periods hold only zeros or gaps, so no error could be measured on them.")
    own = board[method]
    best = board.index[0]
    baseline = board[list(BASELINES)].idxmin()
    span = ahead(len(test.actual), test.unit)
    answer = f"On the last {span}, kept from all tuning, {quoted(METHOD_NAMES[method])} was off by {off(own)}"
    if board[best] < own / (1 + _TIE) - 1e-4:
        answer += f". {quoted(METHOD_NAMES[best])} did best, at {off(board[best])}."
    else:
        answer += f": {'the best' if best == method else 'as good as the best'} of the {len(board)} methods."
    caveats = []
    if method not in BASELINES and board[baseline] < own / (1 + _TIE) - 1e-4:
        wins = int((test.by_window[baseline] < test.by_window[method]).sum())
        caveats.append(
            f"A baseline wins here: {quoted(METHOD_NAMES[baseline])} was off by {off(board[baseline])}, "
            f"and did better in {wins} of {counted(len(test.by_window), 'window')}."
        )
    caveats += [note for note in weighing(Weight.CAVEAT, test.notes) if note.kind == "real_future_values"]
    checks = (adjustment_finding(test), _coverage(test))
    return Story(answer, tuple(caveats), tuple(filter(None, checks)))


def _coverage(test: Backtest) -> Finding:
    level = test.settings.level
    title = "How often the band held"
    count = int((test.actual + test.lower).count().sum())
    text = f"The {level:.0%} band held {percent(test.coverage)} of the {counted(count, 'real value')}."
    # A handful of values cannot show a small fault.
    slack = max(_COVERAGE_SLACK, 2 * (level * (1 - level) / max(count, 1)) ** 0.5)
    if test.coverage < level - slack:
        return Finding("caution", title, f"{text} It was too narrow.", "Allow more room, or widen the band.")
    if test.coverage > level + slack:
        return Finding("passed", title, f"{text} It erred on the safe side.")
    return Finding("passed", title, text)


def replay_sentence(past: Forecast, panel: Panel, series: Hashable | None = None) -> str:
    """How a forecast from an earlier cut-off fared, in the cells and by the measure of a backtest."""
    members = past.panel.members(series)
    actual = panel.frame.reindex(past.mean.index).to_numpy()[:, members]
    errors = past.adjusted.mean[:, members] - actual
    start = f"Knowing only the rows up to {panel.when(past.history.index[-1])}"
    if np.isnan(errors).all():
        return f"{start}, there is nothing to compare the forecast with."
    error = float(relative_error(errors, actual))
    miss = off(error) if error >= 0 else number(float(average(np.abs(errors), None)))
    sentence = f"{start}, the {'series’ forecasts were' if is_sum(series) else 'forecast was'} off by {miss}."
    happened = outcome_of(past, panel, series).to_numpy()
    _, lower, upper = past.path(series).to_numpy().T
    if count := int((~np.isnan(happened)).sum()):
        inside = int(((lower <= happened) & (happened <= upper)).sum())
        sentence += f" The band held {inside} of {count} real {'totals' if is_sum(series) else 'values'}."
    later = (
        members & ~past.panel.running & ~np.isnan(panel.frame.reindex(past.mean.index).to_numpy()).all(axis=0)
    )
    if later.any():
        sentence += f" That leaves out {named(panel.frame.columns[later], most=3)}, not running at the time."
    return sentence


def patterns_story(patterns: Patterns) -> Story:
    shares = patterns.shares
    many = len(shares) > 1
    several = len(patterns.loadings) > 1
    verb = "vary" if several else "varies"
    answer = (
        f"{counted(len(shares), 'shared pattern')} explain{'' if many else 's'} "
        f"{percent(min(shares.sum(), 1))} of how the {len(patterns.loadings):,} series {verb}."
    )
    if many:
        answer += f" The first alone explains {percent(shares.iloc[0])}."
    caveats = []
    if not several:
        caveats.append("With one series there is nothing to share: the pattern is that series, smoothed.")
    return Story(answer, tuple(caveats))


def followers_sentence(patterns: Patterns, pattern: int) -> str:
    loadings = patterns.loadings[pattern].sort_values(ascending=False)
    strong = loadings[loadings.abs() >= 0.5 * loadings.abs().max()]
    along = strong[strong > 0].index
    against = strong[strong < 0].index[::-1]
    parts = [f"Pattern {pattern} explains {percent(patterns.shares[pattern])}."]
    if len(along):
        parts.append(f"Moving with it: {named(along, most=3)}.")
    if len(against):
        parts.append(f"Moving against it: {named(against, most=3)}.")
    return " ".join(parts)


def split_sentence(patterns: Patterns, series: Hashable) -> str:
    share = patterns.explained[series]
    return (
        f"The shared patterns explain {percent(share)} of how {quoted(series)} varies; the rest is its own."
    )


def gaps_story(gaps: Gaps) -> Story:
    filled = int(gaps.filled.count().sum() - gaps.observed.count().sum())
    answer = "The table has no gaps to fill."
    if filled:
        answer = f"Filled {counted(filled, 'empty cell')}, {percent(filled / gaps.filled.size)} of the table."
    if len(gaps.oddities):
        top = next(gaps.oddities.itertuples())
        answer += (
            f" The oddest value is {number(top.value)} in {quoted(top.series)} at "
            f"{when(top.time, gaps.unit)}, where about {number(top.expected)} was to be expected."
        )
    else:
        answer += " No value is far from expectation."
    own, line, season = gaps.errors
    title = "How well gaps are filled"
    if np.isnan(own):
        return Story(answer, checks=(Finding("caution", title, "There are too few values to test this."),))
    text = (
        f"With {counted(gaps.hidden, 'known cell')} hidden in runs like the real gaps, the filling was "
        f"off by {off(own)}; straight lines by {off(line)}, and the seasonal mean by {off(season)}."
    )
    if min(line, season) * (1 + _TIE) + 1e-4 < own:
        return Story(answer, checks=(Finding("caution", title, f"{text} The simpler way did better."),))
    return Story(answer, checks=(Finding("passed", title, text),))


def adjustment_finding(test: Backtest) -> Finding | None:
    """The error with the effects and without. None if the backtest used none."""
    own = test.leaderboard[test.settings.method]
    if np.isnan(own) or np.isclose(own, test.unadjusted, rtol=1e-9, atol=0):
        return None
    title = "With and without holidays, drivers and events"
    text = f"With them it was off by {off(own)}; without, by {off(test.unadjusted)}."
    if own > test.unadjusted * (1 + _TIE):
        remedy = "These windows may have held few of the periods that they bear on. If not, switch them off."
        return Finding("caution", title, f"{text} Here they did harm.", remedy)
    return Finding("passed", title, text)
