"""Lesson 5: a machine in a yard, whose graph PC, GES and LiNGAM try to find as assumptions are broken."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import GREY
from ..questions.causes.analysis import discover
from ..questions.causes.graph import Graph
from ..questions.causes.knowledge import Arrow
from ..questions.causes.simulation import Score, score
from ..words import counted, listed
from .charts import Link, diagram
from .direction import noise
from .marking import marked_links

Fault = Literal["none", "gaussian", "hidden", "disguised", "curved", "cancelling", "few"]
SEASON, SUN, COOLING, HEAT, LOAD, WEAR = "Season", "Sun", "Cooling", "Heat", "Load", "Wear"
_ROWS, _FEWEST_ROWS = 1500, 25
_DUE_ALARMS: dict[Fault, set[str]] = {
    "gaussian": {"noise"},
    "hidden": {"independence"},
    "disguised": {"independence"},
    "curved": {"linearity"},
    "few": {"size", "noise"},  # In a few rows, no noise can be told from a bell.
}
_CHECK_NAMES = {
    "noise": "Gaussian noise",
    "independence": "a hidden cause",
    "linearity": "a curved link",
    "size": "few rows",
}

_PLACES = {SUN: (0.4, 0.76), COOLING: (0.12, 0.52), HEAT: (0.46, 0.3), LOAD: (0.9, 0.6), WEAR: (0.8, 0.06)}
_HEIGHT = 350


def machine(fault: Fault, severity: float, seed: int) -> tuple[pd.DataFrame, dict[Arrow, float]]:
    """The table, which lacks the season, and the true arrows. At `severity` 0 nothing is broken."""

    def degree(*kinds: Fault) -> float:
        return severity if fault in kinds else 0.0

    rng, rows = np.random.default_rng(seed), round(_ROWS * (_FEWEST_ROWS / _ROWS) ** degree("few"))
    season = 0.9 * degree("hidden", "disguised")
    weights = {
        (SEASON, SUN): season,
        (SEASON, LOAD): season,
        # At 1 the cooling takes away just the heat that the sun adds.
        (SUN, COOLING): 0.5 + 0.5 * degree("cancelling"),
        (SUN, HEAT): 0.8,
        (COOLING, HEAT): -0.8,
        (HEAT, WEAR): 0.7,
        (LOAD, WEAR): 0.7,
    }
    values = {
        name: noise("exponential", degree("gaussian"), _ROWS, rng)[:rows]
        for name in (SEASON, SUN, COOLING, HEAT, LOAD, WEAR)
    }
    values[SUN] *= 1 - 0.97 * degree("disguised")
    for (cause, effect), weight in weights.items():
        bend = degree("curved") * ((cause, effect) == (LOAD, WEAR))
        values[effect] += weight * ((1 - bend) * values[cause] + bend * 2 * np.tanh(3 * values[cause] + 1))
    return pd.DataFrame(values).drop(columns=SEASON), {
        arrow: weight for arrow, weight in weights.items() if weight
    }


@dataclass(frozen=True, eq=False)
class Discoveries:
    fault: Fault
    table: pd.DataFrame
    truth: Mapping[Arrow, float]
    graphs: Mapping[str, Graph]
    """PC's, GES's, and LiNGAM's with its verdicts and checks."""

    def score(self, method: str) -> Score:
        return score(self.graphs[method].edges, [arrow for arrow in self.truth if SEASON not in arrow])

    def mistakes(self, method: str) -> int:
        """An edge left without a direction is no mistake: the method has said that it cannot tell."""
        return self.score(method).wrong - self.score(method).undirected

    @property
    def alarms(self) -> list[str]:
        return [check.kind for check in self.graphs["LiNGAM"].checks if check.status == "failed"]

    @property
    def fooled(self) -> list[Arrow]:
        """The false arrows that LiNGAM is confident of."""
        edges = self.graphs["LiNGAM"].edges.query("verdict == 'confident'")
        return [
            arrow for arrow in zip(edges["cause"], edges["effect"], strict=True) if arrow not in self.truth
        ]

    @property
    def false_alarms(self) -> list[str]:
        """A check can fail by chance, or because of a fault other than the one that it looks for."""
        return [kind for kind in self.alarms if kind not in _DUE_ALARMS.get(self.fault, ())]

    @property
    def _extent(self) -> str:
        if self.fault == "gaussian" and "noise" in self.alarms:
            return "the whole graph, with some luck"
        return "every arrow but the season's" if (SEASON, SUN) in self.truth else "the whole graph"

    @property
    def summary(self) -> str:
        wrong = [
            f"{method} makes {counted(self.mistakes(method), 'mistake')}"
            for method in self.graphs
            if self.mistakes(method)
        ]
        first = f"{listed(wrong)}." if wrong else "No method makes a mistake."
        if not self.mistakes("LiNGAM"):
            first += f" LiNGAM finds {self._extent}."
        if undirected := self.score("PC").undirected:
            first += f" PC leaves {counted(undirected, 'edge')} without a direction."
        doubted = any(check.status == "caution" for check in self.graphs["LiNGAM"].checks)
        checks = "None of LiNGAM's checks " + ("fails" if doubted else "objects")
        if self.alarms:
            checks = f"LiNGAM's checks warn of {_in_words(self.alarms)}"
        if self.fooled:
            checks += f", yet it is confident of the false arrow {' → '.join(self.fooled[0])}"
        elif self.mistakes("LiNGAM"):
            checks += ", and it marks no false arrow as confident"
        if not self.false_alarms:
            return f"{first} {checks}."
        wrongly = (
            "That is"
            if self.false_alarms == self.alarms
            else f"The warning of {_in_words(self.false_alarms)} is"
        )
        return f"{first} {checks}. {wrongly} a false alarm."


def _in_words(kinds: list[str]) -> str:
    return listed(_CHECK_NAMES.get(kind, "another fault") for kind in kinds)


def compare(fault: Fault, severity: float, seed: int) -> Discoveries:
    table, truth = machine(fault, severity, seed)
    graphs = {"PC": discover(table, "pc", resamples=0), "GES": discover(table, "ges", resamples=0)}
    return Discoveries(
        fault if severity else "none",
        table,
        truth,
        graphs | {"LiNGAM": discover(table, "direct", resamples=40)},
    )


def limits_figures(result: Discoveries) -> list[go.Figure]:
    places = _PLACES | ({SEASON: (0.75, 0.95)} if (SEASON, SUN) in result.truth else {})
    true = [Link(*arrow, colour=GREY) for arrow in result.truth]
    seen = [arrow for arrow in result.truth if SEASON not in arrow]
    found = [
        diagram(_PLACES, marked_links(graph, seen), method, height=_HEIGHT)
        for method, graph in result.graphs.items()
    ]
    return [diagram(places, true, "The truth", height=_HEIGHT), *found]
