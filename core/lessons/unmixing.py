"""Lesson 3: two sounds, two microphones, and independent component analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import BLUE, RED, line
from ..methods.lingam.ica import fast_ica
from .charts import board, cloud

RATE = 8000
SEPARATED = 0.99
"""The correlation with its source from which a recovered sound counts as clean."""
_TIME = np.arange(2 * RATE) / RATE
_TUNE = np.array([262, 330, 392, 523, 440, 392, 330, 294])
_TRIALS = 10

_SHOWN = 240
_STAGES = ("Source", "Microphone", "Recovered")


def _hiss(rng: np.random.Generator, low: float, high: float) -> np.ndarray:
    """Gaussian noise between two frequencies: filtering leaves it Gaussian, but gives it a pitch."""
    frequencies = np.fft.rfftfreq(len(_TIME), 1 / RATE)
    return np.fft.irfft(np.fft.rfft(rng.normal(size=len(_TIME))) * (low < frequencies) * (frequencies < high))


def sources(gaussian: tuple[bool, bool], rng: np.random.Generator) -> np.ndarray:
    """A melody and a buzzer, or noise in the place of either, each of variance 1."""
    melody = np.sin(2 * np.pi * np.cumsum(np.repeat(_TUNE, RATE // 4)) / RATE)
    buzzer = np.cumsum(110 + 25 * np.sin(2 * np.pi * 1.5 * _TIME)) / RATE % 1
    noises = _hiss(rng, 100, 1500), _hiss(rng, 1500, 3900)
    sounds = np.where(np.array(gaussian)[:, None], noises, (melody, buzzer))
    return (sounds - sounds.mean(axis=1, keepdims=True)) / sounds.std(axis=1, keepdims=True)


def separate(mixed: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """FastICA from a random start. Its own start would be the very answer, for microphones placed alike."""
    white = np.linalg.solve(np.linalg.cholesky(np.cov(mixed, bias=True)), mixed)
    angle = rng.uniform(0, 2 * np.pi)
    turned = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ white
    return fast_ica(turned, np.eye(2))[0] @ turned


def _likeness(recovered: np.ndarray, sounds: np.ndarray) -> np.ndarray:
    return np.corrcoef(recovered, sounds)[:2, 2:]


@dataclass(frozen=True, eq=False)
class Unmixed:
    gaussian: tuple[bool, bool]
    sources: np.ndarray
    mixed: np.ndarray
    recovered: np.ndarray
    likeness: np.ndarray
    """Correlations [recovered, source]."""
    successes: int
    """In how many of ten other recordings both sounds came out clean."""

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"Microphone 1": self.mixed[0], "Microphone 2": self.mixed[1]})

    @property
    def summary(self) -> str:
        match = np.abs(self.likeness).max(axis=1).min()
        record = (
            f"It separated them cleanly (above {SEPARATED}) in {self.successes} of {_TRIALS} other "
            "recordings."
        )
        if all(self.gaussian):
            guess = "This guess is lucky, and" if match > SEPARATED else "Its guess"
            return (
                "Two Gaussian sources make a cloud with no corners to line up, so ICA can only guess. "
                f"{guess} correlates {match:.2f} with them; any guess gets at least 0.7. {record}"
            )
        if match <= SEPARATED:
            return (
                f"This time ICA started halfway between the two sounds, and stopped there (correlation "
                f"{match:.2f}). Draw new noise to restart it. {record}"
            )
        order = (
            "in swapped order"
            if abs(self.likeness[0, 1]) > abs(self.likeness[0, 0])
            else "in the same order by luck"
        )
        flipped = ("", ", one upside down", ", both upside down")[int((self.likeness < -0.75).sum())]
        return (
            f"From the microphones alone ICA recovers both sounds (correlation {match:.3f}). They come "
            f"{order}{flipped}, and equally loud whatever they were. {record}"
        )


def unmix(gaussian: tuple[bool, bool], overlap: float, loudness: float, seed: int) -> Unmixed:
    """Each microphone hears its own source, and the share `overlap` of the other."""
    rng, mixing = np.random.default_rng(seed), np.array([[1, overlap], [overlap, 1]])
    volumes = np.array([[loudness], [1.0]])
    sounds = volumes * sources(gaussian, rng)
    recovered, successes = separate(mixing @ sounds, rng), 0
    for _ in range(_TRIALS):
        again = (volumes * sources(gaussian, rng))[:, ::3]
        successes += int(
            np.abs(_likeness(separate(mixing @ again, rng), again)).max(axis=1).min() > SEPARATED
        )
    return Unmixed(gaussian, sounds, mixing @ sounds, recovered, _likeness(recovered, sounds), successes)


def unmix_figures(result: Unmixed) -> list[go.Figure]:
    """The waves of the three stages, then their clouds."""
    stages = list(zip(_STAGES, (result.sources, result.mixed, result.recovered), strict=True))
    time = 1000 * np.arange(_SHOWN) / RATE
    waves = [
        board(
            [line(time, pair[0, :_SHOWN] + 4, "", BLUE, 1.5), line(time, pair[1, :_SHOWN] - 4, "", RED, 1.5)],
            ("Milliseconds", (0, time[-1])),
            (name, (-8.5, 8.5)),
            title,
            height=175,
        ).update_yaxes(tickvals=[4, -4], ticktext=["1", "2"])
        for (name, pair), title in zip(
            stages, ("Two sounds", "What the microphones hear", "What ICA recovers"), strict=True
        )
    ]
    clouds = [
        board(
            [cloud(*pair[:, ::13])],
            (f"{name} 1", (-4.5, 4.5)),
            (f"{name} 2", (-4.5, 4.5)),
            height=200,
            margin={"t": 5},
        )
        for name, pair in stages
    ]
    return waves + clouds
