"""Simulated panels whose truth is known."""

import numpy as np
import pandas as pd


def dated(values, freq="MS", start="2015-01-01"):
    frame = pd.DataFrame(values, pd.date_range(start, periods=len(values), freq=freq))
    return frame.rename(columns="s{}".format)


def waves(steps, series, seasons=(12,), seed=0):
    """Noiseless series around 100, each a mix of the same few waves."""
    rng = np.random.default_rng(seed)
    turns = 2 * np.pi * np.arange(steps)[:, None] / np.array(seasons)
    return 100 + np.hstack([np.sin(turns), np.cos(turns)]) @ rng.uniform(5, 15, (2 * len(seasons), series))


def noisy(values, spread=2.0, seed=1):
    return values + np.random.default_rng(seed).normal(0, spread, np.shape(values))


def monthly(steps=60, series=4):
    return dated(noisy(waves(steps, series)))


def miss(forecast, truth):
    return float(np.abs(np.asarray(forecast) - np.asarray(truth)).mean())
