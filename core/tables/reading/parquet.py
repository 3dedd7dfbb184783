"""Parquet files, whose columns already have names and types."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from ...errors import InputError
from ..limits import MAX_CELLS, MAX_UNPACKED_BYTES
from ..schema import Declarations
from ..variables import infer_variable
from .grid import require_size

SIGNATURE = b"PAR1"
_BATCH_ROWS = 8192


def load_parquet(raw: bytes) -> pa.Table:
    """The table as it is stored, if it is within the limits."""
    try:
        file = pa.parquet.ParquetFile(pa.BufferReader(raw))
        about = file.metadata
        require_size(about.num_rows, about.num_columns)
        _require_bytes(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
        # The declared size counts a repeated value only once, so the values are measured as well.
        batches = []
        size = 0
        for batch in file.iter_batches(_safe_batch_rows(raw, file), use_threads=False):
            batches.append(batch)
            _require_bytes(size := size + batch.nbytes)
        return pa.Table.from_batches(batches, file.schema_arrow)
    except (pa.ArrowException, OSError, UnicodeError) as problem:
        raise InputError("The Parquet file is damaged or incomplete. Export it again.") from problem


def _safe_batch_rows(raw: bytes, file: pa.parquet.ParquetFile) -> int:
    """How many rows can be expanded at once. Texts in a dictionary are measured without that."""
    about = file.metadata
    groups = [about.row_group(n) for n in range(about.num_row_groups)]
    chunks = [(n, group.column(n)) for group in groups for n in range(about.num_columns)]
    # One cell may hold a list of any length.
    require_size(sum(chunk.num_values for _, chunk in chunks), 1, 2 * MAX_CELLS)
    _require_bytes(sum(chunk.num_values * max(file.schema.column(n).length, 0) for n, chunk in chunks))
    texts = [chunk for _, chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    # Each text may repeat the start of the one before, and none is longer than its chunk.
    prefixed = [chunk for chunk in texts if any(name.startswith("DELTA") for name in chunk.encodings)]
    longest = sum(chunk.total_uncompressed_size for chunk in prefixed) // max(len(groups), 1)
    paths = {chunk.path_in_schema for chunk in texts} - {chunk.path_in_schema for chunk in prefixed}
    if sum(chunk.num_values * chunk.total_uncompressed_size for chunk in texts) > MAX_UNPACKED_BYTES:
        coded = pa.parquet.ParquetFile(pa.BufferReader(raw), read_dictionary=sorted(paths))
        size = 0
        for group in range(len(groups)):
            for path in sorted(paths):
                column = coded.read_row_group(group, [path], use_threads=False).columns
                _require_bytes(
                    size := size + sum(_text_bytes(part) for each in column for part in each.chunks)
                )
    return int(np.clip(MAX_UNPACKED_BYTES // 4 // max(longest, 1), 1, _BATCH_ROWS))


def _text_bytes(values: pa.Array) -> int:
    if isinstance(values, pa.DictionaryArray):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if isinstance(values, pa.StructArray):
        return sum(map(_text_bytes, values.flatten()))
    return _text_bytes(values.values) if pa.types.is_nested(values.type) else values.nbytes


def _require_bytes(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than {MAX_UNPACKED_BYTES // 2**20:,} MB. Remove some rows or columns."
        )


def read_parquet(raw: bytes) -> tuple[list[str], list[pa.ChunkedArray], Declarations]:
    """The names, the columns with a pandas index first, and what Whycast or an ordered category declares."""
    table = load_parquet(raw)
    try:
        table.validate(full=True)
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        pairs = sorted(
            zip(table.column_names, table.columns, strict=True), key=lambda pair: pair[0] not in index
        )
        # Of an index that counts in even steps, pandas stores only the start and the step.
        for counter in (each for each in index if isinstance(each, dict) and each["name"] is not None):
            steps = range(counter["start"], counter["stop"], counter["step"])
            if len(steps) == len(table):
                pairs.insert(0, (str(counter["name"]), pa.chunked_array([np.asarray(steps)])))
        said = Declarations.decode(dict(json.loads((table.schema.metadata or {}).get(b"PANDAS_ATTRS", "{}"))))
        ordered = (pair for pair in pairs if getattr(pair[1].type, "ordered", False))
        scales = {name: infer_variable(column.to_pandas().rename(name)) for name, column in ordered}
        names = ["" if name.startswith("__index_level_") else name for name, _ in pairs]
        columns = [_simplified(column) for _, column in pairs]
        return names, columns, replace(said, variables={**scales, **said.variables})
    except (pa.ArrowException, LookupError, TypeError, ValueError) as problem:
        raise InputError("The Parquet file holds values that cannot be read. Export it again.") from problem


def _simplified(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _simplified(column.cast(kind.value_type))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
    if pa.types.is_duration(kind):
        return column.cast(pa.duration("us"), safe=False)
    if pa.types.is_signed_integer(kind) or pa.types.is_boolean(kind):
        return column.cast(pa.int64())
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        text = column.cast(pa.string())
        return pc.if_else(pc.equal(text, ""), None, text)
    values = column.to_pandas()
    if isinstance(values.dtype, pd.PeriodDtype):
        return pa.chunked_array([pa.array(values.dt.to_timestamp().dt.as_unit("us"))])
    return pa.chunked_array([pa.array(values.map(str, na_action="ignore").astype("str"), pa.string())])
