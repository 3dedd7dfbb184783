import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import InputError, Roles, answer, find_drivers, rank_cases


def customers(rows=2000, seed=0):
    """With each one's true chance of leaving."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Customer ID": [f"C{seed}-{k}" for k in range(rows)],
            "Tenure": random.integers(1, 70, rows),
            "Plan": random.choice(["Monthly", "Yearly"], rows),
            "Bill": random.gamma(4, 20, rows).round(2),
        }
    )
    chance = expit(-0.5 + 1.5 * (frame["Plan"] == "Monthly") - frame["Tenure"] / 20)
    return frame.assign(Churned=np.where(random.random(rows) < chance, "Yes", "No")), chance


@pytest.fixture(scope="module")
def known():
    frame, chance = customers()
    return frame, chance, find_drivers(frame, outcome="Churned")


def test_the_list_has_open_cases_in_order_and_catches_what_it_says(known):
    frame, chance, drivers = known
    found = rank_cases(drivers, frame, 200)
    table, still = found.table, frame["Churned"] == "No"
    assert still[table.index].all() and table["chance"].is_monotonic_decreasing
    assert list(table["label"]) == list(frame["Customer ID"][table.index])
    assert found.catch.lower < chance[table.index].sum() < found.catch.upper
    assert chance[table.index].sum() > 0.97 * chance[still].nlargest(200).sum()
    assert found.expected == pytest.approx(chance[still].sum(), rel=0.1)
    assert (
        table["reasons"].iloc[0].startswith("low Tenure (") and "Plan (Monthly)" in table["reasons"].iloc[0]
    )


def test_the_chances_are_not_those_of_the_fit_that_saw_the_cases(known):
    frame, _, drivers = known
    listed = rank_cases(drivers, frame, 2000).table
    seen = drivers.fit.predict(frame.loc[listed.index])["mean"]
    assert 0 < (listed["chance"] - seen).abs().mean() < 0.03


def test_an_uploaded_list_is_ranked_by_what_is_at_stake(known):
    frame, _, drivers = known
    new, chance = customers(1000, seed=1)
    found = rank_cases(drivers, frame, 150, value="Bill", new=new.drop(columns="Churned"))
    top = found.table.index
    assert found.table["at_stake"].is_monotonic_decreasing and found.table["label"].str.startswith("C1").all()
    assert found.catch.lower < (new["Churned"][top] == "Yes").sum() < found.catch.upper
    assert found.at_stake[0] == pytest.approx((chance * new["Bill"])[top].sum(), rel=0.1)


def test_cases_without_an_outcome_are_the_open_ones():
    frame, _ = customers(800)
    found = answer(frame.assign(Churned=frame["Churned"][:600]), "shortlist", outcome="Churned", length=50)
    assert found.result.table.index.min() >= 600 and found.headline.startswith("Of the 200 open cases")
    assert "not being persuadable" in found.advice


def test_where_most_say_yes_the_list_is_of_those_who_may_not():
    frame, chance = customers(800)
    frame["Renewed"] = np.where(frame.pop("Churned") == "No", "Yes", "No")
    top = answer(frame, "shortlist", outcome="Renewed", length=50).result.table.index
    assert (frame["Renewed"][top] == "Yes").all() and chance[top].mean() > 2 * chance.mean()


def test_noise_gives_no_list_to_rely_on():
    frame, _ = customers(600)
    found = answer(frame.assign(Churned=customers(600, 1)[0]["Churned"]), "shortlist", outcome="Churned")
    assert found.grade == "poor" and found.headline.startswith("The table cannot tell")


def test_a_number_or_another_table_is_refused(known):
    frame, _, drivers = known
    with pytest.raises(InputError, match="not the table that the drivers were found in"):
        rank_cases(drivers, frame.head(50))
    with pytest.raises(InputError, match="needs an outcome that happens or not"):
        answer(frame.head(200), "shortlist", roles=Roles("Bill"))
