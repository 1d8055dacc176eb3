"""The user's rows as they were typed: the one source for every download, and for a saved study."""

import numpy as np
import pandas as pd

from subsplit.tables.cells import as_text
from subsplit.tables.dataset import Dataset
from subsplit.tables.patterns import expand
from subsplit.tables.table import Typed
from subsplit.tables.vectors import printed, vector_names


def own_cells(typed: Typed) -> pd.DataFrame:
    """Every column in the file's order. What is not stored as a plain number is written out."""
    return _written_out(typed.cells(list(typed.positions)))


def _written_out(cells: pd.DataFrame) -> pd.DataFrame:
    for at, dtype in enumerate(cells.dtypes):
        if dtype != "str" and not (isinstance(dtype, np.dtype) and dtype.kind in "iufb"):
            cells.isetitem(at, as_text(printed(cells.iloc[:, at])))
    return cells


def own_rows(data: Dataset) -> pd.DataFrame:
    """Every record, and after its cells any column that was added since, such as merged classes.

    A sample, a Dataset that was made by hand, and a study of format 1 or 2 have only values.
    """
    records = data.records()
    if data.typed is None:
        return records
    cells = own_cells(data.typed).loc[records.index]
    added = records[[x for x in data.extra if x not in cells and vector_names([x])[0] not in cells]]
    if any(str(old) != str(new) for old, new in (data.former_classes or {}).items()):
        added[f"merged {data.y.name}"] = records[data.y.name]
    return pd.concat([cells, added], axis=1)


def to_store(data: Dataset, typed: Typed) -> pd.DataFrame:
    """The columns that `restored` could not make from the values that are stored anyway."""
    records = data.records()
    cells = typed.cells(list(typed.positions)).loc[records.index]
    needed = [name for name, column in cells.items() if not _is_held(column, records)]
    return _written_out(cells[needed]).reset_index(drop=True)


def _is_held(column: pd.Series, records: pd.DataFrame) -> bool:
    if column.name in records:
        return column.dtype.kind in "iuf" and column.equals(records[column.name])
    arrays = map(np.asarray, column)
    are_floats = (array.ndim == 1 and array.dtype.kind == "f" for array in arrays)
    return f"{column.name}[0]" in records and all(are_floats)


def restored(data: Dataset, names: list[str], stored: pd.DataFrame) -> Typed:
    records = data.records()
    columns = {}
    for name in names:
        if name in stored:
            columns[name] = stored[name].set_axis(records.index)
        elif name in records:
            columns[name] = records[name]
        else:
            axes = records[list(expand([name], list(records)))]
            columns[name] = pd.Series(list(axes.to_numpy()), records.index)
    return Typed.of(pd.DataFrame(columns, copy=False))
