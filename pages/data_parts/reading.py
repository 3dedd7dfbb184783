"""The overrides of how a file is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.project import Choices, Dataset
from core.tables.profile import column_type
from core.tables.reading.delimited import SEPARATORS
from core.tables.reading.encodings import ENCODINGS
from core.tables.reading.reader import Reading
from core.tables.reading.settings import ReadSettings
from core.tables.reading.workbooks import SIGNATURES, sheet_names
from core.tables.time.dates import ORDER_WORDS
from pages.widgets import controls, jobs, show, state

from .loading import Incoming, offer

_MARKS = {".": "point: 1,234.5", ",": "comma: 1.234,5"}


def reading_controls(dataset: Dataset, choices: Choices, failed: Incoming | None) -> None:
    """Overrides for the file that `failed` or, without one, for the table on show."""
    table = None if failed else dataset.table
    attention = table is None or bool(table.doubts) or choices.reading != ReadSettings()
    with st.expander("How the file is read", expanded=attention, icon=":material/tune:"):
        if failed is None and dataset.content is None:
            show.caption("This table came from saved work. To read it in another way, upload its file again.")
            return
        file = failed or Incoming(
            dataset.name, dataset.content or b"", choices.reading, dataset.sample, again=True
        )
        show.caption(file.name)
        start = file.reading
        settings = _overrides(file.content, start, table)
    if settings != start:
        if settings.sheet != start.sheet:
            settings = ReadSettings(sheet=settings.sheet)
        offer(replace(file, reading=settings))
        st.rerun()


def offer_to_merge(dataset: Dataset, reading: ReadSettings) -> None:
    """The remedy for a warning of look-alike spellings."""
    if dataset.content is not None and any(note.kind == "lookalikes" for note in dataset.table.doubts):
        again = Incoming(dataset.name, dataset.content, replace(reading, merge_spellings=True), again=True)
        st.button("Merge those spellings", on_click=offer, args=(again,), help="Keeps the commonest of each.")


def _overrides(content: bytes, start: ReadSettings, table: Reading | None) -> ReadSettings:
    found = table.found if table else ReadSettings()
    attempt = st.session_state.get("offers", 0)
    changes: dict[str, Any] = {}

    def override(field: str, label: str, names: dict[Any, str], help: str) -> None:
        value, guess = getattr(start, field), getattr(found, field)
        automatic = "Automatic" if value is not None or guess is None else f"Found: {names.get(guess, guess)}"
        options = names if value is None or value in names else names | {value: str(value)}
        key = f"read-{field}-{attempt}"
        changes[field] = controls.choose_or_none(label, options, value, none=automatic, key=key, help=help)

    if content.startswith(SIGNATURES):
        sheets = table.sheets if table else jobs.run("Listing the sheets", sheet_names, content)
        override("sheet", "Sheet", {name: name for name in sheets}, "The sheet that holds the table.")
    elif table is None or found.encoding:
        override("encoding", "Encoding", ENCODINGS, "Change this if accents or other characters look wrong.")
        override("separator", "Separator", SEPARATORS, "The character between the cells of a row.")
    if table is None or found.header_row is not None:
        rows = {0: "no names"} | {row: f"row {row}" for row in range(1, 201)}
        override(
            "header_row", "Header row", rows, "The row that holds the names. Rows above it are left out."
        )
    override("decimal", "Decimal mark", _MARKS, "Decides what a number such as 1.234 means.")
    override("date_order", "Date order", ORDER_WORDS, "Decides what a date such as 01/02/2024 means.")
    changes["keep_all_rows"] = st.checkbox(
        "Keep totals, units and footnotes",
        start.keep_all_rows,
        key=state.key(f"read-all-{attempt}"),
        help="Tick this if rows of real data were left out. The notes list every row that was.",
    )
    changes["merge_spellings"] = st.checkbox(
        "Merge look-alike spellings",
        start.merge_spellings,
        key=state.key(f"read-merge-{attempt}"),
        help="Takes “north”, “North” and “North.” for one category, under its commonest spelling.",
    )
    return replace(start, **changes, types=_types(start, table, attempt) if table else start.types)


def _types(start: ReadSettings, table: Reading, attempt: int) -> tuple[Any, ...]:
    types = dict(start.types)
    name = st.selectbox(
        "Change the type of",
        table.frame.columns,
        None,
        key="read-column",
        placeholder="Choose a column",
        help="For a column that was taken for the wrong kind of thing.",
    )
    if name is not None:
        automatic = "Automatic" if name in types else f"Found: {column_type(table.frame[name])}"
        kind = controls.choose_or_none(
            "Type",
            ["number", "date", "text"],
            types.get(name),
            key=f"read-type-{attempt}-{name}",
            none=automatic,
            help="Values that do not fit the type become missing, and a note lists them.",
        )
        if kind != types.get(name):
            changed = {**types, name: kind}
            return tuple(pair for pair in changed.items() if pair[1] and pair[0] in table.frame.columns)
    return start.types
