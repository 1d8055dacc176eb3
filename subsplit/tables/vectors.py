"""Columns with a vector in each cell: a list or an array, or its printed form."""

import re
from collections.abc import Iterable
from statistics import mode

import numpy as np
import pandas as pd

from subsplit.core import limits
from subsplit.core.errors import DataError, counted
from subsplit.tables.cells import is_missing

SEQUENCES = (list, tuple, np.ndarray)
PRINTED = re.compile(r"(?s)(?:\w+\()?\[+([^][]*)\]+(?:(?:,\s*\w+=.*)?\))?|\{(.*)\}|\((.*)\)")
"""As Python, NumPy, PyTorch, JSON and PostgreSQL write it."""
ELLIPSIS = re.compile(r"\.\.\.|…")
PEEKED = 20
LEAST_ALIKE = 0.75
"""With fewer of one length than this share, lists of numbers are no vectors."""
LEAST_WHOLE = 8
"""Fewer whole numbers, printed as in “[18, 25]”, are more likely a category. Both are guesses."""
ADD_VECTORS = (
    "To find topics in {}, subsplit needs a column with each text's vector from an embedding "
    "model. “Texts and embeddings”, in the manual, shows how to add one."
)
LEAST_NUMBERED_AXES = 50
"""So many numbered columns may be an embedding. GloVe's shortest usual vectors have 50."""


def vector_length(column: pd.Series) -> int:
    """The usual length of a column's vectors, going by its first cells, or 0 if it holds none."""
    lengths = []
    for cell in column.dropna().head(PEEKED):
        least = 0
        if isinstance(cell, str):
            cell = ELLIPSIS.sub("0", cell)
            least = 2 if "." in cell else LEAST_WHOLE  # “(1.25)” is an accountant's number.
        if (vector := _vector(cell)) is None or len(vector) < least:
            lengths.append(0)
        elif len(vector):
            lengths.append(len(vector))
    usual = mode(lengths or [0])
    return usual if lengths.count(usual) >= LEAST_ALIKE * len(lengths) else 0


def holds_collections(column: pd.Series) -> bool:
    """Whether its cells are lists or records, which cannot be features."""
    return any(isinstance(cell, (*SEQUENCES, dict, set)) for cell in column.dropna().head(PEEKED))


def _vector(cell: object) -> np.ndarray | None:
    """A cell's numbers, which are none for a missing cell, or None if it holds something else."""
    if isinstance(cell, str) and (printed := PRINTED.fullmatch(cell.strip())):
        inside = "".join(printed.groups(""))
        if "(" in inside:  # As in [np.float32(0.1), ...].
            inside = re.sub(r"np\.\w+\(|\)", "", inside)
        cell = inside.replace(",", " ").split()
    if not isinstance(cell, SEQUENCES):
        return np.empty(0) if pd.isna(cell) or is_missing(str(cell)) else None
    try:
        return np.array(cell, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        return None


def read_vectors(cells: pd.Series, name: str, length: int) -> pd.DataFrame:
    """One column for each axis: name[0], name[1]... The index of `cells` is their row numbers."""
    limits.check_shape(len(cells), length)
    matrix = np.full((len(cells), length), np.nan)
    for at, (row, cell) in enumerate(cells.items()):
        vector = _vector(cell)
        if vector is None and ELLIPSIS.search(str(cell)):
            raise DataError(
                f"The vector in row {row} of “{name}” was printed with “...”, so most of its "
                "numbers are lost. Save the table as Parquet, or print each vector's tolist()."
            )
        if vector is None:
            raise DataError(f"“{name}” holds vectors, but row {row} is not a list of numbers.")
        if len(vector) not in (0, length):
            raise DataError(
                f"The vector in row {row} of “{name}” has {counted(len(vector), 'number')}, where "
                f"the others have {length:,}. All must be of one length."
            )
        if len(vector):
            matrix[at] = vector
    return pd.DataFrame(matrix, columns=[f"{name}[{at}]" for at in range(length)], copy=False)


def vector_names(columns: Iterable[str]) -> list[str]:
    """Name each column of vectors once, in place of its axes.

    >>> vector_names(["age", "emb[0]", "emb[1]"])
    ['age', 'emb']
    """
    return list(dict.fromkeys(re.sub(r"\[\d+\]$", "", str(name)) for name in columns))


def printed(column: pd.Series) -> pd.Series:
    """Write a column of Python's objects as text, and any arrays in it in full."""
    if column.dtype != object and not isinstance(column.dtype, pd.ArrowDtype):
        return column
    cells = [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in column]
    cells = [x.decode(errors="backslashreplace") if isinstance(x, bytes) else x for x in cells]
    return pd.Series(cells, column.index, dtype=object).astype("str")
