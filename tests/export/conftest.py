import numpy as np
import pandas as pd
import pytest

from core import Filter, Knowledge
from core.project import Choices, Project, ReportSettings, read_dataset
from core.questions.answer import directly
from core.questions.causes.settings import CausalSettings
from core.questions.effect.settings import WhatIfSettings
from core.questions.fit.settings import FitSettings
from core.questions.forecast.settings import ForecastSettings, PlanSettings
from core.questions.pins import answer_pin, pins_of
from core.tables.reading.settings import ReadSettings
from core.tables.settings import Preparation
from core.tables.time.settings import PanelSettings

PRICE, COST, SALES, SHOP = "=1+1", "</script><b>coût</b>", "売上 \"a\\b\" 'c' {{7*7}}", "**shop**"
FILE = 'it\'s "new".csv'


def awkward_file(seed=0):
    """Two shops by month, as a German spreadsheet saves them, under names that look like code."""
    random = np.random.default_rng(seed)
    price = random.uniform(1, 9, 120)
    cost = 2 * price + random.exponential(3, 120)
    table = {
        "Datum": pd.date_range("2019-01-01", periods=60, freq="MS").repeat(2).strftime("%d.%m.%Y"),
        SHOP: ["{=2+2}", "@Zürich"] * 60,
        PRICE: price,
        COST: cost,
        SALES: 90 - 1.5 * cost + random.uniform(-6, 6, 120),
    }
    return pd.DataFrame(table).round(3).to_csv(sep=";", decimal=",", index=False).encode("utf-8-sig")


@pytest.fixture(scope="session")
def project():
    """A project in which every part has settings."""
    choices = Choices(
        reading=ReadSettings(date_order="dmy", types=((SHOP, "text"),), merge_spellings=True),
        preparation=Preparation(
            filters=(Filter("Datum", low="2019-03-01"),),
            centre=(COST,),
            lagged=(PRICE,),
            time=("Datum",),
            groups=(SHOP,),
        ),
        fit=FitSettings(SALES, (COST, SHOP), "gaussian", 3, "ridge", penalty=0.5, categories=()),
        causes=CausalSettings((PRICE, COST, SALES), "direct", Knowledge(forbidden=[(SALES, PRICE)]), 30, 7),
        what_if=WhatIfSettings(PRICE, SALES, ((PRICE, 6.0),), 0.9),
        panel=PanelSettings(("Datum",), (SHOP,), (SALES,), combine="mean", absent="missing"),
        forecast=ForecastSettings(4, "trmf", 0.9, seasons=(), rank=1),
        plan=PlanSettings(holidays=None, calendar=False, drivers=()),
        report=ReportSettings("<i>Q3</i> & more", "=HYPERLINK(1)\n<img src=x>"),
    )
    return Project(read_dataset(FILE, awkward_file(), choices.reading), choices)


def pinned_in(project):
    return [answer_pin(project, pin, directly) for pin in pins_of(project.choices)]


@pytest.fixture(scope="session")
def pinned(project):
    return pinned_in(project)
