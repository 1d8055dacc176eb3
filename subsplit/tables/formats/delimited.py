"""Text with commas, semicolons, tabs, bars or aligned spaces between the cells."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd

from subsplit.core import limits
from subsplit.core.errors import DataError, counted
from subsplit.tables.cells import COMMA, UNITS, is_number
from subsplit.tables.formats.heading import Row, find_heading, usual_width
from subsplit.tables.formats.separators import (
    SEPARATORS,
    find_separator,
    lines,
    records,
    top,
    unalign,
    without_bar_comments,
    without_doubled_tabs,
)
from subsplit.tables.table import Heading, RawTable, build_table

DOS_END_OF_FILE = "\x1a"
EXCEL_HINT = r"\Asep=.\n"
CELLS_AT_ONCE = 10_000_000
THOUSANDS = r",\d{3}(\.|$)"


@dataclass(frozen=True)
class Extent:
    above: int
    """The characters above the data."""
    widest: int
    """The most cells in a row, with the empty ones at its end."""
    n_rows: int
    n_short: int


def read_delimited(text: str, header: bool | None, declared: Heading | None = None) -> RawTable:
    """Read a table. `declared` is what a KEEL header or a .names file says about its columns."""
    text = re.sub(EXCEL_HINT, "", text.removesuffix(DOS_END_OF_FILE))
    text, repairs = without_bar_comments(text)
    separator = find_separator(text)
    if separator == "\t":
        text, repairs = without_doubled_tabs(text)
    if separator == " ":
        text = unalign(text)
    rows = list(islice(records(text, separator), top(text).count("\n") + 1))
    if max(map(len, rows), default=0) < 2:
        raise DataError(
            "The file has only one column. Separate the features and the class with commas, "
            "semicolons, tabs or spaces."
        )
    heading = find_heading(rows, False if declared else header)
    body = [row for row in rows[heading.start :] if any(row)]
    if not body:
        raise DataError("The file has no rows of data, only text or a header.")
    if declared:
        heading = replace(declared, start=heading.start)
    usual = usual_width(body)
    width = max(usual, len(heading.names or []))
    limits.check_shape(text.count("\n") - text.count("\n\n") - heading.start, width)
    extent = _check_rows(text, separator, heading.start, usual, width)
    limits.check("cells", extent.n_rows * extent.widest, "Delete the empty rows and columns.")

    notes = [f"The cells are separated by {SEPARATORS[separator]}.", *repairs, *heading.notes]
    with_comma = _numbers_with_commas(body)
    decimal_comma = _are_decimal(with_comma, separator)
    if decimal_comma:
        notes.append("Commas in numbers are read as decimal commas.")
    elif with_comma:
        notes.append("Commas in numbers are read as thousands separators.")
    if extent.n_short:
        short = counted(extent.n_short, "row")
        notes.append(f"{short} ended early; the last cells count as missing.")
    dotted = {at for row in body for at, cell in enumerate(row) if decimal_comma and "." in cell}
    heading = replace(heading, notes=notes)
    content = under_numbers(text[extent.above :], separator, extent.widest)
    return read_cells(content, separator, width, extent.widest, heading, decimal_comma, dotted)


def under_numbers(rows: str, separator: str, widest: int) -> bytes:
    """A full first line keeps pandas from taking the width of whichever row comes first."""
    numbers = separator.join(map(str, range(widest)))
    return "\n".join([numbers, rows.rstrip("\n")]).encode()


def read_cells(
    content: bytes,
    separator: str,
    width: int,
    widest: int,
    heading: Heading,
    decimal_comma: bool = False,
    doubtful: Iterable[int] = (),
) -> RawTable:
    """Let pandas read plain numbers, at which it is quick. `doubtful` columns stay text.

    `content` comes from `under_numbers`.
    """
    read = partial(_read_csv, content, separator, widest)
    speller = partial(read, dtype="str", na_values=[""])
    declared = [at for at, kind in heading.types.items() if kind != "number"]
    cells = read(
        list(range(width)),
        dtype=dict.fromkeys([*doubtful, *declared], "str"),
        decimal="," if decimal_comma and separator != "," else ".",
        na_values=["", "?"],
    )
    if altered := [at for at, dtype in cells.dtypes.items() if dtype in (bool, object)]:
        cells[altered] = speller(altered)  # Such as TRUE, which has become True.
    return build_table(cells, heading, speller, decimal_comma)


def _read_csv(
    content: bytes, separator: str, widest: int, columns: list[int], **options: Any
) -> pd.DataFrame:
    """Read in parts, as pandas keeps 16 bytes for each cell that it has in hand."""
    parts = pd.read_csv(
        io.BytesIO(content),
        sep=separator,
        header=0,
        names=range(widest),
        usecols=columns,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        low_memory=False,
        chunksize=max(1, CELLS_AT_ONCE // widest),
        **options,
    )
    # A copy joins a part's columns into one block, which is handed back to the system afterwards.
    return pd.concat(part.copy() for part in parts)


def _numbers_with_commas(body: list[Row]) -> list[str]:
    cells = [cell.strip() for row in body for cell in row if "," in cell]
    return [re.sub(UNITS, "", cell) for cell in cells if is_number(cell)]


def _are_decimal(numbers: list[str], separator: str) -> bool:
    """1,5 has a decimal comma. 1,234 has one only in a file with semicolons."""
    if not any(re.fullmatch(COMMA, number) for number in numbers):
        return False
    return separator == ";" or not all(re.search(THOUSANDS, number) for number in numbers)


def _check_rows(text: str, separator: str, start: int, usual: int, width: int) -> Extent:
    """Refuse rows that are too long, or cut off."""
    reader = csv.reader(lines(text), delimiter=separator, skipinitialspace=True)
    for _ in range(start):
        next(reader)
    above = sum(map(len, islice(lines(text), reader.line_num)))
    widest = width
    n_rows = 0
    n_short = 0
    row: Row = []
    first_line = last_line = reader.line_num  # Of the latest row: a quoted cell may span lines.
    try:
        for row in reader:
            if len(row) > width and any(cell.strip() for cell in row[width:]):
                raise DataError(
                    f"Line {reader.line_num} has {len(row)} cells where the table has {width}. "
                    "Put quotation marks round a cell that holds the separator."
                )
            widest = max(widest, len(row))
            n_rows = n_rows + 1
            if len(row) < usual and any(row):
                n_short += 1
            first_line = last_line + 1
            last_line = reader.line_num
    except csv.Error as error:
        raise DataError(f"A quotation mark on line {last_line + 1} is never closed.") from error
    ends_abruptly = not text.endswith("\n")
    if row and (last_line > first_line or ends_abruptly) and _has_open_quote(text, first_line):
        raise DataError(
            f"A quotation mark on line {first_line} is never closed. Is the file cut off?"
        )
    if any(row) and len(row) < usual and ends_abruptly:
        raise DataError(
            f"The file looks cut off: its last line has {len(row)} of {usual} cells. "
            "Download it again, or delete that line."
        )
    return Extent(above, widest, n_rows, n_short)


def _has_open_quote(text: str, from_line: int) -> bool:
    rest = "".join(islice(lines(text), from_line - 1, None))
    return rest.count('"') % 2 == 1
