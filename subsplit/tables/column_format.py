"""How a column is written, and reading its numbers by that. Its shares are round guesses."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:[-+]?inf(?:inity)?)")
WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*[, '’]\d{3})+|\d*)(?:\.\d*)?")
WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[. '’]\d{3})+|\d*)(?:,\d+)?")
SYMBOLS = ("", *"%$€£¥₹")
WORD = r"[^\W\d_]{1,12}[23]?\.?(?:/\w{1,8})*"
QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥₹]|(?:USD|EUR|GBP|CHF) |) ?(?P<later_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?)(?P<power>[eE][-+]?\d+|)"
    rf"(?P<after> ?[%‰$€£¥₹]| ?°[CF]?| {WORD}|(?![A-Z]+\d?$){WORD}|)"  # 12AB is a code.
)
OWED = re.compile(r"\((.*\d.*)\)|(.*\d)-")
"""Accountants write -5 as (5) or 5-."""
CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([aApP])\.?[mM]\.?)?")
DURATION = re.compile(r"-?\d+ days?,? \+?[\d:.]+|(?:\d+ ?(?:d|h|min|m|s) ?){2,}|PT?\d[\dDTHMS.]+")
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
            seconds = pd.Timedelta(cell.replace("d ", "D ")).total_seconds()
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


def decimal_mark(parsed: list[tuple[float, float, str]], counts: np.ndarray) -> str:
    """The mark that a column's own cells show, if any. 1.5 shows it, and 1.500 does not."""
    with_point, with_comma = np.array([each[:2] for each in parsed]).reshape(-1, 2).T
    n_points = counts[~np.isnan(with_point) & np.isnan(with_comma)].sum()
    n_commas = counts[np.isnan(with_point) & ~np.isnan(with_comma)].sum()
    # A comma's other meaning is rare, so any two cells such as 0,125 speak for 4,241 too.
    n_dotted = counts[np.abs(with_point) < np.abs(with_comma)].sum()
    n_numbers = counts[~np.isnan(with_point)].sum()
    if n_commas > n_points and outweighs(n_commas, n_dotted if n_commas > 1 else n_numbers):
        return ","
    return "." if n_points >= n_commas and outweighs(n_points, n_dotted * (n_points < 2)) else ""


def read_numbers(
    texts: list[str], counts: np.ndarray, known: ColumnFormat, usual_mark: str, trained: np.ndarray
) -> tuple[np.ndarray, ColumnFormat, np.ndarray]:
    """Return each spelling's number, the column's format, and which cells were written otherwise.

    For new rows, `known` and `trained` are the training column's format and values. What that
    format leaves open, or the new file contradicts, is read as is nearer to those values.
    """
    parsed = [parse(text) for text in texts]
    with_point, with_comma = np.array([each[:2] for each in parsed]).reshape(-1, 2).T
    by_mark: dict[str, Any] = {
        ".": np.where(np.isnan(with_point), with_comma, with_point),
        ",": np.where(np.isnan(with_comma), with_point, with_comma),
    }
    shown = decimal_mark(parsed, counts) or usual_mark
    decimal = shown or known.decimal
    if len(trained) and (not known.decimal or decimal != known.decimal):
        marks = sorted(by_mark, key=lambda mark: mark != decimal)
        decimal = min(marks, key=lambda mark: _distance(by_mark[mark], trained))
    values = by_mark[decimal or "."]
    odd = np.isnan(with_comma if decimal == "," else with_point)

    units = np.array([each[2] for each in parsed], dtype=object)
    units[np.isnan(values)] = "none"
    if (is_clock := units == ":").any():
        others = trained if len(trained) else values[units == "s"]
        in_minutes = _distance(values[is_clock], others) < _distance(60 * values[is_clock], others)
        values[is_clock] *= 1 if in_minutes else 60  # Else hours, as a spreadsheet has it.
        units[is_clock] = "s"
    unit = known.unit or _usual_unit(units, counts)
    for other in set(units) - {unit, "", "none"}:
        sizes = next((each for each in MEASURES if other in each and unit in each), {})
        values[units == other] *= sizes[other] / sizes[unit] if sizes else nan
        odd |= units == other

    percent = known.percent
    if unit == "%" and (percents := values[units == "%"]).size:
        bare = (units == "") & (values != 0)
        if len(trained) and not known.unit:
            percent = _distance(percents / 100, trained) < _distance(percents, trained)
        are_small = bare.any() and np.median(np.abs(values[bare])) <= 1
        fit_as_fractions = _distance(100 * values[bare], percents) < _distance(
            values[bare], percents
        )
        if are_small and (percent or fit_as_fractions):
            values[bare] = (100 * values[bare]).round(13)
            percent |= not len(trained) and counts[bare].sum() > counts[units == "%"].sum()
            odd |= units == "%" if percent else bare
        values = (values / 100).round(15) if percent else values
    decided = replace(known, kind="number", decimal=decimal, unit=unit, percent=bool(percent))
    return values, decided, odd & ~np.isnan(values)


def _usual_unit(units: np.ndarray, counts: np.ndarray) -> str:
    """The commonest unit. The “more” of one “5more” among 2, 3 and 4 is none."""
    tally = Counter[str]()
    for unit, count in zip(units, counts.tolist(), strict=True):
        tally[unit] += count
    n_bare = tally.pop("", 0)
    del tally["none"]
    unit = max(tally, key=tally.__getitem__, default="")
    is_common = (units == unit).sum() > 1 and tally[unit] > MOST_STRAYS * n_bare
    is_measure = any(unit in sizes for sizes in MEASURES)
    return unit if unit in SYMBOLS or not n_bare or (is_common and is_measure) else ""


def _distance(values: np.ndarray, others: np.ndarray) -> float:
    """By how many powers of ten, in all, values lie outside the range of others."""
    own, theirs = (np.log10(np.abs(a[np.isfinite(a) & (a != 0)])) for a in (values, others))
    return float(np.abs(own - own.clip(theirs.min(), theirs.max())).sum()) if len(theirs) else 0.0
