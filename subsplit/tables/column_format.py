"""How a column is written, and reading its numbers by that. Its shares are round guesses."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from math import isnan, nan
from unicodedata import normalize

import numpy as np
import pandas as pd

PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:[-+]?inf(?:inity)?)")
WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*[, '’]\d{3})+|\d*)(?:\.\d*)?")
WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[. '’]\d{3})+|\d*)(?:,\d+)?")
SYMBOLS = ("", *"%$€£¥₹")
WORD = r"(?:sq |fl )?[^\W\d_]{1,12}[23]?\.?(?:/\w{1,8})*"
QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[A-Z]{0,2}[$€£¥₹]|(?:USD|EUR|GBP|CHF) |) ?(?P<later_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?)(?P<power>[eE][-+]?\d+|)"
    rf"(?P<after> ?[%‰$€£¥₹]| ?°[CF]?|[VW]|[KMGT]B| {WORD}|(?![A-Z]+\d?$){WORD}|)"
)
"""Other capitals straight after the digits, as in 12AB, make a code."""
OWED = re.compile(r"\((.*\d.*)\)|(.*\d)-")
"""Accountants write -5 as (5) or 5-."""
CLOCK = re.compile(r"(\d+)[:h]([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([aApP])\.?[mM]\.?)?")
DURATION = re.compile(r"-?\d+ days?,? \+?[\d:.]+|PT?\d[\dDTHMS.]+")
PART = re.compile(r"(\d+) ?(d|day|h|hr|hour|m|min|minute|s|sec|second)s?,? ?(?![a-z])")
LAP = re.compile(r"(\d+):([0-5]\d[.,]\d+)")
MEASURES = (
    dict(ms=0.001, s=1, sec=1, second=1, min=60, minute=60, h=3600, hr=3600, hour=3600)
    | dict(d=86_400, day=86_400, week=604_800, month=2_629_800, year=31_557_600, yr=31_557_600),
    dict(μg=1e-6, mg=0.001, g=1, kg=1000, oz=28.349523125, lb=453.59237),
    {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "in": 0.0254, "ft": 0.3048},
    dict(ml=1, cl=10, dl=100, l=1000),
    dict.fromkeys("$€£¥₹", 1),  # There is no rate, so the amounts stay, with a note.
)
"""Units that convert into each other, with their sizes."""
DIGITS = 15
"""As many as a workbook keeps."""
LONGEST_NUMBER = 400
"""Characters enough for any float in full. Texts and printed vectors would be slow to try."""
MOST_VOTERS = 100
MOST_STRAYS = 0.1
"""Odd cells for each usual one, up to which they say nothing about their column."""


@dataclass(frozen=True)
class ColumnFormat:
    """It is decided once, from all of a column's cells, and new rows are read with it."""

    kind: str = ""
    """One of `columns.TYPES`, which includes the order of a date. Empty is undecided."""
    decimal: str = ""
    """A point or a comma, if the file showed which. The other one parts the thousands."""
    unit: str = ""
    percent: bool = False
    """Whether the values are fractions, so that 30% is 0.3, as in a workbook."""


def parse(cell: str) -> tuple[float, float, str]:
    """Return a cell's number with a decimal point, the same with a decimal comma, and its unit.

    >>> parse("1.200"), parse("2,5 kg"), parse("0:01:30")
    ((1.2, 1200.0, ''), (nan, 2.5, 'kg'), (90.0, 90.0, 's'))
    """
    if len(cell) > LONGEST_NUMBER:
        return nan, nan, ""
    cell = normalize("NFKC", cell).replace("−", "-")
    if owed := OWED.fullmatch(cell):
        cell = f"-{owed[1] or owed[2]}"
    if not (found := QUANTITY.fullmatch(cell)):
        return (float(cell), float(cell), "") if PLAIN.fullmatch(cell) else _parse_time(cell)
    unit = (found["before"] or found["after"]).strip(" .").lower()
    readings = []
    for style, mark in ((WITH_POINT, "."), (WITH_COMMA, ",")):
        digits = re.sub(rf"[^\d{mark}]", "", found["digits"]).replace(",", ".")
        number = f"{found['sign'] or found['later_sign']}{digits}{found['power']}"
        readings.append(float(number) if style.fullmatch(found["digits"]) else nan)
    if unit in ("am", "pm"):
        return _parse_time(f"{found['digits']}:00 {unit}")
    return readings[0], readings[1], unit.removesuffix("s") if len(unit) > 2 else unit


def _parse_all(texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    with_point, with_comma, units = np.array([*map(parse, texts)], dtype=object).reshape(-1, 3).T
    units[pd.isna(with_point) & pd.isna(with_comma)] = None
    return with_point.astype(float), with_comma.astype(float), units


def _parse_time(cell: str) -> tuple[float, float, str]:
    """Durations and times of day are seconds. 8:30 may be hours or minutes: its unit is “:”."""
    seconds = nan
    if clock := CLOCK.fullmatch(cell):
        hours = int(clock[1])
        if not clock[3] and not clock[4]:
            return 60 * hours + int(clock[2]), 60 * hours + int(clock[2]), ":"
        if clock[4]:
            hours = hours % 12 + (12 if clock[4] in "pP" else 0)
        seconds = 3600 * hours + 60 * int(clock[2]) + float(clock[3] or 0)
    elif lap := LAP.fullmatch(cell):
        seconds = 60 * int(lap[1]) + float(lap[2].replace(",", "."))
    elif DURATION.fullmatch(cell):
        with suppress(ValueError, OverflowError):
            seconds = pd.Timedelta(cell).total_seconds()
    elif cell and not PART.sub("", cell):
        seconds = sum(int(n) * (MEASURES[0] | {"m": 60})[unit] for n, unit in PART.findall(cell))
    return seconds, seconds, "s"


def is_number(cell: str) -> bool:
    """A number by itself, or as money or a percentage. “24 h” may as well be a column's name."""
    if PLAIN.fullmatch(cell):
        return True
    with_point, with_comma, unit = parse(cell)
    return unit in SYMBOLS and not (isnan(with_point) and isnan(with_comma))


def outweighs(n_odd: int, n_others: int) -> bool:
    """Whether odd cells are enough to decide for the others. One never is, but beside one."""
    return bool(n_odd > MOST_STRAYS * n_others and (n_odd > 1 or n_others <= 1))


def _own_mark(with_point: np.ndarray, with_comma: np.ndarray, counts: np.ndarray) -> str:
    """The decimal mark that a column's cells show, if any. 1.5 shows it, and 1.500 does not."""
    n_points = counts[~np.isnan(with_point) & np.isnan(with_comma)].sum()
    n_commas = counts[np.isnan(with_point) & ~np.isnan(with_comma)].sum()
    n_dotted = counts[np.abs(with_point) < np.abs(with_comma)].sum()
    if n_commas > n_points:
        n_against = n_dotted if n_commas > 1 else counts[~np.isnan(with_point)].sum()
        return "," if outweighs(n_commas, n_against) else ""
    return "." if n_points > 1 or outweighs(n_points, n_dotted) else ""


def usual_mark(rows: list[list[str]], has_semicolons: bool = False) -> str:
    """The mark that most of a file's columns show. It settles those that show none."""
    votes = []
    for column in islice(zip_longest(*rows, fillvalue=""), MOST_VOTERS):
        with_point, with_comma, _ = _parse_all([cell.strip() for cell in column])
        n_commas = (np.abs(with_point) > np.abs(with_comma)).sum()  # Such as 1,234.
        is_european = outweighs(n_commas, len(column) - n_commas)
        if (with_point < with_comma).any():  # 1.200 is a thousand beside 950.
            is_european |= ((with_point == with_comma) & (with_point >= 100)).any()
        own = _own_mark(with_point, with_comma, np.ones(len(column)))
        votes.append(own or ("," if has_semicolons and is_european else ""))
    return max(",.", key=votes.count) if any(votes) else ""


def read_numbers(
    texts: list[str], counts: np.ndarray, known: ColumnFormat, mark: str, trained: np.ndarray
) -> tuple[np.ndarray, ColumnFormat, np.ndarray]:
    """Return each spelling's number, the column's format, and which cells were written otherwise.

    For new rows, `known` and `trained` are the training column's format and values. What that
    format leaves open, or the new file contradicts, is read as is nearer to those values.
    """
    with_point, with_comma, units = _parse_all(texts)
    as_points = np.where(np.isnan(with_point), with_comma, with_point)
    as_commas = np.where(np.isnan(with_comma), with_point, with_comma)
    decimal = _own_mark(with_point, with_comma, counts) or mark or known.decimal
    if not known.decimal or decimal != known.decimal:
        decimal = "," if _is_nearer(as_commas, as_points, trained) else decimal
        decimal = "." if _is_nearer(as_points, as_commas, trained) else decimal
    values = as_commas if decimal == "," else as_points
    odd = np.isnan(with_comma if decimal == "," else with_point)

    if (is_clock := units == ":").any():  # Hours first, as in a spreadsheet, unless minutes fit.
        others = trained if len(trained) else values[units == "s"]
        values[is_clock] *= 1 if _is_nearer(values[is_clock], 60 * values[is_clock], others) else 60
        units[is_clock] = "s"
    if MEASURES[0].keys() & {known.unit, *units}:  # Among durations, 45m is no length.
        units[units == "m"] = "min"
    unit = known.unit or _usual_unit(units, counts)
    for other in set(units) - {unit, "", None}:
        sizes = next((each for each in MEASURES if other in each and unit in each), {})
        values[units == other] *= sizes[other] / sizes[unit] if sizes else nan
        odd |= units == other
    if unit and counts[units == ""].sum() > counts[units == unit].sum():
        odd |= units == unit

    percent = known.percent
    if unit == "%" and len(percents := values[units == "%"]):
        percent |= not known.unit and _is_nearer(percents / 100, percents, trained)
        is_bare = (units == "") & (values != 0)
        bare = values[is_bare]
        are_small = len(bare) and np.median(np.abs(bare)) <= 1
        if are_small and (percent or _is_nearer(100 * bare, bare, percents)):  # They are fractions.
            values[is_bare] = (100 * bare).round(DIGITS - 2)
            percent |= not len(trained) and counts[is_bare].sum() > counts[units == "%"].sum()
            odd |= units == "%" if percent else is_bare
        values = (values / 100).round(DIGITS) if percent else values
    return values, ColumnFormat("number", decimal, unit, bool(percent)), odd & ~np.isnan(values)


def _usual_unit(units: np.ndarray, counts: np.ndarray) -> str:
    """The commonest unit. Among bare numbers, that of one “5more”, or of “2a” and “3a”, is none."""
    tally = pd.Series(counts).groupby(units).sum()
    n_bare = tally.get("", 0)
    unit = max(tally.index.difference([""]), key=tally.get, default="")
    if unit in SYMBOLS or not n_bare:
        return unit
    is_common = (units == unit).sum() > 1 and outweighs(tally[unit], n_bare)
    return unit if is_common and (len(unit) > 1 or any(unit in each for each in MEASURES)) else ""


def _is_nearer(first: np.ndarray, second: np.ndarray, others: np.ndarray) -> bool:
    """Whether one reading lies fewer powers of ten outside the range of others than another."""
    sizes = [np.log10(np.abs(x[np.isfinite(x) & (x != 0)])) for x in (first, second, others)]
    if not len(theirs := sizes.pop()):
        return False
    distances = [np.abs(own - own.clip(theirs.min(), theirs.max())).sum() for own in sizes]
    return bool(distances[0] < distances[1])
