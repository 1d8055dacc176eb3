"""From a table to numbers: imputing, one-hot columns and scaling, all learned from given rows."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.preprocessing import normalize
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_array, column_or_1d

from subsplit.core import limits
from subsplit.core.dates import from_days, is_date, to_days
from subsplit.core.errors import DataError, counted, quoted
from subsplit.core.synthetic import synthetic_rows

ROUND_OFF = 1e-10
"""Relative to a value. A float has 16 digits, and a difference of two may lose several."""
CELLS_AT_ONCE = 2_000_000
ALL_ROWS = "all rows"
"""The one class of a table without a label."""
COMPONENT = re.compile(r"(?i)(?:x_)?pca?[-_. ]?(\d+)")

Table: TypeAlias = pd.DataFrame | np.ndarray
Dated: TypeAlias = Literal["day", "time"]
"""Whether a column of dates has whole days only, or times of day too."""


def as_names(columns: str | Sequence[str]) -> tuple[str, ...]:
    """A name on its own is that one column, not a column for each letter."""
    return (columns,) if isinstance(columns, str) else tuple(columns)


def as_table(X: Any) -> Table:
    """Return a DataFrame as it is, and anything else as numbers if it can be."""
    if isinstance(X, pd.DataFrame):
        if X.empty:
            raise DataError("The table needs at least one row and one feature.")
        return X
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        return X  # As in every fold, where check_array would cost as much as a small tree.
    array = check_array(X, dtype=None, ensure_all_finite=False)
    if array.dtype.kind in "OUS":
        return pd.DataFrame(np.array(X, dtype=object)).infer_objects()
    return array.astype(np.float64, copy=False)


def take(X: Table, rows: np.ndarray) -> Table:
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]


def encode_labels(X: Table, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, and each row's position among them."""
    if type(y) is not np.ndarray or y.ndim != 1:
        y = column_or_1d(y, warn=True)
    if len(y) != len(X):
        raise DataError(f"There are {counted(len(X), 'row')} but {counted(len(y), 'label')}.")
    if missing := int(pd.isna(y).sum()):
        raise DataError(f"The label is missing in {counted(missing, 'row')}. Leave those rows out.")
    if y.dtype.kind == "f" and (np.isinf(y).any() or type_of_target(y) == "continuous"):
        raise DataError("The label is continuous, and subsplit needs classes. Group its values.")
    codes, classes = pd.factorize(y, sort=True)
    limits.check("classes", len(classes))
    return np.asarray(classes, dtype=y.dtype), codes


def require_two_classes(classes: Any) -> None:
    """One class can be described, but not told from another."""
    if len(classes) < 2:
        raise DataError(f"There is only one class, {quoted(classes)}. At least two are needed.")


@dataclass(frozen=True)
class Feature:
    """One encoded column: a numeric column, or one category of a categorical one."""

    column: str
    category: str | None = None
    dated: Dated | None = None
    """Set for a column of dates, whose values are days since 1970."""

    def __str__(self) -> str:
        return self.column if self.category is None else f"{self.column} = {self.category}"

    def word(self, value: float, digits: int = 6) -> str:
        """Write an encoded value as the table would.

        >>> Feature("visit", dated="day").word(19783.5), Feature("age").word(41.5)
        ('2024-03-01', '41.5')
        """
        if self.dated is None:
            return f"{value:.{digits}g}"
        return from_days(value, with_time=self.dated == "time")

    def condition(self, threshold: float, above: bool) -> str:
        """Word one side of a cut in the table's own terms."""
        if self.category is None:
            return f"{self.column} {'>' if above else '≤'} {self.word(threshold)}"
        return f"{self.column} {'is' if above else 'is not'} {self.category}"


@dataclass(frozen=True)
class Encoder:
    """Fills gaps with the median or the commonest category. An unseen category is all zeros."""

    names: tuple[str, ...]
    numeric: list[int]
    medians: np.ndarray
    categories: dict[int, pd.Index]
    """For each categorical column's position, its categories, commonest first."""
    dates: Mapping[int, Dated] | None = None
    """The numeric columns that hold dates, by position."""

    @classmethod
    def learn(cls, X: Table) -> Self:
        names, categories, dates = _column_kinds(X)
        numeric = [at for at in range(len(names)) if at not in categories]
        medians = [
            _medians(_numbers(X, part, names, dates)) for part in in_batches(numeric, len(X))
        ]
        return cls(names, numeric, np.concatenate([[], *medians]), categories, dates)

    @property
    def features(self) -> list[Feature]:
        """The encoded columns: the numeric ones first, then the categories."""
        dates = self.dates or {}
        return [Feature(self.names[at], dated=dates.get(at)) for at in self.numeric] + [
            Feature(self.names[at], category)
            for at, categories in self.categories.items()
            for category in categories
        ]

    def made_from(self, columns: Sequence[str]) -> np.ndarray:
        """Mark the encoded columns that come from some of the table's."""
        wanted = set(map(str, columns))
        if strangers := wanted.difference(self.names):
            raise DataError(f"No feature is called {quoted(sorted(strangers))}.")
        return np.array([feature.column in wanted for feature in self.features])

    def encode(self, X: Table) -> np.ndarray:
        encoded = np.empty((len(X), len(self.numeric) + sum(map(len, self.categories.values()))))
        end = 0
        for part in in_batches(self.numeric, len(X)):
            start, end = end, end + len(part)
            numbers = _numbers(X, part, self.names, self.dates or {})
            encoded[:, start:end] = np.where(np.isnan(numbers), self.medians[start:end], numbers)
        for at, categories in self.categories.items():
            start, end = end, end + len(categories)
            codes = _category_codes(pd.DataFrame(X, copy=False).iloc[:, at], categories)
            encoded[:, start:end] = codes[:, None] == np.arange(len(categories))
        return encoded


def _medians(numbers: np.ndarray) -> np.ndarray:
    ordered = np.sort(numbers, axis=0)  # Missing values sort last.
    present = (~np.isnan(ordered)).sum(axis=0)
    columns = np.arange(len(present))
    medians = ordered[(present - 1) // 2, columns] / 2 + ordered[present // 2, columns] / 2
    return np.where(present > 0, medians, 0.0)


def _category_codes(column: pd.Series, categories: pd.Index) -> np.ndarray:
    """Each cell's position among the categories: the commonest for a gap, and -1 if unseen."""
    is_filled = column.notna().to_numpy()
    filled = column[is_filled]
    text = filled.astype(str)
    found = categories.get_indexer(text)
    if (found < 0).any() and is_numeric_dtype(filled.astype(object).infer_objects()):
        # One gap makes pandas turn 1 into 1.0, in the training rows or in these.
        other = text.str.removesuffix(".0").where(text.str.endswith(".0"), text + ".0")
        found = np.where(found < 0, categories.get_indexer(other), found)
    codes = np.zeros(len(column), dtype=np.int64)
    codes[is_filled] = found
    return codes


def check_encodable(X: pd.DataFrame) -> None:
    """Refuse now what would be too large or wild to encode, a few columns at a time."""
    names, categories, dates = _column_kinds(X)
    numeric = [at for at in range(len(names)) if at not in categories]
    for part in in_batches(numeric, len(X)):
        _numbers(X, part, names, dates)


def _column_kinds(X: Table) -> tuple[tuple[str, ...], dict[int, pd.Index], dict[int, Dated]]:
    """Return the columns' names, and the categorical and the dated ones by position."""
    categories: dict[int, pd.Index] = {}
    dates: dict[int, Dated] = {}
    if isinstance(X, pd.DataFrame):
        names = tuple(map(str, X.columns))
        for at in np.flatnonzero([not is_numeric_dtype(dtype) for dtype in X.dtypes]).tolist():
            column = X.iloc[:, at].dropna().infer_objects()  # Python objects may be numbers.
            if is_date(column):
                dates[at] = "time" if (to_days(column) % 1).any() else "day"
            elif len(column) and isinstance(column.iloc[0], list | np.ndarray):
                raise DataError(f"“{names[at]}” holds lists. Read vectors with read_table first.")
            elif not is_numeric_dtype(column):
                counts = column.astype(str).value_counts().sort_index()
                categories[at] = counts.sort_values(ascending=False, kind="stable").index
    else:
        names = tuple(f"x{at}" for at in range(X.shape[1]))
    n_categories = {names[at]: len(found) for at, found in categories.items()}
    limits.check_encoded(len(X), len(names) - len(categories), n_categories)
    return names, categories, dates


def _frame_numbers(
    X: pd.DataFrame, positions: list[int], names: tuple[str, ...], dates: Container[int]
) -> np.ndarray:
    part = X.iloc[:, positions]
    if not dates and all(map(is_numeric_dtype, set(part.dtypes))):
        return part.to_numpy(dtype=np.float64, na_value=np.nan)
    numbers = np.empty(part.shape, order="F")
    for to, at in enumerate(positions):
        column = part.iloc[:, to]
        dated = at in dates
        try:
            if is_date(column) and not dated:
                raise TypeError("Dates are not the numbers that were learned from.")
            numbers[:, to] = to_days(column) if dated else column.to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            wanted = "dates" if dated else "numbers"
            raise DataError(f"“{names[at]}” must hold {wanted}, as in training.") from error
    return numbers


def _numbers(
    X: Table, positions: list[int], names: tuple[str, ...], dates: Container[int]
) -> np.ndarray:
    if isinstance(X, pd.DataFrame):
        numbers = _frame_numbers(X, positions, names, dates)
    else:
        numbers = X if len(positions) == X.shape[1] else X[:, positions]
    if (wild := (np.abs(numbers) > limits.LARGEST_VALUE).any(axis=0)).any():
        columns = quoted(names[positions[at]] for at in np.flatnonzero(wild))
        raise DataError(
            f"There are infinite values, or ones beyond ±{limits.LARGEST_VALUE:g}, in {columns}. "
            "Make them missing, or leave the column out."
        )
    return numbers


def _is_encoded(X: Table) -> bool:
    """Whether a big table is plain numbers already, and so need not be copied."""
    is_plain = X.size > CELLS_AT_ONCE and all(pd.DataFrame(X, copy=False).dtypes == np.float64)
    return is_plain and not np.isnan(np.asarray(X)).any()


def principal_components(X: Table) -> list[str]:
    """The columns PC1, PC2, … They count from 0 or 1, unlike lipids, and are no ratings.

    >>> principal_components(pd.DataFrame({"age": [30], "PC_1": [0.5], "PC_2": [-1.5]}))
    ['PC_1', 'PC_2']
    """
    if not isinstance(X, pd.DataFrame):
        return []
    called = {name: int(found[1]) for name in X if (found := COMPONENT.fullmatch(str(name)))}
    if not {1, 2} <= set(called.values()) and not {0, 1} <= set(called.values()):
        return []
    numbers = X[list(called)].select_dtypes("float")
    return list(numbers) if (numbers.iloc[:, :2] % 1 > 0).any(axis=None) else []


def standardise(encoded: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Give the marked columns a mean of 0 and a standard deviation of 1."""
    varies = _varies(encoded)
    points = encoded - np.where(columns, encoded.mean(axis=0), 0)
    spread = np.concatenate([points[:, part].std(axis=0) for part in slices(*points.shape[::-1])])
    points /= np.where(columns, np.where(varies & (spread > 0), spread, np.inf), 1)
    return points


def _varies(encoded: np.ndarray) -> np.ndarray:
    """Mark the columns that vary by more than round-off, which scaling would blow up."""
    low = encoded.min(axis=0)
    high = encoded.max(axis=0)
    largest = np.maximum(-low, high)
    varies = high - low > ROUND_OFF * largest
    for column in np.flatnonzero(varies & (largest < ROUND_OFF)):
        # What is left of a - a has few significant bits. A measurement in huge units has many.
        mantissas = np.frexp(encoded[:, column])[0] * 2**16
        varies[column] = np.abs(mantissas - mantissas.round()).max() > 1e-6
    return varies


@dataclass(frozen=True)
class Space:
    """Labelled rows, ready for learning."""

    classes: np.ndarray
    codes: np.ndarray
    """Each row's position in `classes`."""
    encoder: Encoder
    encoded: np.ndarray
    """What classifiers see: original units."""
    points: np.ndarray
    """What clustering and the map see: standardised, if that was asked for."""
    scaled: bool = True
    """Whether all of `points` were. An embedding's axes and principal components never are."""
    cluster_on: tuple[str, ...] = ()
    embedding: tuple[str, ...] = ()
    all_real: bool = False
    """Whether the user says that no row was made by oversampling."""

    @classmethod
    def learn(
        cls,
        X: Any,
        y: Any,
        scale: bool = True,
        cluster_on: Sequence[str] = (),
        embedding: Sequence[str] = (),
    ) -> Self:
        """Without `y` there is one class. The columns of `points` are `cluster_on`, or else the
        `embedding`, or else all.
        """
        X = as_table(X)
        classes, codes = encode_labels(X, np.full(len(X), ALL_ROWS) if y is None else y)
        encoder = Encoder.learn(X)
        embedding = as_names(embedding)
        encoded = np.ascontiguousarray(X) if embedding and _is_encoded(X) else encoder.encode(X)
        cluster_on = as_names(cluster_on) or embedding
        space = cls(classes, codes, encoder, encoded, encoded, False, cluster_on, embedding)
        is_number = np.arange(encoded.shape[1]) < len(encoder.numeric)
        if (space.is_axis & ~is_number).any():
            raise DataError("An embedding's columns must all hold numbers.")
        points = space.unscaled_points(encoded)
        is_component = encoder.made_from(principal_components(X)) & ~space.is_axis
        shares_a_unit = (space.is_axis | is_component)[space.is_clustered]
        # One-hot columns stay 0 or 1, or rare categories would dominate.
        if scale and not shares_a_unit.all():
            points = standardise(points, is_number[space.is_clustered] & ~shares_a_unit)
            if (at := is_component[space.is_clustered]).any():  # The widest weighs as any column.
                points[:, at] /= points[:, at].std(axis=0).max() or 1
        return replace(space, points=points, scaled=bool(scale and not shares_a_unit.any()))

    @cached_property
    def is_axis(self) -> np.ndarray:
        """Marks the encoded columns of the embedding. They mean nothing to a reader."""
        return self.encoder.made_from(self.embedding)

    @cached_property
    def is_clustered(self) -> np.ndarray:
        return self.encoder.made_from(self.cluster_on or self.encoder.names)

    @cached_property
    def is_synthetic(self) -> np.ndarray:
        if self.all_real:
            return np.zeros(len(self.codes), dtype=bool)
        return synthetic_rows(self.encoded, self.codes)

    def unscaled_points(self, encoded: np.ndarray) -> np.ndarray:
        """The columns to cluster on. Embeddings get length 1, so that only their angles count.

        Many vectors are kept in single precision, which is all that embedding models give.
        """
        if not self.cluster_on:
            return encoded
        axes = self.is_axis[self.is_clustered]
        is_single = axes.all() and encoded.size > CELLS_AT_ONCE
        points = np.empty((len(encoded), len(axes)), np.float32 if is_single else np.float64)
        for rows in slices(*encoded.shape):
            part = encoded[rows].compress(self.is_clustered, axis=1)
            if axes.any():
                part[:, axes] = normalize(part[:, axes])
            points[rows] = part
        return points

    def rows_of(self, code: int) -> np.ndarray:
        return np.flatnonzero(self.codes == code)

    def number_through(self, within_classes: Sequence[np.ndarray]) -> np.ndarray:
        """Join each class's own cluster labels into labels that count on from class to class."""
        labels = np.empty(len(self.codes), dtype=np.int64)
        n_used = 0
        for code, within in enumerate(within_classes):
            labels[self.rows_of(code)] = n_used + within
            n_used += within.max() + 1
        return labels


def in_batches(columns: list[int], n_rows: int) -> Iterator[list[int]]:
    """A few columns at a time, so that a big table is never copied whole.

    >>> list(in_batches([0, 2, 5], n_rows=1_000_000))
    [[0, 2], [5]]
    """
    return (columns[part] for part in slices(len(columns), n_rows))


def slices(n_lines: int, length: int) -> Iterator[slice]:
    """Cut rows or columns of some length into parts that are cheap to copy."""
    step = max(1, CELLS_AT_ONCE // max(1, length))
    return (slice(start, start + step) for start in range(0, n_lines, step))
