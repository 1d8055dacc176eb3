"""Guessing which column is the label, and which are ids."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from subsplit.data.limits import LIMITS
from subsplit.data.table import RawTable
from subsplit.errors import DataError, quoted

LABEL_NAMES = (
    {"class", "classes", "label", "labels", "target", "classification"},
    {"y", "outcome", "diagnosis", "species", "variety", "survived", "result", "response"},
)
"""Names that mark a label: the sure ones, then the likely ones."""
ID_WORDS = {"id", "ids", "uid", "uuid", "#", "no", "nr", "code", "key", "index", "name", "number"}
ID_NAMES = {"row", "case", "patient", "subject", "sample", "record", "serial", "instance"}
FEW = 10


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_whole(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and bool((column.dropna() % 1 == 0).all())


def guess_ids(table: RawTable) -> list[str]:
    """Find the columns that name rows and describe nothing."""
    return [
        name
        for at, name in enumerate(table.frame)
        if name in table.ignored or (name not in table.labels and _is_id(table, name, at == 0))
    ]


def _is_id(table: RawTable, name: str, first: bool) -> bool:
    column, parts = table.frame[name].dropna(), words(name) or [""]
    if len(column) < 2 or (is_numeric_dtype(column) and not is_whole(column)):
        return False
    distinct = column.nunique()
    unique = distinct / len(column)
    if parts == ["id"] or ("id" in (parts[0], parts[-1]) and distinct > min(FEW, len(column) - 1)):
        return True
    if not is_numeric_dtype(column):
        return (unique >= 0.9 and len(column) >= 6) or (unique > 0.5 and distinct > 50)
    if unique < 0.9:
        return False
    if parts[-1] in ID_WORDS or " ".join(parts) in ID_NAMES | {"unnamed 0"}:
        return True
    nameless = not table.named or name == "column 1"
    counts_rows = unique == 1 and column.max() - column.min() == len(column) - 1
    if len(column) < 20:
        return first and nameless and counts_rows and column.is_monotonic_increasing
    serial = (unique == 1 and column.is_monotonic_increasing) or (nameless and column.min() >= 1000)
    return counts_rows or (first and serial)


def could_be_label(column: pd.Series) -> bool:
    if is_numeric_dtype(column) and not is_whole(column):
        return False
    return 2 <= column.nunique() <= min(LIMITS["classes"], max(2, column.count() * 0.7))


def guess_label(table: RawTable, ids: list[str]) -> tuple[str, str]:
    """Return the label column and a note on why, or raise with the candidates."""
    if len(table.labels) == 1:
        return table.labels[0], f"The label is “{table.labels[0]}”, as the file marks it."
    if table.labels:
        raise _unclear(table.labels)
    frame = table.frame.drop(columns=ids)
    fitting = [name for name in frame if could_be_label(frame[name])]
    for rank, names in enumerate(LABEL_NAMES):
        # A sure name stands even if its values do not fit, so that the error can say why.
        named = [n for n in (fitting if rank else frame) if " ".join(words(n)) in names]
        if len(named) == 1:
            return named[0], f"The label is “{named[0]}”, going by its name."
        if named:
            raise _unclear(named)
    if not fitting:
        raise DataError(
            "No column looks like a label: each is continuous, holds one class only, or has a "
            f"value for nearly every row or more than {LIMITS['classes']}. "
            "Add or name the class column."
        )

    def is_text(name: str) -> bool:
        return not is_numeric_dtype(frame[name])

    def is_likely(name: str) -> bool:
        complete = frame[name].isna().mean() <= (0.01 if is_text(name) else 0)
        return complete and frame[name].nunique() <= (30 if is_text(name) else FEW)

    likely = [name for name in fitting if is_likely(name)]
    texts = [name for name in likely if is_text(name)]
    first, last = frame.columns[0], frame.columns[-1]
    if last in fitting:
        choice, before = last, frame.columns[max(0, frame.shape[1] - 2)]
        rivals = [name for name in (first, before) if name in texts]
        if is_text(last) and len(texts) == 2:
            rivals = texts
        elif not is_text(last):
            rivals += texts if len(texts) == 1 else []
            rivals += likely if last not in likely else []
            rivals += [
                name
                for name in (first, before)
                if name in likely and frame[name].nunique() <= max(3, frame[last].nunique())
            ]
    else:
        choice = (texts or likely or fitting)[0]
        rivals = texts or ([] if choice == first else likely or fitting)
        if choice != first and choice not in texts and len(rivals) == 1:
            raise _unclear(rivals)
    if set(rivals) - {choice} or (not is_text(choice) and frame[choice].nunique() > 2 * FEW):
        raise _unclear([name for name in frame if name == choice or name in rivals])
    note = f"The label is taken to be “{choice}”, from its place and its few values."
    if others := [name for name in likely if name != choice]:
        note += f" Also possible: {quoted(others, 4)}."
    return choice, note


def _unclear(candidates: list[str]) -> DataError:
    message = f"It is not clear which column is the label. Name it: {quoted(candidates)}."
    if len(candidates) == 1:
        message = f"No column is clearly the label. If it is {quoted(candidates)}, name it."
    return DataError(message, candidates)


def tidy_labels(column: pd.Series) -> tuple[pd.Series, list[str]]:
    """Make whole numbers integers, and merge spellings that differ only in case."""
    if is_numeric_dtype(column):
        if not is_whole(column) and column.nunique() > min(FEW, len(column) / 2):
            raise DataError(
                f"“{column.name}” is continuous, and subsplit needs classes. "
                "Choose another label, or group its values into classes first."
            )
        whole = is_whole(column) and column.abs().max() < 2**63
        return column.astype(np.int64 if whole else "str"), []
    counts = column.value_counts()
    if counts.index.str.fullmatch(r"0|-?[1-9]\d{0,8}").all():
        return column.astype(np.int64), []
    spellings: dict[str, list[str]] = {}
    for label in counts.index:
        spellings.setdefault(label.casefold(), []).append(label)
    merged = [group for group in spellings.values() if len(group) > 1]
    notes = [f"Merged the labels {quoted(group)}, which differ only in case." for group in merged]
    return column.replace({each: group[0] for group in merged for each in group[1:]}), notes
