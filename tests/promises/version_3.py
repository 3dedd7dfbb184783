"""A project that uses every setting of the file format's version 3, and the file that holds it.

`python -m tests.promises.version_3` writes the file. Once a release has written this version, never run that
again: a new setting then needs a new version, and a file of its own.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from core import Calculation, Change, ColumnKind, Event, Filter, Knowledge, Planned, Roles
from core.export.project_file import save_project
from core.project import Choices, Pin, Project, ReportSettings, read_dataset
from core.questions.budget.settings import BudgetSettings
from core.questions.causes.settings import CausalSettings, KnownGraph
from core.questions.change.settings import ChangeSettings, OddSettings, Within
from core.questions.drivers.settings import DriverSettings, ShortlistSettings
from core.questions.effect.settings import EffectSettings, WhatIfSettings, WorthSettings
from core.questions.fit.settings import BestSettings, FitSettings
from core.questions.forecast.settings import ForecastSettings, ForecastView, PlanSettings
from core.questions.impact.settings import ImpactSettings
from core.questions.source.settings import SourceSettings
from core.questions.summary.settings import SummarySettings
from core.tables.measures import OncePer, Ratio
from core.tables.reading.settings import ReadSettings
from core.tables.settings import Preparation
from core.tables.time.settings import PanelSettings

FILE = Path(__file__).with_name("version_3.whycast")

READING = ReadSettings(
    sheet="Sales",
    encoding="cp1252",
    separator=";",
    decimal=",",
    header_row=2,
    date_order="dmy",
    types=(("Code", "text"),),
    keep_all_rows=True,
    merge_spellings=True,
    names=(("Preis", "Price"),),
    hidden_rows="leave_out",
    epoch=1904,
)
MEANINGS = Preparation(
    blank_means_none=("Offer",),
    calculated=(
        Calculation("Sales", "Units", "times", "Price"),
        Calculation("Dear", "Price", "above", values=(4.0,)),
    ),
    kinds=(ColumnKind("Size", "scale", ("Kiosk", "Café", "Hall")),),
    keep_outliers=("Units",),
)
ROLES = Roles(
    "Units",
    "Month",
    ("Shop",),
    ("Size",),
    ("Sales",),
    ("Code", "Dear"),
    lever="Offer",
    designs={"Offer": "observed"},
    region="CA-ON",
)
PANEL = PanelSettings(("Month",), ("Shop",), ("Units",), False, "sum", "month", "zero")
FIT = FitSettings("Units", ("Price", "Offer"), "gaussian", 3, "ridge", 1.5, 0.5, categories=("Offer",))
CAUSES = CausalSettings(
    ("Price", "Units", "Staff"),
    "direct",
    Knowledge([["Price"], ["Units"]], [("Units", "Staff")], [("Price", "Units")]),
    resamples=10,
    seed=3,
    longest_delay=1,
)
RESHAPED = Preparation(
    filters=(Filter("Month", low="2021-03-01", high="2023-12-31"), Filter("Shop", ("West",), exclude=True)),
    logs=("Units",),
    differences=("Staff",),
    centre=("Price",),
    lagged=("Price",),
    lags=(1, 2),
    leave_out=("Code",),
    time=("Month",),
    groups=("Shop",),
)
PLAN = PlanSettings(
    "GB",
    calendar=False,
    drivers=("Price",),
    planned=(Planned("Price", "2024-01-01", 4.5, "North"),),
    events=(Event("Closed", "2024-02-01", "2024-02-29", ("South",), yearly=True, percent=-100.0),),
    scenarios=(Change("Dearer", "Price", 0.5, "add", "2024-02-01", "2024-03-01", ("North",)),),
)


def pin(question, title="", comment="", **settings):
    return Pin(
        question,
        Choices(**{"preparation": MEANINGS, "roles": ROLES} | settings),
        title,
        comment,
        "Our own advice." if comment else None,
    )


PINS = (
    pin(
        "summary",
        "By quarter",
        "As asked for in May.",
        preparation=RESHAPED,
        roles=Roles(
            "Units",
            "Month",
            ("Shop",),
            better="higher",
            count="",
            measures={"Size": "level", "Price": Ratio("Sales", "Units"), "Sales": OncePer("Code")},
            repeats="copies",
            earlier=(("Size", "Units"),),
        ),
        summary=SummarySettings("log of Units", ("Month",), "median", "quarter"),
    ),
    pin("drivers", drivers=DriverSettings("Size", "Hall", ("Offer",))),
    pin(
        "shortlist",
        drivers=DriverSettings("Offer"),
        shortlist=ShortlistSettings(10, "Code", "Units", "all", opposite=True),
    ),
    pin("fit", fit=FitSettings("Size", ("Units",), "auto", yes="Hall")),
    pin("best", fit=FIT, best=BestSettings("min", {"Offer": 1.0}, {"Price": (3.8, None)})),
    pin("causes", causes=CAUSES),
    pin("effect", effect=EffectSettings("Offer", "Units", ("Price",), "treated", 0.9, (0, 1))),
    pin(
        "effect",
        effect=EffectSettings(
            "Offer", "Units", design="random", after=("Price",), by="Shop", planned_split=True
        ),
    ),
    pin("effect", effect=EffectSettings("Refit", "Units", starts=(("North", "2023-01-01"),))),
    pin("worth", effect=EffectSettings("Offer", "Units", ("Price",)), worth=WorthSettings(12.0, 1.5, 48)),
    pin(
        "budget",
        budget=BudgetSettings("Units", ("Staff", "Price"), 40.0, {"Staff": (18.0, None)}, ("Offer",)),
    ),
    pin(
        "what_if",
        preparation=Preparation(centre=("Price", "Units", "Staff"), groups=("Shop",)),
        causes=CAUSES,
        what_if=WhatIfSettings("Price", "Units", (("Price", 4.2),), 0.9),
    ),
    pin(
        "forecast",
        panel=PANEL,
        forecast=ForecastSettings(3, "trmf", 0.9, 5, (12,), 2, (1, 12), 0.5, 4.0, 0.2),
        forecast_view=ForecastView(("North",)),
        plan=PLAN,
    ),
    pin(
        "change",
        change=ChangeSettings(
            combine="sum",
            quantity="Units",
            price="Price",
            before=("2022-01-01", "2022-06-30"),
            after=("2023-01-01", "2023-06-30"),
            by=("Shop",),
            within=(Within("Size", "Hall"),),
            drivers=("Staff",),
        ),
    ),
    pin("change", change=ChangeSettings(("Price",), "mean", "Units", period="quarter", against="previous")),
    pin("odd", panel=PANEL, odd=OddSettings(("Units",))),
    pin("source", source=SourceSettings(("2023-07-01", "2023-09-01"))),
    pin("source", source=SourceSettings(batch=Filter("Shop", ("North",)))),
    pin(
        "impact",
        panel=PANEL,
        impact=ImpactSettings("2023-07-01", ("North",), 0.8, "2023-10-01", ("South", "East"), "mean"),
    ),
)
# No one table suits every setting. This one, for dates across the top, is stored and not pinned.
ACROSS = PanelSettings(series=("Shop",), across=True)
CHOICES = Choices(
    READING,
    MEANINGS,
    ROLES,
    panel=ACROSS,
    known_graph=KnownGraph((("Price", "Units"),)),
    report=ReportSettings("Shops", "For the board.", PINS),
)


def shops():
    rng, rows = np.random.default_rng(0), 4 * 36
    price, staff, offer = rng.uniform(3, 5, rows), rng.uniform(2, 9, rows), rng.random(rows) < 0.4
    units = np.tile([300, 340, 260, 280], 36) - 30 * price + 5 * staff + 20 * offer + rng.uniform(-9, 9, rows)
    table = {
        "Month": pd.date_range("2021-01-01", periods=36, freq="MS").repeat(4).strftime("%d.%m.%Y"),
        "Shop": ["North", "South", "East", "West"] * 36,
        "Size": ["Hall", "Hall", "Kiosk", "Café"] * 36,
        "Code": np.arange(rows) + 100,
        "Preis": price.round(2),
        "Staff": staff.round(1),
        "Offer": np.where(offer, "1", ""),
        "Units": units.astype(int),
    }
    return f"Shops\n{pd.DataFrame(table).to_csv(sep=';', decimal=',', index=False)}".encode("cp1252")


def project():
    return Project(read_dataset("shops.csv", shops(), READING), CHOICES)


if __name__ == "__main__":
    FILE.write_bytes(save_project(project()))
