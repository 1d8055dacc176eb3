"""Opening a file: which format it is, and which table of several."""

import gzip
import io
import os
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd
from bs4 import UnicodeDammit

from subsplit.core import limits
from subsplit.core.errors import DataError, quoted
from subsplit.tables.formats import or_refuse
from subsplit.tables.formats.arff import ARFF, read_arff
from subsplit.tables.formats.delimited import read_delimited, without_c45_endings
from subsplit.tables.formats.frames import parquet_frame, read_frame
from subsplit.tables.formats.workbook import open_workbook, read_workbook
from subsplit.tables.table import Header, Heading, RawTable

DECLARATION = r"continuous|discrete|ignore|label|date|time|.*,|\S+$"
"""What may follow a column's name and its colon."""

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
ABOUT = r"\.(names|info|documentation|docx?|pdf|md|html|png|jpg)"
"""The endings of files that come with a table, and are none."""
NOT_A_TABLE = r'(?i)\s*(<!doctype|<html|<\?xml|\[[{\n]|\{["\n])'
PEEKED_BYTES = 100_000
PEEKED_LINES = 20
MOST_WIDTHS = 3
"""The lines of a table have few different numbers of cells. All three are round guesses."""
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
GZIP = b"\x1f\x8b"
PARQUET = b"PAR1\x15"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".xls")
STUDY_PART = "study.json"
WORD = re.compile(r"\S+")
SLACK = 2
"""Not every line is a row, nor every comma a separator. The exact check comes later."""
BAD_ZIP = "The zip or workbook is damaged, cut off or has a password."


def open_table(
    source: Source | pd.DataFrame,
    *,
    member: str | None = None,
    names: Source | None = None,
    header: Header = None,
) -> RawTable:
    """Read a file's table, whatever its format. See `read_table` for the options."""
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    content, name = read_bytes(source)
    if names is None and isinstance(source, str | os.PathLike):
        beside = Path(source).with_suffix(".names")
        names = beside if Path(source).suffix in (".data", ".test") and beside.is_file() else None
    declared = None if names is None else read_bytes(names)[0]
    return replace(_parse(_gunzip(content), member, declared, header), name=name)


def list_members(content: bytes) -> list[str]:
    """Everything that `member` can choose in this file: its sheets, or the tables of a zip."""
    members = []
    with suppress(DataError):  # It is no zip, or opening it will say what is wrong.
        content = _gunzip(content)
        if _is_workbook(content):
            return open_workbook(content).sheet_names
        archive = open_zip(content)
        for name in filter(_may_be_table, archive.namelist()):
            has_sheets = name.lower().endswith(WORKBOOK_SUFFIXES)
            sheets = open_workbook(_unzip(archive, name)).sheet_names if has_sheets else []
            members += [f"{name}::{sheet}" for sheet in sheets] or [name]
    return members


def _is_workbook(content: bytes) -> bool:
    parts = open_zip(content).namelist() if content.startswith(ZIP) else []
    return content.startswith(OLD_WORKBOOK) or not WORKBOOK_PARTS.isdisjoint(parts)


def is_study(content: bytes) -> bool:
    """Whether this is a saved study. One that was cut off still names its first part."""
    try:
        return content.startswith(ZIP) and STUDY_PART in open_zip(content).namelist()
    except DataError:
        return STUDY_PART.encode() in content[:100]


def _gunzip(content: bytes) -> bytes:
    if not content.startswith(GZIP):
        return content
    with or_refuse("The gzip file is damaged or cut off."), gzip.open(io.BytesIO(content)) as file:
        unpacked = file.read(limits.LIMITS["MB"] * limits.MEGABYTE + 1)
    limits.check_bytes(len(unpacked), "It unzips to more.")
    return unpacked


def open_zip(content: bytes, slack: int = 1) -> zipfile.ZipFile:
    with or_refuse(BAD_ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
    size = sum(each.file_size for each in archive.infolist())
    limits.check_bytes(size // slack, "It unzips to more.")
    return archive


def _unzip(archive: zipfile.ZipFile, name: str, most: int = -1) -> bytes:
    with or_refuse(BAD_ZIP), archive.open(name) as file:
        return file.read(most)


def read_bytes(source: Source, slack: int = 1) -> tuple[bytes, str]:
    """Return a file's content, if it is within `slack` times the limit, and its name."""
    most = slack * (limits.LIMITS["MB"] * limits.MEGABYTE + 1)
    if isinstance(source, str | os.PathLike):
        try:
            limits.check_bytes(os.path.getsize(source) // slack)
            with open(source, "rb") as file:
                return read_bytes(file, slack)
        except OSError as error:
            raise DataError(f"“{os.fspath(source)}” cannot be read: {error.strerror}.") from error
    if isinstance(source, bytes):
        source = io.BytesIO(source)
    if not hasattr(source, "read"):
        raise DataError(f"Give a path, bytes, an open file or a DataFrame, not {type(source)}.")
    if source.seekable():
        source.seek(0)
    content = source.read(most)
    limits.check_bytes(len(content) // slack)
    name = Path(str(getattr(source, "name", "table"))).name
    return content.encode() if isinstance(content, str) else content, name


def _parse(content: bytes, member: str | None, names: bytes | None, header: Header) -> RawTable:
    if not content.strip():
        raise DataError("The file is empty.")
    if is_study(content):
        raise DataError("This is a saved study, not a table. Open it with open_study, or on Data.")
    if _is_workbook(content):
        return read_workbook(content, member, header)
    if content.startswith(ZIP):
        return _read_zip(content, member, header)
    if content.startswith(PARQUET):
        return read_frame(parquet_frame(content))
    text = decode(content)
    _check_lines(text)
    if ARFF.match(text):
        return read_arff(text)
    if re.match(NOT_A_TABLE, text):
        raise DataError("This is a web page, XML or JSON, not a table. Save the data as CSV.")
    return read_delimited(text, header) if names is None else read_c45(text, decode(names), header)


def _check_lines(text: str) -> None:
    """Refuse what is far past the limits before any line is cut into cells."""
    limits.check("rows", text.count("\n") // SLACK, "Save a sample of the rows.")
    for line in re.finditer(rf"(?m)^[^\n]{{{limits.LIMITS['columns']},}}+", text):
        n_cells = max(text.count(mark, *line.span()) for mark in ",;\t|")
        if not n_cells:
            words = WORD.finditer(text, *line.span())
            n_cells = sum(1 for _ in islice(words, (SLACK + 1) * limits.LIMITS["columns"]))
        limits.check("columns", n_cells // SLACK, "Save fewer columns.")


def decode(content: bytes) -> str:
    """Read what Excel and editors write: a byte-order mark's encoding, UTF-8, or Windows-1252."""
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise DataError(
            "The file is binary, or text in an unusual encoding. Save the table as UTF-8 CSV, "
            "Excel, ARFF or Parquet, alone or in a zip or gzip."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_zip(content: bytes, member: str | None, header: Header) -> RawTable:
    archive = open_zip(content)
    inside = archive.namelist()
    tables = [name for name in inside if _may_be_table(name)]
    chosen, _, sheet = (member or "").partition("::")
    if not tables:
        raise DataError("The zip holds no table.")
    if not chosen and len(tables) > 1:
        likely = [name for name in tables if _looks_like_table(_unzip(archive, name, PEEKED_BYTES))]
        if len(tables := likely or tables) > 1:
            raise DataError(f"The zip holds several tables: {quoted(tables)}. Choose one.", tables)
    chosen = chosen or tables[0]
    if chosen not in inside:
        raise DataError(f"The zip has no “{chosen}”, only {quoted(tables)}.", tables)
    beside = str(PurePosixPath(chosen).with_suffix(".names"))
    names = _unzip(archive, beside) if beside in inside else None
    inner = _gunzip(_unzip(archive, chosen))
    if inner.startswith(b"PK") and not chosen.lower().endswith(WORKBOOK_SUFFIXES):
        raise DataError(f"“{chosen}” is a zip inside the zip. Unpack it first.")
    try:
        table = _parse(inner, sheet or None, names, header)
    except DataError as error:
        raise DataError(str(error), [f"{chosen}::{each}" for each in error.candidates]) from error
    notes = [f"Read “{chosen}” from the zip.", *table.notes]
    others = [f"{chosen}::{each}" for each in table.other_sheets]
    return replace(table, notes=notes, other_sheets=others)


def _may_be_table(name: str) -> bool:
    path = PurePosixPath(name.lower())
    hidden = any(part.startswith((".", "__macosx")) for part in path.parts)
    about = re.fullmatch(ABOUT, path.suffix) or path.stem in ("index", "readme", "license")
    return not (name.endswith("/") or hidden or about)


def _looks_like_table(top: bytes) -> bool:
    """Pass over the notes that come with a table: text whose lines share no separator."""
    lines = [line for line in top.splitlines() if line.strip()][-PEEKED_LINES - 1 : -1]
    if b"\0" in top or b"@attribute" in top.lower():
        return True
    counts = [{line.count(mark) for line in lines} for mark in (b",", b";", b"\t", b"|")]
    counts.append({len(line.split()) - 1 for line in lines})
    return len(lines) > 2 and any(min(each) > 0 and len(each) <= MOST_WIDTHS for each in counts)


def read_c45(text: str, names_text: str, header: Header) -> RawTable:
    """Read a .data file with its .names, unless that is prose, as most of UCI's are."""
    if heading := _declared(names_text):
        rows = without_c45_endings(text) if "," in text else text
        table = read_delimited(rows, header)
        n_filled = max(table.positions[name] for name in table.frame) + 1
        if not table.named and n_filled <= len(heading.names or []) <= len(table.positions):
            return read_delimited(rows, None, heading)
    table = read_delimited(text, header)
    note = "The .names file does not list these columns in C4.5's way, so it was not used."
    return replace(table, notes=[*table.notes, note])


def _declared(names_text: str) -> Heading | None:
    lines = [line.strip() for line in without_c45_endings(names_text).split("\n")]
    first, *entries = [line for line in lines if line] or [""]
    declared = [entry.split(":", 1) for entry in entries if ":" in entry]
    names = [name.strip() for name, _ in declared]
    kinds = [kind.strip() for _, kind in declared]
    if not declared or not all(re.match(DECLARATION, kind) for kind in kinds):
        return None
    label = names.index(first) if first in names else len(names)
    if first not in names:  # C5.0 may name the class column. C4.5 lists the classes, which go last.
        names.append("class")
        kinds.append(first)
    return Heading(
        0,
        names,
        ["The column names come from the .names file."],
        labels=[label],
        ignored=[at for at, kind in enumerate(kinds) if kind in ("ignore", "label")],
        types={at: "exact" for at, kind in enumerate(kinds) if "," in kind or "discrete" in kind},
    )
