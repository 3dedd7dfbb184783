"""Every result table in one Excel workbook."""

import datetime as dt
import io
import itertools
import math
import re
from collections.abc import Collection, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from ..project import Choices, Project
from ..questions.grading import GRADE_WORDS
from ..questions.pins import PinnedAnswer
from ..version import VERSION
from ..words import decimals_for
from .record import advice, data_notes, rerun_notes, settings_rows, title_of
from .text import flat

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_NAME = 1_048_575, 16_384, 31
_SMALLEST_FIXED = 1e-3


def workbook(project: Project, pinned: Sequence[PinnedAnswer]) -> bytes:
    taken = {"summary", "settings"}
    lines = [("Title", title_of(project)), ("Remarks", project.choices.report.remarks)]
    lines += [("Rerun", note) for note in rerun_notes(project, pinned)]
    sheets: dict[str, pd.DataFrame] = {}
    settings = []
    follows = dict(advice(pinned))
    for number, each in enumerate(pinned, 1):
        own = {
            _free_name(name, taken): piece
            for name, table in each.answer.details.tables.items()
            for piece in _pieces(flat(table))
        }
        sheets |= own
        lines += [*_summary(each, follows.get(number, "")), ("Sheets", ", ".join(own))]
        settings += [(each.title, *row) for row in settings_rows(each.pin.choices)]
    lines += [("Data note", note) for note in data_notes(project)]
    settings += [("All", *row) for row in settings_rows(Choices(project.choices.reading))]
    settings.append(("All", "Whycast", "version", VERSION))

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        summary = pd.DataFrame([line for line in lines if line[1]], columns=["About", "Text"])
        findings = np.flatnonzero(summary["Text"].isin([each.answer.headline for each in pinned]))
        _write_sheet(
            book, "Summary", summary, bold_rows=set(findings[summary["About"][findings] != "Before"])
        )
        for name, table in sheets.items():
            _write_sheet(book, name, table)
        by_answer = pd.DataFrame(settings, columns=["Answer", "Part", "Setting", "Value"])
        _write_sheet(book, "Settings", by_answer[["Part", "Setting", "Value", "Answer"]])
    return buffer.getvalue()


def _summary(pinned: PinnedAnswer, follows: str) -> list[tuple[str, str]]:
    answer = pinned.answer
    return [
        (pinned.title, answer.headline),
        ("Before", pinned.before.headline if pinned.before and pinned.changed else ""),
        ("Grade", f"{GRADE_WORDS[answer.grade]}. {answer.reason}"),
        *(("Open", f"{ask.text} To choose from: {'; '.join(ask.options[:12])}.") for ask in answer.asks),
        *(("Caveat", caveat) for caveat in answer.caveats),
        ("Comment", pinned.pin.comment),
        ("What follows", follows),
        *((f"Check: {check.status}", f"{check.title}. {check.text}") for check in answer.checks),
        *(("Note", note) for note in (*answer.context, *answer.folded)),
    ]


def _pieces(table: pd.DataFrame) -> list[pd.DataFrame]:
    """A table beyond Excel's limits continues on further sheets."""
    return [
        table.iloc[top : top + _EXCEL_ROWS, left : left + _EXCEL_COLUMNS]
        for top in range(0, max(len(table), 1), _EXCEL_ROWS)
        for left in range(0, table.shape[1], _EXCEL_COLUMNS)
    ]


def _free_name(wanted: str, taken: set[str]) -> str:
    """A name that Excel allows and no sheet has yet, whatever its case. It is added to `taken`."""
    allowed = re.sub(r"[\[\]:*?/\\']", " ", wanted)
    suffixes = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    names = (allowed[: _EXCEL_NAME - len(suffix)] + suffix for suffix in suffixes)
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    return name


def _write_sheet(
    book: xlsxwriter.Workbook, title: str, table: pd.DataFrame, bold_rows: Collection[int] = ()
) -> None:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True, "bottom": 1})
    for position, (name, column) in enumerate(table.items()):
        sheet.write_string(0, position, str(name), bold)
        style: dict[str, object]
        if column.dtype.kind == "M":
            column = column.dt.tz_localize(None)  # Excel knows no zones, so it gets the local clock.
            timed = (column.dropna() != column.dropna().dt.normalize()).any()
            style, width = {"num_format": "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"}, 19
        elif column.dtype.kind == "O":
            style = {"text_wrap": True, "valign": "top"}
            width = min(100, max((len(str(value)) for value in column.head(200)), default=0))
        else:
            style, width = {"num_format": _number_format(column)}, 12
        look, strong = book.add_format(style), book.add_format(style | {"bold": True, "top": 1})
        sheet.set_column(position, position, max(width, min(len(str(name)), 40)) + 2)
        for row, value in enumerate(column):
            _write_cell(sheet, row + 1, position, value, strong if row in bold_rows else look)


def _number_format(column: pd.Series) -> str:
    """As many decimals as show three digits of the smallest fraction. The cells keep every digit."""
    sizes = column.dropna().abs() if column.dtype.kind == "f" else pd.Series([], dtype=float)
    fractions = sizes[sizes % 1 > 0]
    if fractions.empty or fractions.min() < _SMALLEST_FIXED:
        return "General"
    return f"#,##0.{'0' * decimals_for(fractions.min())}".rstrip(".")


def _write_cell(sheet: Any, row: int, column: int, value: Any, look: Any) -> None:
    """Never `sheet.write`, which turns text such as "{=1+1}" into a formula whatever its options say."""
    if value is None or value is pd.NA or value != value:
        return
    if isinstance(value, bool | np.bool_):
        sheet.write_boolean(row, column, bool(value), look)
    elif isinstance(value, Real) and math.isfinite(value):
        sheet.write_number(row, column, value, look)
    elif isinstance(value, dt.datetime) and value.year >= 1900:  # Excel's calendar starts in 1900.
        sheet.write_datetime(row, column, value.replace(tzinfo=None), look)
    else:
        sheet.write_string(row, column, str(value), look)
