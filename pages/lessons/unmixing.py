"""Lesson 3: unmixing."""

import streamlit as st

from core.lessons import unmixing
from core.lessons.unmixing import unmix_figures

from . import common

_SOURCES = {
    "Melody and buzzer": (False, False),
    "Melody and Gaussian noise": (False, True),
    "Two Gaussian noises": (True, True),
}
_STAGES = ("source", "microphone", "recovered sound")


def lesson() -> None:
    common.begin("Can mixed sounds be pulled apart?")
    gaussian = common.option("Sources", "sources", _SOURCES, "The two sounds in the room.")
    overlap = common.slider(
        "Overlap", "overlap", 0.0, 0.9, 0.6, 0.1, "How much each microphone hears of the other's source."
    )
    loudness = common.slider("Loudness of source 1", "loudness", 0.25, 2.0, 1.5, 0.25, "Against source 2.")
    result = common.simulate(unmixing.unmix, gaussian, overlap, loudness, common.seed())
    alts = [f"The two {stage}s, {how}" for how in ("over time", "against each other") for stage in _STAGES]
    common.present(result, unmix_figures, alts=alts, rows=[3, 3])
    for column, stage, pair in zip(
        st.columns(3), _STAGES, (result.sources, result.mixed, result.recovered), strict=True
    ):
        for count, sound in enumerate(pair, 1):
            column.caption(f"Hear {stage} {count}")
            column.audio(sound, sample_rate=unmixing.RATE, width=250, alt=f"{stage} {count}")
    common.follow_up(
        [
            "Listen to a microphone, then to what is recovered. Raise the overlap to 0.9 and listen again.",
            "Change the loudness, and draw new noise to restart ICA. What can it never know?",
            "Make one source Gaussian, then both. What happens to the corners of the cloud?",
        ],
        r"""
The microphones hear $\mathbf x = A \mathbf s$, and neither the mixing $A$ nor the independent sources
$\mathbf s$ are known. Making the signals uncorrelated, with variance 1, fixes $A$ up to a rotation. A
mixture is more Gaussian than its least Gaussian part, so ICA turns the cloud until its axes are least so.

For any permutation $P$ and diagonal $D$,

$$
A \mathbf s = (A D^{-1} P^\top)(P D\, \mathbf s),
$$

so order, loudness and sign are lost. Two independent Gaussians have the density
$\propto e^{-(s_1^2 + s_2^2)/2}$, which every rotation leaves the same. With just one, the other source
still fixes the angle. ICA ignores the order of the samples, and so the pitch by which your ear tells the
two noises apart.

ICA-LiNGAM unmixes a table in this way, and then uses the absence of loops to win back order and scale.
""",
    )
    common.send("Two microphones", result.table, "causes", "Find causes")
