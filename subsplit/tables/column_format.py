"""How a column is written, and reading its numbers by that. Its shares are round guesses."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice, zip_longest
from math import isnan, nan

import numpy as np
import pandas as pd

PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:[-+]?inf(?:inity)?)")
WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*[, '’]\d{3})+|\d*)(?:\.\d*)?")
WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[. '’]\d{3})+|\d*)(?:,\d+)?")
SYMBOLS = ("", *"%$€£¥₹")
WORD = r"(?![²³¹⁰-ⁿ¼-¾⅐-⅞])(?:sq |fl )?[^\W\d_]{1,12}[23]?\.?(?:/\w{1,8})*"
QUANTITY = re.compile(
    r"(?P<sign>[-+](?!\D*-)|)(?P<before>[A-Z]{0,2}[$€£¥₹]|(?:USD|EUR|GBP|CHF) |) ?(?P<minus>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?)(?P<power>[eE][-+]?\d+|)"
    rf"(?P<after> ?[%‰$€£¥₹]| ?°[CF]?|[VW]|[KMGT]B| {WORD}|(?![A-Z]+\d?$){WORD}|)"
)
"""Other capitals straight after the digits, as in 12AB, make a code."""
OWED = re.compile(r"\((.*\d.*)\)|(.*\d)-")
"""Accountants write -5 as (5) or 5-. Only beside `MONEY` is that no grade or footnote."""
MONEY = re.compile(r"[$€£¥₹]|\d[.,]\d\d")
TICKS = re.compile(r"([12]?\d)(?:, ?(?!\1\b)(?:[12]\d|[1-9]))+")
"""The options that someone ticked, such as 2,4. None comes twice, so 3,3 is a number."""
CLOCK = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+)[:h]([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
HALF_DAY = re.compile(r"(?i)(1[0-2]|0?\d)(?:[:.]([0-5]\d)(?::([0-5]\d))?)? ?([ap])\.?m\.?")
LAP = re.compile(r"(\d+):([0-5]\d[.,]\d+)")
DURATION = re.compile(
    r"(?:(\d+) ?d(?:ays?)?,? ?)?(?:(\d+) ?h(?:rs?|ours?)?,? ?)?"
    r"(?:(\d+) ?m(?:ins?|inutes?)?,? ?)?(?:(\d+) ?s(?:ecs?|econds?)?)?"
)
ISO_DURATION = re.compile(r"P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")
MEASURES = (
    dict(ms=0.001, s=1, sec=1, second=1, min=60, minute=60, h=3600, hr=3600, hour=3600)
    | dict(d=86_400, day=86_400, week=604_800, month=2_629_800, year=31_557_600, yr=31_557_600),
    dict(μg=1e-6, mg=0.001, g=1, kg=1000, oz=28.349523125, lb=453.59237),
    {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "in": 0.0254, "ft": 0.3048},
    dict(ml=1, cl=10, dl=100, l=1000),
    dict.fromkeys("$€£¥₹", 1),  # There is no rate, so the amounts stay, with a note.
)
"""Units that convert into each other, with their sizes."""
KNOWN_UNITS = {unit for sizes in MEASURES for unit in sizes}
FULL_WIDTH = {ord("！") + at: ord("!") + at for at in range(94)}
"""East Asian keyboards type ASCII in a second, wider form."""
SAME_SIGNS = FULL_WIDTH | str.maketrans("−\xa0\u2009\u202fµ￥", "-   μ¥") | {ord("℃"): "°C"}
MAGNITUDE = r"(?i)k|mn|bn|mio|mrd|mil|\w+illion|thousand|hundred|lakh|crore|dozen|[万億亿]"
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

    This is the one place that turns text into a number. Each pattern must match the whole cell,
    and all that is not the number goes into the unit, so nothing is dropped to make a cell fit.

    >>> parse("1.200"), parse("2,5 kg"), parse("0:01:30"), parse("$1.8k")
    ((1.2, 1200.0, ''), (nan, 2.5, 'kg'), (90.0, 90.0, 's'), (1.8, nan, '$ k'))
    """
    if len(cell) > LONGEST_NUMBER:
        return nan, nan, ""
    cell = cell.translate(SAME_SIGNS)
    if owed := OWED.fullmatch(cell):
        cell = f"-{owed[1] or owed[2]}"
    if HALF_DAY.fullmatch(cell) or not (found := QUANTITY.fullmatch(cell)):
        value, unit = (float(cell), "") if PLAIN.fullmatch(cell) else _seconds(cell)
        return value, value, unit
    readings = []
    for style, mark in ((WITH_POINT, "."), (WITH_COMMA, ",")):
        digits = re.sub(rf"[^\d{mark}]", "", found["digits"]).replace(",", ".")
        number = f"{found['sign']}{found['minus']}{digits}{found['power']}"
        readings.append(float(number) if style.fullmatch(found["digits"]) else nan)
    return readings[0], readings[1], f"{found['before'].strip()} {_unit(found['after'])}".strip()


def _unit(word: str) -> str:
    """“KG” is “kg”, but “MW” is not “mW”, nor “mM” “mm”."""
    unit = re.sub(r"(?<![A-Z])L$", "l", word.strip(" ."))
    unit = unit.removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
    return (
        unit.lower() if unit.lower() in KNOWN_UNITS and not re.fullmatch("(?i)m?.", unit) else unit
    )


def _parse_all(texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    with_point, with_comma, units = np.array([*map(parse, texts)], dtype=object).reshape(-1, 3).T
    units[pd.isna(with_point) & pd.isna(with_comma)] = None
    return with_point.astype(float), with_comma.astype(float), units


def _seconds(cell: str) -> tuple[float, str]:
    """Durations and times of day are seconds. 8:30 may be hours or minutes: its unit is “:”."""
    if lap := LAP.fullmatch(cell):
        return 60 * int(lap[1]) + float(lap[2].replace(",", ".")), "s"
    if time := HALF_DAY.fullmatch(cell):
        hours = int(time[1]) % 12 + (12 if time[4] in "pP" else 0)
        return 3600 * hours + 60 * int(time[2] or 0) + int(time[3] or 0), "s"
    time = CLOCK.fullmatch(cell) or DURATION.fullmatch(cell) or ISO_DURATION.fullmatch(cell)
    if not time or not any(time.groups()):
        return nan, ""
    seconds = np.dot([float(part) for part in time.groups("0")], (86_400, 3600, 60, 1)).item()
    return (seconds / 60, ":") if re.fullmatch(r"\d+:\d\d", cell) else (seconds, "s")


def is_quantity(cell: str) -> bool:
    return not all(map(isnan, parse(cell)[:2]))


def is_number(cell: str) -> bool:
    """A number by itself, or as money or a percentage. “24 h” may as well be a column's name."""
    return bool(PLAIN.fullmatch(cell)) or (parse(cell)[2] in SYMBOLS and is_quantity(cell))


def may_be_ticks(cells: Collection[str]) -> bool:
    """Whether a column's commas may all stand between options, and be no decimal marks."""
    marked = [cell for cell in cells if re.search(r"\d[.,] ?\d", cell)]
    return bool(marked) and all(map(TICKS.fullmatch, marked))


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


def usual_mark(rows: list[list[str]], has_semicolons: bool = False, is_typed: bool = False) -> str:
    """The mark that most of a file's columns show. It settles those that show none.

    What may be ticks counts only if nothing else shows a mark, no cell is like 1,2,3, and no column
    `is_typed` as numbers.
    """
    votes: list[str] = []
    doubtful: list[str] = []
    for column in islice(zip_longest(*rows, fillvalue=""), MOST_VOTERS):
        cells = [cell.strip() for cell in column]
        with_point, with_comma, _ = _parse_all(cells)
        n_commas = (np.abs(with_point) > np.abs(with_comma)).sum()  # Such as 1,234.
        is_european = outweighs(n_commas, len(column) - n_commas)
        if (with_point < with_comma).any():  # 1.200 is a thousand beside 950.
            is_european |= ((with_point == with_comma) & (with_point >= 100)).any()
        own = _own_mark(with_point, with_comma, np.ones(len(column)))
        if vote := own or ("," if has_semicolons and is_european else ""):
            (doubtful if may_be_ticks(cells) else votes).append(vote)
    has_lists = any(cell.count(",") > 1 and TICKS.fullmatch(cell) for row in rows for cell in row)
    votes = votes if votes or is_typed or has_lists else doubtful
    return max(",.", key=votes.count) if votes else ""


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

    is_asked_for = known.kind and (not len(trained) or (trained < 0).any())
    if not is_asked_for and not any(map(MONEY.search, texts)):
        values[[bool(OWED.fullmatch(text)) for text in texts]] = nan
    if (is_clock := units == ":").any():  # Hours first, as in a spreadsheet, unless minutes fit.
        others = trained if len(trained) else values[units == "s"]
        values[is_clock] *= 1 if _is_nearer(values[is_clock], 60 * values[is_clock], others) else 60
        units[is_clock] = "s"
    times = MEASURES[0].keys() & {known.unit, *units}
    if times and max(map(MEASURES[0].__getitem__, times)) <= 3600:  # Beside days, 6m may be months.
        units[units == "m"] = "min"
    if known.unit and known.unit not in KNOWN_UNITS:  # Format 2 stored “mmhg”, and “m/” for “m/s”.
        lower = [str(unit).lower().replace("²", "2") for unit in units]
        units[np.isin(lower, [known.unit, f"{known.unit}s"])] = known.unit
    unit = known.unit or _usual_unit(values, units, counts)
    if unit and not _goes_unsaid(unit, values[units == unit], values[units == ""]):
        values[units == ""] = nan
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


def _usual_unit(values: np.ndarray, units: np.ndarray, counts: np.ndarray) -> str:
    """The commonest unit. Among bare numbers, that of one “5more”, or of “2a” and “3a”, is none."""
    tally = pd.Series(counts).groupby(units).sum()
    n_bare = tally.get("", 0)
    unit = max(tally.index.difference([""]), key=tally.get, default="")
    if unit in SYMBOLS or not outweighs(n_bare, tally[unit]):
        return unit
    is_common = (units == unit).sum() > 1 and outweighs(tally[unit], n_bare)
    is_unit = len(unit) > 1 or unit in KNOWN_UNITS
    is_shared = _goes_unsaid(unit, values[units == unit], values[units == ""])
    return unit if is_common and is_unit and is_shared else ""


def _goes_unsaid(unit: str, said: np.ndarray, bare: np.ndarray) -> bool:
    """Whether bare numbers have the others' unit. Not 950 beside 2 million, nor 9000 beside 3m."""
    sizes = [np.median(np.abs(each[each != 0])) for each in (said, bare) if each.any()]
    is_far = len(sizes) == 2 and max(sizes) > 100 * min(sizes)
    return unit in SYMBOLS or not (is_far or re.fullmatch(MAGNITUDE, unit.split()[-1]))


def _is_nearer(first: np.ndarray, second: np.ndarray, others: np.ndarray) -> bool:
    """Whether one reading lies fewer powers of ten outside the range of others than another."""
    sizes = [np.log10(np.abs(x[np.isfinite(x) & (x != 0)])) for x in (first, second, others)]
    if not len(theirs := sizes.pop()):
        return False
    distances = [np.abs(own - own.clip(theirs.min(), theirs.max())).sum() for own in sizes]
    return bool(distances[0] < distances[1])
