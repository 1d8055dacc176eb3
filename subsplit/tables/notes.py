"""Notes on a table's features. They are written again when its rows or features change."""

import pandas as pd

from subsplit.core.errors import counted, quoted
from subsplit.tables.survey import survey


def feature_notes(X: pd.DataFrame) -> list[str]:
    notes = []
    if categorical := [name for name, dtype in X.dtypes.items() if dtype.kind == "O"]:
        notes.append(f"Categorical, and one-hot encoded inside each fold: {quoted(categorical)}.")
    if dated := [name for name, dtype in X.dtypes.items() if dtype.kind == "M"]:
        notes.append(f"Dates, which the models see as numbers of days: {quoted(dated)}.")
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


def giveaway_note(name: str, label: object) -> str:
    return (
        f"“{name}” alone gives “{label}” away. If it would not be known in time to classify a "
        "row, set it aside."
    )
