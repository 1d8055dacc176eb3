"""Guessing which columns are ids, and which of them groups the rows. Thresholds are guesses."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from subsplit.core.dates import is_date
from subsplit.core.stretches import find_stretches, is_time
from subsplit.tables import patterns
from subsplit.tables.cells import are_gaps
from subsplit.tables.dataset import Dataset
from subsplit.tables.patterns import ID_NAMES, ID_WORDS, PLAINLY_IDS, SUBJECT, SUBJECTS, words
from subsplit.tables.survey import survey
from subsplit.tables.table import RawTable

MEASUREMENT = (
    r"[-(]?(?:\w{0,2}[<>≤≥$€£¥₹].*\d.*|[\d.,]*\d(?: \S+|[kKmM%€*+)-]|yrs?)|\d*[.,]\d+[^\d\s]*)"
)
"""Amounts with many a “<0.5” or “$2k” among them are read as text, but name nothing."""
FEW = 10
MANY_NUMBERED = 20
NEARLY_ALL = 0.9
"""The share of distinct values at which a column hardly repeats."""
MOSTLY = 0.7
MANY_TEXTS = 50
LEAST_TEXTS = 6
SHORT_TABLE = 20
"""In fewer rows than this, a measurement may rise or count by chance."""
LEAST_SERIAL = 1000
LEAST_LONG_ID = 10**7
DENSE = 1.5
"""Ids that count take up nearly all the numbers in their range."""
STRAY_SHARE = 0.05
LEAST_WORDS = 4
"""Free text has at least this many words a cell, on average. Names and categories have fewer."""


def is_whole(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not (column.to_numpy() % 1 > 0).any()


def guess_ids(table: RawTable) -> list[str]:
    """Find the columns that name rows and describe nothing."""
    found = set(table.ignored)
    for name, filled, distinct, fractional in survey(table.frame).itertuples():
        varied = not fractional and (distinct > MANY_NUMBERED or distinct >= NEARLY_ALL * filled)
        is_suspect = varied or patterns.may_name_codes(name)
        nameless = table.named and name == f"column {table.positions[name] + 1}"
        is_remark = nameless and filled <= max(1, STRAY_SHARE * len(table.frame))
        if name not in table.labels and (is_remark or (is_suspect and _is_id(table, name))):
            found.add(name)
    return [name for name in table.frame if name in found]


def _is_id(table: RawTable, name: str) -> bool:
    column = table.frame[name].dropna()
    if is_date(column) or len(column) < 2:
        return False
    is_text = not is_numeric_dtype(column)
    # An id may be 1.10 or 12.1. Fractions below 1 are measurements, whatever their name.
    if (is_text or is_whole(column) or column.min() >= 1) and _is_called_id(name, column):
        return True
    if table.formats[name].unit:
        return False
    if is_text:
        others = column[~column.str.fullmatch(r"[1-9]\d*") & ~are_gaps(column)].drop_duplicates()
        are_measurements = others.str.fullmatch(MEASUREMENT).mean() > MOSTLY
        are_classes = " ".join(words(name)) in patterns.SURE_NAMES | patterns.LIKELY_NAMES
        is_numbered = not are_classes and _is_numbered(column)
        return not are_measurements and (is_numbered or _is_text_id(column))
    *what, last = words(name) or [""]
    has_id_word = last in ID_WORDS or " ".join([*what, last]) in ID_NAMES | {"unnamed 0"}
    if last in ("number", "index") and what and patterns.THINGS.isdisjoint(what):
        # A “white cell number” is a measurement, unless its values are those of ids.
        has_id_word = column.min() >= LEAST_LONG_ID or np.ptp(column) < DENSE * column.nunique()
    hardly_repeats = is_whole(column) and column.nunique() >= NEARLY_ALL * len(column)
    return hardly_repeats and (has_id_word or _is_serial(table, name, column))


def _is_called_id(name: str, column: pd.Series) -> bool:
    """“id” and “patient no” are ids. “shop id” may be a category, and “student” yes or no."""
    parts = words(name) or [""]
    n_values = column.nunique()
    says_so = "id" in (parts[0], parts[-1]) or "".join(parts) in PLAINLY_IDS
    if parts == ["id"] or (says_so and n_values > min(FEW, len(column) - 1)):
        return True
    if not (subject := re.fullmatch(SUBJECT, "".join(parts))):
        return False
    has_digits = column.drop_duplicates().astype("str").str.contains(r"\d").all()
    return n_values > FEW or (n_values > 2 and bool(subject["id"] or has_digits))


def _is_numbered(text: pd.Series) -> bool:
    """P001, P002, …: many values that are one word and a number."""
    values = text.drop_duplicates()
    if len(values) <= MANY_NUMBERED or not values.str.fullmatch(r"[A-Za-z]+[-_ ]?\d+").all():
        return False
    return values.str.replace(r"\d+", "", regex=True).nunique() == 1


def _is_text_id(column: pd.Series) -> bool:
    distinct = column.nunique()
    if distinct > MANY_TEXTS:
        return distinct > len(column) / 2
    return len(column) >= LEAST_TEXTS and distinct / len(column) >= NEARLY_ALL


def _is_serial(table: RawTable, name: str, column: pd.Series) -> bool:
    """A row counter anywhere, or in the first column rising or long numbers that are no times."""
    first = name == table.frame.columns[0] and patterns.TIME_WORDS.isdisjoint(words(name))
    nameless = not table.named or name == "column 1"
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


def read_ids(table: RawTable, names: list[str]) -> pd.DataFrame:
    """Some columns as text. Among numbers, a word such as “refused” is nobody's id."""
    ids = table.retype(dict.fromkeys(names, "category")).frame[names]
    for name, text in ids.items():
        is_word = table.frame[name].isna() & ~text.str.contains(r"\d")
        ids[name] = text.mask(is_word | are_gaps(text))
    return ids


def guess_group(table: RawTable, ids: list[str], label: str | None) -> str | None:
    """Find an id whose values repeat, such as a patient's with several visits."""
    # A column that the file only wants skipped need not be an id.
    skipped = [name for name in table.ignored if name not in table.ids and not _is_id(table, name)]
    ids = [name for name in ids if name not in (label, *skipped)]
    repeating = {}
    for name, column in read_ids(table, ids).items():
        column = column.dropna()
        n_groups = column.nunique()
        # A class's own id would hold the whole class out at once.
        if n_groups < 2 or (label and column.groupby(table.frame[label]).nunique().max() < 2):
            continue
        is_named = not {"id", *SUBJECTS, *PLAINLY_IDS, *ID_NAMES}.isdisjoint(words(name))
        if len(column) - n_groups > (0 if is_named else _chance_repeats(column)):
            # A name that says so beats free text. Then patients beat visits: the fewest groups win.
            repeating[name] = ({"id", *SUBJECTS}.isdisjoint(words(name)), n_groups)
    return min(repeating, key=repeating.__getitem__, default=None)


def guess_stretches(table: RawTable, data: Dataset, group: str | None) -> pd.Series | None:
    """Find stretches of time, if they suit better than `group`. They have their column's name."""
    ids = table.frame.get(group)
    for name, dtype in table.frame.dtypes.drop(data.y.name, errors="ignore").items():
        if is_time(name, dtype) or table.formats[name].unit in ("s", ":"):
            stretches = find_stretches(table.frame[name][data.y.index], data.X, data.y, ids)
            if stretches is not None:
                return stretches.rename(name)
    return None


def _chance_repeats(ids: pd.Series) -> float:
    """Twice the repeats that chance gives numbers in this range, plus one. Text gets a share."""
    numbers = pd.to_numeric(ids, errors="coerce").astype(float)
    if numbers.hasnans or np.ptp(numbers) < len(ids):
        return (1 - NEARLY_ALL) * len(ids)
    return min(len(ids) ** 2 / np.ptp(numbers) + 1, len(ids) / 2)
