"""A table with its roles, ready for every estimator and page."""

import hashlib
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from subsplit.core.encoding import ALL_ROWS, as_names
from subsplit.core.errors import DataError, counted, quoted
from subsplit.core.sampling import sample_rows
from subsplit.tables import cells
from subsplit.tables.clusters import read_clusters
from subsplit.tables.column_format import ColumnFormat
from subsplit.tables.outcome import checked_value
from subsplit.tables.patterns import expand, unused_name
from subsplit.tables.survey import giveaway_note, group_note, recounted
from subsplit.tables.table import Typed

WIDE = 1000
"""With more columns than this, numbers are digested together."""
DIGESTED_TOGETHER = 200
"""This bounds the memory. Both values are round, and are part of what a digest means."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features and classes. The index is each row's position in its file, or a DataFrame's own.

    It never changes: `X`, `y` and its other tables are copies each time that they are asked for.
    """

    X: pd.DataFrame
    y: pd.Series
    notes: list[str] = field(default_factory=list)
    """What was assumed on the way in."""
    extra: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Ids, known groups and other columns that are set aside. No model sees them."""
    name: str = "table"
    groups: pd.Series | None = field(default=None, kw_only=True)
    """Each row's patient, say. Rows with the same value share a fold, and a sample."""
    image: tuple[int, int] | None = field(default=None, kw_only=True)
    """Height and width, if the features are a picture's pixels, row by row."""
    predictions: str | None = field(default=None, kw_only=True)
    """The column of `extra` that holds the classes which the user's own model predicted."""
    text: str | None = field(default=None, kw_only=True)
    """The column of `extra` that shows a person what each row is."""
    clustering: str | None = field(default=None, kw_only=True)
    """The column of `extra` that holds the user's own clusters. The table then has one class."""
    outcome: str | None = field(default=None, kw_only=True)
    """The column of `extra` that is shown for each subclass, as a mean or a rate."""
    outcome_value: str | None = field(default=None, kw_only=True)
    """The value of the outcome whose rate is shown, if the user chose one."""
    map_columns: tuple[str, ...] = field(default=(), kw_only=True)
    """The two columns of `extra` that hold the user's own map, if there is one."""
    cluster_on: tuple[str, ...] = field(default=(), kw_only=True)
    """The features to cluster and map on. Empty means the embedding, or without one, all."""
    embedding: tuple[str, ...] = field(default=(), kw_only=True)
    """The features that are an embedding's axes. Rows are compared by their vectors' angles."""
    types: Mapping[str, str] | None = field(default=None, kw_only=True)
    """What each feature was read as."""
    formats: Mapping[str, ColumnFormat] | None = field(default=None, kw_only=True)
    """How each feature was written, so that new rows are read the same way."""
    left_out: pd.DataFrame | None = field(default=None, kw_only=True)
    """The table's other records: those without a label, and those of classes that were left out."""
    places: np.ndarray | None = field(default=None, kw_only=True)
    """Each record's row below the file's header, if rows were skipped between them."""
    former_classes: Mapping[Hashable, Hashable] | None = field(default=None, kw_only=True)
    """What each of the table's own classes is called now, if any was renamed."""
    typed: Typed | None = field(default=None, kw_only=True, repr=False)
    """The file's own cells, to hand back."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cluster_on", as_names(self.cluster_on))
        object.__setattr__(self, "embedding", as_names(self.embedding))

    @cached_property
    def classes(self) -> list[Hashable]:
        return pd.factorize(self.y, sort=True)[1].tolist()

    @property
    def has_classes(self) -> bool:
        """False for a table without a label, whose `y` is one made-up class."""
        return len(self.classes) > 1

    @property
    def noun(self) -> str:
        """What the parts of its classes are called."""
        return "subclass" if self.has_classes else "cluster"

    @cached_property
    def class_titles(self) -> list[str]:
        """The classes' names. Codes and answers say nothing alone, so they follow the label's name.

        >>> Dataset(pd.DataFrame({"age": [30, 40]}), pd.Series([1, 0], name="died")).class_titles
        ['died = 0', 'died = 1']
        """
        names = [str(name) for name in self.classes]
        if all(re.fullmatch(cells.SAYS_NOTHING_ALONE, name) for name in names):
            return [f"{self.y.name or 'class'} = {name}" for name in names]
        return names

    @cached_property
    def row_numbers(self) -> pd.Series:
        """Each row's line below its file's header, from 1. Text labels count by position."""
        return pd.Series(self.numbers_of(self.y.index), self.y.index)

    def numbers_of(self, index: pd.Index) -> np.ndarray:
        from_zero = np.asarray(index) if index.dtype.kind in "iu" else np.arange(len(index))
        return (from_zero if self.places is None else self.places[from_zero]) + 1

    @cached_property
    def digest(self) -> str:
        """A fingerprint of all that a model depends on, the same on every machine.

        Visitors share results by it. Of `extra` it covers only the `clustering`, so no shared
        result may hold any other column.
        """
        digest = hashlib.sha256(repr([*self.X.columns, self.y.name, *self.classes]).encode())
        one_by_one = self.X
        if self.X.shape[1] > WIDE:
            numbers = self.X.select_dtypes("number")
            digest.update(repr(list(numbers)).encode())
            for start in range(0, numbers.shape[1], DIGESTED_TOGETHER):
                part = numbers.iloc[:, start : start + DIGESTED_TOGETHER]
                digest.update(part.to_numpy("<f8", na_value=np.nan).tobytes(order="F"))
            one_by_one = self.X.select_dtypes(exclude="number")
        for _, column in (*one_by_one.items(), (None, self.y)):
            digest.update(pd.util.hash_pandas_object(column).to_numpy().astype("<u8").tobytes())
        if self.groups is not None:
            digest.update(pd.factorize(self.groups)[0].astype("<i8").tobytes())
        if self.cluster_on:
            digest.update(repr(self.cluster_on).encode())
        if self.embedding:
            digest.update(repr(("embedding", self.embedding)).encode())
        if self.clustering is not None:
            digest.update(repr(self.extra[self.clustering].tolist()).encode())
        return digest.hexdigest()

    @property
    def readable(self) -> pd.DataFrame:
        """The features without the embedding, whose axes mean nothing to a reader."""
        if not self.embedding:
            return self.X
        return self.X.loc[:, ~self.X.columns.astype(str).isin(self.embedding)]

    @property
    def role_columns(self) -> dict[str, str | None]:
        """The column that has each of the roles for a single column, or None."""
        group = None if self.groups is None else str(self.groups.name)
        roles = ("clustering", "outcome", "predictions", "text")
        return {"group": group} | {role: getattr(self, role) for role in roles}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state.pop("row_numbers", None)  # Earlier releases cached numbers that skip no row.
        vars(self).update(state)

    def with_tables(self, change: Callable[[Any], Any]) -> Self:
        """Make one change to the rows of `X`, `y`, `extra` and `groups`."""
        extra = change(self.extra) if len(self.extra) else self.extra
        groups = None if self.groups is None else change(self.groups)
        return replace(self, X=change(self.X), y=change(self.y), extra=extra, groups=groups)

    def take(self, rows: np.ndarray) -> Self:
        return self.with_tables(lambda table: table.iloc[rows])

    def sample(self, size: int) -> Self:
        """Keep about `size` rows, the same each time, in whole groups and classes in proportion."""
        return self.take(sample_rows(self.y, self.groups, size))

    def regroup(self, names: Mapping[Hashable, Hashable | None]) -> Self:
        """Rename classes. Those given one name merge, and those given None are left out.

        After a merge, `extra` keeps the original classes as known groups.

        >>> from subsplit import load_sample
        >>> cars = load_sample("vehicle").regroup({"opel": "car", "saab": "car", "bus": None})
        >>> cars.classes, list(cars.extra)
        (['car', 'van'], ['original vehicle'])
        """
        if strangers := [name for name in names if name not in self.classes]:
            raise DataError(f"No class is called {quoted(strangers)}.")
        targets = {name: names.get(name, name) for name in self.classes}
        kept = {old: new for old, new in targets.items() if new is not None}
        if any(isinstance(new, str) for new in kept.values()):
            kept = {old: str(new) for old, new in kept.items()}
        if len(set(kept.values())) < 2:
            raise DataError("That would leave fewer than two classes. Keep at least two apart.")
        data = self
        notes = list(self.notes)
        if dropped := [old for old in targets if old not in kept]:
            gone = self.take(np.flatnonzero(self.y.isin(dropped)))
            data = self.take(np.flatnonzero(~self.y.isin(dropped)))
            data = replace(data, left_out=gone._with_left_out(gone.y))
            notes = recounted(notes, self.X, data.X)
            if self.groups is not None:
                counts = group_note(self.groups), group_note(data.groups)
                notes = [note.replace(*counts) for note in notes]
            notes.append(f"Left out {quoted(dropped)}: {counted(len(gone.y), 'row')}.")
        extra = data.extra.reindex(data.y.index)
        if len(set(kept.values())) < len(kept):
            original = unused_name(f"original {self.y.name}", [*self.X, *extra])
            extra[original] = data.y
            for new in dict.fromkeys(kept.values()):
                if len(parts := [old for old in kept if kept[old] == new]) > 1:
                    joined = [part for part in parts if str(part) != str(new)]
                    into = f"“{new}”" if joined == parts else f"the existing class “{new}”"
                    merged = f"Merged {quoted(joined)} into {into}"
                    notes.append(f"{merged}; “{original}” tells them apart.")
        former = self.former_classes or {name: name for name in self.classes}
        former = {first: kept[old] for first, old in former.items() if old in kept}
        return replace(data, y=data.y.map(kept), extra=extra, notes=notes, former_classes=former)

    def set_aside(self, columns: Sequence[str]) -> Self:
        """Move features to `extra`, where no model sees them.

        >>> from subsplit import load_sample
        >>> list(load_sample("pima").set_aside(["insulin"]).extra)
        ['insulin']
        """
        moved = list(pd.Index(as_names(columns)).difference(self.extra.columns, sort=False))
        if strangers := list(pd.Index(moved).difference(self.X.columns, sort=False)):
            raise DataError(f"No feature is called {quoted(strangers)}.")
        if not moved:
            return self
        X = self.X.drop(columns=moved)
        if X.columns.empty:
            raise DataError(f"No feature is left beside the label “{self.y.name}”.")
        outdated = {giveaway_note(name, self.y.name) for name in moved}
        notes = [note for note in recounted(self.notes, self.X, X) if note not in outdated]
        return replace(
            self,
            X=X,
            extra=pd.concat([self.extra.reindex(X.index), self.X[moved]], axis=1),
            notes=[*notes, f"Set aside: {quoted(moved)}."],
            image=None,
            cluster_on=tuple(name for name in self.cluster_on if name in X),
            embedding=tuple(name for name in self.embedding if name in X),
        )

    def without_label(self) -> Self:
        """Make the table one class. Its label stays in `extra`, as known groups.

        >>> from subsplit import load_sample
        >>> data = load_sample("vehicle").without_label()
        >>> data.classes, list(data.extra)
        (['all rows'], ['vehicle'])
        """
        if not self.has_classes:
            return self
        extra = pd.concat([self.extra.reindex(self.y.index), self.y], axis=1)
        y = one_class(pd.concat([extra, self.X], axis=1))
        return replace(self, y=y, extra=extra, predictions=None, former_classes=None)

    def with_roles(
        self,
        *,
        clustering: str | None = None,
        predictions: str | None = None,
        text: str | None = None,
        image: tuple[int, int] | None = None,
        cluster_on: Sequence[str] = (),
        embedding: Sequence[str] = (),
        outcome: str | None = None,
        outcome_value: object = None,
        map_columns: Sequence[str] = (),
    ) -> Self:
        """Give columns the roles that are named, and check them. See `read_table`."""
        data = self if clustering is None else self.without_label()
        if data.y.name in {predictions, text, outcome} - {None}:
            raise DataError(f"“{self.y.name}” is the label, so it can have no other role.")
        if predictions is not None and not data.has_classes:
            raise DataError(f"“{predictions}” cannot be predictions: the table has no classes.")
        named = {
            "clustering": clustering,
            "predictions": predictions,
            "text": text,
            "outcome": outcome,
        }
        roles: dict[str, Any] = {role: name for role, name in named.items() if name is not None}
        data = data.set_aside([*roles.values(), *as_names(map_columns)])
        if outcome is not None:
            roles["outcome_value"] = checked_value(data.extra[outcome], outcome_value)
        elif outcome_value is not None:
            raise DataError(
                f"Name the outcome's column too, of which “{outcome_value}” is a value."
            )
        if len(map_columns):
            roles["map_columns"] = _checked_map(data.extra[list(as_names(map_columns))])
        if clustering is not None:
            read_clusters(data.extra[clustering])
        if image is not None:
            roles["image"] = _checked_image(data.X, image)
        features = tuple(map(str, data.X))
        if len(embedding):
            roles["embedding"] = _checked_embedding(data.X, expand(embedding, features))
        data = replace(data, **roles)
        if len(cluster_on):
            chosen = expand(cluster_on, features)
            is_default = chosen == (data.embedding or features)
            data = replace(data, cluster_on=() if is_default else chosen)
        if predictions is not None:
            data = replace(data, notes=[*data.notes, *_prediction_notes(data)])
        return data

    def predicted(self) -> pd.Series:
        """The `predictions` column, spelled as the classes are, and following their merges.

        An empty cell is missing. A value that is no class stays as typed, and so is never right.
        """
        if self.predictions is None:
            raise DataError("No column is marked as your model's predictions.")
        typed = cells.trimmed(self.extra[self.predictions])
        spellings = typed.dropna().drop_duplicates()
        meant: dict[str, object] = {cell: cell for cell in spellings[~cells.are_gaps(spellings)]}
        now = {name: name for name in self.classes}
        for names in (now, self.former_classes or now):
            found = cells.counterparts(spellings.tolist(), names)
            meant |= {cell: names[name] for cell, name in found.items()}
        return typed.map(pd.Series(meant, dtype=object)).astype(object)

    def records(self) -> pd.DataFrame:
        """Every record in its original order, with those that were left out."""
        return self._with_left_out(self.y) if self.has_classes else self._with_left_out()

    def _with_left_out(self, *label: pd.Series) -> pd.DataFrame:
        rows = pd.concat([self.extra, self.X, *label], axis=1)
        if self.left_out is None:
            return rows
        rows = pd.concat(map(cells.with_room_for_gaps, (rows, self.left_out)))
        return rows if rows.index.inferred_type.startswith("mixed") else rows.sort_index()

    def original_records(self) -> pd.DataFrame:
        """The same as a file would have them, with the classes from before `regroup`."""
        data = as_if_read(self)
        records = data.records()
        label = data.y.name
        if not (former := self.former_classes):
            return records
        original = data.y.astype(object).map({now: first for first, now in former.items()})
        for name, column in data.extra.items():
            if str(name).startswith(f"original {label}") and column.isin(list(former)).all():
                original = column.astype(object)
                records = records.drop(columns=name)
                break
        classes = original.reindex(records.index).fillna(records[label].astype(object))
        return records.assign(**{str(label): classes.astype("str")})


def one_class(table: pd.DataFrame) -> pd.Series:
    """The `y` of a table without a label."""
    return pd.Series(ALL_ROWS, table.index, name=unused_name("class", list(table)))


def _copied(name: str) -> property:
    """Keep a copy of a table, and hand out copies. pandas shares their values until one changes."""

    def get(data: Dataset) -> Any:
        table = vars(data).get(name)
        return None if table is None else table.copy(deep=False)

    def keep(data: Dataset, table: Any) -> None:
        vars(data)[name] = None if table is None else table.copy(deep=False)

    return property(get, keep)


for _name in ("X", "y", "extra", "groups", "left_out"):
    setattr(Dataset, _name, _copied(_name))


def _checked_image(X: pd.DataFrame, image: tuple[int, int]) -> tuple[int, int]:
    if np.shape(image) != (2,):
        raise DataError(f"image needs a height and a width, such as (8, 8), and not {image!r}.")
    height, width = map(int, image)
    if min(height, width) < 1 or height * width != X.shape[1]:
        raise DataError(
            f"A picture of {height} × {width} does not fit {counted(X.shape[1], 'feature')}. "
            "Set aside the columns that are not pixels."
        )
    if others := [name for name, dtype in X.dtypes.items() if dtype.kind not in "iufb"]:
        raise DataError(f"Pixels are numbers, and {quoted(others)} holds something else.")
    return height, width


def _checked_map(axes: pd.DataFrame) -> tuple[str, ...]:
    if not axes.shape[1] == axes.columns.nunique() == 2:
        raise DataError(f"A map needs two columns, across and up, and not {quoted(axes)}.")
    if not np.isfinite(positions_in(axes)).all(axis=1).any():
        raise DataError(f"A map needs numbers in both of {quoted(axes)}.")
    return tuple(axes)


def positions_in(axes: pd.DataFrame) -> np.ndarray:
    return axes.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)


def _checked_embedding(X: pd.DataFrame, axes: tuple[str, ...]) -> tuple[str, ...]:
    if len(axes) < 2:
        raise DataError(f"An embedding needs several columns, and {quoted(axes)} is only one.")
    kinds = dict(zip(map(str, X), X.dtypes, strict=True))
    if others := [name for name in axes if kinds[name].kind not in "iufb"]:
        raise DataError(f"An embedding is numbers, and {quoted(others)} holds something else.")
    return axes


def _prediction_notes(data: Dataset) -> list[str]:
    predicted = data.predicted()
    name = data.predictions
    is_class = predicted.isin(data.classes)
    if not is_class.any():
        raise DataError(
            f"“{name}” must hold predicted classes, such as {quoted(data.classes, 3)}, "
            f"but has {quoted(predicted.dropna().unique(), 3) or 'nothing'}."
        )
    notes = []
    if len(strangers := predicted[~is_class].dropna()):
        notes.append(
            f"“{name}” predicts what is no class, and so wrong: {cells.with_counts(strangers)}."
        )
    if n_gaps := int(predicted.isna().sum()):
        notes.append(f"“{name}” has no prediction for {counted(n_gaps, 'row')}.")
    return notes


def as_if_read(data: Dataset) -> Dataset:
    """Give a Dataset that was made by hand what pages count on: named columns, numbered rows."""
    X = data.X.rename(columns=str)
    extra = data.extra.rename(columns=str)
    y = data.y.rename(unused_name(str("class" if data.y.name is None else data.y.name), X))
    groups = data.groups
    if groups is not None and groups.name not in extra:
        groups = groups.rename(unused_name("group", [*X, *extra, y.name]))
        extra = extra.assign(**{groups.name: groups.to_numpy()})
    data = replace(data, X=X, y=y, extra=extra, groups=groups)
    if y.index.dtype.kind == "i" and y.index.is_unique and y.index.min() >= 0:
        return data
    extra = extra.assign(**{unused_name("index", [*X, *extra, y.name]): list(map(str, y.index))})
    typed = data.typed and data.typed.renumbered(y.index)
    data = replace(data, extra=extra, left_out=None, places=None, typed=typed)
    return data.with_tables(lambda table: table.reset_index(drop=True))
