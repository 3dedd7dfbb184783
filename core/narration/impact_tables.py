"""An event's impact, as tables to read."""

import pandas as pd

from ..forecasting.impact.result import Impact
from ..forecasting.impact.spans import local
from .impact import METHOD_WORDS


def period_table(result: Impact) -> pd.DataFrame:
    path = result.path.iloc[result.start :]
    differences = path["actual"] - path["expected"]
    table = {
        "Period": local(path.index),
        "What happened": path["actual"],
        "Without the event": path["expected"],
        "From": path["lower"],
        "To": path["upper"],
        "Difference": differences,
    }
    running = {} if result.averaged else {"So far": differences.cumsum()}
    return pd.DataFrame(table | running).reset_index(drop=True)


def control_table(result: Impact) -> pd.DataFrame:
    shares = 100 * result.controls[result.controls > 0].round(3)
    return pd.DataFrame({"Series": shares.index.map(str), "Share of the comparison (%)": shares.to_numpy()})


def method_table(result: Impact) -> pd.DataFrame:
    shares = 100 * result.blend.round(3)
    return pd.DataFrame({"Method": shares.index.map(METHOD_WORDS), "Share (%)": shares.to_numpy()})
