"""Getting a table in: upload, paste or sample, and the overrides of how a file is read."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core import samples
from core.errors import InputError
from core.project import Choices, Dataset, Project, read_dataset
from core.tables.profile import column_type
from core.tables.reading.delimited import ENCODINGS, SEPARATORS
from core.tables.reading.reader import Table
from core.tables.reading.settings import ReadSettings
from core.tables.reading.workbooks import SIGNATURES, sheet_names
from core.tables.time.dates import ORDER_WORDS
from pages.widgets import controls, jobs, project_files, show, state

_MARKS = {".": "point: 1,234.5", ",": "comma: 1.234,5"}


@dataclass(frozen=True)
class Incoming:
    """A file that waits to be read. It replaces the visitor's table only once that has succeeded."""

    name: str
    content: bytes
    choices: Choices
    sample: str | None = None


def _offer(incoming: Incoming | None) -> None:
    st.session_state.incoming = incoming
    st.session_state.offers = st.session_state.get("offers", 0) + 1


def _uploaded(key: str) -> None:
    file = st.session_state[key]
    _offer(file and Incoming(file.name, file.getvalue(), Choices()))


def _pasted() -> None:
    _offer(Incoming("pasted.txt", st.session_state.pasted.encode(errors="replace"), Choices()))


def _use_sample(key: str) -> None:
    _offer(None)
    state.load(samples.open_sample(key))


def ways_to_start() -> None:
    upload, paste, sample, saved = st.tabs(["Upload a file", "Paste cells", "Try a sample", "Open a project"])
    with upload:
        key = state.key("table-file")
        st.file_uploader(
            "A table: CSV, text, Excel, OpenDocument or Parquet",
            key=key,
            on_change=_uploaded,
            args=(key,),
            help="Titles, totals, currencies, decimal commas and most ways to write a date are understood.",
        )
    with paste, st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet", key="pasted", help="Copy the row of names too.")
        st.form_submit_button("Use these cells", on_click=_pasted)
    with sample:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox(
                "Sample",
                list(samples.SAMPLES),
                format_func=lambda key: samples.SAMPLES[key].title,
                help="Tables that come with Whycast, real or simulated.",
            )
            st.button("Use this sample", on_click=_use_sample, args=(chosen,), type="primary")
        about_sample(chosen)
    with saved:
        project_files.open_project()
        with st.container(horizontal=True):
            project_files.examples()


def about_sample(key: str) -> None:
    sample = samples.SAMPLES[key]
    show.text(sample.story)
    facts = (f"Source: {sample.source}", f"Licence: {sample.licence}", f"Credit: {sample.credit}")
    st.caption("  \n".join(map(show.plain, facts)))


def receive() -> Incoming | None:
    """Read the file that waits, if any. If it cannot be read, say why and give it back for other settings."""
    incoming: Incoming | None = st.session_state.get("incoming")
    if incoming is None:
        return None
    try:
        dataset = jobs.run(
            "Reading the file", read_dataset, incoming.name, incoming.content, incoming.choices.reading
        )
    except InputError as problem:
        kept = " Your table is unchanged." if state.project().dataset else ""
        show.error(f"{incoming.name} could not be read. {problem}{kept}")
        st.button(
            "Dismiss", on_click=_offer, args=(None,), help="Give up on this file, or on these settings."
        )
        return incoming
    _offer(None)
    state.load(Project(replace(dataset, sample=incoming.sample), incoming.choices))
    return st.rerun()


def reading_controls(dataset: Dataset, choices: Choices, failed: Incoming | None) -> None:
    """Overrides for the file that `failed` or, without one, for the table on show."""
    table = None if failed else dataset.table
    attention = table is None or bool(table.doubts) or choices.reading != ReadSettings()
    with st.expander("How the file is read", expanded=attention, icon=":material/tune:"):
        if failed is None and dataset.content is None:
            show.caption("This table came from saved work. To read it in another way, upload its file again.")
            return
        file = failed or Incoming(dataset.name, dataset.content or b"", choices, dataset.sample)
        show.caption(file.name)
        start = file.choices.reading
        settings = _overrides(file.content, start, table)
    if settings != start:
        if settings.sheet != start.sheet:
            settings = ReadSettings(sheet=settings.sheet)
        _offer(replace(file, choices=replace(file.choices, reading=settings)))
        st.rerun()


def _overrides(content: bytes, start: ReadSettings, table: Table | None) -> ReadSettings:
    found, offer = table.found if table else ReadSettings(), st.session_state.get("offers", 0)
    changes: dict[str, Any] = {}

    def override(field: str, label: str, names: dict[Any, str], help: str) -> None:
        value, guess = getattr(start, field), getattr(found, field)
        automatic = "Automatic" if value is not None or guess is None else f"Found: {names.get(guess, guess)}"
        chosen = controls.choose(
            label,
            list(dict.fromkeys(["", *names, "" if value is None else value])),
            value,
            key=f"read-{field}-{offer}",
            names=lambda option: automatic if option == "" else names.get(option, str(option)),
            help=help,
        )
        changes[field] = None if chosen == "" else chosen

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
        key=state.key(f"read-all-{offer}"),
        help="Tick this if rows of real data were left out. The notes list every row that was.",
    )
    changes["merge_spellings"] = st.checkbox(
        "Merge look-alike spellings",
        start.merge_spellings,
        key=state.key(f"read-merge-{offer}"),
        help="Takes “north”, “North” and “North.” for one category, under its commonest spelling.",
    )
    return replace(start, **changes, types=_types(start, table, offer) if table else start.types)


def _types(start: ReadSettings, table: Table, offer: int) -> tuple[Any, ...]:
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
        kind = controls.choose(
            "Type",
            ["", "number", "date", "text"],
            types.get(name),
            key=f"read-type-{offer}-{name}",
            names=lambda option: option or automatic,
            help="Values that do not fit the type become missing, and a note lists them.",
        )
        if kind != types.get(name, ""):
            changed = {**types, name: kind}
            return tuple(pair for pair in changed.items() if pair[1] and pair[0] in table.frame.columns)
    return start.types
