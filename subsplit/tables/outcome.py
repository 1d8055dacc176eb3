"""A column that holds an outcome: a measurement to average, or a value to count."""

import numpy as np
import pandas as pd

from subsplit.core.errors import DataError, quoted
from subsplit.tables.cells import counterparts


def read_outcome(column: pd.Series, value: str | None) -> tuple[np.ndarray, str | None]:
    """Return a number or NaN for each row, and the value that is counted, unless it is a mean.

    By default that is the second commonest, and so the rarer of two.

    >>> read_outcome(pd.Series(["no", "yes", None, "no"]), None)
    (array([ 0.,  1., nan,  0.]), 'yes')
    """
    if value is None and is_measurement(column):
        numbers = pd.to_numeric(column).to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(numbers), numbers, np.nan), None
    value = values_of(column)[:2][-1] if value is None else value
    return np.where(column.isna(), np.nan, _spelled(column) == value), value


def is_measurement(column: pd.Series) -> bool:
    filled = column.dropna().drop_duplicates()
    return len(filled) > 2 and pd.to_numeric(filled, errors="coerce").notna().all()


def values_of(column: pd.Series) -> list[str]:
    """The commonest first."""
    counts = _spelled(column).value_counts().sort_index()
    return counts.sort_values(ascending=False, kind="stable").index.tolist()


def _spelled(column: pd.Series) -> pd.Series:
    """One gap makes pandas turn 1 into 1.0."""
    text = column.astype("str")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text


def checked_value(column: pd.Series, value: object) -> str | None:
    """Refuse what can be no outcome, and spell the chosen value as the column does."""
    if column.dtype.kind == "M":
        raise DataError(f"“{column.name}” holds dates. An outcome is a number or a category.")
    if column.nunique() < 2:
        raise DataError(f"“{column.name}” is the same in every row, so it is no outcome.")
    if value is None:
        return None
    values = values_of(column)
    if not (found := counterparts([str(value)], values)):
        raise DataError(f"“{column.name}” has no value “{value}”. It has {quoted(values)}.")
    return str(found[str(value)])
