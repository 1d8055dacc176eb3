"""Text with commas, semicolons, tabs, bars or aligned spaces between the cells."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd

from subsplit.core import limits
from subsplit.core.errors import DataError, counted
from subsplit.tables.column_format import is_number, parse, usual_mark
from subsplit.tables.columns import CODE, MOST_VERSIONS
from subsplit.tables.formats import or_refuse
from subsplit.tables.formats.heading import (
    MOST_TITLES,
    PEEK,
    Row,
    below_titles,
    find_heading,
    n_filled,
    usual_width,
)
from subsplit.tables.survey import survey
from subsplit.tables.table import Header, Heading, RawTable, build_table
from subsplit.tables.vectors import ADD_VECTORS

DOS_END_OF_FILE = "\x1a"
NEVER_CLOSED = "A quotation mark on line {} is never closed."
EXCEL_HINT = r"\Asep=.\n"
CELLS_AT_ONCE = 10_000_000
"""This keeps a table at the limit of cells under 1.5 GB."""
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
VECTOR = r"[\[({][-+\d\s.,eE]{20,}[\])}]"
"""A printed vector is one cell, whatever parts its numbers."""
C45_ROW = r"[^|]*,[^|]*\.\s*\|[^|]*"
"""Cells with commas between them, a full stop, and a comment after a bar."""
ONE_COLUMN = "The file has only one column. Part its cells with commas, semicolons, tabs or spaces."
ONLY_TEXTS = f"The file has only one column, of texts. {ADD_VECTORS.format('them')}"
csv.field_size_limit(2**31 - 1)  # The limit on a file's size is enough.


def read_delimited(text: str, header: Header, declared: Heading | None = None) -> RawTable:
    """Read a table. `declared` is what a KEEL header or a .names file says about its columns."""
    text = re.sub(EXCEL_HINT, "", text.removesuffix(DOS_END_OF_FILE))
    text, repairs = without_bar_comments(text)
    separator = find_separator(text)
    if separator == "\t":
        text, repairs = without_doubled_tabs(text)
    if separator == " ":
        text = unalign(text)
    rows = list(islice(records(text, separator), top(text).count("\n") + 1))
    one_is_enough = isinstance(header, frozenset) and len(header) == 1
    if max(map(len, rows), default=0) < 2 and not one_is_enough:
        are_texts = sum(" " in "".join(row) for row in rows) > len(rows) / 2
        raise DataError(ONLY_TEXTS if are_texts else ONE_COLUMN)
    heading = find_heading(rows, False if declared else header)
    body = [row for row in rows[heading.start :] if any(row)]
    if not body:
        raise DataError("The file has no rows of data, only text or a header.")
    if declared:
        heading = replace(declared, start=heading.start)
    usual = usual_width(body)
    width = max(usual, len(heading.names or []))
    limits.check_shape(text.count("\n") - text.count("\n\n") - heading.start, width)
    above, widest, n_short = _check_rows(text, separator, heading.start, usual, width)

    notes = [f"The cells are separated by {SEPARATORS[separator]}.", *repairs, *heading.notes]
    decimal = usual_mark(body, has_semicolons=separator == ";")
    if decimal == ",":
        notes.append("Commas in numbers are read as decimal commas.")
    elif any("," in cell and parse(cell)[0] > parse(cell)[1] for row in body for cell in row):
        notes.append("Commas in numbers are read as thousands separators.")
    if n_short:
        notes.append(f"{counted(n_short, 'row')} ended early; the last cells count as missing.")
    heading = replace(heading, notes=notes)
    return read_cells(text[above:].rstrip("\n"), separator, width, widest, heading, decimal)


def read_cells(
    rows: str, separator: str, width: int, widest: int, heading: Heading, decimal: str = "."
) -> RawTable:
    """Let pandas read plain numbers, at which it is quick."""
    # A full first line keeps pandas from taking the width of whichever row comes first.
    content = f"{separator.join(map(str, range(widest)))}\n{rows}".encode()
    del rows  # It may take 200 MB.
    read = partial(_read_csv, content, separator, widest, skipinitialspace=True)
    # Spaces after a separator belong to the cell, unless they only lay the file out.
    mark = re.escape(separator)
    is_spaced = content.count(f"{separator} ".encode()) > content.count(separator.encode()) / 2
    is_spaced |= separator == " " or bool(re.search(f'[\n{mark}] +"'.encode(), content))
    speller = partial(read, dtype="str", na_values=[""], skipinitialspace=is_spaced)
    declared = {at: "str" for at, kind in heading.types.items() if kind != "number"}
    cells = read(list(range(width)), dtype=declared, decimal=decimal or ".", na_values=["", "?"])
    altered = [at for at, dtype in cells.dtypes.items() if dtype in (bool, object)]
    numbers = cells.select_dtypes("number")
    edges = re.escape(f'\n "{separator}')
    if re.search(f"[{edges}](?:{CODE.pattern})(?![^{edges}])".encode(), content):
        altered += list(numbers.columns[~survey(numbers)["fractional"]])
    if all(re.search(rb"\.[1-9]%b(?!\d)" % zero, content) for zero in (b"0", b"")):
        altered += list(survey(numbers).query(f"fractional and distinct <= {MOST_VERSIONS}").index)
    if altered:  # TRUE has become True, 007 has become 7, and version 1.10 has become 1.1.
        cells[sorted(altered)] = speller(altered)
    return build_table(cells, heading, speller, decimal)


def _read_csv(content: bytes, sep: str, width: int, columns: list, **options: Any) -> pd.DataFrame:
    """Read in parts, as pandas keeps 16 bytes for each cell that it has in hand."""
    parts = pd.read_csv(
        io.BytesIO(content),
        sep=sep,
        header=0,
        names=range(width),
        usecols=columns,
        skip_blank_lines=False,
        keep_default_na=False,
        low_memory=False,
        chunksize=max(1, CELLS_AT_ONCE // width),
        **options,
    )
    # A copy joins a part's columns into one block, which is handed back to the system afterwards.
    with or_refuse("The rows cannot be cut into cells. Is a quotation mark left open?"):
        return pd.concat(part.copy() for part in parts)


def _check_rows(text: str, separator: str, start: int, usual: int, width: int) -> tuple[int, ...]:
    """Refuse rows that are too long, or cut off.

    Count the characters above the data, the cells of the widest row, and the rows that end early.
    """
    reader = records(text, separator)
    for _ in range(start):
        next(reader)
    above = sum(map(len, islice(lines(text), reader.line_num)))
    widest = width
    n_short = 0
    row: Row = []
    first_line = last_line = reader.line_num  # Of the latest row: a quoted cell may span lines.
    for row in reader:
        if len(row) > width and any(cell.strip() for cell in row[width:]):
            if separator == " " and _fit(top(text), separator) == LEAST_FIT:
                raise DataError(ONLY_TEXTS)
            raise DataError(
                f"Line {reader.line_num} has {len(row)} cells where the table has {width}. "
                "Put quotation marks round a cell that holds the separator."
            )
        widest = max(widest, len(row))
        if len(row) < usual and any(row):
            n_short += 1
        first_line = last_line + 1
        last_line = reader.line_num
    ends_abruptly = not text.endswith("\n")
    if row and (last_line > first_line or ends_abruptly):
        last_row = "".join(islice(lines(text), first_line - 1, None))
        if last_row.count('"') % 2:
            raise DataError(f"{NEVER_CLOSED.format(first_line)} Is the file cut off?")
    if any(row) and len(row) < usual and ends_abruptly:
        raise DataError(
            f"The file looks cut off: its last line has {len(row)} of {usual} cells. "
            "Download it again, or delete that line."
        )
    limits.check("cells", (last_line - start) * widest, "Delete the empty rows and columns.")
    return above, widest, n_short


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


def records(text: str, separator: str) -> Any:
    return csv.reader(lines(text), delimiter=separator, skipinitialspace=True)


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
    note = f"Read a doubled tab as one, in {counted(n_mended, 'row')}."
    return "\n".join(mended), [note] if n_mended else []


def find_separator(text: str) -> str:
    shortened, n_vectors = re.subn(VECTOR, "0", text[:PEEKED_CHARACTERS])
    sample = top(shortened if n_vectors else text)
    return max(SEPARATORS, key=partial(_fit, sample))


def _fit(sample: str, separator: str) -> float:
    """Score a separator by how many rows it cuts into the same number of cells."""
    if separator == " ":
        sample = unalign(sample)
    if separator not in sample:
        return 0.0
    rows = below_titles([row for row in records(sample, separator) if any(row)])
    if not rows or (width := usual_width(rows)) < 2:
        return 0.0
    score = [len(row) for row in rows].count(width) / len(rows)
    cells = [cell.strip() for row in rows[:SCORED_ROWS] for cell in row][:SCORED_CELLS]
    share_of_numbers = sum(map(is_number, cells)) / len(cells)
    if separator == " " and share_of_numbers < 0.5:
        return max(LEAST_FIT, score - PROSE_PENALTY)
    if share_of_numbers > 0 or not all(pd.isna(parse(cell)[0]) for cell in cells):
        score += NUMBERS_BONUS
    return max(LEAST_FIT, score - PREFERENCE_STEP * list(SEPARATORS).index(separator))
