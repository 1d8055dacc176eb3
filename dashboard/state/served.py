"""Data that all visitors share and a link can name: the server's folder, and UCI's sets.

A name from a visitor is only looked up in the folder's listing. It never becomes part of a path.
"""

import io
import os
from dataclasses import replace
from pathlib import Path

import streamlit as st

from subsplit import DataError, Dataset, open_study
from subsplit.study import saved
from subsplit.study.study import Study
from subsplit.tables.dataset import as_if_read
from subsplit.tables.formats.files import WORKBOOK_SUFFIXES, open_table
from subsplit.tables.labels import UnclearLabel
from subsplit.tables.reading import Choices, to_dataset
from subsplit.tables.table import RawTable
from subsplit.tables.uci import open_uci

FILE = "file:"
UCI = "uci:"
UCI_TIMEOUT = 20.0
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".test", ".dat", ".tab", ".arff")
SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".parquet", ".zip", ".gz", saved.SUFFIX)
MOST_HELD = 8
"""Files, and as many UCI sets. A round guess at the most that one lesson uses."""
NO_LABEL = "No column is clearly the label, so none is used. To choose one, open the table here."
NEEDS_A_CHOICE = (
    " A link cannot choose for you: open it on the Data page, and share a saved study of it."
)


def is_served(name: str) -> bool:
    return name.startswith((FILE, UCI))


def listing() -> dict[str, Path]:
    """The folder's own files, by name. A symbolic link could lead out of it.

    A page cannot show the bytes of a name that are not UTF-8, so they are spelled as escapes.
    """
    folder = os.environ.get("SUBSPLIT_DATA")
    if not folder or not os.access(folder, os.R_OK):
        return {}
    files = [path for path in Path(folder).iterdir() if path.is_file() and not path.is_symlink()]
    named = {os.fsencode(path.name).decode(errors="backslashreplace"): path for path in files}
    return {name: named[name] for name in sorted(named) if not name.startswith((".", "~"))}


def titles() -> dict[str, str]:
    """The folder's tables and saved studies, by their names in a link."""
    return {FILE + name: name for name in listing() if name.lower().endswith(SUFFIXES)}


def load(name: str) -> Dataset:
    try:
        found = _fetch(name.removeprefix(UCI)) if name.startswith(UCI) else _open(name)
    except DataError as error:
        raise DataError(f"{error}{NEEDS_A_CHOICE if error.candidates else ''}") from error
    return found.data if isinstance(found, Study) else found


def opened(name: str) -> tuple[str, Study] | None:
    """The file's name and the study in it, if `name` is that of a saved study."""
    found = _open(name) if name.startswith(FILE) else None
    return (name.removeprefix(FILE), found) if isinstance(found, Study) else None


def loading_code(name: str) -> str:
    source = name.partition(":")[2]
    if opened(name):
        return f"subsplit.open_study({source!r}).data"
    reader = "load_uci" if name.startswith(UCI) else "read_table"
    return f"subsplit.{reader}({source!r}{'' if load(name).has_classes else ', label=False'})"


def _open(name: str) -> Dataset | Study:
    file = name.removeprefix(FILE)
    if name not in titles():
        raise DataError(f"This server offers no table called “{file}”.")
    files = listing()
    try:
        path = files[file]
        names = files.get(f"{Path(file).stem}.names") if path.suffix in (".data", ".test") else None
        versions = [(os.fsencode(each), each.stat().st_mtime_ns) for each in (path, names) if each]
        return _read(file, path, names, versions)
    except OSError as error:  # Its own words would give the folder's path away.
        raise DataError(f"“{file}” cannot be read: {error.strerror}.") from error


@st.cache_resource(max_entries=MOST_HELD, show_spinner=False)
def _read(
    name: str, _path: Path, _names: Path | None, versions: list[tuple[bytes, int]]
) -> Dataset | Study:
    """One copy serves the room, until either file changes."""
    with io.BufferedReader(io.FileIO(_path)) as file:
        file.raw.name = name
        if _path.suffix.lower() != saved.SUFFIX:
            return _with_any_label(open_table(file, names=_names.read_bytes() if _names else None))
        study = open_study(file)
    return replace(study, data=as_if_read(study.data))


@st.cache_resource(max_entries=MOST_HELD, show_spinner=False)
def _fetch(query: str) -> Dataset:
    return _with_any_label(open_uci(query, UCI_TIMEOUT))


def _with_any_label(table: RawTable) -> Dataset:
    try:
        return to_dataset(table, Choices())
    except UnclearLabel:
        data = to_dataset(table, Choices(label=False))
        return replace(data, notes=[NO_LABEL, *data.notes])
