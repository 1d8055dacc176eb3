"""Tables whose columns already have types: DataFrames, Parquet files and a sheet's cells."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from subsplit.core import limits
from subsplit.tables.column_format import MOST_VOTERS, usual_mark
from subsplit.tables.columns import LARGEST_EXACT
from subsplit.tables.formats import or_refuse
from subsplit.tables.formats.heading import PEEK
from subsplit.tables.table import Heading, RawTable, build_table

BATCH_BYTES = 400 * limits.MEGABYTE
LEAST_BATCH = 4


class Percent(str):
    """A number that a sheet shows as a percentage."""


def read_frame(frame: pd.DataFrame) -> RawTable:
    """A named index becomes a column, and pandas' categories are kept exactly."""
    index = frame.index
    counts_rows = index.name and index.dtype.kind in "iu" and index.is_unique
    if any(index.names):
        frame = frame.reset_index(allow_duplicates=True)
    types = {at: "exact" for at, dtype in enumerate(frame.dtypes) if dtype == "category"}
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    return read_typed(frame, Heading(0, names, [], [], [0] if counts_rows else [], types))


def read_typed(cells: pd.DataFrame, heading: Heading) -> RawTable:
    """Among numbers that were typed as text, a real one gets their decimal mark."""
    top = cells.iloc[:PEEK, :MOST_VOTERS].to_numpy(object)
    typed = cells.infer_objects()
    texts = [[cell if type(cell) is str else "" for cell in row] for row in top]
    decimal = usual_mark(texts, is_typed=any(dtype.kind in "iuf" for dtype in typed.dtypes))
    for at in np.flatnonzero(cells.dtypes == np.dtype(object)).tolist():
        column = typed.iloc[:, at]
        is_rounded = column.dtype.kind == "f" and column.abs().max() >= LARGEST_EXACT
        if column.dtype == object or is_rounded or at in heading.percents:
            written = [_written(cell, decimal) for cell in cells.iloc[:, at]]
            typed.isetitem(at, pd.Series(written, typed.index, dtype=object))
    return build_table(typed, heading, decimal=decimal)


def _written(cell: object, decimal: str) -> object:
    if isinstance(cell, float | Percent) and pd.notna(cell):
        return str(cell).removesuffix(".0").replace(".", decimal or ".")
    return cell


def parquet_frame(content: bytes, slack: int = 1) -> pd.DataFrame:
    """Read a Parquet file, if it is within `slack` times the limits on its size."""
    with or_refuse("The Parquet file is damaged or cut off."):
        table = check_parquet(content, slack).read()
        stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
        # pandas cannot read its own notes on a column of Arrow's lists.
        has_lists = any(map(pa.types.is_nested, table.schema.types))
        frame = table.to_pandas(
            self_destruct=True, integer_object_nulls=True, ignore_metadata=has_lists
        )
    pa.default_memory_pool().release_unused()
    frame = frame.drop(columns=list(frame.filter(regex=r"^__index_level_\d+__$")))
    index = [name for name in stored if has_lists and name in list(frame)]
    return frame.set_index(index) if index else frame


def check_parquet(content: bytes, slack: int) -> pq.ParquetFile:
    file = pq.ParquetFile(io.BytesIO(content))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns // slack)
    groups = [about.row_group(at) for at in range(about.num_row_groups)]
    limits.check_bytes(sum(group.total_byte_size for group in groups) // slack)
    chunks = [group.column(at) for group in groups for at in range(about.num_columns)]
    limits.check("cells", sum(chunk.num_values for chunk in chunks) / slack, "Save fewer rows.")
    total = 0
    for at in range(about.num_columns):
        name = about.schema.column(at).path
        advice = f"The text in “{name}” takes it there, written out in every row. Remove it."
        for size in _written_sizes(content, about, at):
            total += size
            limits.check_bytes(total // slack, advice)
    return file


def _written_sizes(content: bytes, about: pq.FileMetaData, at: int) -> Iterator[int]:
    """Parquet stores a repeated text once. Measure it as written out, without doing so."""
    column = about.schema.column(at)
    chunks = [about.row_group(group).column(at) for group in range(about.num_row_groups)]
    if column.physical_type == "FIXED_LEN_BYTE_ARRAY":
        yield column.length * sum(chunk.num_values for chunk in chunks)
    if column.physical_type != "BYTE_ARRAY":
        return
    packed = [column.path]
    n_rows = limits.LIMITS["rows"]
    if any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks):
        # Each text may repeat the one before it, and be nearly as long as all that is stored.
        stored = max(chunk.total_uncompressed_size for chunk in chunks)
        packed = []
        n_rows = max(LEAST_BATCH, BATCH_BYTES // stored)
    file = pq.ParquetFile(io.BytesIO(content), metadata=about, read_dictionary=packed)
    for batch in file.iter_batches(n_rows, columns=[column.path]):
        texts = batch.column(0)
        while pa.types.is_nested(texts.type):
            texts = texts.field(0) if pa.types.is_struct(texts.type) else texts.values
        if pa.types.is_dictionary(texts.type):
            yield pc.sum(pc.binary_length(texts.dictionary).take(texts.indices)).as_py() or 0
        else:
            yield texts.nbytes
