"""Text, charts and tables on a page. Whatever passes through here is shown literally."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.charts import PICTURE_CONFIG, PLOTLY_CONFIG
from core.errors import InputError
from core.export.text import to_csv
from core.questions.grading import Finding, Story

_SMALL = 0.1
_BADGES = {
    "passed": ":green-badge[:material/check: Passed]",
    "caution": ":orange-badge[:material/warning: Caution]",
    "failed": ":red-badge[:material/close: Failed]",
}


def page(name: str) -> Path:
    """What `st.page_link` and `st.switch_page` know a page by."""
    return Path(__file__).resolve().parents[1] / f"{name}.py"


def on_phone() -> bool:
    return "Mobi" in st.context.headers.get("User-Agent", "")


def plain(text: object) -> str:
    """Markdown that shows `text` as typed. Labels, alerts, captions, metrics, tabs and pills all need it."""
    # Streamlit swaps :emoji:, arrows and bare links after Markdown's escapes are read, so a word joiner,
    # which has no width, parts those sequences.
    parted = re.sub(
        r":(?=[\w+/-]+:|//)|<(?=[-=])|-(?=[->])|[>~](?==)|(?<=www)(?=\.)|@", "\\g<0>\u2060", str(text)
    )
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", parted).replace("\n", " ")


def text(sentence: str) -> None:
    st.markdown(plain(sentence))


def caption(sentence: str) -> None:
    st.caption(plain(sentence))


def info(sentence: str) -> None:
    st.info(plain(sentence), icon=":material/info:")


def warning(sentence: str) -> None:
    st.warning(plain(sentence), icon=":material/warning:")


def error(sentence: str) -> None:
    st.error(plain(sentence), icon=":material/error:")


@contextmanager
def refusal() -> Iterator[None]:
    """A problem with the visitor's input ends this part of the page with its message, and not the whole."""
    try:
        yield
    except InputError as problem:
        error(str(problem))


def bullets(sentences: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in sentences))


def headline(sentence: str, caveats: Sequence[str] = ()) -> None:
    """The top of a page or a view: what was found, with the caveats that change it."""
    st.markdown(f"##### {plain(sentence)}", anchors=False)
    if caveats:
        st.warning("  \n".join(map(plain, caveats)), icon=":material/warning:")


def story(told: Story) -> None:
    headline(told.answer, told.caveats)


def findings(*checks: Finding) -> None:
    for check in checks:
        remedy = f"  \n*What to try:* {plain(check.remedy)}" if check.remedy else ""
        st.markdown(f"{_BADGES[check.status]} **{plain(check.title)}**  \n{plain(check.text)}{remedy}")


def notes(sentences: Iterable[str], title: str = "Notes on the data") -> None:
    sentences = list(sentences)
    if sentences:
        with st.expander(f"{title} ({len(sentences)})", icon=":material/notes:"):
            bullets(sentences)


def chart(figure: go.Figure, alt: str, *, toolbar: bool = True, **options: Any) -> Any:
    """`alt` describes the chart to a screen reader. With `on_select`, the selection is returned."""
    config = PICTURE_CONFIG if on_phone() else PLOTLY_CONFIG  # A phone's toolbar never hides.
    if figure.frames or not toolbar:  # It would cover the end of the steps' slider.
        config = config | {"displayModeBar": False}
    return st.plotly_chart(figure, alt=alt, config=config, **options)


def table(frame: pd.DataFrame, alt: str, *, rounded: bool = False, **options: Any) -> Any:
    """Dates have no needless midnight, and small numbers keep their digits.

    Streamlit's own export would let a formula through, and is off: offer `download` beside a table.
    """
    formats = {name: look for name, column in frame.items() if (look := _column_format(column, rounded))}
    formats |= options.pop("column_config", None) or {}
    options.setdefault("hide_index", True)
    options.setdefault("placeholder", "")
    # Streamlit would round 1:30:00 to "2 hours".
    if len(durations := frame.select_dtypes("timedelta").columns):
        frame = frame.astype(dict.fromkeys(durations, "str"))
    return st.dataframe(frame, alt=alt, column_config=formats, **options)


def _column_format(column: pd.Series, rounded: bool) -> Any:
    known = column.dropna()
    if column.dtype.kind == "M" and (known == known.dt.normalize()).all():
        return st.column_config.DateColumn(format="YYYY-MM-DD")
    if column.dtype.kind == "f" and known.abs().between(0, _SMALL, inclusive="neither").any():
        return st.column_config.NumberColumn(format="%.8g")
    if column.dtype.kind == "f" and rounded:
        return st.column_config.NumberColumn(format="localized")
    return None


def file(label: str, build: Callable[[], bytes | str], name: str, **options: Any) -> None:
    """A button that saves a file, built only when it is pressed."""
    st.download_button(
        label, build, name, icon=":material/download:", on_click="ignore", key=f"download-{name}", **options
    )


def download(label: str, table: pd.DataFrame | Callable[[], pd.DataFrame], name: str) -> None:
    file(label, lambda: to_csv(table() if callable(table) else table), f"{name}.csv", mime="text/csv")
