"""Which character stands between the cells of a text file."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from subsplit.core.errors import DataError, counted
from subsplit.tables.cells import is_number
from subsplit.tables.formats.heading import (
    MOST_TITLES,
    PEEK,
    Row,
    below_titles,
    n_filled,
    usual_width,
)

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
"""In order of preference, since decimal commas also cut every row alike."""
PREFERENCE_STEP = 0.1
NUMBERS_BONUS = 0.5
PROSE_PENALTY = 0.6
"""Spaces also stand between words, so they count for less where most cells are words."""
LEAST_FIT = 0.01
PEEKED_CHARACTERS = 1_000_000
LEAST_PEEKED = 2 * MOST_TITLES
SCORED_ROWS = 20
SCORED_CELLS = 20_000
C45_ROW = r"[^|]*,[^|]*\.\s*\|[^|]*"
"""Cells with commas between them, a full stop, and a comment after a bar."""


def lines(text: str) -> Iterator[str]:
    return (line.group() for line in re.finditer(r"[^\n]*\n|[^\n]+", text))


def top(text: str) -> str:
    """The lines that are looked at to find the layout. Of a wide table, a few are enough."""
    size = 0
    for number, line in enumerate(islice(lines(text), PEEK), 1):
        size += len(line)
        if size > PEEKED_CHARACTERS and number >= LEAST_PEEKED:
            break
    return text[:size]


def records(text: str, separator: str) -> Iterator[Row]:
    try:
        yield from csv.reader(lines(text), delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise DataError("A cell is far too long. Is a quotation mark left open?") from error


def unalign(text: str) -> str:
    """Leave only spaces between aligned cells, and none at the ends of a line."""
    return "\n".join(line.strip(" ") for line in text.replace("\t", " ").split("\n"))


def without_bar_comments(text: str) -> tuple[str, list[str]]:
    """Drop the “.|id” that ends the rows of some C4.5 files."""
    barred = [line for line in lines(top(text)) if "|" in line]
    rows = [line for line in barred if not line.lstrip().startswith("|")]
    if not rows or not all(re.fullmatch(C45_ROW, row) for row in rows):
        return text, []
    return without_c45_endings(text), ["What follows “.|” on a row is read as a comment."]


def without_c45_endings(text: str) -> str:
    rows = (line.partition("|")[0].rstrip().removesuffix(".") for line in text.split("\n"))
    return "\n".join(rows)


def without_doubled_tabs(text: str) -> tuple[str, list[str]]:
    """Close up rows that are too long only because someone typed two tabs for one."""
    if "\t\t" not in text:
        return text, []
    rows = [line.rstrip().split("\t") for line in lines(top(text))]
    width = usual_width(below_titles([row for row in rows if any(row)] or rows))
    if any(n_filled([cell.strip() for cell in row]) > width for row in rows):
        return text, []  # The table is wider than most of its rows, so two tabs are a gap.
    mended = text.split("\n")
    n_mended = 0
    for at, line in enumerate(mended):
        if "\t\t" in line.rstrip("\t"):
            filled = [cell for cell in line.split("\t") if cell]
            if len(filled) == width:
                mended[at] = "\t".join(filled)
                n_mended += 1
    if not n_mended:
        return text, []
    return "\n".join(mended), [f"Read a doubled tab as one, in {counted(n_mended, 'row')}."]


def find_separator(text: str) -> str:
    sample = top(text)
    return max(SEPARATORS, key=lambda separator: _fit(sample, separator))


def _fit(sample: str, separator: str) -> float:
    """Score a separator by how many rows it cuts into the same number of cells."""
    if separator == " ":
        sample = unalign(sample)
    if separator not in sample:
        return 0.0
    try:
        rows = below_titles([row for row in records(sample, separator) if any(row)])
    except DataError:
        return 0.0
    if not rows or (width := usual_width(rows)) < 2:
        return 0.0
    score = [len(row) for row in rows].count(width) / len(rows)
    cells = [cell.strip() for row in rows[:SCORED_ROWS] for cell in row][:SCORED_CELLS]
    share_of_numbers = sum(map(is_number, cells)) / len(cells)
    if share_of_numbers > 0:
        score += NUMBERS_BONUS
    if separator == " " and share_of_numbers < 0.5:
        score -= PROSE_PENALTY
    else:
        score -= PREFERENCE_STEP * list(SEPARATORS).index(separator)
    return max(LEAST_FIT, score)
