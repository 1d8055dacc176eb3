"""What a cell means: a number, a word, or nothing."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from unicodedata import normalize

import pandas as pd

from subsplit.core.errors import counted
from subsplit.tables.column_format import FULL_WIDTH, is_number, outweighs

MISSING_WORDS = {"na", "n/a", "nan", "null", "#n/a", "<na>"}
"""Missing among numbers. Among text they may be real: a class can be called "NA"."""
NO_NUMBER = r"(?i)none|missing|unknown|n\.[ad]\.?|n/?d|[-–—.*]+|#+|#\S+[!?]|#n/?[a-z]"
"""What people and spreadsheets put where a number is lacking."""
REGION = "(?!NO)[A-Z]{2}|EMEA|APAC|LATAM|(?i:europe|asia|africa|oceania|(?:south|latin) america)"
NORTH_AMERICA = "(?i)(?:north )?americas?"
SAYS_NOTHING_ALONE = r"(?i)[-+]?[\d.]+|true|false|yes|no|y|n|t|f"
TRUTHS = {"true": 1.0, "false": 0.0}
CASE_COUNTS = r"(?i).*(?:\d[a-z]|[a-z]\d).*|(?:([a-z])(?:[/| ]?\1)+[-+ ]?)+"
"""Codes such as CD4, and genotypes and ratings such as Aa, AaBb and Aaa."""
WORD = r"(?i)[^\W\d_]{3}|^(?:no|ok)\b"
MOST_LISTED = 5


def mostly_numbers(cells: Collection[str]) -> bool:
    return sum(map(is_number, cells)) > len(cells) / 2


def is_missing(cell: str) -> bool:
    return not cell.strip("?") or cell.lower() in MISSING_WORDS


def is_gap(cell: str) -> bool:
    """Whether a cell among numbers says that there is none."""
    return is_missing(cell) or re.fullmatch(NO_NUMBER, cell) is not None


def are_gaps(text: pd.Series) -> pd.Series:
    gaps = text.isna() | text.str.lower().isin(MISSING_WORDS) | text.str.fullmatch(NO_NUMBER)
    return gaps & (text != "NA") if are_regions(text[~gaps]) else gaps


def are_regions(names: pd.Series | pd.Index) -> bool:
    """Beside “EU” or “Asia”, “NA” is North America, Namibia or another code."""
    return names.str.fullmatch(REGION).any() and not names.str.fullmatch(NORTH_AMERICA).any()


def as_text(column: pd.Series) -> pd.Series:
    """Spell out cells that a format stores as numbers or dates, as a spreadsheet shows them."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    text = column.astype("str")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text


def trim(cell: str) -> str:
    """A cell without the spaces round it. A question mark is as good as empty."""
    text = normalize("NFC", cell).replace("\u00a0", " ").strip()
    return text if text.strip("?") else ""


def trimmed(column: pd.Series) -> pd.Series:
    return as_text(column).map(trim, na_action="ignore").astype("str").replace("", None)


def tidy(text: str) -> str:
    """Text without what its width, spacing and full stop add."""
    spaced = " ".join((text if text.isascii() else text.translate(FULL_WIDTH)).split())
    return spaced if spaced.endswith("..") else spaced.removesuffix(".") or spaced


def folded(name: str) -> str:
    return tidy(name).casefold()


def plain_form(text: str, is_rare: bool = True) -> str:
    """What is the same in spellings that are plainly one value. Nothing else merges categories.

    Case is ignored on two of three signs: it is a word, it is cased as words are, it is rare.

    >>> [plain_form(text, is_rare=False) for text in ("Male.", "MALE", "Aa", "MW", "CD4")]
    ['male', 'male', 'Aa', 'MW', 'CD4']
    """
    text = tidy(text)
    is_usual = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    n_signs = bool(re.search(WORD, text)) + is_usual + is_rare
    return text.casefold() if n_signs >= 2 and not re.fullmatch(CASE_COUNTS, text) else text


def merged_spellings(rows: Counter[str]) -> dict[str, str]:
    """Given each spelling's number of rows, return the commonest spelling of the same value."""
    commonest: dict[str, str] = {}
    merged = {}
    for text in sorted(rows, key=lambda text: (text.endswith("."), -rows[text])):
        best = commonest.setdefault(plain_form(text), text)
        is_rare = not outweighs(rows[text], rows[best])
        is_same = best == text or plain_form(text, is_rare) == plain_form(best, is_rare)
        merged[text] = best if is_same else text
    return merged


def counterparts(
    spellings: Iterable[str], known: Iterable[object], loosely: Callable[[str], str] = plain_form
) -> dict[str, object]:
    """Match by the exact text, then loosely, then by number, where only one known value fits.

    >>> counterparts(["CAT", "1.0", "emu"], ["cat", "1"])
    {'CAT': 'cat', '1.0': '1'}
    """
    found: dict[str, object] = {}
    for key in (str, loosely, _value):
        n_known = Counter(key(str(value)) for value in known)
        by_key = {key(str(value)): value for value in known}
        for spelling in spellings:
            if spelling not in found and n_known[key(spelling)] == 1:
                found[spelling] = by_key[key(spelling)]
    return found


def _value(text: str) -> object:
    """A spreadsheet turns 01 into 1, and a database turns TRUE into 1. But 1.10 is not 1.1."""
    if whole := re.fullmatch(r"([-+]?\d{1,99})(?:[.,]0*)?", text):
        return int(whole[1])
    return TRUTHS.get(text.lower(), text.replace(",", "."))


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
