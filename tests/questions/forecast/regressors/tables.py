"""Simulated series whose holidays and drivers are known."""

import holidays
import numpy as np
import pandas as pd


def days(count, start="2021-03-01"):
    return pd.date_range(start, periods=count)


def shaken(truth, spread=0.02, seed=0):
    return truth * np.exp(np.random.default_rng(seed).normal(0, spread, np.shape(truth)))


def is_holiday(index, country, region=None):
    calendar = holidays.country_holidays(country, region, years=set(index.year))
    return index.isin(pd.to_datetime(list(calendar)))


def office(index, country="US", region=None):
    """100 on a working day, and 60 at weekends and on holidays."""
    resting = (index.day_of_week >= 5) | is_holiday(index, country, region)
    return pd.DataFrame({"office": np.where(resting, 60.0, 100.0)}, index)


def priced(index, elasticities=(-1.0, -2.0, -0.5), seed=1):
    """Sales that follow each series' own price, and those prices."""
    random = np.random.default_rng(seed)
    names = [f"s{number}" for number in range(len(elasticities))]
    relative = np.exp(random.normal(0, 0.1, (len(index), len(names))))
    prices = pd.DataFrame(relative * (1 + np.arange(len(names))), index, names)
    return pd.DataFrame(200 * relative ** np.array(elasticities), index, names), prices


def worst(forecast, truth):
    """The largest error, as a share."""
    return float(np.abs(np.asarray(forecast) / np.asarray(truth) - 1).max())


def kept(result):
    return set(result.effects["effect"][result.effects["kept"] > 0])


def note(result, kind):
    (found,) = [each for each in result.notes if each.kind == kind]
    return found
