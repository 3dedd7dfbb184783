"""The sentences of Drivers, Fit, Best setting and What if stay true on awkward tables."""

import re

import numpy as np
import pandas as pd
import pytest

from core import InputError, Roles, best_setting, find_drivers, fit_curve
from core.questions.asking import ask
from core.questions.causes.settings import CausalSettings
from core.questions.drivers.text import drivers_story
from core.questions.fit.best.text import best_story
from core.questions.fit.predictions import rows_with_predictions
from core.questions.fit.settings import BestSettings, FitSettings
from core.questions.fit.text import fit_story
from core.questions.table import ready_table
from core.tables.settings import Preparation
from tests.tables.columns import declare_units
from tests.test_agreement import remembering, simulated

run = remembering()
SALES = Roles("Sales")


def market(rows=240):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"Price": random.uniform(5, 15, rows).round(2), "Ads": random.integers(0, 100, rows)}
    )
    frame["Region"] = random.choice(["North", "South"], rows)
    return frame.assign(Sales=200 - 8 * frame.Price + 0.5 * frame.Ads + random.normal(0, 8, rows))


def elastic():
    frame = market()[["Price"]]
    noise = np.random.default_rng(1).normal(0, 0.02, len(frame))
    frame = declare_units(frame.assign(Sales=8000 * frame.Price**-1.5 * np.exp(noise)), {"Sales": "$"})
    return simulated(frame, SALES).choose(preparation=Preparation(logs=("Price", "Sales")))


def test_the_best_setting_of_logs_is_in_the_files_own_units():
    answer = ask("best", elastic().choose(best=BestSettings(limits={"Price": (9, 12)})), run)
    expected = re.match(
        r"“Sales” is highest with “Price” at 9. Typically expect \$([\d.]+) ", answer.headline
    )
    assert float(expected[1]) == pytest.approx(8000 / 27, rel=0.01)
    assert answer.result.without_logs["Sales"][0] == pytest.approx(8000 / 27, rel=0.01)
    assert "Limited: “Price” from 9 up to 12." in answer.context
    assert list(answer.details.tables["Nearest rows"]["Price"]) == pytest.approx([9] * 5, abs=0.3)
    aimed = ask("best", elastic().choose(best=BestSettings(253)), run)
    assert re.search(r"nearest to \$253\S* with “Price” at (10|9\.9\d|10\.0\d)\. ", aimed.headline)
    with pytest.raises(InputError, match="“Price” must be above 0"):
        ask("best", elastic().choose(best=BestSettings(fixed={"Price": 0})), run)


def test_the_drivers_of_a_log_give_the_files_own_averages():
    project = elastic()
    rows = project.dataset.table.frame
    answer = ask("drivers", project, run)
    said = re.match(
        r"“Sales” goes with “Price”. The average is \$([\d.]+) where “Price” is under ([\d.]+),",
        answer.headline,
    )
    assert float(said[1]) == pytest.approx(rows.Sales[rows.Price < float(said[2])].mean(), abs=0.5)
    classes = answer.result.drivers[0].contrast.classes
    assert list(classes["adjusted"]) == pytest.approx(list(classes["average"]), rel=0.04)
    segment = answer.result.segments.iloc[0]
    inside = rows.Sales[rows.Price < float(segment.rule.removeprefix("“Price” is under "))]
    assert (segment.rows, segment.average) == (len(inside), pytest.approx(inside.mean()))
    download = rows_with_predictions(answer.result.fit, ready_table(project, run).frame)
    assert list(download["Sales"]) == pytest.approx(list(rows.Sales))
    assert list(download["Predicted Sales"]) == pytest.approx(list(rows.Sales), rel=0.1)


def test_a_fit_of_logs_is_told_and_drawn_in_the_files_own_units():
    project = elastic().choose(fit=FitSettings("log of Sales", ("log of Price",), size=1))
    answer = ask("fit", project, run)
    said = re.match(
        r"“Sales” falls from \$([\d.]+) to \S+ as “Price” goes from ([\d.]+) to \S+, "
        r"by 13% for each 10% more\. .* typically off by 1\.\d%",
        answer.headline,
    )
    assert float(said[1]) == pytest.approx(8000 * float(said[2]) ** -1.5, rel=0.01)
    figure = answer.chart.figure
    curve = figure.data[-1]
    assert curve.y == pytest.approx(8000 * curve.x**-1.5, rel=0.01)
    assert 10 ** np.array(figure.layout.xaxis.range) == pytest.approx(curve.x[[0, -1]])


def test_a_few_huge_misses_are_not_called_typical():
    frame = market()[["Price", "Ads", "Sales"]]
    frame.loc[:5, "Sales"] += 300
    fit = fit_curve(frame, "Sales", ["Price", "Ads"], basis="auto")
    half = float(re.search(r"half are within ([\d.]+),", fit_story(fit).answer)[1])
    assert np.mean(np.abs(fit.residuals) <= half) == pytest.approx(0.5, abs=0.06)


def test_an_effect_between_logs_is_also_given_as_a_share():
    context = ask("effect", elastic(), run).context
    assert f"Without the logs: raising “Price” by 10% lowers “Sales” by about {1 - 1.1**-1.5:.0%}." in context


@pytest.mark.parametrize(("quantile", "goal"), [(0.8, "min"), (0.2, "max")])
def test_a_rare_yes_starts_on_the_lowest(quantile, goal):
    frame = market()
    frame["Flag"] = np.where(frame.pop("Sales").rank(pct=True) > quantile, "Yes", "No")
    assert ask("best", simulated(frame, Roles("Flag")), run).settings["best"].goal == goal
    assert ask("best", simulated(frame, Roles("Flag", better="lower")), run).settings["best"].goal == "min"


def test_only_inputs_that_matter_are_called_best():
    answer = ask("best", simulated(market(), SALES), run)
    assert answer.result.deciding == ("Price", "Ads")
    assert "Region" not in answer.headline
    fit = answer.result.fit
    story = best_story(best_setting(fit, fixed={"Price": 10, "Ads": 50}), fit_story(fit))
    assert story.answer == "No setting of “Region” is clearly best for “Sales”."


@pytest.mark.parametrize("basis", ["auto", "polynomial"])
def test_a_groups_codes_are_categories_in_the_answer_and_its_script(basis):
    frame = market().assign(Shop=[101, 205, 307] * 80)
    frame["Sales"] += 90 * (frame.Shop == 205)
    settings = FitSettings("Sales", ("Price", "Ads", "Shop"), basis)
    answer = ask("fit", simulated(frame, Roles("Sales", groups="Shop")).choose(fit=settings), run)
    assert "highest where “Shop” is “205”" in answer.headline
    again = fit_curve(frame, **answer.calls[-1].keywords)
    assert again.predict(frame)["mean"].to_numpy() == pytest.approx(answer.result.fitted)
    assert sorted(again.terms[2].levels) == ["101", "205", "307"]


@pytest.mark.parametrize("question", ["drivers", "fit", "best"])
def test_an_input_that_restates_the_outcome_is_asked_about(question):
    frame = market()
    frame["Billed"] = frame.Sales + np.random.default_rng(2).normal(0, 1, len(frame))
    answer = ask(question, simulated(frame, SALES), run)
    (asked,) = answer.asks
    assert (answer.grade, asked.kind, asked.columns) == ("open", "timing", ("Billed",))
    for option, used in enumerate((True, False)):
        answer = ask(question, simulated(frame, asked.reply(option)), run)
        fit = getattr(answer.result, "fit", answer.result)
        assert not answer.asks and ("Billed" in fit.inputs) == used


def test_three_yeses_support_no_claim():
    frame = market(120).drop(columns="Sales").assign(Left=["Yes"] * 3 + ["No"] * 117)
    frame.loc[:1, ["Price", "Ads"]] = 5.0, 99
    project = simulated(frame, Roles("Left", lever="Price", designs={"Price": "observed"}))
    openings = {"fit": "This fit of", "best": "No setting of", "effect": "This table cannot tell"}
    for question, opening in openings.items():
        answer = ask(question, project, run)
        assert (answer.grade, answer.headline[: len(opening)]) == ("poor", opening)


def test_rows_that_are_alike_count_as_ties_in_a_yes_no_fits_accuracy():
    frame = pd.DataFrame({"late": [1] * 200 + [0] * 200, "left": [1] * 120 + [0] * 200 + [1] * 80})
    assert (
        "200 unseen rows that the fit rates likeliest, 60% are"
        in fit_story(fit_curve(frame, "left", ["late"], basis="auto")).answer
    )


def test_an_input_that_acts_only_with_another_is_not_given_a_trend():
    a, b, noise = np.random.default_rng(0).uniform(-1, 1, (3, 300))
    fit = fit_curve(pd.DataFrame({"a": a, "b": b, "y": a * b + noise / 10}), "y", ["a", "b"], basis="auto")
    assert re.search("does to “y” depends mostly on “[ab]”", fit_story(fit).answer)


def test_an_outcome_of_three_categories_starts_on_the_commonest():
    frame = market()
    frame["Deal"] = pd.cut(frame.pop("Sales"), [0, 110, 170, 999], labels=["Lost", "Open", "Won"]).astype(str)
    project = simulated(frame, Roles("Deal", lever="Price"))
    assert "The share of “Open” is" in ask("drivers", project, run).headline
    assert "“Deal” is “Open”" in ask("fit", project, run).headline
    assert any(note.kind == "other_outcome" for note in ask("effect", project, run).context)


def test_a_lever_that_only_mirrors_the_background_is_not_looked_at_first():
    random = np.random.default_rng(0)
    age, blur, noise = random.normal(size=(3, 400))
    frame = pd.DataFrame({"age": age, "years": age + blur / 4, "quit": random.integers(0, 2, 400)})
    frame["gain"] = 2 * frame["quit"] - 3 * age + noise
    found = find_drivers(frame, roles=Roles("gain", background="age"))
    assert "“age”, then “quit”" in drivers_story(found).answer
    assert found.levers == ["quit", "years"]


def test_nobody_is_told_to_change_the_weather_and_a_turn_is_an_effect():
    heat, noise = np.random.default_rng(0).uniform(-1, 1, (2, 300))
    frame = pd.DataFrame({"heat": heat, "use": heat**2 + noise / 5})
    project = simulated(frame, Roles("use", background="heat")).choose(causes=CausalSettings(resamples=20))
    for question in ("best", "causes", "effect"):
        assert re.search("cannot be (set|changed)", ask(question, project, run).advice)
    assert ask("what_if", project, run).headline.startswith("No one figure says what “heat” does to “use”")


@pytest.mark.parametrize("question", ["drivers", "fit", "best", "causes", "effect", "what_if"])
def test_what_is_printed_names_no_page_or_control(question):
    project = simulated(market(14).assign(Same=1), SALES).choose(causes=CausalSettings(resamples=20))
    answer = ask(question, project, run)
    printed = " ".join([answer.headline, answer.reason, answer.advice, *answer.caveats, *answer.context])
    assert not re.search(
        r"\b(page|button|sidebar|click|Advanced|Find causes|What if|What you know)\b", printed
    )
