"""Series that a student mixes from a few patterns, and TRMF's way back to those."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import numpy as np
import plotly.graph_objects as go

from ...charts import BLUE, GREEN, GREY, ORANGE, PALETTE, RED, bars, dots, heatmap, line, shading
from ...errors import InputError
from ...methods.trmf.factorisation import Penalties, Trmf, fit_trmf
from ...settings import require_choice, require_range
from ...stats.arrays import root_mean_square, zscores
from ...words import counted, listed, percent
from ..charts import board
from ..patterns import HORIZON, STEPS

Kind = Literal["Wave", "Pulse", "Zigzag", "Trend", "Wander"]
KINDS: tuple[Kind, ...] = get_args(Kind)
PERIODIC = ("Wave", "Pulse")
MOST_PATTERNS, MOST_SERIES, HIGHEST_RANK, LONGEST_LAG, MOST_CELLS = 4, 30, 6, 24, 150
PENALTIES = (0.01, 0.1, 0.5, 1.0, 4.0, 20.0, 100.0, 1000.0)
MONTHS = np.arange(1, STEPS + HORIZON + 1)
X_RANGE = (0.5, STEPS + HORIZON + 0.5)
_SCALE = [[0, RED], [0.5, GREY], [1, BLUE]]


@dataclass(frozen=True)
class Pattern:
    kind: Kind = "Wave"
    period: int = 12
    strength: float = 1.0

    def __post_init__(self) -> None:
        require_choice("kind", self.kind, KINDS)
        require_range("period", self.period, 3, LONGEST_LAG)
        require_range("strength", self.strength, 0.1, 2.0)

    def __str__(self) -> str:
        return f"{self.kind} of {self.period}" if self.kind in PERIODIC else self.kind

    def values(self, rng: np.random.Generator) -> np.ndarray:
        shapes = {
            "Wave": np.sin(2 * np.pi * MONTHS / self.period),
            "Pulse": 1.0 * (MONTHS % self.period == 0),
            "Zigzag": (-1.0) ** MONTHS,
            "Trend": 1.0 * MONTHS,
            "Wander": rng.normal(size=len(MONTHS)).cumsum(),
        }
        return self.strength * zscores(shapes[self.kind])


@dataclass(frozen=True)
class Mixture:
    patterns: tuple[Pattern, ...] = (Pattern(), Pattern("Pulse", 7, 0.6))
    series: int = 12
    noise: float = 0.2
    share: float = 0.2
    """Of the cells, hidden at random."""
    cells: tuple[tuple[int, int], ...] = ()
    """Hidden by hand: (month, series), from 1. The series 0 stands for them all."""
    rank: int = 2
    lags: tuple[int, ...] = (1, 7, 12)
    lambda_f: float = 0.5
    lambda_x: float = 4.0
    lambda_w: float = 0.1

    def __post_init__(self) -> None:
        require_range("patterns", len(self.patterns), 1, MOST_PATTERNS)
        require_range("series", self.series, HIGHEST_RANK, MOST_SERIES)
        require_range("noise", self.noise, 0.0, 1.0)
        require_range("share", self.share, 0.0, 0.8)
        if len(self.cells) > MOST_CELLS or sum(not series for _, series in self.cells) > STEPS // 2:
            raise InputError(f"Hide at most {MOST_CELLS} cells by hand, or half of the months.")
        for month, series in self.cells:
            require_range("month", month, 1, STEPS)
            require_range("series", series, 0, MOST_SERIES)
        require_range("rank", self.rank, 1, HIGHEST_RANK)
        if not self.lags or len(set(self.lags)) < len(self.lags):
            raise InputError("TRMF needs at least one lag, and each only once.")
        for lag in self.lags:
            require_range("lag", lag, 1, LONGEST_LAG)
        for name in ("lambda_f", "lambda_x", "lambda_w"):
            require_choice(name, getattr(self, name), PENALTIES)

    def with_pattern(self, place: int, **changes: Any) -> Self:
        return replace(
            self,
            patterns=tuple(
                replace(each, **changes) if at == place else each for at, each in enumerate(self.patterns)
            ),
        )

    def clicked(self, x: float, y: float, *, whole_month: bool) -> Self:
        """With that cell or month hidden or, if it was hidden by hand, shown again."""
        month, series = round(x), min(max(round(y), 1), self.series)
        if not 1 <= month <= STEPS:
            return self
        cell = (month, 0) if whole_month or (month, 0) in self.cells else (month, series)
        return replace(self, cells=tuple(sorted(set(self.cells) ^ {cell})))


@dataclass(frozen=True, eq=False)
class Mixed:
    """Arrays have a row for each month, the future included."""

    world: Mixture
    patterns: np.ndarray
    truth: np.ndarray
    seen: np.ndarray
    model: Trmf

    @property
    def found(self) -> np.ndarray:
        return np.vstack([self.model.patterns, self.model.future_patterns(HORIZON)])

    @property
    def estimate(self) -> np.ndarray:
        """Of a series that is wholly hidden, nothing is known but that the patterns average 0."""
        return np.nan_to_num(self.model.values(self.found))

    @property
    def recovered(self) -> np.ndarray:
        """The mix of the patterns found that is nearest to each true one: F and X are known only up to
        that."""
        found = np.c_[np.ones(len(MONTHS)), self.found]
        return found @ np.linalg.lstsq(found[:STEPS], self.patterns[:STEPS])[0]

    def error(self, cells: Any) -> tuple[float, float]:
        """TRMF's distance from the truth, and that of each series' average."""
        return tuple(
            root_mean_square((each - self.truth)[cells])
            for each in (self.estimate, np.nan_to_num(self.model.centre))
        )  # type: ignore[return-value]

    @property
    def summary(self) -> str:
        gaps = np.isnan(self.seen) & (MONTHS <= STEPS)[:, None]
        filled = (
            "In the hidden cells TRMF is off by {:.2f}, where each series' average is off by {:.2f}. ".format(
                *self.error(gaps)
            )
            if gaps.any()
            else ""
        )
        return filled + "In the future it is off by {:.2f}, against the average's {:.2f}.".format(
            *self.error(slice(STEPS, None))
        )


def mix(world: Mixture, seed: int) -> Mixed:
    patterns = np.column_stack(
        [each.values(np.random.default_rng([seed, at])) for at, each in enumerate(world.patterns)]
    )
    rng, shape = np.random.default_rng([seed, MOST_PATTERNS]), (len(MONTHS), MOST_SERIES)
    truth = patterns @ rng.normal(0, 0.8, (MOST_PATTERNS, MOST_SERIES))[: len(world.patterns)]
    seen = truth + world.noise * rng.normal(size=shape)
    seen[rng.uniform(size=shape) < world.share] = np.nan
    for month, series in world.cells:
        seen[month - 1, series - 1 if series else slice(None)] = np.nan
    seen[STEPS:] = np.nan
    truth, seen = truth[:, : world.series], seen[:, : world.series]
    penalties = Penalties(world.lambda_f, world.lambda_x, world.lambda_w)
    return Mixed(
        world, patterns, truth, seen, fit_trmf(seen[:STEPS], world.rank, world.lags, penalties, iterations=60)
    )


def _cells(
    values: np.ndarray, x: tuple[str, Any], y: str, title: str, limit: float, height: int
) -> go.Figure:
    cells = heatmap(values.round(2), _SCALE, 0, x0=1, y0=1, zmin=-limit, zmax=limit, showscale=False)
    future = [shading(STEPS + 0.5, X_RANGE[1], "Future") | {"layer": "above"}] if x[0] == "Month" else []
    whole = {"showgrid": False, "tickformat": "d"}
    return board(
        [cells],
        x,
        (y, (len(values) + 0.5, 0.5)),
        title,
        height=height,
        shapes=future,
        xaxis=whole | ({} if future else {"dtick": 1}),
        yaxis=whole | ({"dtick": 1} if len(values) < 7 else {}),
    )


def seen_figure(mixed: Mixed, height: int = 225) -> go.Figure:
    return _cells(
        mixed.seen.T, ("Month", X_RANGE), "Series", "Y: what TRMF sees", 2.5 * mixed.truth.std(), height
    )


def factors_view(world: Mixture, seed: int) -> tuple[str, list[go.Figure]]:
    mixed, months = mix(world, seed), ("Month", X_RANGE)
    loadings, found = mixed.model.loadings, mixed.found
    return mixed.summary, [
        seen_figure(mixed),
        _cells(mixed.estimate.T, months, "Series", "F times X", 2.5 * mixed.truth.std(), 225),
        _cells(
            loadings,
            ("Pattern", (0.5, world.rank + 0.5)),
            "Series",
            "F: each series' mix",
            np.abs(loadings).max() + 1e-9,
            190,
        ),
        _cells(found.T, months, "Pattern", "X: the patterns", 2.5 * found.std() + 1e-9, 190),
    ]


def patterns_view(world: Mixture, seed: int) -> tuple[str, list[go.Figure]]:
    mixed = mix(world, seed)
    true, recovered, model = mixed.patterns, mixed.recovered, mixed.model
    explained = 1 - (true - recovered)[:STEPS].var(axis=0) / true[:STEPS].var(axis=0)
    shares = listed(
        f"{percent(round(share, 2))} of the {str(each).lower()}"
        for each, share in zip(world.patterns, explained, strict=True)
    )
    heights = -np.arange(len(world.patterns)) * 4.5
    traces = [
        line(MONTHS, level + values[:, at] / each.strength, name * (not at), colour, width, dash)
        for at, (each, level) in enumerate(zip(world.patterns, heights, strict=True))
        for values, name, colour, width, dash in (
            (true, "True", GREEN, 2, "dot"),
            (recovered, "Recovered", BLUE, 2, "solid"),
        )
    ]
    names = {"tickvals": heights.tolist(), "ticktext": [str(each) for each in world.patterns]}
    weights = [
        bars([str(lag) for lag in model.lags], each, f"Pattern {at + 1}", PALETTE[at])
        for at, each in enumerate(model.weights)
    ]
    top = max(1.05, 1.05 * np.abs(model.weights).max())
    return f"Mixed in the best way, TRMF's {counted(world.rank, 'pattern')} can give {shares}.", [
        board(
            traces,
            ("Month", X_RANGE),
            ("", (heights[-1] - 2.5, 4)),
            height=400,
            yaxis=names,
            shapes=[shading(STEPS + 0.5, X_RANGE[1], "Future")],
        ),
        board(
            weights,
            ("Lag", (-0.5, len(model.lags) - 0.5)),
            ("Weight", (-top, top)),
            height=400,
            xaxis={"type": "category"},
        ),
    ]


def series_figure(mixed: Mixed, series: int, *, revealed: bool = True, height: int = 400) -> go.Figure:
    truth, seen, estimate = (each[:, series - 1] for each in (mixed.truth, mixed.seen, mixed.estimate))
    traces = (
        [line(MONTHS, truth, "Truth", GREEN, 2, "dot"), line(MONTHS, estimate, "TRMF", BLUE, 2)]
        if revealed
        else [line(MONTHS, seen, "", GREY, 1)]
    )
    top = 1.15 * np.nanmax(np.abs([truth, seen]))
    return board(
        [*traces, dots(MONTHS, seen, "Seen", ORANGE, 7)],
        ("Month", X_RANGE),
        (f"Series {series}", (-top, top)),
        height=height,
        shapes=[shading(STEPS + 0.5, X_RANGE[1], "Future")],
    )


def series_view(world: Mixture, seed: int, series: int) -> tuple[str, list[go.Figure]]:
    mixed = mix(world, seed)
    return mixed.summary, [series_figure(mixed, series)]
