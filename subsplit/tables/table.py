"""A file's table before anyone has said which column is the label."""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from numbers import Integral
from typing import Self

import numpy as np
import pandas as pd

from subsplit.core import limits
from subsplit.core.errors import DataError, quoted, require_choice
from subsplit.tables.cells import as_text
from subsplit.tables.column_format import ColumnFormat
from subsplit.tables.columns import TYPES, Reading, read_column, without_markers
from subsplit.tables.non_data_rows import drop_non_data_rows
from subsplit.tables.patterns import distinct_names
from subsplit.tables.vectors import holds_collections, printed, read_vectors, vector_length

Column = str | int
"""A column's name, or its position in the file from 0."""
Speller = Callable[[list[int]], pd.DataFrame]
"""Gives the cells at some positions as the file has them."""
Header = bool | frozenset[str] | None
"""Whether there is a row of names, or the names to look for, or None for a guess."""
MARKERS = frozenset({"NaN", "nan", "#N/A", "<NA>"})
"""What only programs write, and only for a missing value."""
MOST_COLUMN_NOTES = 12


@dataclass(frozen=True)
class Heading:
    """What the top of a file says. Columns go by position."""

    start: int
    """The first row of data."""
    names: list[str] | None
    notes: list[str]
    labels: list[int] = field(default_factory=list)
    ignored: list[int] = field(default_factory=list)
    types: dict[int, str] = field(default_factory=dict)
    guessed: bool = False
    n_between: int = 0
    """The rows between the header and the data, such as one of units."""
    percents: Container[int] = ()
    """The columns whose cells a workbook shows as percentages."""


@dataclass(frozen=True, eq=False)
class Typed:
    """A table's cells as its file has them. They are fetched only when they are asked for."""

    speller: Speller
    positions: dict[str, int]
    rows: pd.Series
    """For each record's index label, its row in what the speller gives."""

    @classmethod
    def of(cls, cells: pd.DataFrame) -> Self:
        positions = {name: at for at, name in enumerate(cells)}
        rows = pd.Series(range(len(cells)), cells.index)
        return cls(partial(cells.take, axis=1), positions, rows)

    def cells(self, columns: list[str]) -> pd.DataFrame:
        columns = sorted(set(columns), key=self.positions.__getitem__)
        if not columns:
            return pd.DataFrame(index=self.rows.index)
        cells = self.speller([self.positions[name] for name in columns]).iloc[self.rows]
        return cells.set_axis(self.rows.index).set_axis(columns, axis=1)

    def with_rows(self, change: Callable[[pd.Series], pd.Series]) -> Self:
        return replace(self, rows=change(self.rows))

    def renumbered(self, index: pd.Index) -> Self:
        return self.with_rows(lambda rows: rows.loc[index].reset_index(drop=True))


@dataclass(frozen=True, eq=False)
class RawTable:
    frame: pd.DataFrame
    """Columns of numbers, dates or text, with distinct names."""
    formats: dict[str, ColumnFormat]
    notes: list[str]
    column_notes: dict[str, list[str]]
    positions: dict[str, int]
    """Each column's position in the file, also of the nameless, empty ones that `frame` lacks."""
    file_rows: np.ndarray
    """Each record's row below the header, counting the rows that were skipped."""
    typed: Typed
    decimal: str
    """The decimal mark that the file's columns show, if they do."""
    markers: frozenset[str]
    """The words, such as NA, that the file has for a missing number."""
    labels: list[str]
    """Columns that the file itself calls the label."""
    ignored: list[str]
    """Columns that the file itself calls ids or not features."""
    named: bool
    """Whether the names are the file's own."""
    header_guessed: bool
    repeated: set[str]
    """The names that the file gives to several columns. All but the first are numbered."""
    ids: list[str] = field(default_factory=list)
    """Those of `ignored` that the file calls ids."""
    name: str = "table"
    other_sheets: list[str] = field(default_factory=list)
    """The sheets that a guess passed over."""
    vectors: dict[str, int] = field(default_factory=dict)
    """The columns of vectors, with their lengths. In `frame`, “[…]” stands for each vector."""

    @cached_property
    def types(self) -> dict[str, str]:
        return {name: format.kind for name, format in self.formats.items()}

    def column(self, column: Column) -> str:
        """Find a column's name. Digits are a position, unless a column has them as its name."""
        names = list(self.frame)
        if isinstance(column, str) and column in self.positions:
            return str(column)
        is_position = isinstance(column, Integral) or str(column).isdecimal()
        if is_position and -len(names) <= (at := int(column)) < len(self.positions):
            return names[at] if at < 0 else list(self.positions)[at]
        raise DataError(f"There is no column “{column}”. The columns are {quoted(names)}.", names)

    def features(self, columns: list[str]) -> pd.DataFrame:
        """Some columns' values, with a column for each axis in place of a column of vectors."""
        X = self.frame[columns]
        for name, cells in self.typed.cells([x for x in columns if x in self.vectors]).items():
            axes = read_vectors(cells.set_axis(self.file_rows + 1), name, self.vectors[name])
            if len(taken := axes.columns.intersection(self.frame.columns)):
                raise DataError(f"“{taken[0]}” would name an axis of “{name}”. Rename that column.")
            X = pd.concat([X.drop(columns=name), axes.set_axis(X.index)], axis=1)
        return X

    def aside(self, columns: list[str]) -> pd.DataFrame:
        """Columns to show. They are numbers only where that alters no cell, as it does 007."""
        kept = {}
        for name, typed in self.typed.cells(columns).items():
            text = as_text(printed(typed)).str.strip().replace("", None)
            values = self.frame[name]
            unaltered = self.types[name] == "number" and values.astype("str").equals(text)
            kept[name] = values if unaltered else text
        return pd.DataFrame(kept, self.frame.index)

    def retype(self, types: Mapping[str, str]) -> Self:
        """Read some columns again, each as one of TYPES."""
        for name, kind in types.items():
            require_choice(f"The type of “{name}”", kind, TYPES)
        changed = [name for name in types if name in self.types and types[name] != self.types[name]]
        changed += [name for name in types if name in self.vectors]
        vectors = {name: length for name, length in self.vectors.items() if name not in types}
        frame = self.frame.copy(deep=False)
        formats = dict(self.formats)
        notes = dict(self.column_notes)
        for name, typed in self.typed.cells(changed).items():
            reading = read_column(
                typed, name, replace(formats[name], kind=types[name]), self.decimal
            )
            reading = without_markers(reading, name, self.markers)
            frame[name] = reading.values
            formats[name] = reading.format
            notes[name] = reading.notes
        return replace(self, frame=frame, formats=formats, column_notes=notes, vectors=vectors)

    def notes_on(self, columns: Sequence[str]) -> list[str]:
        """What was assumed in reading these columns."""
        noted = [name for name in columns if self.column_notes[name]]
        notes = [note for name in noted[:MOST_COLUMN_NOTES] for note in self.column_notes[name]]
        if more := noted[MOST_COLUMN_NOTES:]:
            notes.append(f"There are more notes like these on {quoted(more)}.")
        return notes


def build_table(
    cells: pd.DataFrame, heading: Heading, speller: Speller | None = None, decimal: str = ""
) -> RawTable:
    """Name the columns of any format's cells, and read each as what it holds.

    A format that has already turned text into numbers gives a `speller`, to get the text back.
    """
    limits.check_shape(*cells.shape)
    cells = cells.set_axis(range(cells.shape[1]), axis=1).reset_index(drop=True)
    given = [str(name).strip() for name in heading.names or []]
    given += [""] * (cells.shape[1] - len(given))
    names = distinct_names(name or f"column {at + 1}" for at, name in enumerate(given))
    speller = speller or partial(cells.take, axis=1)
    vectors = {}
    ignored = list(heading.ignored)
    cells = cells.copy(deep=False)
    for at in np.flatnonzero([dtype.kind == "O" for dtype in cells.dtypes]).tolist():
        if at not in heading.types and (length := vector_length(cells[at])):
            vectors[names[at]] = length
        elif holds_collections(cells[at]):
            ignored.append(at)
        else:
            cells[at] = printed(cells[at])
            continue
        cells[at] = pd.Series("[…]", cells.index).where(cells[at].notna())
    records, skipped = drop_non_data_rows(cells, given)
    if records.empty:
        raise DataError("The file has no rows of data.")

    readings: dict[str, Reading] = {}
    for (at, column), name in zip(records.items(), names, strict=True):
        known = ColumnFormat(heading.types.get(at, ""), percent=at in heading.percents)
        reading = read_column(column, name, known, decimal)
        if given[at] or pd.notna(reading.values).any():  # Or it is only a stray separator.
            readings[name] = reading
    markers = MARKERS.union(*(reading.markers for reading in readings.values()))
    readings = {name: without_markers(each, name, markers) for name, each in readings.items()}
    kept = {name: at for at, name in enumerate(names) if name in readings}
    return RawTable(
        pd.DataFrame({name: reading.values for name, reading in readings.items()}),
        formats={name: reading.format for name, reading in readings.items()},
        notes=heading.notes + skipped,
        column_notes={name: reading.notes for name, reading in readings.items()},
        positions={name: at for at, name in enumerate(names)},
        file_rows=records.index.to_numpy() + heading.n_between,
        typed=Typed(speller, kept, pd.Series(records.index)),
        decimal=decimal,
        markers=markers,
        labels=[name for name in kept if kept[name] in heading.labels],
        ignored=[name for at, name in enumerate(names) if at in ignored],
        named=heading.names is not None,
        header_guessed=heading.guessed,
        repeated={name for name, count in Counter(given).items() if count > 1},
        vectors=vectors,
    )
