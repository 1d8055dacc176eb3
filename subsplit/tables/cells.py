"""What a cell means: a number, a word, or nothing."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from subsplit.core.errors import counted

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
"""Words for each number, in a column that still counts as numbers. A round guess."""
MOST_LEVELS = 10
"""As many as a rating from 1 to 10 has."""
TRUTHS = {"true": 1.0, "false": 0.0}
MOST_LISTED = 5


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or NUMBER.fullmatch(re.sub(UNITS, "", cell)))


def mostly_numbers(cells: Collection[str]) -> bool:
    return sum(map(is_number, cells)) > len(cells) / 2


def is_missing(cell: str) -> bool:
    return not cell.strip("?") or cell.lower() in MISSING_WORDS


def is_gap(cell: str) -> bool:
    """Whether a cell among numbers says that there is none."""
    return is_missing(cell) or re.fullmatch(NO_NUMBER, cell) is not None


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
    return text.mask(text.str.strip("?") == "")


def loosely(text: pd.Series) -> pd.Series:
    """What is the same in all spellings of a category: not case, width, spacing or a full stop."""
    spaced = text.str.translate(FULL_WIDTH).str.casefold().str.replace(r"\s+", " ", regex=True)
    return spaced.str.replace(r"([^.])\.$", r"\1", regex=True)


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
    are_few = could_be_level.any() and readable.sum() <= MOST_LEVELS
    if are_few and _bare(text[readable]).str.fullmatch(r"[-+]?\d{1,2}").all():
        return False
    return has_few_strays(text, readable, counts)


def has_few_strays(text: pd.Series, readable: pd.Series, counts: np.ndarray) -> bool:
    return bool(counts[~readable & ~are_gaps(text)].sum() <= MOST_STRAYS * counts[readable].sum())


def counterparts(
    spellings: pd.Series, known: pd.Series, decimal_comma: bool = False
) -> dict[str, object]:
    """Match by the exact text, then loosely, then by number, where only one known value fits.

    >>> counterparts(pd.Series(["CAT", "1.0", "emu"]), pd.Series(["cat", "1"]))
    {'CAT': 'cat', '1.0': '1'}
    """
    known_text = known.astype("str")
    found: dict[str, object] = {}
    for new_keys, known_keys in (
        (spellings, known_text),
        (loosely(spellings), loosely(known_text)),
        (_values(spellings, decimal_comma), _values(known_text, False)),
    ):
        sure = (known_keys.notna() & ~known_keys.duplicated(keep=False)).to_numpy()
        by_key = dict(zip(known_keys[sure], known[sure], strict=True))
        for spelling, key in zip(spellings, new_keys, strict=True):
            if key in by_key:
                found.setdefault(spelling, by_key[key])
    return found


def _values(text: pd.Series, decimal_comma: bool) -> pd.Series:
    """A spreadsheet turns 01 into 1, and a database turns TRUE into 1."""
    return read_numbers(text, decimal_comma).fillna(text.str.lower().map(TRUTHS))


def with_counts(values: pd.Series) -> str:
    """List the commonest values, each with its number of rows."""
    counts = values.value_counts()
    shown = [f"“{value}” ({counted(n, 'row')})" for value, n in counts.head(MOST_LISTED).items()]
    if len(rest := counts.iloc[MOST_LISTED:]):
        shown.append(f"and {len(rest):,} more ({counted(int(rest.sum()), 'row')})")
    return ", ".join(shown)


def with_room_for_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """Keep whole numbers whole when blanks join them. Floats would round a long id."""
    whole = table.select_dtypes(["integer", "bool"])
    return table.astype(whole.convert_dtypes().dtypes.to_dict()) if whole.shape[1] else table
