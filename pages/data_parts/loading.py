"""Getting a table in: upload, paste, sample or project."""

from dataclasses import dataclass, field, replace
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import streamlit as st

from core import samples
from core.errors import InputError
from core.project import Project, read_dataset
from core.tables.reading.settings import ReadSettings
from pages.widgets import jobs, project_files, show, state

from . import carrying


@dataclass(frozen=True)
class Incoming:
    """A file that waits to be read. It replaces the visitor's table only once that has succeeded."""

    name: str
    content: bytes
    reading: ReadSettings = field(default_factory=ReadSettings)
    sample: str | None = None
    again: bool = False
    """It is the file on show, to be read in another way."""
    afresh: bool = False
    """It is not to take over any settings."""


def offer(incoming: Incoming | None) -> None:
    st.session_state.incoming = incoming
    st.session_state.offers = st.session_state.get("offers", 0) + 1


def _is_project(name: str, content: bytes) -> bool:
    """By its name or, whatever it has since been called, by what it holds."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            return "project.json" in archive.namelist()
    except (BadZipFile, NotImplementedError, ValueError):
        return name.lower().endswith(".whycast")


def _uploaded(key: str) -> None:
    file = st.session_state[key]
    is_table = file is not None and not _is_project(file.name, file.getvalue())
    offer(Incoming(file.name, file.getvalue()) if is_table else None)


def _pasted() -> None:
    offer(Incoming("pasted.txt", st.session_state.pasted.encode(errors="replace")))


def _use_sample(key: str) -> None:
    offer(None)
    state.load(samples.open_sample(key))


def ways_to_start() -> None:
    upload, paste, sample, saved = st.tabs(["Upload a file", "Paste cells", "Try a sample", "Open a project"])
    with upload:
        key = state.key("table-file")
        file = st.file_uploader(
            "A table: CSV, text, Excel, OpenDocument or Parquet",
            key=key,
            on_change=_uploaded,
            args=(key,),
            help="Titles, totals, currencies, decimal commas and most ways to write a date are understood.",
        )
        if file is not None and _is_project(file.name, file.getvalue()):
            project_files.open_saved(file.getvalue())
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
    settled: tuple[Project, str] | None
    name, content, reading = incoming.name, incoming.content, incoming.reading
    try:
        if incoming.again:
            dataset = jobs.run("Reading the file", read_dataset, name, content, reading)
            settled = carrying.read_again(replace(dataset, sample=incoming.sample), reading)
        else:
            settled = carrying.new_file(name, content, reading, afresh=incoming.afresh)
    except InputError as problem:
        kept = " Your table is unchanged." if state.project().dataset else ""
        show.error(f"{incoming.name} could not be read. {problem}{kept}")
        st.button("Dismiss", on_click=offer, args=(None,), help="Give up on this file, or on these settings.")
        return incoming
    if settled is None:
        with st.container(horizontal=True):
            hint = "Load the file without the settings and pinned answers of the table below."
            st.button(
                "Start afresh with it", on_click=offer, args=(replace(incoming, afresh=True),), help=hint
            )
            st.button("Dismiss", on_click=offer, args=(None,), help="Keep the table below, and its settings.")
        return None
    project, notice = settled
    offer(None)
    state.load(project)
    carrying.announce(notice)
    return st.rerun()
