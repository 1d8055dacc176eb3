"""Reading one column as numbers, dates or categories."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core import encoding
from subsplit.core.encoding import STORED, plain_dates
from subsplit.core.errors import DataError, counted, quoted
from subsplit.tables import cells

TYPES = {
    "number": "Number",
    "category": "Category",
    "exact": "Category, exactly as spelled",
    "date": "Date",
    "dmy": "Date, day first",
    "mdy": "Date, month first",
}
"""What a column can be read as, and how a page says it."""
CATEGORIES = ("category", "exact")
LARGEST_EXACT = 2**53
"""Floats hold every whole number up to here."""
FEW_SPELLINGS = 30
MOST_PLAIN = 1000
"""Round bounds on the quick ways. They change only the time that reading takes."""
PLAIN_WORD = r"(?i)(?!inf)[a-z]+(?:/[a-z]+)?"
PLAIN_CODE = r"[A-Za-z0-9]+(?:[-./_][A-Za-z0-9]+)?"
TIME = r"(?:[ T]\d{1,2}:\d\d.*)?"
YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{TIME}|(?:19|20)\d\d-\d\d"
YEAR_LAST = rf"(?:\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d){TIME}"
MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
WEEKDAY = "(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
DAY_AND_MONTH = rf"(?:{WEEKDAY})?(?:\d\d?[- ]{MONTH}|{MONTH} \d\d?)"
NAMED_MONTH = rf"{DAY_AND_MONTH},?[- ]\d\d(?:\d\d)?{TIME}|{MONTH}[- ]\d{{4}}"
DATE = f"{YEAR_FIRST}|{YEAR_LAST}|{NAMED_MONTH}"
ORDERS = {"dmy": "day first", "mdy": "month first"}
DAY_FORMATS = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "named": ("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y", "%b %Y", "%B %Y"),
}
TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


@dataclass(frozen=True)
class Reading:
    values: Any
    """An array of numbers, dates or text."""
    kind: str
    """One of TYPES."""
    notes: list[str] = field(default_factory=list)
    markers: frozenset[str] = frozenset()
    """The words, such as NA, that this column has for a missing number."""


def read_column(column: pd.Series, name: str, kind: str | None, decimal_comma: bool) -> Reading:
    """Read a column as `kind`, or with None as what it seems to hold."""
    if column.dtype.kind in "iuf" and kind in (None, "number"):
        return _finite(Reading(column.array, "number"), name)
    if encoding.is_date(column) and kind in (None, "date"):
        return Reading(encoding.plain_dates(column).to_numpy(), "date")
    codes, spellings = _spellings(column)  # Each is read only once.
    if _are_plain_words(spellings, kind):
        return Reading(spellings.take(codes, allow_fill=True), kind or "category")
    counts = np.bincount(codes[codes >= 0], minlength=len(spellings))
    reading = _read_spellings(pd.Series(spellings), counts, name, kind, decimal_comma)
    reading = replace(reading, values=reading.values.array.take(codes, allow_fill=True))
    return _finite(reading, name) if reading.kind == "number" else reading


def _spellings(column: pd.Series) -> tuple[np.ndarray, Any]:
    """Return each cell's code, and the text that the codes stand for."""
    if column.dtype == "category" and column.cat.categories.dtype == "str":
        codes, used = pd.factorize(column.array)
        return codes, used.categories.array.take(used.codes)
    return pd.factorize(cells.as_text(column).array)


def _are_plain_words(spellings: Any, kind: str | None) -> bool:
    """The quick way with a few tidy categories, of which a table may have thousands of columns."""
    if kind not in (None, *CATEGORIES) or not 0 < len(spellings) <= FEW_SPELLINGS:
        return False
    words = spellings.tolist()
    if not all(re.fullmatch(PLAIN_CODE if kind else PLAIN_WORD, word) for word in words):
        return False
    return len({word.lower() for word in words}) == len(words)


def _read_spellings(
    typed: pd.Series, counts: np.ndarray, name: str, kind: str | None, decimal_comma: bool
) -> Reading:
    could_be_numbers = kind in (None, "number")
    if could_be_numbers and not decimal_comma and (plain := _plain(typed, counts, name)):
        return plain
    text = cells.trim(typed)
    if kind in CATEGORIES:
        return _categories(text, counts, name, kind)
    if not could_be_numbers:
        return _required(_dates(text, counts, name, kind), text, name)
    numbers = cells.read_numbers(text, decimal_comma)
    if kind == "number" or cells.are_measurements(text, numbers, counts):
        return _required(_with_strays(numbers, "number", text, counts, name), text, name)
    if text.str.fullmatch(DATE).any():
        reading = _dates(text, counts, name, None)
        if cells.has_few_strays(text, reading.values.notna(), counts):
            return reading
    reading = _categories(text, counts, name, "category")
    if numbers.count() > cells.MOST_LEVELS:
        words = quoted(text[numbers.isna()].dropna(), 3)
        reading.notes.append(
            f"“{name}” has words among its numbers ({words}), so it is read as categories. "
            "If it is a measurement, set its type to number."
        )
    return reading


def _plain(typed: pd.Series, counts: np.ndarray, name: str) -> Reading | None:
    """The quick way with plain numbers and NA, of which a table may have thousands of columns."""
    is_marker = np.array(
        [cell.lower() in cells.MISSING_WORDS for cell in typed[:MOST_PLAIN].tolist()]
    )
    if len(typed) > len(is_marker) or is_marker.all():
        return None
    try:
        numbers = typed.mask(is_marker).astype("float64[pyarrow]").astype(np.float64)
    except ValueError:
        return None
    return _with_strays(numbers, "number", typed, counts, name)


def _with_strays(
    values: pd.Series, kind: str, text: pd.Series, counts: np.ndarray, name: str
) -> Reading:
    """Say which cells could not be read."""
    lost = text.notna().to_numpy() & values.isna().to_numpy()
    if not lost.any():
        return Reading(values, kind)
    strays = text.array[lost].tolist()
    n_lost = counted(int(counts[lost].sum()), "cell")
    markers = frozenset(word for word in strays if word.lower() in cells.MISSING_WORDS)
    note = f"“{name}”: read {quoted(strays, 4)} as missing ({n_lost})."
    return Reading(values, kind, [note], markers)


def _required(reading: Reading, text: pd.Series, name: str) -> Reading:
    """Refuse a type that would leave nothing of a column."""
    if reading.values.count() == 0 and not cells.are_gaps(text).all():
        wanted = "numbers" if reading.kind == "number" else "dates"
        raise DataError(f"“{name}” must hold {wanted}, but has {quoted(text.dropna(), 3)}.")
    return reading


def _finite(reading: Reading, name: str) -> Reading:
    """Whole numbers become integers and the rest floats, however the format stored them."""
    numbers = np.asarray(reading.values)
    if numbers.dtype.kind not in "iu":
        numbers = reading.values.to_numpy(np.float64, na_value=np.nan)
        if (infinite := np.isinf(numbers)).any():
            numbers = np.where(infinite, np.nan, numbers)
            lost = counted(int(infinite.sum()), "infinite value")
            reading.notes.append(f"“{name}”: read {lost} as missing.")
        if (np.abs(numbers) < LARGEST_EXACT).all() and (numbers == numbers.round()).all():
            numbers = numbers.astype(np.int64)
    return replace(reading, values=numbers)


def _dates(text: pd.Series, counts: np.ndarray, name: str, kind: str | None) -> Reading:
    if not text.str.fullmatch(YEAR_LAST).any():
        return _with_strays(read_dates(text, "dmy"), "date", text, counts, name)
    order, *others = [kind] if kind in ORDERS else likely_orders(text)
    reading = _with_strays(read_dates(text, order), order, text, counts, name)
    if others:
        reading.notes.append(
            f"“{name}” has dates such as “{text.dropna().iloc[0]}”, read {ORDERS[order]}. "
            f"If they are {ORDERS[others[0]]}, set its type to say so ({others[0]})."
        )
    return reading


def _categories(text: pd.Series, counts: np.ndarray, name: str, kind: str) -> Reading:
    """Give spellings of one category its commonest, unless they must stay exact."""
    notes = []
    if text.dropna().duplicated().any():
        notes.append(f"Merged values of “{name}” that differ only in spaces round them.")
    if kind == "exact":
        return Reading(text, kind, notes)
    keys = cells.loosely(text)
    if keys.nunique() == text.nunique():
        return Reading(text, kind, notes)
    spellings = pd.DataFrame({"text": text, "key": keys, "rows": counts}).dropna()
    spellings["dotted"] = spellings["text"].str.endswith(".")
    best_first = spellings.sort_values(["dotted", "rows"], ascending=[True, False], kind="stable")
    merged = keys.map(best_first.groupby("key")["text"].first()).astype("str")
    changed = text.notna() & (merged != text)
    notes.append(
        f"Merged {quoted(text[changed].unique(), 4)} into {quoted(merged[changed].unique(), 4)} "
        f"in “{name}”, as they differ only in case, spaces or a full stop. "
        "The type “exact” keeps them apart."
    )
    return Reading(merged, kind, notes)


def without_markers(reading: Reading, name: str, markers: frozenset[str]) -> Reading:
    """A file that writes NA for a missing number means the same by it among text."""
    if not markers or reading.kind not in CATEGORIES:
        return reading
    text = pd.Series(reading.values)
    marked = text.isin(markers)
    if not marked.any():
        return reading
    note = f"“{name}”: read {quoted(text[marked].unique())} as missing."
    return replace(reading, values=text.mask(marked).array, notes=[*reading.notes, note])


def read_dates(text: pd.Series, order: str) -> pd.Series:
    """Read dates, with `order` for those such as 01/02/2024. Anything else becomes missing."""
    dates = pd.Series(pd.NaT, index=text.index, dtype=STORED)
    iso = text[text.str.fullmatch(YEAR_FIRST)]
    dates[iso.index] = plain_dates(pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True))
    for shape, formats in ((YEAR_LAST, DAY_FORMATS[order]), (NAMED_MONTH, DAY_FORMATS["named"])):
        parts = text[text.str.fullmatch(shape)].str.replace(WEEKDAY, "", regex=True)
        parts = parts.str.replace(r"[-/., ]+", " ", regex=True)
        for pattern in (day + time for time in TIME_FORMATS for day in formats):
            if parts.empty:
                break
            found = pd.to_datetime(parts, format=pattern, errors="coerce").dropna()
            dates[found.index] = plain_dates(found)
            parts = parts.drop(found.index)
    return dates


def likely_orders(text: pd.Series) -> list[str]:
    """The orders that read the most dates, the usual one first: 1/2/2024 is American."""
    orders = ["mdy", "dmy"] if text.str.contains("/").any() else ["dmy", "mdy"]
    n_read = {order: read_dates(text, order).count() for order in orders}
    return [order for order in orders if n_read[order] == max(n_read.values())]
