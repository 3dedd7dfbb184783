"""A project remembers what its table meant, and not where it lay."""

import io

import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.export.moved import moved_figures
from core.export.project_file import open_project, save_project
from core.export.record import rerun_notes
from core.export.rerun import MissingColumns, rerun
from core.project import Choices, Pin, Project, read_dataset
from core.questions.answer import directly
from core.questions.fit.settings import FitSettings
from core.questions.pins import answer_pin, pins_of
from core.questions.summary.settings import SummarySettings
from core.tables.reading.settings import ReadSettings
from core.tables.settings import Preparation

FIT = FitSettings("Sales", ("Ads",), "polynomial", size=1, method="ml")


def month(slope=2.0):
    random = np.random.default_rng(0)
    ads, temp = random.uniform(0, 50, 40), random.uniform(5, 25, 40)
    return pd.DataFrame(
        {"Ads": ads, "Temp": temp, "Sales": 100 + slope * ads + random.normal(0, 1, 40)}
    ).round(2)


def csv(frame, above=""):
    return (above + frame.to_csv(index=False)).encode()


def book(**sheets):
    with pd.ExcelWriter(buffer := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return buffer.getvalue()


@pytest.fixture(params=[True, False], ids=["project", "template"])
def saved(request):
    def save(content, **choices):
        choices = Choices(**choices)
        project = Project(read_dataset("may.csv", content, choices.reading), choices)
        return open_project(save_project(project, with_data=request.param))

    return save


@pytest.mark.parametrize(("old", "new"), [("Ads", "Advertising"), ("Temp", "Celsius")])
def test_a_renamed_column_is_named_with_its_likely_match_whether_it_is_used_or_left_out(saved, old, new):
    may = saved(csv(month()), fit=FIT, preparation=Preparation(leave_out=("Temp",)))
    june = csv(month().rename(columns={old: new}))
    with pytest.raises(MissingColumns, match=f"“{old}” is now “{new}”") as refusal:
        rerun(may, "june.csv", june)
    matched = rerun(may, "june.csv", june, refusal.value.matches)
    pd.testing.assert_frame_equal(matched.dataset.table.frame, month())
    again = read_dataset("june.csv", june, matched.choices.reading)
    assert list(again.table.frame) == list(month())
    assert list(rerun(matched, "july.csv", june).dataset.table.frame) == list(month())


def test_a_column_that_nothing_names_may_go_but_not_in_silence(saved):
    june = rerun(saved(csv(month()), fit=FIT), "june.csv", csv(month().drop(columns="Temp")))
    assert "No longer in the table: “Temp”." in rerun_notes(june, [])


def test_a_column_that_a_setting_names_cannot_be_given_up(saved):
    may = saved(csv(month()), fit=FIT, preparation=Preparation(logs=("Ads",)))
    with pytest.raises(InputError, match="lacks columns that the project needs: “Ads” \\("):
        rerun(may, "june.csv", csv(month().rename(columns={"Ads": "Rain"})), {"Ads": None})


def test_an_ambiguous_file_is_read_as_the_saved_one_was(saved):
    may = saved(b"Shop;Sales\na;1.234,5\nb;2.000,25\nc;987\n")
    june = rerun(may, "june.csv", b"Shop;Sales\na;1.234\nb;2.500\nc;3.750\n")
    assert list(june.dataset.table.frame["Sales"]) == [1234, 2500, 3750]


def test_the_table_is_found_by_its_columns(saved):
    may = saved(csv(month(), "May\n"), reading=ReadSettings(header_row=2))
    june = rerun(may, "june.csv", csv(month(3), "Export\nJune\n"))
    pd.testing.assert_frame_equal(june.dataset.table.frame, month(3))

    other = pd.DataFrame({"Key": range(99), "Rate": 0.5})
    may = saved(book(Rates=other, May=month()), reading=ReadSettings(sheet="May"))
    june = rerun(may, "next.xlsx", book(Rates=other, June=month(3)))
    pd.testing.assert_frame_equal(june.dataset.table.frame, month(3))
    both = rerun(may, "both.xlsx", book(May=month(), June=month(3)))
    assert any("May" in note and "June" in note for note in rerun_notes(both, []))


@pytest.mark.parametrize(
    ("slope", "words"), [(2.0, "Every answer is the same"), (7.0, "Different from the saved")]
)
def test_a_rerun_says_what_is_different(slope, words):
    may = Project(read_dataset("may.csv", csv(month()), ReadSettings()), Choices(fit=FIT))
    june = rerun(may, "june.csv", csv(month(slope)))
    (pinned,) = [answer_pin(june, pin, directly) for pin in pins_of(june.choices)]
    assert pinned.before.result.weights.iloc[1] == pytest.approx(2, abs=0.05)
    assert pinned.answer.result.weights.iloc[1] == pytest.approx(slope, abs=0.05)
    assert words in " ".join(rerun_notes(june, [pinned]))


def test_an_answer_that_the_saved_table_cannot_give_is_not_called_the_same():
    may = Project(read_dataset("may.csv", csv(month()), ReadSettings()), Choices(fit=FIT))
    june = rerun(may, "june.csv", csv(month().assign(Rain=np.cos(np.arange(40)))))
    pins = [Pin("fit", Choices(fit=fit)) for fit in (FIT, FitSettings("Sales", ("Rain",)))]
    notes = rerun_notes(june, [answer_pin(june, pin, directly) for pin in pins])
    assert notes[-1] == "Every answer that the saved table can give is the same as the saved one."


def test_two_saved_columns_cannot_be_matched_to_one(saved):
    june = csv(month().rename(columns={"Ads": "A", "Temp": "T"}))
    with pytest.raises(InputError, match="“A” cannot stand for both “Ads” and “Temp”"):
        rerun(saved(csv(month()), fit=FIT), "june.csv", june, {"Ads": "A", "Temp": "A"})


def test_figures_that_moved_are_shown_under_a_headline_that_did_not():
    def shops(**sales):
        return csv(pd.DataFrame({"Shop": list(sales), "Sales": sales.values()}))

    choices = Choices(summary=SummarySettings("Sales", ("Shop",), "mean"))
    may = Project(read_dataset("may.csv", shops(A=90, B=50, C=40, D=30, E=10), ReadSettings()), choices)
    june = rerun(may, "june.csv", shops(A=90, B=44.5, C=65, F=10.5, E=10))
    (pinned,) = [answer_pin(june, pin, directly) for pin in pins_of(june.choices)]
    moved = moved_figures(pinned).query("Figure != 'Rows'")[["For", "Before", "Now"]].fillna(0)
    assert not pinned.changed
    assert moved.to_numpy().tolist() == [["C", 40, 65], ["B", 50, 44.5], ["F", 0, 10.5], ["D", 30, 0]]
    assert "moved for C (40 to 65), B (50 to 44.5)" in rerun_notes(june, [pinned])[-1]


def test_days_are_not_compared_with_weeks():
    def days(count):
        return csv(pd.DataFrame({"Day": pd.date_range("2024-01-01", periods=count), "Sales": range(count)}))

    choices = Choices(summary=SummarySettings("Sales", ("Day",), "mean"))
    later = rerun(Project(read_dataset("a.csv", days(20), ReadSettings()), choices), "b.csv", days(140))
    (pinned,) = [answer_pin(later, pin, directly) for pin in pins_of(later.choices)]
    assert pinned.changed and moved_figures(pinned).empty


def test_a_setting_that_the_saved_table_could_not_meet_does_not_bar_a_new_file(saved):
    may = saved(csv(month()), fit=FitSettings("Sales", ("Rain",)))
    assert len(rerun(may, "june.csv", csv(month(3))).dataset.table.frame) == 40
