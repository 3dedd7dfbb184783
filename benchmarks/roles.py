"""How often the proposed roles are right on real tables: as they are, and with their names hidden."""

import numpy as np
import pandas as pd

from core import Roles, propose_roles, read_table

from .common import parser, print_table, timed

# Each table's outcome is the one that its source studies.
TABLES = {
    "drivers/attrition": Roles("Attrition"),
    "drivers/carseats": Roles("Sales"),
    "drivers/concrete": Roles("compressive_strength"),
    "drivers/wa_churn": Roles("churn"),
    "effects/cigarette_sales": Roles("PacksPerCapita", "Year", ("State",)),
    "effects/infants_1": Roles("score"),
    "effects/job_training": Roles("re78"),
    "effects/pensions": Roles("nettfa"),
    "effects/quit_smoking": Roles("gain"),
    "effects/smokers": Roles("died"),
    "planning/bikes_daily": Roles("rentals", "date"),
    "planning/orange_juice": Roles("units", "week", ("brand",)),
    "planning/victoria_power_daily": Roles("demand", "date"),
    "causal/airfoil": Roles("Pressure"),
    "causal/auto_mpg": Roles("mpg"),
    "causal/wine_red": Roles("quality"),
}


def proposal(frame: pd.DataFrame, *, hidden: bool, shuffled: bool) -> Roles:
    if shuffled:
        frame = frame.sample(frac=1, axis="columns", random_state=0)
    shown = [f"c{position}" for position in range(frame.shape[1])] if hidden else list(frame.columns)
    return propose_roles(frame.set_axis(shown, axis="columns")).renamed(dict(zip(shown, frame, strict=True)))


def main() -> None:
    folder = parser(__doc__).parse_args().data
    frames = {name: read_table((folder / f"{name}.csv").read_bytes()).frame for name in TABLES}
    rows = []
    for hidden, shuffled in ((False, False), (False, True), (True, False), (True, True)):
        runs = [timed(proposal, frame, hidden=hidden, shuffled=shuffled) for frame in frames.values()]
        pairs = [(run.result, truth) for run, truth in zip(runs, TABLES.values(), strict=True)]
        rows.append(
            {
                "Names": "hidden" if hidden else "as given",
                "Columns": "shuffled" if shuffled else "as given",
                "Outcome right": sum(found.outcome == truth.outcome for found, truth in pairs),
                "Time and groups right": sum(
                    (found.time, found.groups) == (truth.time, truth.groups) for found, truth in pairs
                ),
                "False consequences": sum(len(found.consequences) for found, _ in pairs),
                "Median CPU seconds": round(float(np.median([run.cpu for run in runs])), 2),
            }
        )
    print_table(rows)


if __name__ == "__main__":
    main()
