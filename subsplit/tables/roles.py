"""Guessing which columns are ids, and which of them groups the rows."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from subsplit.core.encoding import is_date
from subsplit.tables.cells import are_gaps
from subsplit.tables.survey import survey
from subsplit.tables.table import RawTable

ID_WORDS = {"id", "ids", "uid", "uuid", "#", "no", "nr", "code", "key", "index", "name", "number"}
ID_NAMES = {"row", "case", "patient", "subject", "sample", "record", "serial", "instance"}
SUBJECTS = {"patient", "subject", "subj", "participant", "person", "individual", "respondent"}
SUBJECTS |= {"animal", "mouse", "donor", "speaker", "writer", "user", "customer", "student"}
SUBJECT = rf"(?:{'|'.join(sorted(SUBJECTS))})(?P<id>{'|'.join(sorted(ID_WORDS))}|nbr|num)?"
PLAINLY_IDS = {"uid", "uuid", "pid", "eid", "mrn", "usubjid", "sample", "specimen", "case"}
"""Whole names that stand for an id, even where its values repeat."""
FEW = 10
MANY_NUMBERED = 20
NEARLY_ALL = 0.9
"""The share of distinct values at which a column hardly repeats."""
MANY_TEXTS = 50
SHORT_TABLE = 20
"""In fewer rows than this, a measurement may rise or count by chance."""
LEAST_SERIAL = 1000
STRAY_SHARE = 0.05
LEAST_WORDS = 4
"""Free text has at least this many words a cell, on average. Names and categories have fewer."""


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_whole(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not (column.to_numpy() % 1 > 0).any()


def guess_ids(table: RawTable) -> list[str]:
    """Find the columns that name rows and describe nothing."""
    found = set(table.ignored)
    labels = set(table.labels)
    first = table.frame.columns[0]
    for name, filled, distinct, fractional in survey(table.frame).itertuples():
        varied = not fractional and (distinct > MANY_NUMBERED or distinct >= NEARLY_ALL * filled)
        if name in labels:
            continue
        if _is_stray(table, name, filled) or (
            (varied or _may_be_called_id(name)) and _is_id(table, name, name == first)
        ):
            found.add(name)
    return [name for name in table.frame if name in found]


def _is_stray(table: RawTable, name: str, filled: int) -> bool:
    """A remark or two beside the table, under no name."""
    nameless = table.named and name == f"column {table.positions[name] + 1}"
    return nameless and filled <= max(1, STRAY_SHARE * len(table.frame))


def _may_be_called_id(name: str) -> bool:
    parts = words(name)
    joined = "".join(parts)
    return "id" in parts or joined in PLAINLY_IDS or re.fullmatch(SUBJECT, joined) is not None


def _is_id(table: RawTable, name: str, first: bool) -> bool:
    column = table.frame[name]
    if is_date(column) or column.count() < 2:
        return False
    column = column.dropna() if column.hasnans else column
    if _is_called_id(name, column) or _is_subject(name, column):
        return True
    if not is_numeric_dtype(column):
        return not _are_measurements(column) and (_is_text_id(column) or _is_numbered(column))
    nameless = not table.named or name == "column 1"
    if not _has_id_word(name) and not _is_serial(column, first, nameless):
        return False
    return is_whole(column) and column.nunique() >= NEARLY_ALL * len(column)


def _is_called_id(name: str, column: pd.Series) -> bool:
    """“id” always is one. “shop id” with a few values is a category."""
    parts = words(name) or [""]
    says_so = "id" in (parts[0], parts[-1]) or "".join(parts) in PLAINLY_IDS
    if not says_so or not _could_be_codes(column):
        return False
    return parts == ["id"] or column.nunique() > min(FEW, len(column) - 1)


def _could_be_codes(column: pd.Series) -> bool:
    """An id may be 1.10 or 12.1. Fractions below 1 are measurements, whatever their name."""
    return not is_numeric_dtype(column) or is_whole(column) or bool(column.min() >= 1)


def _is_subject(name: str, column: pd.Series) -> bool:
    """“patient no” is an id however often it repeats. “student” may be yes or no."""
    subject = re.fullmatch(SUBJECT, "".join(words(name)))
    if subject is None or not _could_be_codes(column):
        return False
    n_values = column.nunique()
    if subject["id"]:
        return n_values > 2
    has_digits = column.drop_duplicates().astype("str").str.contains(r"\d").all()
    return n_values > FEW or (n_values > 2 and has_digits)


def _are_measurements(text: pd.Series) -> bool:
    """Decimal numbers with many a “<0.5” among them are read as text, but name nothing."""
    return text.str.fullmatch(r"[<>≤≥]? ?-?\d*[.,]\d+|[<>≤≥] ?\d+").mean() > 0.5


def _is_numbered(text: pd.Series) -> bool:
    """P001, P002, …: many values that are one word and a number."""
    values = text.drop_duplicates()
    if len(values) <= MANY_NUMBERED or not values.str.fullmatch(r"[A-Za-z]+[-_ ]?\d+").all():
        return False
    return values.str.replace(r"\d+", "", regex=True).nunique() == 1


def _has_id_word(name: str) -> bool:
    parts = words(name) or [""]
    return parts[-1] in ID_WORDS or " ".join(parts) in ID_NAMES | {"unnamed 0"}


def _is_text_id(column: pd.Series) -> bool:
    distinct = column.nunique()
    if distinct > MANY_TEXTS:
        return distinct > len(column) / 2
    return len(column) >= 6 and distinct / len(column) >= NEARLY_ALL


def _is_serial(column: pd.Series, first: bool, nameless: bool) -> bool:
    """A row counter anywhere, or in the first column rising or long numbers."""
    values = column.to_numpy()
    counts_rows = np.ptp(values) == len(values) - 1 and column.is_unique
    rises = (np.diff(values) > 0).all()
    if len(column) < SHORT_TABLE:
        return first and nameless and counts_rows and rises
    long_numbers = nameless and values.min() >= LEAST_SERIAL
    return counts_rows or (first and (rises or long_numbers))


def guess_text(table: RawTable, aside: list[str]) -> str | None:
    """Find the longest column of free text among those that are set aside."""
    lengths = {}
    for name in aside:
        column = table.frame[name]
        if column.dtype == "str" and _is_text_id(column := column.dropna()):
            lengths[name] = column.head(1000).str.count(r"\S+").mean()
    texts = [name for name in lengths if lengths[name] >= LEAST_WORDS]
    return max(texts, key=lengths.__getitem__, default=None)


def guess_group(table: RawTable, ids: list[str], label: str) -> str | None:
    """Find an id whose values repeat, such as a patient's with several visits."""
    ids = [name for name in ids if name != label and _names_rows(table, name)]
    repeating = {}
    for name, column in table.retype(dict.fromkeys(ids, "category")).frame[ids].items():
        column = column[~are_gaps(column)]
        n_groups = column.nunique()
        if 1 < n_groups < len(column) and not _is_label_again(column, table.frame[label]):
            repeating[name] = n_groups
    # A name that says so beats free text. Then patients beat visits: the fewest groups win.
    return min(repeating, key=lambda name: (not _is_named(name), repeating[name]), default=None)


def _is_label_again(ids: pd.Series, label: pd.Series) -> bool:
    """A class's own id would hold the whole class out at once."""
    return bool((ids.groupby(label).nunique() <= 1).all())


def _names_rows(table: RawTable, name: str) -> bool:
    """A column that the file only wants skipped need not be an id."""
    return name not in table.ignored or name in table.ids or _is_id(table, name, first=False)


def _is_named(name: str) -> bool:
    return bool({"id", *SUBJECTS} & set(words(name)))


def picture_shapes(X: pd.DataFrame) -> list[tuple[int, int]]:
    """The heights and widths that the features could fill, the squarest first.

    >>> picture_shapes(pd.DataFrame([range(12)]))
    [(3, 4), (4, 3), (2, 6), (6, 2)]
    """
    n_pixels = X.shape[1]
    if any(dtype.kind not in "iufb" for dtype in X.dtypes):
        return []
    shapes = [
        (height, n_pixels // height) for height in range(2, n_pixels) if n_pixels % height == 0
    ]
    return sorted(shapes, key=max)
