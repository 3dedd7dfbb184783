"""Parquet files, whose columns already have names and types."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from ...errors import InputError
from ..limits import MAX_UNPACKED_BYTES
from .grid import require_size

SIGNATURE = b"PAR1"


def load_parquet(raw: bytes) -> pa.Table:
    """The table as it is stored, if it is within the limits."""
    try:
        file = pa.parquet.ParquetFile(pa.BufferReader(raw))
        about = file.metadata
        require_size(about.num_rows, about.num_columns)
        _require_bytes(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)))
        # The declared size counts a repeated text only once, so the batches are measured as well.
        batches, size = [], 0
        for batch in file.iter_batches(8192, use_threads=False):
            batches.append(batch)
            _require_bytes(size := size + batch.nbytes)
        return pa.Table.from_batches(batches, file.schema_arrow)
    except (pa.ArrowException, OSError, UnicodeError) as problem:
        raise InputError("The Parquet file is damaged or incomplete. Export it again.") from problem


def _require_bytes(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than {MAX_UNPACKED_BYTES // 2**20:,} MB. Remove some rows or columns."
        )


def read_parquet(raw: bytes) -> tuple[list[str], list[pa.ChunkedArray]]:
    """The names, and the columns as numbers, times or text. A stored pandas index comes first."""
    table = load_parquet(raw)
    try:
        table.validate(full=True)
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        pairs = sorted(
            zip(table.column_names, table.columns, strict=True), key=lambda pair: pair[0] not in index
        )
        names = ["" if name.startswith("__index_level_") else name for name, _ in pairs]
        return names, [_simplified(column) for _, column in pairs]
    except (pa.ArrowException, ValueError) as problem:
        raise InputError("The Parquet file holds values that cannot be read. Export it again.") from problem


def _simplified(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _simplified(column.cast(kind.value_type))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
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
