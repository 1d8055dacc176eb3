"""Rows among or below the data that are no records."""

import re
from functools import partial

import numpy as np
import pandas as pd

from subsplit.core.errors import counted
from subsplit.tables.cells import as_text
from subsplit.tables.column_format import is_number, parse

RULE = r"[-=_*]{3,}|```\w*"
STATISTICS = {
    "sum": r"(?:sub-?|grand )?totals?|sum|summe|gesamt",
    "mean": r"mean|average|avg",
    "std": r"s\.?d|std?\.? ?dev|std|standard deviation",
    "median": "median",
    "sem": "^sem?$",
    "var": "variance",
    "min": "^min|minimum",
    "max": "^max|maximum",
    "count": "count|^n$",
}
"""pandas' name for each, and what people call it. The first four are hardly anything else."""
SUMMARY = rf"(?i).{{0,40}}\b(?:{'|'.join(STATISTICS.values())})\b.{{0,40}}"
PLAINLY_SUMMARY = rf"(?i)(?:{'|'.join(list(STATISTICS.values())[:4])})[.:]?"
MOST_CHECKED = 20
MOST_FOOTNOTES = 20
MOST_RULES = 1000
"""Round numbers, which only bound the time that the search takes."""
ROUNDING = 0.01
LONGER_NAME = 3
"""A name is at most this many times as long as another. Both are round guesses."""


def drop_non_data_rows(cells: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """Return the records, and notes on the rows that were dropped."""
    notes = []
    for find, noun, what in (
        (_empty_rows, "empty row", ""),
        (partial(_rules_and_headers, names=names), "row", " of dashes or repeated names"),
        (_summaries, "row", " of totals or other statistics"),
        (_footnotes, "line", " of text or totals below the data"),
    ):
        if rows := find(cells):
            notes.append(f"Skipped {counted(len(rows), noun)}{what}.")
            cells = cells.drop(index=rows)
    return cells, notes


def names_a_record(cell: str, others: list[str]) -> bool:
    """Whether a cell is like the others of a column of names, as “P7” or “Ann Lee” may be."""
    stems = {re.sub(r"\d+", "", text) for text in others}
    if re.search(r"\d", cell) and re.sub(r"\d+", "", cell) in stems:
        return True
    if len(set(others)) < len(others) or not re.fullmatch(r"(?!(?i:units?)$)[^\W\d][^:]*", cell):
        return False
    alike = [text for text in others if _shape(text) == _shape(cell)]
    return any(len(cell) <= LONGER_NAME * len(text) for text in alike)


def _shape(text: str) -> tuple[bool, ...]:
    return text[:1].isalpha(), text[:1].isupper(), any(map(str.isdigit, text))


def _summaries(cells: pd.DataFrame) -> list[int]:
    """Find rows that name a statistic and hold it, for the rows above them or for all.

    The numbers decide, since “Total”, “Average” and “Max” may also be classes or names.
    """
    words = pd.Series(index=cells.index, dtype="str")
    is_subtotal = pd.Series(False, cells.index)
    for at in [at for at, dtype in cells.dtypes.items() if dtype.kind == "O"][:MOST_CHECKED]:
        text = as_text(cells[at])
        if (found := text.str.fullmatch(SUMMARY)).any():
            if text.nunique() > len(text) / 2:  # Among names, “Max” counts only beside a “Mean”.
                is_plain = text.str.fullmatch(PLAINLY_SUMMARY)
                found &= is_plain.groupby((~found).cumsum()).transform("any")
            classes = text[found & (text == text.shift())]  # No summary comes twice running.
            words = words.fillna(text[found & ~text.isin(classes)])
            is_subtotal |= text == text.shift() + " Total"  # As Excel writes.
    is_named = words.notna()
    if not is_named.any() or (~is_named).sum() < 2:
        return []
    numbers = cells.iloc[:, :MOST_CHECKED].apply(_as_numbers)
    blocks = (is_named.shift(fill_value=False) & ~is_named).cumsum()
    records = numbers[~is_named]
    holds = is_subtotal[is_named]
    for statistic, pattern in STATISTICS.items():
        if len(shown := numbers[words.str.contains(rf"(?i)\b(?:{pattern})\b")]):
            of_blocks = records.groupby(blocks).agg(statistic).reindex(blocks[shown.index])
            for due in (of_blocks.to_numpy(float), records.agg(statistic).to_numpy(float)):
                agrees = np.isclose(shown, due, rtol=ROUNDING) | (shown == due.round(1))
                holds[shown.index] |= agrees.sum(axis=1) > shown.count(axis=1) / 2
    return list(holds.index[holds.groupby(words).transform("mean") > 0.5])


def _as_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "iuf":
        return column.astype(float)
    text = as_text(column)
    return text.map({cell: np.fmin(*parse(cell.strip())[:2]) for cell in text.dropna().unique()})


def _footnotes(cells: pd.DataFrame) -> list[int]:
    """Find the last rows whose only text is a total's name, or a phrase that names no record."""
    found = []
    # Among a few rows, a “Mean” or “SD” that comes only once may well be a value.
    pattern = PLAINLY_SUMMARY if len(cells) > MOST_FOOTNOTES else f"(?i)({STATISTICS['sum']}):?"
    for row in reversed(cells.index[-MOST_FOOTNOTES:] if cells.shape[1] > 1 else []):
        texts = _texts(cells, row)
        words = [at for at, text in enumerate(texts) if text and not is_number(text)]
        if len(words) != 1 or (cells[words[0]] == (word := texts[words[0]])).sum() > 1:
            break
        above = as_text(cells[words[0]].loc[: row - 1].tail(MOST_FOOTNOTES)).dropna().tolist()
        is_phrase = not any(texts[1:]) and " " in word and not names_a_record(word, above)
        if not is_phrase and not re.fullmatch(pattern, word):
            break
        found.append(row)
    return found


def _rules_and_headers(cells: pd.DataFrame, names: list[str]) -> list[int]:
    """Find ruled lines, and the header again where files were joined."""
    if cells.empty or cells[0].dtype != "str":
        return []
    first = cells[0].str.strip()
    found = []
    for row in cells.index[first.str.fullmatch(RULE) | (first == names[0])][:MOST_RULES]:
        texts = _texts(cells, row)
        if texts == names or all(re.fullmatch(RULE, text) for text in texts if text):
            found.append(row)
    return found


def _texts(cells: pd.DataFrame, row: int) -> list[str]:
    return ["" if pd.isna(cell) else str(cell).strip() for cell in cells.loc[row]]


def _empty_rows(cells: pd.DataFrame) -> list[int]:
    rows = np.arange(len(cells))
    for _, column in cells.items():
        if not len(rows):
            break
        values = column.iloc[rows]
        if values.dtype == "str":
            values = values.str.strip().replace("", None)
        rows = rows[values.isna().to_numpy()]
    return rows.tolist()
