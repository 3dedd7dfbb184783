"""How well `impact` recovers a lift that is planted in each untreated series in turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from core import impact, to_panel
from core.methods.synthetic_did import time_weights, unit_weights
from core.runtime.threads import one_blas_thread

from .common import parser, print_table, timed

LIFT = 0.1


@dataclass(frozen=True)
class Case:
    name: str
    file: str
    stops: tuple[int | None, ...]
    """The row after each stretch's last."""
    rows: int
    after: int
    every: int = 1
    """Every so-manyth series is treated."""

    def trials(self, data: Path) -> Iterator[tuple[pd.DataFrame, str]]:
        whole = to_panel(pd.read_csv(data / f"{self.file}.csv"), **_LAYOUTS.get(self.file, {}))
        whole = whole.drop(columns="California") if self.file == CIGARETTES else whole
        for stop in self.stops:
            panel = whole.iloc[:stop].iloc[-self.rows :].dropna(axis="columns")
            panel = panel.loc[:, (panel > 0).mean() > 0.8]
            yield from ((panel, name) for name in panel.columns[:: self.every])


CIGARETTES = "effects/cigarette_sales"
_LAYOUTS = {"planning/orange_juice": {"time": "week", "series": "brand", "value": "units"}}
DEVELOPED_ON = (
    Case("cigarette_sales, yearly", CIGARETTES, (None,), 31, 12),
    Case("aus_retail, monthly", "forecast/aus_retail", (None,), 72, 6, 3),
    Case("ili_states, weekly", "forecast/ili_states_weekly", (380,), 130, 8),
    Case("chicago_rail, daily", "planning/chicago_rail_daily", (700, 1100, 1500), 400, 28),
)
HELD_BACK = (
    Case("aus_retail, 2005 to 2011", "forecast/aus_retail", (345,), 72, 9, 6),
    Case("ili_states, 2023", "forecast/ili_states_weekly", (None,), 120, 10),
    Case("chicago_rail, other dates", "planning/chicago_rail_daily", (900, 1300, 1700, 1900, None), 400, 21),
    Case("hospital, monthly", "forecast/hospital", (None,), 84, 6, 25),
    Case("electricity, hourly", "forecast/electricity_321_hourly_35d", (600,), 400, 48, 16),
    Case("orange_juice, weekly", "planning/orange_juice", (76, 84, 92, 100, 108, None), 104, 8),
)
ALONE = (
    Case("aus_retail, monthly", "forecast/aus_retail", (300, None), 72, 6, 25),
    Case("chicago_rail, daily", "planning/chicago_rail_daily", tuple(range(900, 2000, 140)), 400, 21, 8),
)


@one_blas_thread()
def synthetic_did(panel: pd.DataFrame, name: str, start: int) -> float:
    """The published estimator: in levels, with every donor and every earlier period."""
    treated, donors = panel[[name]].to_numpy(), panel.drop(columns=name).to_numpy()
    gaps = (treated - donors @ unit_weights(treated[:start], donors[:start], len(panel) - start))[:, 0]
    return float(gaps[start:].mean() - time_weights(donors, start, most=start) @ gaps[:start])


def measure(case: Case, data: Path) -> dict[str, object]:
    ours, theirs, covered, seconds, widths = [], [], [], [], []
    for panel, name in case.trials(data):
        start = len(panel) - case.after
        untouched = panel[name].iloc[start:].mean()
        lifted = panel.copy()
        lifted.loc[lifted.index[start:], name] *= 1 + LIFT
        truth = LIFT * untouched
        run = timed(impact, lifted, panel.index[start], [name])
        ours.append((run.result.estimate - truth) / untouched)
        theirs.append((synthetic_did(lifted, name, start) - truth) / untouched)
        covered.append(run.result.lower <= truth <= run.result.upper)
        seconds.append(run.cpu)
        widths.append(panel.shape[1])
    error, rival = (100 * float(np.sqrt(np.mean(np.square(each)))) for each in (ours, theirs))
    return {
        "Panel": case.name,
        "Series": max(widths),
        "Trials": len(ours),
        "Synthetic DiD, %": round(rival, 2),
        "Whycast, %": round(error, 2),
        "Ratio": round(error / rival, 2),
        "Covered, %": round(100 * float(np.mean(covered))),
        "CPU seconds": round(float(np.median(seconds)), 2),
    }


def alone(data: Path) -> list[dict[str, object]]:
    """With no untreated series, and no event: how often the interval holds zero."""
    rows = []
    for case in ALONE:
        runs = [timed(impact, panel[[name]], panel.index[-case.after]) for panel, name in case.trials(data)]
        misses = [run.result.estimate / run.result.actual.mean() for run in runs]
        row = {
            "Panel": case.name,
            "Trials": len(runs),
            "Error, %": round(100 * float(np.sqrt(np.mean(np.square(misses)))), 1),
            "Covered": sum(not run.result.clear for run in runs),
            "CPU seconds": round(float(np.median([run.cpu for run in runs])), 1),
        }
        rows.append(row)
    return rows


def known_events(data: Path) -> list[dict[str, object]]:
    states = to_panel(pd.read_csv(data / f"{CIGARETTES}.csv"))
    seats = to_panel(pd.read_csv(data / "effects/seat_belts.csv"), "month", value=["front", "rear"])
    rows = []
    for panel, name, start in ((states, "California", "1989-01-01"), (seats, "front", "1983-02-01")):
        found = impact(panel, start, [name])
        rival = synthetic_did(panel, name, int(panel.index.searchsorted(start)))
        ends = {"Whycast": found.estimate, "Lower": found.lower, "Upper": found.upper}
        rows.append({"Series": name, "Synthetic DiD": rival, **ends, "Per cent": 100 * found.relative})
    return rows


def main() -> None:
    data = parser(__doc__).parse_args().data
    print_table(known_events(data))
    for cases in (DEVELOPED_ON, HELD_BACK):
        rows = [measure(case, data) for case in cases]
        print_table(rows)
        table = pd.DataFrame(rows)
        ratio = np.exp(np.log(table["Whycast, %"] / table["Synthetic DiD, %"]).mean())
        covered = np.average(table["Covered, %"], weights=table["Trials"])
        print(f"Geometric mean of the ratios {ratio:.2f}; covered {covered:.0f}%\n")
    print_table(alone(data))


if __name__ == "__main__":
    main()
