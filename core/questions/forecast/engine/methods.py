"""The table of methods. Each has the signature that `task.py` describes, and gets the rest for nothing:
tidy input, guards on its output, intervals from its past errors, and a place in backtests.
"""

from dataclasses import dataclass

from ....methods.autoregression import autoregression
from ....methods.forecaster import Predictor
from ....methods.naive import naive, seasonal_naive
from ....methods.neural.support import predict_deepglo, predict_lstnet
from ....methods.smoothing import exponential_smoothing
from ....methods.trmf.forecasting import shared_and_own, trmf


@dataclass(frozen=True)
class Method:
    members: dict[str, Predictor]
    """Its predictor or, for a blend that is weighted by past errors, several."""
    windows: int = 12
    """The most past windows that it is tried on, to size its intervals."""
    tuned: bool = False
    """Whether it uses TRMF, whose settings are then tuned first."""
    raw: bool = False
    """Whether it sees odd values as they are."""
    slow: bool = False
    """Whether its windows run one at a time, each reporting its own progress."""


METHODS = {
    "auto": Method(
        {
            "trmf": shared_and_own,
            "autoregression": autoregression,
            "exponential_smoothing": exponential_smoothing,
            "seasonal_naive": seasonal_naive,
            "naive": naive,
        },
        tuned=True,
    ),
    "trmf": Method({"trmf": trmf}, tuned=True),
    "autoregression": Method({"autoregression": autoregression}),
    "exponential_smoothing": Method({"exponential_smoothing": exponential_smoothing}),
    "seasonal_naive": Method({"seasonal_naive": seasonal_naive}, raw=True),
    "naive": Method({"naive": naive}, raw=True),
    "deepglo": Method({"deepglo": predict_deepglo}, windows=2, slow=True),
    "lstnet": Method({"lstnet": predict_lstnet}, windows=2, slow=True),
}

BASELINES = ("seasonal_naive", "naive")
LEADERBOARD = ("auto", "trmf", "autoregression", "exponential_smoothing", *BASELINES)
"""Any other method joins these when it is the one chosen."""
