"""Deciding one column's format, and reading it as numbers, dates or categories."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core.dates import STORED, in_one_century, is_date, plain_dates
from subsplit.core.errors import DataError, counted, quoted
from subsplit.tables import cells, column_format, patterns
from subsplit.tables.column_format import DIGITS, SYMBOLS, ColumnFormat, outweighs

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
LEAST_LONG = 10**11
CODE = re.compile(r"0\d+|\d{12,}")
"""A barcode has at least twelve digits."""
PADDED = re.compile(r"0+[1-9]\d*")
LEAST_CODE = 4
"""Among numbers of one width, of at least a postcode's, a single code decides for all."""
MOST_LEVELS = 10
"""As many as a rating from 1 to 10 has."""
MOST_NUMBERED_LEVELS = 24
"""Beside fewer numbers, a common word may be one more level, as X is among chromosomes."""
MOST_VERSIONS = 100
LEVEL = re.compile("(?i)none|unknown|nd")
TIME = r"(?:[ T]\d{1,2}:\d\d.*)?"
YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{TIME}|(?:19|20)\d\d-\d\d"
YEAR_LAST = rf"(?:\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d){TIME}"
MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
WEEKDAY = "(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
DAY_AND_MONTH = rf"(?:{WEEKDAY})?(?:\d\d?[- ]{MONTH}|{MONTH} \d\d?)"
NAMED_MONTH = rf"{DAY_AND_MONTH},?[- ]\d\d(?:\d\d)?{TIME}|{MONTH}[- ]\d{{4}}"
DATE = f"{YEAR_FIRST}|{YEAR_LAST}|{NAMED_MONTH}"
ORDERS = {"dmy": "day first", "mdy": "month first"}
DAY_FORMATS = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y")}
NAMED_DAYS = ("%d %b", "%d %B", "%b %d", "%B %d")
NAMED_FORMATS = [day + year for year in (" %Y", " %y") for day in NAMED_DAYS] + ["%b %Y", "%B %Y"]
TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


@dataclass(frozen=True)
class Reading:
    values: Any
    """An array of numbers, dates or text."""
    format: ColumnFormat
    notes: list[str] = field(default_factory=list)
    markers: frozenset[str] = frozenset()
    """The words, such as NA, that this column has for a missing number."""


@dataclass(frozen=True)
class Spellings:
    """A column's distinct cells, each of which is read only once."""

    name: str
    texts: list[str]
    counts: np.ndarray

    def count(self, test: Callable[[str], object], among: Any = ...) -> int:
        """Count the cells whose text passes a test."""
        texts = np.array(self.texts, dtype=object)[among]
        return self.counts[among][np.fromiter(map(test, texts), bool)].sum()

    def are_read(self, values: Any) -> bool:
        """Whether all cells are, but for a few strays, or a few codes for a missing value."""
        is_read = pd.notna(values)
        n_read = self.counts[is_read].sum()
        words = list(filter(_is_filled, compress(self.texts, ~is_read)))
        are_codes = len(words) <= MOST_LEVELS and not any(re.match(r"\W*\d", x) for x in words)
        if are_codes and is_read.sum() > max(MOST_LEVELS, min(MOST_NUMBERED_LEVELS, n_read / 2)):
            return True
        return n_read > 0 and not outweighs(self.count(_is_filled, among=~is_read), n_read)

    def reading(self, values: Any, format: ColumnFormat) -> Reading:
        """Say which cells could not be read. Refuse a type that would leave nothing."""
        lost = [at for at in np.flatnonzero(pd.isna(values)) if self.texts[at]]
        strays = [self.texts[at] for at in lost]
        if pd.isna(values).all() and not all(map(cells.is_gap, strays)):
            wanted = "numbers" if format.kind == "number" else "dates"
            raise DataError(f"“{self.name}” must hold {wanted}, but has {quoted(strays, 3)}.")
        n_lost = counted(int(self.counts[lost].sum()), "cell")
        notes = [f"“{self.name}”: read {quoted(strays, 4)} as missing ({n_lost})."] if lost else []
        return Reading(values, format, notes, frozenset(filter(cells.is_missing, strays)))


def read_column(
    column: pd.Series, name: str, known: ColumnFormat, mark: str, trained: pd.Series | None = None
) -> Reading:
    """Read a column by what is `known` of its format, and decide the rest from all its cells.

    `mark` is the file's decimal mark. For new rows, `trained` is the training table's column.
    """
    if column.dtype.kind == "m" and known.kind in ("", "number") and known.unit in ("", "s"):
        column = column.dt.total_seconds()
        known = replace(known, unit="s")
    if column.dtype.kind in "iuf" and known.kind in ("", "number"):
        reading = _finite(Reading(column.array, replace(known, kind="number", decimal=mark)), name)
        if known.kind or not (reading.values >= LEAST_LONG).any():
            return reading
    if is_date(column) and known.kind in ("", "date", *ORDERS):
        return Reading(plain_dates(column).to_numpy(), ColumnFormat(known.kind or "date"))
    codes, typed = pd.factorize(cells.as_text(column).array)
    counts = np.bincount(codes[codes >= 0], minlength=len(typed))
    spellings = Spellings(name, [cells.trim(cell) for cell in typed.tolist()], counts)
    if known.kind in CATEGORIES:
        reading = _categories(spellings, known.kind)
    elif known.kind == "number":
        reading = _numbers(spellings, known, mark, trained)
    elif known.kind:
        reading = _dates(spellings, known.kind, trained)
    else:
        reading = _guess(spellings, known, mark)
    reading = replace(reading, values=pd.Series(reading.values).array.take(codes, allow_fill=True))
    return _finite(reading, name) if reading.format.kind == "number" else reading


def _guess(spellings: Spellings, known: ColumnFormat, mark: str) -> Reading:
    texts = [text for text in spellings.texts if text]
    if not texts:
        return Reading(np.full(len(spellings.texts), np.nan), ColumnFormat("number"))
    if not re.search(r"\d", "".join(texts)) or _are_codes(spellings):
        return _categories(spellings, "category")
    doubts = _ticks(spellings, mark) or _versions(spellings)
    if not doubts:
        with suppress(DataError):  # There is no number at all.
            reading = _numbers(spellings, known, mark, None)
            if spellings.are_read(reading.values) and not _are_levels(spellings, reading.values):
                return reading
            doubts = list(filter(None, compress(spellings.texts, np.isnan(reading.values))))
    if any(map(re.compile(DATE).fullmatch, texts)) and not all(map(_is_season, texts)):
        with suppress(DataError):
            reading = _dates(spellings, "date", None)
            if spellings.are_read(reading.values):
                return reading
    reading = _categories(spellings, "category")
    if np.mean([column_format.is_quantity(text) for text in texts[:MOST_VERSIONS]]) > 0.3:
        reading.notes.append(
            f"“{spellings.name}” is read as categories, because of {quoted(doubts or texts, 3)}. "
            "If it is a measurement, set its type to number."
        )
    return reading


def _is_season(text: str) -> bool:
    """2010-11 may be two years."""
    years = re.fullmatch(r"\d\d(\d\d)-(\d\d)", text)
    return bool(years and int(years[1]) + 1 == int(years[2]))


def _ticks(spellings: Spellings, mark: str) -> list[str]:
    """The cells such as 2,4, where nothing else says that commas are decimal marks."""
    ticks = list(filter(column_format.TICKS.fullmatch, spellings.texts))
    is_open = mark != "," or any(text.count(",") > 1 for text in ticks)
    are_several = ticks and spellings.count(column_format.TICKS.fullmatch) > 1
    return ticks if is_open and are_several and column_format.may_be_ticks(spellings.texts) else []


def _versions(spellings: Spellings) -> list[str]:
    """The cells such as 1.10 beside 1.1. With a 1.05 among them, the zero is only a decimal."""
    texts = spellings.texts
    if len(texts) > MOST_VERSIONS:
        return []
    twins = [text for text in texts if re.fullmatch(r"\d+\.[1-9]0", text) and text[:-1] in texts]
    are_decimals = any(re.search(r"^-\d|\.0\d", text) for text in texts)
    return twins if patterns.may_name_codes(spellings.name) or not are_decimals else []


def _are_codes(spellings: Spellings) -> bool:
    """Whole numbers that have leading zeros, or are long ids or barcodes."""
    codes = [text for text in spellings.texts if text.isdecimal()]
    n_codes = spellings.count(str.isdecimal)
    n_others = spellings.count(re.compile(r"\d").search) - n_codes
    if not any(map(CODE.match, codes)) or outweighs(n_others, n_codes):
        return False
    n_zeros = spellings.count(re.compile("0+").fullmatch)
    if len(codes) > MOST_LEVELS and outweighs(n_zeros, n_codes):
        return False  # An amount that is often nothing, written to a fixed width.
    widths = set(map(len, codes))
    is_fixed = len(widths) == 1 and widths.pop() >= LEAST_CODE
    n_padded = spellings.count(PADDED.fullmatch)
    if (is_fixed and n_padded) or outweighs(n_padded, n_codes):
        return True
    is_named = patterns.may_name_codes(spellings.name)
    if not is_named and patterns.TIME_WORDS.intersection(patterns.words(spellings.name)):
        return False
    if outweighs(spellings.count(lambda text: text.isdecimal() and len(text) > DIGITS), n_codes):
        return True  # As numbers, they would lose digits.
    return is_fixed and (is_named or len(codes) <= n_codes / 2 or all(map(_is_barcode, codes)))


def _is_barcode(code: str) -> bool:
    """Whether the last digit checks the others, as in every EAN and UPC."""
    return (sum(map(int, code[::-2])) + 3 * sum(map(int, code[-2::-2]))) % 10 == 0


def _are_levels(spellings: Spellings, values: np.ndarray) -> bool:
    """“1, 2, None” are levels. Ratings with one “lost” among them are numbers."""
    numbers = values[~np.isnan(values)]
    if len(numbers) > MOST_LEVELS or not np.isin(numbers, range(-99, 100)).all():
        return False
    return spellings.count(_is_filled, np.isnan(values)) + spellings.count(LEVEL.fullmatch) > 1


def _is_filled(text: str) -> bool:
    return not cells.is_gap(text)


def _numbers(
    spellings: Spellings, known: ColumnFormat, mark: str, trained: pd.Series | None
) -> Reading:
    texts = spellings.texts
    if mark != "," and trained is None and "_" not in "".join(texts):
        with suppress(ValueError):  # The quick way, with plain numbers and NA.
            values = np.array([np.nan if cells.is_missing(x) else float(x) for x in texts])
            return spellings.reading(values, replace(known, kind="number", decimal=mark))
    others = np.empty(0) if trained is None else trained.to_numpy(np.float64, na_value=np.nan)
    values, format, odd = column_format.read_numbers(texts, spellings.counts, known, mark, others)
    reading = spellings.reading(values, format)
    if format.unit not in SYMBOLS or (trained is not None and format != known):
        odd[np.flatnonzero(~np.isnan(values))[:1]] = True  # As an example.
    for at in np.flatnonzero(odd):  # Nobody needs to hear that 20 is 20.
        odd[at] = not column_format.PLAIN.fullmatch(texts[at]) or float(texts[at]) != values[at]
    if odd.any():
        numbers = quoted((f"{value:.12g}" for value in values[odd]), 4)
        unit = f" ({format.unit})" if format.unit not in SYMBOLS else ""
        shown = quoted(compress(texts, odd), 4)
        reading.notes.append(f"“{spellings.name}”: read {shown} as {numbers}{unit}.")
    return reading


def _dates(spellings: Spellings, kind: str, trained: pd.Series | None) -> Reading:
    """Take the order that reads the most dates, or else the usual one: 1/2/2024 is American."""
    text = pd.Series(spellings.texts, dtype="str")
    is_new = trained is not None
    has_order = text.str.fullmatch(YEAR_LAST).any()
    usual = kind if kind in ORDERS else "mdy" if text.str.contains("/").any() else "dmy"
    other = "dmy" if usual == "mdy" else "mdy"
    found = {order: _read_dates(text, order) for order in (ORDERS if has_order else [usual])}
    n_read = {order: spellings.counts[found[order][0].notna()].sum() for order in found}
    n_more = n_read.get(other, 0) - n_read[usual]
    is_other = (is_new and outweighs(n_more, n_read[usual])) if kind in ORDERS else n_more > 0
    order = other if is_other else usual
    dates, is_short = found[order]
    dates = in_one_century(dates, is_short, trained)
    reading = spellings.reading(dates.to_numpy(), ColumnFormat(order if has_order else "date"))
    if is_short.any():
        years = f"{dates[is_short].min().year} to {dates[is_short].max().year}"
        reading.notes.append(f"“{spellings.name}”: read its two-digit years as {years}.")
    if has_order and kind != order and (kind in ORDERS or n_more == 0):
        reading.notes.append(
            f"“{spellings.name}” has dates such as “{text.max()}”, read {ORDERS[order]}."
            + ("" if is_new else f" If they are {ORDERS[other]}, set its type to say so ({other}).")
        )
    return reading


def _categories(spellings: Spellings, kind: str) -> Reading:
    """Give spellings of one category its commonest, unless they must stay exact."""
    rows = Counter[str]()
    for text, count in zip(spellings.texts, spellings.counts.tolist(), strict=True):
        rows[text] += count
    del rows[""]
    notes = []
    if len(rows) < sum(map(bool, spellings.texts)):
        notes.append(f"Merged values of “{spellings.name}” that differ only in spaces round them.")
    merged = {text: text for text in rows} if kind == "exact" else cells.merged_spellings(rows)
    if changed := [text for text in rows if merged[text] != text]:
        targets = quoted(dict.fromkeys(map(merged.get, changed)), 4)
        notes.append(
            f"Merged {quoted(changed, 4)} into {targets} in “{spellings.name}”, as they differ "
            "only in case, spaces or a full stop. The type “exact” keeps them apart."
        )
    values = pd.array([merged.get(text) for text in spellings.texts], dtype="str")
    return Reading(values, ColumnFormat(kind), notes)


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


def without_markers(reading: Reading, name: str, markers: frozenset[str]) -> Reading:
    """A file that writes NA for a missing number means the same by it among words."""
    if reading.format.kind != "category" or not (marked := reading.values.isin([*markers])).any():
        return reading
    text = pd.Series(reading.values)
    notes = list(reading.notes)
    if "NA" in markers and _has_real_na(text):
        notes.append(f"“{name}”: kept “NA” as a value, though it is missing among numbers.")
        marked &= (text != "NA").to_numpy()
    if marked.any():
        gaps = quoted(text[marked].unique())
        notes.append(f"“{name}”: read {gaps} as missing. The type “exact” keeps it as a value.")
    return replace(reading, values=text.mask(marked).array, notes=notes)


def _has_real_na(text: pd.Series) -> bool:
    """It is one of several regions, or about as common as the others, which are not yes and no."""
    others = text.value_counts()
    if "NA" not in others:
        return False
    n_rows = others.pop("NA")
    is_common = outweighs(n_rows, others.sum()) and n_rows >= others.max() / 2
    are_names = not others.index.str.fullmatch(cells.SAYS_NOTHING_ALONE).all()
    return cells.are_regions(others.index) or (is_common and are_names)


def _read_dates(text: pd.Series, order: str) -> tuple[pd.Series, pd.Series]:
    """Read dates, with `order` for those such as 01/02/2024, and mark the two-digit years."""
    is_short = pd.Series(False, text.index)
    dates = pd.Series(pd.NaT, index=text.index, dtype=STORED)
    iso = text[text.str.fullmatch(YEAR_FIRST)]
    dates[iso.index] = plain_dates(pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True))
    shapes = {YEAR_FIRST: ["%Y %m %d"], YEAR_LAST: DAY_FORMATS[order], NAMED_MONTH: NAMED_FORMATS}
    for shape, formats in shapes.items():
        parts = text[dates.isna() & text.str.fullmatch(shape)].str.replace(WEEKDAY, "", regex=True)
        parts = parts.str.replace(r"[-/., ]+", " ", regex=True).str.replace("Sept ", "Sep ")
        for pattern in (day + time for time in TIME_FORMATS for day in formats):
            if parts.empty:
                break
            found = pd.to_datetime(parts, format=pattern, errors="coerce").dropna()
            dates[found.index] = plain_dates(found)
            is_short[found.index] = "%y" in pattern
            parts = parts.drop(found.index)
    return dates, is_short
