"""What a cell means: a number, a word, or nothing."""

import re
from typing import Any

import numpy as np
import pandas as pd

BLANK = r"\?*"
MISSING_WORDS = {"na", "n/a", "nan", "null", "#n/a", "<na>"}
"""Missing among numbers. Among text they may be real: a class can be called "NA"."""
NO_NUMBER = r"(?i)none|missing|unknown|n\.[ad]\.?|n/?d|[-–—.*]+|#+|#\S+[!?]|#n/?[a-z]"
"""What people and spreadsheets put where a number is lacking."""
POINT = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"
COMMA = r"[-+]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+),\d+(?:[eE][-+]?\d+)?"
UNITS = " ?[$€£¥%]$|[$€£¥] ?"
DOTTED = r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+"
SPACE = "[ \u00a0\u202f]"
SPACED = rf"[-+]?[1-9]\d{{0,2}}(?:{SPACE}\d{{3}})+(?:[.,]\d+)?"
OWED = r"^\((\d[\d.,]*)\)$|^(\d[\d.,]*)-$"
"""Accountants write -5 as (5) or 5-."""
NUMBER = re.compile(
    rf"[-+−]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|{POINT}|{COMMA}|{SPACED}|{OWED}|[-+]?inf"
)
FULL_WIDTH = {ord("！") + at: ord("!") + at for at in range(94)}
"""East Asian keyboards type ASCII in a second, wider form."""
MOST_STRAYS = 0.1
"""Words for each number, in a column that still counts as numbers."""
MOST_LEVELS = 10


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or NUMBER.fullmatch(re.sub(UNITS, "", cell)))


def is_missing(cell: str) -> bool:
    return not cell.strip("?") or cell.lower() in MISSING_WORDS


def is_gap(cell: str) -> bool:
    """Whether a cell among numbers says that there is none."""
    return is_missing(cell) or re.fullmatch(NO_NUMBER, cell) is not None


def is_bound(cell: str) -> bool:
    """“<0.5”, as a laboratory writes a value beyond what it can measure."""
    return cell.startswith(tuple("<>≤≥")) and is_number(cell.lstrip("<>≤≥= "))


def are_gaps(text: pd.Series) -> pd.Series:
    return text.isna() | text.str.lower().isin(MISSING_WORDS) | text.str.fullmatch(NO_NUMBER)


def as_text(column: pd.Series) -> pd.Series:
    """Spell out cells that a format stores as numbers or dates, as a spreadsheet shows them."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    text = column.astype("str")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text


def trim(typed: pd.Series) -> pd.Series:
    text = typed.str.normalize("NFC").str.replace("\u00a0", " ").str.strip()
    return text.mask(text.str.fullmatch(BLANK))


def loosely(text: pd.Series) -> pd.Series:
    """What is the same in all spellings of a category: not case, width, spacing or a full stop."""
    spaced = text.str.translate(FULL_WIDTH).str.casefold().str.replace(r"\s+", " ", regex=True)
    return spaced.str.replace(r"([^.])\.$", r"\1", regex=True)


def plain_numbers(column: Any) -> np.ndarray:
    """Whole numbers as integers and the rest as floats, however the format stored them."""
    values = np.asarray(column)
    if values.dtype.kind in "iu":
        return values
    if values.dtype.kind != "f":
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    values = values.astype(np.float64, copy=False)
    whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
    return values.astype(np.int64) if whole else values


def read_numbers(text: pd.Series, decimal_comma: bool) -> pd.Series:
    """Read numbers as people write them. Whatever else there is becomes missing."""
    plain = _bare(text)
    plain = plain.mask(plain.str.fullmatch(SPACED), plain.str.replace(SPACE, "", regex=True))
    if _commas_group_thousands(plain, decimal_comma):
        plain = plain.str.replace(",", "")
    else:
        with_point = plain.str.replace(".", "").str.replace(",", ".")
        plain = plain.mask(_in_comma_style(plain, decimal_comma), with_point)
    readable = pd.to_numeric(plain, errors="coerce").notna()
    return plain.where(readable).astype(np.float64)


def _bare(text: pd.Series) -> pd.Series:
    """Plain digits and signs, without a unit."""
    plain = text.str.normalize("NFKC").str.replace("−", "-").str.replace(UNITS, "", regex=True)
    return plain.str.replace(OWED, r"-\1\2", regex=True)


def _commas_group_thousands(plain: pd.Series, decimal_comma: bool) -> bool:
    """They all stand as in 1,234. In a file with decimal commas it takes a 1,234.5 as well."""
    with_comma = plain[plain.str.contains(",")]
    if decimal_comma and not with_comma.str.contains(r"\.").any():
        return False
    return bool(with_comma.str.fullmatch(POINT).all())


def _in_comma_style(plain: pd.Series, decimal_comma: bool) -> pd.Series:
    """Mark 1,5 and 1.234,5. 1.234 joins them unless the column also has a decimal point."""
    commas = plain.str.fullmatch(COMMA)
    dotted = plain.str.fullmatch(DOTTED)
    decimal_points = plain.str.contains(r"\.\d") & ~commas & ~dotted
    if (commas.any() or decimal_comma) and not decimal_points.any():
        return commas | dotted
    return commas


def are_measurements(text: pd.Series, numbers: pd.Series, counts: np.ndarray) -> bool:
    """“2, 3, 4, 5more” and “1, 2, None” are categories. 200 weights and one “lost” are not."""
    readable = numbers.notna()
    if not readable.any():
        return bool(text.isna().all())
    words = ~readable & ~are_gaps(text)
    could_be_level = words | text.str.fullmatch(r"(?i)none|unknown|nd")
    if could_be_level.any() and _are_levels(text[readable]):
        return False
    return bool(counts[words].sum() <= MOST_STRAYS * counts[readable].sum())


def _are_levels(text: pd.Series) -> bool:
    """A few small whole numbers, as on a scale from 1 to 5."""
    return len(text) <= MOST_LEVELS and bool(_bare(text).str.fullmatch(r"[-+]?\d{1,2}").all())
