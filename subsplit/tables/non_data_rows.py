"""Rows among or below the data that are no records."""

import re

import numpy as np
import pandas as pd

from subsplit.core.errors import counted
from subsplit.tables.cells import is_number

RULE = r"[-=_*]{3,}|```\w*"
TOTAL = r"(?i)(?:grand )?(?:totals?|sum|mean|average):?"
MOST_FOOTNOTES = 20
MOST_RULES = 1000
"""Round numbers, which only bound the time that the search takes."""


def drop_non_data_rows(cells: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """Return the records, and notes on the rows that were dropped."""
    notes = []
    if footnotes := _footnotes(cells):
        notes.append(f"Skipped {counted(len(footnotes), 'line')} of text or totals below the data.")
    if rules := _rules_and_headers(cells, names):
        notes.append(f"Skipped {counted(len(rules), 'row')} of dashes or repeated names.")
    if empty := _empty_rows(cells):
        notes.append(f"Skipped {counted(len(empty), 'empty row')}.")
    return cells.drop(index=footnotes + rules + empty) if notes else cells, notes


def _footnotes(cells: pd.DataFrame) -> list[int]:
    """Find the last rows that are totals or hold only a phrase, which is no row's class."""
    if cells.shape[1] < 2:
        return []
    found = []
    for row in reversed(cells.index[-MOST_FOOTNOTES:]):
        first, *rest = _texts(cells, row)
        if not first and not any(rest):
            continue
        is_phrase = not any(rest) and (" " in first or re.fullmatch(RULE, first))
        is_total = re.fullmatch(TOTAL, first) and all(is_number(cell) for cell in rest if cell)
        if not (is_phrase or is_total) or (cells[0] == first).sum() > 1:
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
