"""The overrides of how a file is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.project import Choices, Dataset
from core.tables.profile import column_type
from core.tables.reading.delimited import SEPARATORS
from core.tables.reading.encodings import ENCODINGS, some_words
from core.tables.reading.reader import Reading
from core.tables.reading.settings import ReadSettings
from core.tables.reading.workbooks import SIGNATURES, sheet_names
from core.tables.time.dates import ORDER_WORDS
from core.tables.time.period_codes import EPOCHS
from core.words import named
from pages.widgets import controls, jobs, show, state

from .loading import Incoming, offer

_MARKS = {".": "point: 1,234.5", ",": "comma: 1.234,5"}
_HIDDEN_ROWS = {"keep": "read them too", "leave_out": "leave them out"}


def reading_controls(dataset: Dataset, choices: Choices, failed: Incoming | None) -> None:
    """Overrides for the file that `failed` or, without one, for the table on show."""
    table = None if failed else dataset.table
    attention = table is None or bool(table.doubts or table.sheets[1:]) or choices.reading != ReadSettings()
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


def remedies(dataset: Dataset, reading: ReadSettings) -> None:
    """The replies to the reader's warnings that take one click."""
    replies: dict[str, list[tuple[str, dict[str, Any], str]]] = {
        "lookalikes": [("Merge those spellings", {"merge_spellings": True}, "Keeps the commonest of each.")],
        "encoding": [
            ("Those words are right", {"encoding": dataset.table.found.encoding}, "Or choose in the sidebar.")
        ],
        "epoch": [("Those dates are right", {"epoch": 1900}, "Or choose in the sidebar.")],
        "hidden_rows": [
            ("Keep the hidden rows", {"hidden_rows": "keep"}, "Answers are about every row of the sheet."),
            ("Leave them out", {"hidden_rows": "leave_out"}, "Answers are about the rows that it shows."),
        ],
    }
    kinds = dict.fromkeys(note.kind for note in dataset.table.doubts)
    if dataset.content is not None and (
        offered := [each for kind in kinds for each in replies.get(kind, ())]
    ):
        with st.container(horizontal=True):
            for label, changes, hint in offered:
                again = Incoming(dataset.name, dataset.content, replace(reading, **changes), again=True)
                st.button(label, on_click=offer, args=(again,), help=hint)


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
        old = found.encoding and not found.encoding.startswith("utf")
        menu = jobs.run("Trying the encodings", _encodings_with_words, content) if old else ENCODINGS
        override("encoding", "Encoding", menu, "Change this if accents or other characters look wrong.")
        if old and (words := some_words(content, str(found.encoding))):
            show.caption(f"This gives {named(words)}.")
        override("separator", "Separator", SEPARATORS, "The character between the cells of a row.")
    if table is None or found.header_row is not None:
        rows = {0: "no names"} | {row: f"row {row}" for row in range(1, 201)}
        override(
            "header_row", "Header row", rows, "The row that holds the names. Rows above it are left out."
        )
    override("decimal", "Decimal mark", _MARKS, "Decides what a number such as 1.234 means.")
    override("date_order", "Date order", ORDER_WORDS, "Decides what a date such as 01/02/2024 means.")
    kinds = {note.kind for note in table.notes} if table else set()
    if "epoch" in kinds or start.epoch:
        override("epoch", "Days count from", EPOCHS, "Decides which date a day number such as 16695 means.")
    if "hidden_rows" in kinds or start.hidden_rows:
        override(
            "hidden_rows", "Hidden rows", _HIDDEN_ROWS, "Rows that a filter or a person hid in the sheet."
        )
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


def _encodings_with_words(content: bytes) -> dict[str, str]:
    """Few people know their file's encoding, but anyone can pick the line on which their words are right."""
    words = {
        codec: " ".join(some_words(content, codec)[:2]) for codec in ENCODINGS if not codec.startswith("utf")
    }
    return ENCODINGS | {codec: f"{text} · {ENCODINGS[codec]}" for codec, text in words.items() if text}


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
