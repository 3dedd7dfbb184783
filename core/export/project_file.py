"""The `.whycast` file: a zip of `project.json` and, unless it is a template, `table.parquet`.

`docs/project-format.md` is the specification. Every released version must keep opening.
"""

import io
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import msgspec
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..notes import Note, Weight
from ..project import Choices, Dataset, Project
from ..samples import SAMPLES
from ..tables.limits import MAX_BYTES
from ..tables.reading.parquet import load_parquet
from ..tables.reading.reader import Reading
from ..tables.reading.settings import ReadSettings
from ..version import VERSION
from .migrations import FIRST_VERSION, FORMAT_VERSION, migrated

MAX_JSON_BYTES = 10 * 2**20

_JSON, _PARQUET = "project.json", "table.parquet"

_Type = Literal["float64", "datetime64[us]", "timedelta64[us]", "str"]
_TYPE_OF_KIND: dict[str, _Type] = {"M": "datetime64[us]", "m": "timedelta64[us]", "O": "str"}


@dataclass(frozen=True)
class _Header:
    format: Literal["whycast-project"]
    version: int
    written_by: str


@dataclass(frozen=True)
class _StoredNote:
    text: str
    kind: str
    weight: Weight
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class _About:
    name: str
    sample: str | None
    notes: tuple[_StoredNote, ...]
    found: ReadSettings


@dataclass(frozen=True)
class _Outline:
    """What a template remembers of its table, to know the next one by."""

    columns: dict[str, _Type]
    found: ReadSettings


@dataclass(frozen=True)
class _Document(_Header):
    table: _About | None
    choices: Choices
    outline: _Outline | None = None


def save_project(project: Project, *, with_data: bool = True) -> bytes:
    """The project as a file. Without data it is a template, for `rerun` to use on another file."""
    members, about, outline = {}, None, None
    if with_data and (dataset := project.dataset):
        table = dataset.table
        notes = tuple(_StoredNote(str(note), note.kind, note.weight, note.columns) for note in table.notes)
        about = _About(dataset.name, dataset.sample, notes, table.found)
        members[_PARQUET] = table.frame.to_parquet(compression="zstd")
    elif dataset := project.dataset or project.earlier:
        outline = _outline(dataset.table)
    document = _Document("whycast-project", FORMAT_VERSION, VERSION, about, project.choices, outline)
    # numpy's scalars are the one kind of value in settings that JSON does not know.
    members[_JSON] = msgspec.json.format(msgspec.json.encode(document, enc_hook=lambda scalar: scalar.item()))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(members.items()):
            # Undated, so the same work gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def open_project(content: bytes) -> Project:
    """The project in a file's bytes. A template's has no dataset."""
    _require_at_most(len(content), MAX_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            document, finish = _read_document(_member(archive, _JSON, MAX_JSON_BYTES))
            if (about := document.table) is None:
                outline = document.outline or _Outline({}, document.choices.reading)
                return Project(None, document.choices, _without_rows(outline), finish)
            frame = load_parquet(_member(archive, _PARQUET, MAX_BYTES)).combine_chunks().to_pandas()
    except InputError:
        raise
    # RuntimeError is zipfile's answer to a password or an unknown compression.
    except (
        zipfile.BadZipFile,
        zlib.error,
        pa.ArrowException,
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            "This is not a Whycast project file, or it is damaged. Download or copy it again. "
            "To start from a spreadsheet, upload that as a table instead."
        ) from error
    notes = tuple(Note(note.text, note.kind, note.weight, note.columns) for note in about.notes)
    table = Reading(frame, notes, about.found)
    dataset = Dataset(about.name, table, sample=about.sample if about.sample in SAMPLES else None)
    return finish(Project(dataset, document.choices))


def _outline(table: Reading) -> _Outline:
    types = {name: _TYPE_OF_KIND.get(dtype.kind, "float64") for name, dtype in table.frame.dtypes.items()}
    return _Outline(types, table.found)


def _without_rows(outline: _Outline) -> Dataset:
    frame = pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in outline.columns.items()})
    return Dataset("", Reading(frame, found=outline.found))


def _require_at_most(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"The project file is too large: it holds {size / 2**20:,.0f} MB where the limit is "
            f"{limit / 2**20:,.0f} MB. Save it without data, and apply it to a smaller table."
        )


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    size = archive.getinfo(name).file_size
    _require_at_most(size, limit)
    with archive.open(name) as member:
        return member.read(size + 1)  # A bounded read, whatever the member would really unpack to.


def _read_document(text: bytes) -> tuple[_Document, Callable[[Project], Project]]:
    header = msgspec.json.decode(text, type=_Header)
    if header.version > FORMAT_VERSION:
        raise InputError(
            f"This project was saved by a newer Whycast ({header.written_by}), and this is {VERSION}. "
            "Update Whycast to open it."
        )
    if header.version < FIRST_VERSION:
        raise InputError(
            f"The project file gives its format as version {header.version}, which no Whycast has written. "
            "Download or copy it again."
        )
    try:
        document, finish = migrated(msgspec.json.decode(text))
        return msgspec.convert(document, _Document), finish
    except msgspec.ValidationError as error:
        raise InputError(
            f"The project file is damaged: one of its settings cannot be used. {error}"
        ) from error
