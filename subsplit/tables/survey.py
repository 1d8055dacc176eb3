"""Counting what each column holds, quickly enough for 50,000 of them."""

import numpy as np
import pandas as pd

from subsplit.core.encoding import in_batches, principal_components
from subsplit.core.errors import counted, quoted


def survey(frame: pd.DataFrame) -> pd.DataFrame:
    """For each column: its `filled` cells, its `distinct` values, and if any is `fractional`.

    >>> survey(pd.DataFrame({"x": [1.5, 1.5, None], "kind": ["a", "b", "b"]}))
          filled  distinct  fractional
    x          2         1        True
    kind       3         2       False
    """
    n_rows, n_columns = frame.shape
    filled, distinct = np.zeros((2, n_columns), dtype=np.int64)
    fractional = np.zeros(n_columns, dtype=bool)
    is_number = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], dtype=bool)
    for part in in_batches(np.flatnonzero(is_number).tolist(), n_rows):
        ordered = np.sort(frame.iloc[:, part].to_numpy(np.float64, na_value=np.nan), axis=0)
        filled[part] = (~np.isnan(ordered)).sum(axis=0)
        distinct[part] = (ordered[1:] > ordered[:-1]).sum(axis=0) + (filled[part] > 0)
        fractional[part] = (ordered > np.floor(ordered)).any(axis=0)
    for at in np.flatnonzero(~is_number):
        codes, values = frame.iloc[:, at].array.factorize()
        filled[at] = (codes >= 0).sum()
        distinct[at] = len(values)
    counts = {"filled": filled, "distinct": distinct, "fractional": fractional}
    return pd.DataFrame(counts, index=frame.columns)


def feature_notes(X: pd.DataFrame) -> list[str]:
    notes = []
    if categorical := [name for name, dtype in X.dtypes.items() if dtype.kind == "O"]:
        notes.append(f"Categorical, and one-hot encoded inside each fold: {quoted(categorical)}.")
    if dated := [name for name, dtype in X.dtypes.items() if dtype.kind == "M"]:
        notes.append(f"Dates, which the models see as numbers of days: {quoted(dated)}.")
    if components := principal_components(X):
        shown = quoted(components, 2)
        notes.append(f"Principal components by their names, so not standardised: {shown}.")
    counts = survey(X)
    if missing := X.size - int(counts["filled"].sum()):
        notes.append(f"Missing, and imputed inside each fold: {counted(missing, 'cell')}.")
    if constant := list(counts.index[counts["distinct"] <= 1]):
        notes.append(f"The same in every row, so of no use: {quoted(constant)}.")
    return notes


def recounted(notes: list[str], before: pd.DataFrame, after: pd.DataFrame) -> list[str]:
    """Replace the notes on the features, if there were any."""
    outdated = feature_notes(before)
    kept = [note for note in notes if note not in outdated]
    return kept + feature_notes(after) if len(kept) < len(notes) else kept


def group_note(groups: pd.Series) -> str:
    return f"Rows with the same “{groups.name}” share a fold: {counted(groups.nunique(), 'group')}."


def giveaway_note(name: str, label: object) -> str:
    return (
        f"“{name}” alone gives “{label}” away. If it would not be known in time to classify a "
        "row, set it aside."
    )
