"""One slip among ordinary values: every question leaves it out, says so, and gives the same average."""

import numpy as np
import pandas as pd
import pytest

from core import fit_curve, pair_direction, prepare, read_table, summarise
from core.notes import Weight
from core.project import Choices, Dataset, Project
from core.questions.answer import directly
from core.questions.asking import ask
from core.questions.causes.settings import CausalSettings
from core.questions.summary.settings import SummarySettings
from core.tables.profile import correlations, profile
from core.tables.roles import Roles
from core.tables.schema import as_table
from core.tables.settings import Preparation

SLIP = 123_456


def shops(slip=SLIP, column="Sales"):
    rng = np.random.default_rng(3)
    price, staff = rng.uniform(3, 7, 150).round(2), rng.uniform(2, 9, 150).round(1)
    sales = (200 - 12 * price + 2 * staff + rng.uniform(-6, 6, 150)).round()
    frame = pd.DataFrame({"Price": price, "Staff": staff, "Sales": sales})
    frame.loc[40, column] = slip
    return frame


def project(frame, **choices):
    dataset = Dataset("shops.csv", read_table(frame.to_csv(index=False).encode()))
    return Project(
        dataset, Choices(roles=Roles("Sales", lever="Price"), causes=CausalSettings(resamples=10), **choices)
    )


def wild(notes):
    return [note for note in notes if getattr(note, "kind", "") == "wild"]


@pytest.mark.parametrize("question", ["summary", "drivers", "fit", "best", "causes", "effect", "what_if"])
def test_every_question_answers_as_if_the_cell_were_blank(question):
    answer, blank = (ask(question, project(shops(slip)), directly) for slip in (SLIP, np.nan))
    assert answer.headline == blank.headline
    (note,) = wild(answer.caveats)
    assert note.columns == ("Sales",) and "123,456" in note
    assert not wild(blank.notes)


def test_a_summary_gives_both_figures_and_is_not_reliable():
    frame = shops()
    answer = ask("summary", project(frame, summary=SummarySettings("Sales")), directly)
    assert answer.result.overall == pytest.approx(frame.Sales.drop(40).mean())
    assert answer.grade != "good" and f"{frame.Sales.mean():.1f}" in answer.caveats[0]
    assert summarise(frame, "Sales", how="count").overall == len(frame)


@pytest.mark.parametrize("basis", ["auto", "polynomial", "gaussian", "sigmoid"])
@pytest.mark.parametrize("column", ["Sales", "Price"])
def test_a_fit_screens_its_target_and_its_inputs(basis, column):
    fit, blank = (fit_curve(shops(slip, column), "Sales", ["Price"], basis=basis) for slip in (SLIP, np.nan))
    np.testing.assert_allclose(fit.weights, blank.weights)
    assert [(note.columns, note.weight) for note in wild(fit.notes)] == [((column,), Weight.CAVEAT)]


def test_a_pair_and_the_data_page_leave_it_out_too():
    frame = shops()
    pair = pair_direction(frame, "Price", "Sales")
    assert wild(pair.notes) and len(pair.forward.points) == len(frame) - 1
    sales = profile(as_table(frame))[2]
    assert (sales.ends[1], sales.missing, sales.wild) == (frame.Sales.drop(40).max(), 0, 1)
    found = correlations(as_table(frame)).matrix
    assert found.loc["Price", "Sales"] == pytest.approx(frame.drop(40).corr().loc["Price", "Sales"])


def test_infinities_dates_and_durations_are_screened_and_codes_of_a_category_are_not():
    steps = np.arange(30)
    frame = pd.DataFrame(
        {
            "ratio": [*steps[1:], np.inf],
            "day": [*pd.date_range("2024-01-01", periods=29), pd.Timestamp("1900-01-01")],
            "wait": pd.to_timedelta([*steps[1:], 10**5], "h"),
            "shop id": [*steps[1:] % 10, 99_999],
        }
    )
    table, notes = as_table(frame).screened(frame)
    assert table.frame.isna().sum().tolist() == [1, 1, 1, 0]
    assert [note.columns for note in notes] == [("day",), ("wait",)] and "1 Jan 1900" in notes[0]


def test_a_code_for_missing_is_warned_of_once():
    coded = project(shops(-9999))
    assert [note.kind for note in coded.dataset.table.doubts] == ["missing_code"]
    assert [note.kind for note in ask("summary", coded, directly).caveats] == ["wild"]


@pytest.mark.parametrize("question", ["summary", "fit", "causes", "effect"])
def test_a_far_value_that_the_user_keeps_is_used(question):
    kept = project(shops(), preparation=Preparation(keep_outliers=("Sales",)))
    answer = ask(question, kept, directly)
    assert not wild(answer.notes) and answer.headline != ask(question, project(shops()), directly).headline


def test_keeping_travels_with_the_frame_and_through_a_transformation():
    frame = shops()
    kept = prepare(frame, keep_outliers="Sales").frame
    assert summarise(kept, "Sales").overall == pytest.approx(frame.Sales.mean())
    assert not wild(summarise(prepare(kept, differences="Sales").frame, "change in Sales").notes)
    assert wild(summarise(prepare(frame, differences="Sales").frame, "change in Sales").notes)


def test_a_slip_does_not_shift_the_rows_that_are_centred_with_it():
    centred, blank = (prepare(shops(slip), centre="Sales").frame for slip in (SLIP, np.nan))
    pd.testing.assert_frame_equal(centred.drop(40), blank.drop(40))
    assert "123,456" in wild(summarise(centred, "Sales").notes)[0]
