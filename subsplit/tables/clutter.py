"""Rows among or below the data that are no records."""

import re

import pandas as pd

from subsplit.tables.cells import is_number

RULE = r"[-=_*]{3,}|```\w*"
TOTAL = r"(?i)(?:grand )?(?:totals?|sum|mean|average):?"
MOST_FOOTNOTES = 20
MOST_RULES = 1000


def find_footnotes(cells: pd.DataFrame) -> list[int]:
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


def find_rules_and_headers(cells: pd.DataFrame, names: list[str]) -> list[int]:
    """Find ruled lines, and the header again where files were joined."""
    if cells.empty or cells[0].dtype != "str":
        return []
    first = cells[0].str.strip()
    suspects = cells.index[first.str.fullmatch(RULE) | (first == names[0])]
    found = []
    for row in suspects[:MOST_RULES]:
        texts = _texts(cells, row)
        is_rule = all(re.fullmatch(RULE, text) for text in texts if text)
        if is_rule or texts == names[: len(texts)]:
            found.append(row)
    return found


def _texts(cells: pd.DataFrame, row: int) -> list[str]:
    return ["" if pd.isna(cell) else str(cell).strip() for cell in cells.loc[row]]
