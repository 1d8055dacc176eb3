"""Finding the known value that a cell means, however it is spelled."""

import pandas as pd

from subsplit.core.errors import counted
from subsplit.tables import cells

TRUTHS = {"true": 1.0, "false": 0.0}
MOST_LISTED = 5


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
        (cells.loosely(spellings), cells.loosely(known_text)),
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
    return cells.read_numbers(text, decimal_comma).fillna(text.str.lower().map(TRUTHS))


def with_counts(values: pd.Series) -> str:
    """List the commonest values, each with its number of rows."""
    counts = values.value_counts()
    shown = [f"“{value}” ({counted(n, 'row')})" for value, n in counts.head(MOST_LISTED).items()]
    if len(rest := counts.iloc[MOST_LISTED:]):
        shown.append(f"and {len(rest):,} more ({counted(int(rest.sum()), 'row')})")
    return ", ".join(shown)
