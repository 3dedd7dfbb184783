"""Exercises on TRMF."""

from dataclasses import replace

import numpy as np

from ...charts import BLUE, bars
from ...questions.answer import Chart
from ...stats.series import interpolated
from ...words import counted, listed
from ..charts import board
from ..patterns import STEPS, monthly_table
from ..sandbox.series import (
    MOST_PATTERNS,
    Mixed,
    Mixture,
    Pattern,
    mix,
    patterns_view,
    seen_figure,
    series_figure,
)
from .exercise import Exercise, any_of, nearly_least


def _clearest(mixed: Mixed, *, revealed: bool) -> Chart:
    series = int(mixed.truth.std(axis=0).argmax()) + 1
    return Chart("One of the series", series_figure(mixed, series, revealed=revealed, height=280))


def rank(seed: int) -> Exercise:
    rng = np.random.default_rng(seed)
    offered = [
        Pattern("Wave", 12),
        Pattern("Wave", 5),
        Pattern("Zigzag"),
        Pattern("Trend"),
        Pattern("Pulse", 7),
    ]
    chosen = rng.permutation(len(offered))[: rng.integers(1, MOST_PATTERNS + 1)]
    return rank_for(
        Mixture(tuple(offered[place] for place in chosen), 20, 0.5, 0.0, lags=(1, 5, 7, 12)), seed
    )


def rank_for(world: Mixture, seed: int) -> Exercise:
    count = len(world.patterns)
    mixed = mix(world, seed)
    filled = np.nan_to_num(interpolated(mixed.seen[:STEPS]))
    sizes = np.linalg.svd(filled - filled.mean(axis=0), compute_uv=False)[:8]
    scree = board(
        [bars(np.arange(1, len(sizes) + 1), sizes, "", BLUE)],
        ("In order of size", (0.4, len(sizes) + 0.6)),
        ("Singular value", (0, 1.1 * sizes[0])),
        "The table's singular values",
        height=280,
        xaxis={"dtick": 1},
    )
    return Exercise(
        question=(
            "These series are noisy mixes of a few patterns. How many patterns are there, and so what "
            "rank does TRMF need?"
        ),
        clues=[Chart("The table", seen_figure(mixed, 280)), Chart("Its singular values", scree)],
        table=monthly_table(mixed.seen[:STEPS]),
        options=[str(each + 1) for each in range(MOST_PATTERNS + 1)],
        right=any_of([str(count)]),
        explanation=(
            f"The table mixes {counted(count, 'pattern')}: "
            f"{listed(str(each).lower() for each in world.patterns)}. Each lifts one singular value above "
            "the even floor that noise gives, unless it is faint or much like another."
        ),
        reveal=[
            Chart(
                "The true patterns, and TRMF's",
                patterns_view(replace(world, rank=count), seed)[1][0].update_layout(height=280),
            )
        ],
    )


def lag(seed: int) -> Exercise:
    rng, lags = np.random.default_rng(seed), (1, 5, 7, 9, 12)
    period = int(rng.choice(lags[1:]))
    world = Mixture((Pattern("Pulse", period),), noise=0.5, share=0.3, rank=1)
    fits = {f"Lag {each}": mix(replace(world, lags=(each,)), seed) for each in lags}
    errors = {name: each.error(slice(STEPS, None))[0] for name, each in fits.items()}
    best = fits[f"Lag {period}"]
    return Exercise(
        question=(
            "All these series share one pattern, and TRMF may use only one lag. Which will forecast best?"
        ),
        clues=[Chart("The table", seen_figure(best, 280)), _clearest(best, revealed=False)],
        table=monthly_table(best.seen[:STEPS]),
        options=list(fits),
        right=nearly_least(errors),
        explanation=(
            f"The pattern repeats every {period} months. The forecast is off by "
            f"{listed(f'{error:.2f} with {name.lower()}' for name, error in errors.items())}."
        ),
        reveal=[_clearest(best, revealed=True)],
    )


def lag_weight(seed: int) -> Exercise:
    cases = [
        (
            Pattern("Zigzag"),
            (
                "A zigzag is the opposite of its last value. Smoothing, whose weight is always 1, cannot "
                "learn that."
            ),
        ),
        (
            Pattern("Wave", 4),
            (
                "A wave of 4 months goes from a peak to 0 and from 0 to a trough, so its last value says "
                "nothing."
            ),
        ),
        (Pattern("Wave", 24), "A slow wave stays near its last value."),
        (Pattern("Trend"), "A trend stays near its last value."),
    ]
    pattern, why = cases[np.random.default_rng(seed).integers(len(cases))]
    mixed = mix(Mixture((pattern,), noise=0.3, share=0.1, rank=1, lags=(1,)), seed)
    weight, options = float(mixed.model.weights[0, 0]), ["About −1", "About 0", "About 1"]
    return Exercise(
        question=(
            "TRMF predicts this pattern from its value a month before, times a weight. What weight will "
            "it learn?"
        ),
        clues=[_clearest(mixed, revealed=False)],
        table=monthly_table(mixed.seen[:STEPS]),
        options=options,
        right=any_of([options[round(weight) + 1]]),
        explanation=f"It learns {round(weight, 2) + 0:g}. {why}",
        reveal=[_clearest(mixed, revealed=True)],
    )
