"""Write the example projects in `data/`: `python -m tools.make_examples`."""

from core.export.project_file import save_project
from core.project import ReportSettings
from core.questions.causes.settings import CausalSettings
from core.questions.effect.settings import EffectSettings, WhatIfSettings
from core.questions.fit.settings import FitSettings
from core.questions.forecast.settings import ForecastSettings
from core.samples import EXAMPLES, SAMPLES, example_files, open_sample
from core.tables.time.settings import PanelSettings

CHOICES: dict[str, dict[str, object]] = {
    "staff": {"effect": EffectSettings("Overtime", "Left", design="observed")},
    "factory": {
        "what_if": WhatIfSettings("Line speed (m/min)", "Defects per 1,000", (("Line speed (m/min)", 25.0),)),
    },
    "shops": {
        "fit": None,
        "causes": CausalSettings(),
        "effect": EffectSettings("Price", "Sales", design="observed"),
    },
    "cars": {"fit": FitSettings("Miles per gallon", ("Weight (lb)", "Year", "Origin"), "auto")},
    "pedestrians": {"panel": PanelSettings(("Hour",)), "forecast": ForecastSettings(168)},
    "cafes": {},
    "campaign": {},
}

if __name__ == "__main__":
    for key, title in EXAMPLES.items():
        sample = SAMPLES[key]
        remarks = f"{sample.title}. {sample.summary}\nCredit: {sample.credit}. Licence: {sample.licence}."
        project = open_sample(key).choose(report=ReportSettings(title, remarks), **CHOICES[key])
        example_files()[title].write_bytes(save_project(project))
