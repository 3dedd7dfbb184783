"""Spending that carries over and wears out (Jin et al. 2017), fitted by Gibbs sampling, and its best split.

y_t = base_t + sum_j payback_j * response_j(x_j)_t + e_t, where e_t lingers as an AR(1).

A response spreads the spending over later periods, by weights exp(-(|lag - peak| / span)^k), and bends it by
Hill's curve a^s / (a^s + h^s), before the fading or after. It is scaled to add up to what was
spent, so that its weight is the payback. A table seldom pins these shapes down, so none is chosen: each
channel's is sampled among a fixed set of draws from their prior, with its payback integrated out. The base is
a ridge regression, and is integrated out too.

`spends` has a row for each period, without gaps, and a column for each channel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import log_ndtr, ndtri, ndtri_exp

from ..runtime.progress import Progress, Step, part, silent
from ..stats import ridge

_SHAPES = 1024
_CHAINS = 32
_ROUNDS = (20, 110)
"""Sweeps. Before each round the base's penalties are set anew, for each degree of lingering."""
_BURN_IN, _THINNING = 20, 3
_IDLE = 0.1
"""The prior chance that a channel does nothing."""
_USUAL_SHARE = 0.25
"""All channels together are expected to bring about this share of the outcome, give or take a factor of 7."""
_MISSHAPEN = 0.1
"""Added doubt, as a share of a response's height and of its slope, for shapes that the set lacks."""
_CAUTION = 0.8
"""A split is judged by its expected gain, less so many standard deviations."""
_LINGERING = (0.0, 0.2, 0.4, 0.55, 0.7, 0.85, 0.95)
_UNSHRUNK = 1e6
"""A prior variance, over that of the noise."""
_CURVE_POINTS, _CURVE_PERIODS = 25, 400


class Shapes(NamedTuple):
    carried: np.ndarray
    """[lag, shape]: the share of a period's spending that acts so much later."""
    half: np.ndarray
    """h: the spending that gives half of the most, over the channel's usual."""
    steepness: np.ndarray
    bent_first: np.ndarray


@cache
def _prior(longest: float) -> Shapes:
    """Evenly spread draws. `longest` is about the most periods by which an effect trails its cause."""
    fade, late, sudden, half, steep, order = scipy.stats.qmc.Sobol(6, rng=0).random(_SHAPES).T
    span = np.expm1(fade * np.log1p(longest)) + 1e-9
    peak = 0.6 * span * np.clip(2 * late - 1, 0, None)
    lags = np.arange(int(5 * longest) + 1)[:, None]
    carried = scipy.special.softmax(
        -((np.abs(lags - peak) / span) ** 4 ** np.clip(2 * sudden - 1, 0, None)), axis=0
    )
    steepness = np.where(steep < 0.5, 1.0, 0.7 * 4 ** (2 * steep - 1))
    return Shapes(carried, np.exp(0.2 + 1.1 * ndtri(half) / steepness), steepness, order < 0.25)


def _faded(values: np.ndarray, shapes: Shapes) -> np.ndarray:
    """[period, shape]. Before the first period, spending is taken to have been at its average."""
    usual = values.mean(axis=0)
    size = len(values) + len(shapes.carried)
    waves = np.fft.rfft(values - usual, size, axis=0) * np.fft.rfft(shapes.carried, size, axis=0)
    return np.maximum(usual + np.fft.irfft(waves, size, axis=0)[: len(values)], 0)


def _hill(values: np.ndarray, shapes: Shapes) -> np.ndarray:
    powers = (values / shapes.half) ** shapes.steepness
    return powers / (1 + powers)


def _responses(x: np.ndarray, shapes: Shapes, multiples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[period, shape]; and [shape, multiple], what so many times the spending makes of its average."""
    own = np.repeat(x[:, None] / np.average(x, weights=x), _SHAPES, axis=1)
    faded = _faded(own, shapes)
    responses = np.where(shapes.bent_first, _faded(_hill(own, shapes), shapes), _hill(faded, shapes))
    bent = np.where(shapes.bent_first, own, faded)
    if len(x) > _CURVE_PERIODS:
        bent = np.quantile(bent, (np.arange(_CURVE_PERIODS) + 0.5) / _CURVE_PERIODS, axis=0)
    # Beyond the most that was seen, an S-curve may not go on getting steeper.
    most = bent.max(axis=0)
    curves = np.array(
        [
            np.minimum(
                _hill(each * bent, shapes), _hill(most, shapes) * np.maximum(each * bent / most, 1)
            ).mean(axis=0)
            for each in (1.0, *multiples)
        ]
    )
    return responses * x.mean() / responses.mean(axis=0), (curves[1:] / curves[0]).T


@dataclass(frozen=True, eq=False)
class Mix:
    """Draws from the posterior."""

    spends: np.ndarray
    """Each channel's average."""
    paybacks: np.ndarray
    """[draw, channel]."""
    lags: np.ndarray
    """[draw, channel]: the periods by which the effect trails the spending, on average."""
    curves: Sequence["scipy.interpolate.CubicSpline"]
    """For each channel: from a multiple of its spending to what that brings in a period, in each draw."""
    fitted: np.ndarray
    """For each period whose outcome is known."""

    def brought(self, spends: np.ndarray, derivative: int = 0) -> np.ndarray:
        """[draw, channel], at these average spends. The first derivative is the payback on the next unit."""
        each = [curve(x, derivative) for curve, x in zip(self.curves, spends / self.spends, strict=True)]
        return np.column_stack(each) / self.spends**derivative

    def gains(self, spends: np.ndarray, against: np.ndarray) -> np.ndarray:
        return (self.brought(spends) - self.brought(against)).sum(axis=1)


def fit_mix(
    y: np.ndarray,
    spends: np.ndarray,
    base: Sequence[np.ndarray],
    unshrunk: Sequence[bool],
    longest: float,
    reach: float,
    progress: Progress = silent,
) -> Mix:
    """`y` may have gaps. `base` has blocks of columns, each with a penalty of its own unless `unshrunk`.

    With a `longest` lag of 0 the rows have no order. The curves `reach` so many times each spend.
    """
    random, shapes, known = np.random.default_rng(0), _prior(longest), ~np.isnan(y)
    centre, scale = y[known].mean(), y[known].std()
    z = (y[known] - centre) / scale
    # What a usual payback is, in which unit every payback is sampled.
    usual = _USUAL_SHARE * max(abs(centre), 2 * scale) / spends.mean(axis=0).sum()
    grid = reach * np.linspace(0, 1, _CURVE_POINTS) ** 1.5
    responses, curves = [], []
    for done, x in enumerate(spends.T):
        progress(Step(0.1 * done / spends.shape[1], "Shaping each channel's response"))
        response, curve = _responses(x, shapes, grid)
        responses.append((response[known] - response[known].mean(axis=0)) * usual / scale)
        curves.append(curve)

    blocks = [np.ones((len(y), 1)), *base]
    if longest:  # What was spent before the first period is not known.
        blocks.append(np.array([0.3, 0.6, 0.8]) ** (np.arange(len(y))[:, None] * 6 / longest))
    columns = np.hstack(blocks)[known]
    groups = np.repeat(np.arange(len(blocks)), [each.shape[1] for each in blocks])
    variances = np.where([True, *unshrunk, *[False] * bool(longest)], ridge.FLAT_VARIANCE, 0.05)
    follows = np.r_[False, np.diff(np.flatnonzero(known)) == 1] & bool(longest)

    freedom = len(z) - int(np.sum(variances[groups] > ridge.MOST_VARIANCE))
    chains = _Chains(z, responses, freedom, random)
    current = np.column_stack([each.mean(axis=1) for each in responses])
    for done, sweeps in enumerate(_ROUNDS):
        lingering = _LINGERING if follows.any() else _LINGERING[:1]
        bases = [_tuned_base(z, columns, groups, variances, current, follows, rho) for rho in lingering]
        stretch = part(progress, *(0.1 + 0.9 * sum(_ROUNDS[:k]) / sum(_ROUNDS) for k in (done, done + 1)))
        picks, sizes = chains.run(bases, sweeps, stretch)
        parts = [each[:, picks[:, j]] @ sizes[:, j] / len(sizes) for j, each in enumerate(responses)]
        current = np.column_stack(
            [own if own.any() else old for own, old in zip(parts, current.T, strict=True)]
        )

    higher, steeper = np.exp(_MISSHAPEN * random.normal(size=(2, *sizes.shape)))
    paybacks, averages = usual * sizes * higher, spends.mean(axis=0)
    possible = paybacks @ averages <= centre  # Spending cannot have brought more than there was.
    if y[known].min() >= 0 and possible.sum() >= _CHAINS:
        paybacks, picks, steeper = paybacks[possible], picks[possible], steeper[possible]
    likeliest, rest = bases[np.bincount(chains.states).argmax()][0], (z - sum(parts))[:, None]
    weights = likeliest.root @ (likeliest.axes.T @ _whitened(rest, follows, likeliest.rho))
    return Mix(
        averages,
        paybacks,
        (np.arange(len(shapes.carried)) @ shapes.carried)[picks],
        [
            scipy.interpolate.CubicSpline(
                grid, curve[picks[:, j]].T ** steeper[:, j] * paybacks[:, j] * averages[j]
            )
            for j, curve in enumerate(curves)
        ],
        centre + scale * (sum(parts) + (columns @ weights)[:, 0]),
    )


def _whitened(values: np.ndarray, follows: np.ndarray, rho: float) -> np.ndarray:
    return np.where(follows[:, None], values - rho * np.roll(values, 1, axis=0), np.sqrt(1 - rho**2) * values)


class _Base(NamedTuple):
    """The covariance of the base and the errors together, but for the size of the noise."""

    follows: np.ndarray
    rho: float
    root: np.ndarray
    axes: np.ndarray
    """The whitened columns, times `root`."""

    def solved(self, values: np.ndarray) -> np.ndarray:
        """The inverse of the covariance, times the values."""
        left = _whitened(values, self.follows, self.rho)
        left -= self.axes @ (self.axes.T @ left)
        later = self.follows[:, None] * left
        return later + (left - later) * np.sqrt(1 - self.rho**2) - self.rho * np.roll(later, -1, axis=0)

    def squares(self, values: np.ndarray) -> np.ndarray:
        return np.maximum(np.sum(values * self.solved(values), axis=0), 1e-9)


def _tuned_base(
    z: np.ndarray,
    columns: np.ndarray,
    groups: np.ndarray,
    variances: np.ndarray,
    responses: np.ndarray,
    follows: np.ndarray,
    rho: float,
) -> tuple[_Base, float]:
    """With the penalties of greatest evidence, beside the channels' present responses; and its log weight."""
    design = _whitened(
        np.column_stack([columns, responses / (responses.std(axis=0) + 1e-300), z]), follows, rho
    )
    moments = ridge.moments_of([(design[:, :-1], design[:, -1])])
    every = np.r_[groups, np.full(responses.shape[1], len(variances))]
    tuned = ridge.tuned(ridge.posterior(moments, every, np.r_[variances, ridge.FLAT_VARIANCE], 0.1), 20)
    own = np.arange(len(groups))
    priors = np.where(variances > ridge.MOST_VARIANCE, _UNSHRUNK, tuned.variances[:-1] / tuned.noise)
    root = ridge.posterior(moments.only(own), groups, priors, 1.0).root
    weight = np.log(np.diag(root) / np.sqrt(priors[groups])).sum() + 0.5 * np.sum(~follows) * np.log(
        1 - rho**2
    )
    return _Base(follows, rho, root, design[:, own] @ root), weight


class _Chains:
    """Many at once. `picks` and `sizes` are [channel, chain], and `states` says which base each is on."""

    def __init__(
        self, z: np.ndarray, responses: Sequence[np.ndarray], freedom: int, random: np.random.Generator
    ) -> None:
        self.z, self.responses, self.freedom, self.random = z, responses, freedom, random
        self.picks = random.integers(_SHAPES, size=(len(responses), _CHAINS))
        self.sizes = np.abs(random.normal(size=self.picks.shape))
        self.states = np.zeros(_CHAINS, int)

    def run(
        self, bases: Sequence[tuple[_Base, float]], sweeps: int, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """[draw, channel]: the shapes and the paybacks."""
        random, picks, sizes, responses = self.random, self.picks, self.sizes, self.responses
        squares = [np.column_stack([base.squares(each) for base, _ in bases]) for each in responses]
        errors = self.z[:, None] - sum(each[:, picks[j]] * sizes[j] for j, each in enumerate(responses))
        solved, draws = np.empty(errors.shape), []
        for sweep in range(sweeps):
            progress(Step(sweep / sweeps, "Fitting the channels together"))
            misfits = np.array([base.squares(errors) for base, _ in bases])
            odds = np.array([[weight] for _, weight in bases]) - self.freedom / 2 * np.log(misfits)
            self.states = states = (odds + random.gumbel(size=odds.shape)).argmax(axis=0)
            noise = misfits[states, np.arange(_CHAINS)] / random.chisquare(self.freedom, _CHAINS)
            for j in random.permutation(len(responses)):
                errors += responses[j][:, picks[j]] * sizes[j]
                for state in np.unique(states):
                    solved[:, states == state] = bases[state][0].solved(errors[:, states == state])
                picks[j], sizes[j] = self._draw(
                    responses[j].T @ solved / noise, squares[j][:, states] / noise, sizes[j]
                )
                errors -= responses[j][:, picks[j]] * sizes[j]
            if sweep >= min(_BURN_IN, sweeps // 2) and not sweep % _THINNING:
                draws.append((picks.T.copy(), sizes.T.copy()))
        shapes, paybacks = zip(*draws, strict=True)
        return np.vstack(shapes), np.vstack(paybacks)

    def _draw(
        self, cross: np.ndarray, squares: np.ndarray, sizes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """One channel's shape and payback, given the rest. That is 0, or half-normal of log-normal scale."""
        random, chains = self.random, np.arange(_CHAINS)
        logs = np.linspace(-2.5, 3.5, 13)[:, None]
        odds = -0.5 * logs**2 - (sizes > 0) * (logs + 0.5 * (sizes / np.exp(logs)) ** 2)
        scale = np.exp(logs[(odds + random.gumbel(size=odds.shape)).argmax(axis=0), 0])
        root = np.sqrt(squares + scale**-2)
        t = cross / root
        positive = log_ndtr(t)
        evidence = 0.5 * t**2 + positive - np.log(root * scale / 2)
        top = evidence.max(axis=0)
        running = np.exp(evidence - top).cumsum(axis=0)
        picks = (running < random.random(_CHAINS) * running[-1]).sum(axis=0)
        active = top + np.log(running[-1] / _SHAPES * (1 - _IDLE) / _IDLE) > random.logistic(size=_CHAINS)
        tail = ndtri_exp(positive[picks, chains] - random.exponential(size=_CHAINS))
        return picks, active * np.maximum(t[picks, chains] - tail, 0) / root[picks, chains]


def best_split(mix: Mix, start: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The spends between `low` and `high`, with the total of `start`, that can be counted on to gain most."""
    total = start.sum()
    unit = mix.brought(start).sum(axis=1).mean() / 100 + 1e-300

    def loss(shares: np.ndarray) -> tuple[float, np.ndarray]:
        gains, slopes = mix.gains(shares * total, start) / unit, mix.brought(shares * total, 1) * total / unit
        doubt = np.sqrt(gains.var() + 1e-8)
        steeper = (gains - gains.mean()) @ slopes / len(gains) / doubt
        return _CAUTION * doubt - gains.mean(), _CAUTION * steeper - slopes.mean(axis=0)

    def searched(shares: np.ndarray) -> np.ndarray:
        bounds, whole = list(zip(low / total, high / total, strict=True)), np.ones(len(start))
        adding_up = scipy.optimize.LinearConstraint(whole, 1, 1)
        found = scipy.optimize.minimize(
            loss, shares, method="SLSQP", jac=True, bounds=bounds, constraints=adding_up
        )
        return np.clip(found.x * total, low, high)

    # An S-shaped response has several peaks, so each channel in turn starts at its most.
    found = [searched(np.where(own, high, low) / total) for own in np.eye(len(start), dtype=bool)]
    found = [start, *(each for each in found if np.isclose(each.sum(), total, rtol=1e-6))]
    return min(found, key=lambda each: loss(each / total)[0])
