"""Excel workbooks. The shares and sizes here are round guesses."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
from python_calamine import CalamineWorkbook

from subsplit.core import limits
from subsplit.core.errors import DataError, quoted
from subsplit.tables.column_format import DIGITS
from subsplit.tables.formats import or_refuse
from subsplit.tables.formats.frames import Percent, read_typed
from subsplit.tables.formats.heading import PEEK, find_heading
from subsplit.tables.table import Header, RawTable

DAMAGED = "The workbook cannot be opened: it is damaged, cut off or protected by a password."
SIZE_OF_A_TABLE = 0.1
"""A sheet with less than this share of the largest one's numbers is taken for notes."""
HARMLESS_AREA = 2_000_000
LEAST_FILLED = 0.05
"""Beyond the harmless area, a sheet that is emptier than this is stretched by a stray cell."""
FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,3})(\d+)["'][^>]*(?<!/)>""")
SHARED = "xl/sharedStrings.xml"
SHARED_TEXT = re.compile(rb"(?s)<(?:\w+:)?si(?:/>|>(.*?)</(?:\w+:)?si>)")
USE_OF_TEXT = re.compile(rb"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
STYLES = "xl/styles.xml"
STYLE = re.compile(rb"""\ss=["'](\d+)""")
BUILT_IN_PERCENTS: dict[str | None, str | None] = {"9": "0%", "10": "0.00%"}

Grid = list[list]


def open_workbook(content: bytes) -> CalamineWorkbook:
    with or_refuse(DAMAGED):
        return CalamineWorkbook.from_filelike(io.BytesIO(content))


def read_workbook(content: bytes, member: str | None, header: Header) -> RawTable:
    """Read the named sheet, or the only one that holds a table."""
    book = open_workbook(content)
    names = book.sheet_names
    if member is not None and member not in names:
        raise DataError(f"There is no sheet “{member}”, only {quoted(names)}.", names)
    try:
        grids = {name: _grid(content, book, name) for name in ([member] if member else names)}
        chosen = member or _only_table(grids)
        table = _read_grid(grids[chosen], header)
    except DataError as error:
        if error.candidates or len(names) == 1:
            raise
        raise DataError(f"{error} The sheets are {quoted(names)}.", names) from error
    if len(names) == 1:
        return table
    others = [name for name in names if name != chosen]
    notes = [f"Read the sheet “{chosen}”, not {quoted(others)}.", *table.notes]
    return replace(table, notes=notes, other_sheets=[] if member else others)


def _grid(content: bytes, book: CalamineWorkbook, name: str) -> Grid:
    xml, shared_texts, styles = _sheet_xml(content, name)
    _check_extent(xml, name)
    _check_repeated_text(xml, shared_texts, name)
    with or_refuse(DAMAGED):
        sheet = book.get_sheet_by_name(name)
    limits.check_shape(sheet.height - 1, sheet.width)
    if not xml and sheet.end:  # An old workbook can be measured only once it is open.
        n_filled = sum(len(row) - row.count("") for row in sheet.iter_rows())
        farthest = f"row {sheet.end[0] + 1:,} and column {sheet.end[1] + 1:,}"
        _check_size(name, sheet.height, sheet.width, n_filled, farthest)
    grid: Grid = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for row, column, shown in _formatted_cells(xml, styles):
        is_inside = top <= row < top + sheet.height and left <= column < left + sheet.width
        if is_inside and type(value := grid[row - top][column - left]) in (int, float):
            if "%" in shown:
                grid[row - top][column - left] = Percent(f"{100 * value:.15g}%")
            elif value % 1 == 0:  # A fraction is no code, and must not be rounded as it is shown.
                grid[row - top][column - left] = f"{value:0{len(shown)}.0f}"
    for (first, column), (last, _) in sheet.merged_cell_ranges or []:
        if top <= first < top + sheet.height and left <= column < left + sheet.width:
            for cells in grid[first - top + 1 : last - top + 1]:
                cells[column - left] = grid[first - top][column - left]
    return grid


def _formatted_cells(xml: bytes, styles: ElementTree.Element) -> Iterator[tuple[int, int, str]]:
    """Find the cells shown as percentages or with leading zeros: row, column and format code."""
    codes = {
        each.get("numFmtId"): each.get("formatCode") for each in styles.iterfind(".//{*}numFmt")
    }
    shown = {}
    for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = (BUILT_IN_PERCENTS | codes).get(style.get("numFmtId")) or ""
        if re.fullmatch("00+", code) or "%" in re.sub(r'".*?"|[\\_*].', "", code):
            shown[str(at).encode()] = code
    for cell in FILLED_CELL.finditer(xml if shown else b""):
        style_at = STYLE.search(cell[0])
        if style_at and style_at[1] in shown:
            yield int(cell[2]) - 1, _column_number(cell[1]) - 1, shown[style_at[1]]


def _sheet_xml(content: bytes, name: str) -> tuple[bytes, bytes, ElementTree.Element]:
    """Find an .xlsx sheet's part, its texts and its styles. Other formats have none."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        sheet = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == name)
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        parts = {
            name: archive.read(name) for name in (SHARED, STYLES) if name in archive.namelist()
        }
        return xml, parts.get(SHARED, b""), ElementTree.fromstring(parts.get(STYLES, "<none/>"))
    except Exception:  # It is of another format, or damaged, and then calamine says so.
        return b"", b"", ElementTree.Element("none")


def _check_repeated_text(xml: bytes, shared_texts: bytes, name: str) -> None:
    """A workbook stores a repeated text once, but calamine copies it into each cell."""
    sizes = [len(text[1] or b"") for text in SHARED_TEXT.finditer(shared_texts)]
    uses = (int(use[1]) for use in USE_OF_TEXT.finditer(xml))
    total = sum(sizes[at] for at in uses if at < len(sizes))
    limits.check_bytes(total, f"The text of “{name}” is that long, written out in every cell.")


def _check_extent(xml: bytes, name: str) -> None:
    """Refuse a sheet before calamine makes room for every cell up to its farthest one."""
    n_filled = 0
    last_rows: dict[bytes, int] = {}
    for cell in FILLED_CELL.finditer(xml):
        n_filled += 1
        last_rows[cell[1]] = max(int(cell[2]), last_rows.get(cell[1], 0))
    height = max(last_rows.values(), default=0)
    width = max(map(_column_number, last_rows), default=0)
    if last_rows:
        farthest = max(last_rows, key=lambda letters: last_rows[letters] * _column_number(letters))
        _check_size(name, height, width, n_filled, f"cell {farthest.decode()}{last_rows[farthest]}")


def _check_size(name: str, height: int, width: int, n_filled: int, farthest: str) -> None:
    if height * width > HARMLESS_AREA and n_filled < LEAST_FILLED * height * width:
        raise DataError(
            f"The sheet “{name}” is nearly empty, but reaches as far as {farthest}. "
            "Delete what stands outside the table, and save it again."
        )
    limits.check_shape(height - 1, width)


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _only_table(grids: dict[str, Grid]) -> str:
    sizes = {}
    for name, grid in grids.items():
        sizes[name] = sum(isinstance(cell, int | float) for row in grid[:PEEK] for cell in row)
    if not any(sizes.values()):
        sizes = {name: sum(map(len, grid)) for name, grid in grids.items()}
    tables = [name for name in sizes if sizes[name] > SIZE_OF_A_TABLE * max(sizes.values())]
    if len(tables) > 1:
        others = [name for name in grids if name not in tables]
        message = f"Several sheets hold a table: {quoted(tables)}. Choose one."
        raise DataError(message, tables + others)
    if not tables:
        raise DataError("The workbook is empty.")
    return tables[0]


def _as_shown(cell: object) -> object:
    """A sheet stores 7 as 7.0."""
    return int(cell) if type(cell) is float and cell % 1 == 0 and abs(cell) < 10**DIGITS else cell


def _read_grid(grid: Grid, header: Header) -> RawTable:
    top = [[f"{c:.15g}" if type(c) is float else str(c) for c in row] for row in grid[:PEEK]]
    heading = find_heading(top, header)
    cells = pd.DataFrame([list(map(_as_shown, row)) for row in grid[heading.start :]], dtype=object)
    kinds = [Counter(map(type, cells[at])) for at in cells]
    percents = {at for at, n in enumerate(kinds) if n[Percent] > n[float] + n[int]}
    return read_typed(cells, replace(heading, percents=percents))
