"""What can make an accuracy too good: a column that tells the class, and copied rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from subsplit.core.encoding import as_table
from subsplit.core.errors import quoted
from subsplit.core.folds import Folds
from subsplit.core.sampling import sample_rows

TOLERATED = 0.02
"""A give-away may leave this share of the mistakes that guessing the commonest class makes."""
ROWS_PER_VALUE = 3
"""Values that are rarer than this on average would fit any label."""
LUCK = 0.01
"""The chance of naming a column in a table of noise is kept to about this."""
CHECKED_ROWS = 10_000
CHECKED_CELLS = 10_000_000
MANY_COPIES = 0.1
FEW_DISTINCT = 30
"""With fewer distinct rows than this, a table is of a few categories, and repeats are natural."""


def giveaways(X: pd.DataFrame, y: pd.Series, groups: pd.Series | None = None) -> list[str]:
    """Name the features that each tell the class of nearly every row, alone.

    >>> from subsplit import load_sample
    >>> wine = load_sample("wine")
    >>> giveaways(wine.X, wine.y)
    []
    """
    n_checked = min(CHECKED_ROWS, CHECKED_CELLS // X.shape[1])
    if len(y) > n_checked:
        rows = sample_rows(y, groups, n_checked)
        X = X.iloc[rows]
        y = y.iloc[rows]
        groups = None if groups is None else groups.iloc[rows]
    classes = pd.factorize(y)[0]
    shares = np.bincount(classes) / len(classes)
    tolerated = TOLERATED * len(classes) * (1 - shares.max())
    agreement = (shares**2).sum()  # The chance that two rows have the same class.
    n_cases = _count_cases(X, y, groups)
    found = []
    for name, column in X.items():
        values = _ranks(column)
        for parts in (values, _ranges(values, classes)):
            n_parts = parts.max() + 1
            if n_parts * ROWS_PER_VALUE > n_cases:
                continue
            by_luck = X.shape[1] * agreement ** (n_cases - n_parts)
            if by_luck < LUCK and _mistakes(parts, classes) <= tolerated:
                found.append(str(name))
                break
    return found


def _count_cases(X: pd.DataFrame, y: pd.Series, groups: pd.Series | None) -> int:
    """Count the independent cases. A copy, or a patient's second visit, is no new evidence."""
    n_cases = pd.util.hash_pandas_object(X, index=False).nunique()
    if n_cases < FEW_DISTINCT:
        n_cases = len(y)
    if groups is not None:
        pairs = pd.DataFrame({"group": groups.to_numpy(), "class": y.to_numpy()})
        n_cases = min(n_cases, len(pairs.drop_duplicates()))
    return n_cases


def _ranks(column: pd.Series) -> np.ndarray:
    """Number a column's values in order. A gap is a value too, and comes first."""
    if column.dtype == np.float64:  # The quick way, for thousands of columns.
        return np.unique(np.fmax(column.to_numpy(), -np.inf), return_inverse=True)[1]
    ranks = pd.factorize(column, sort=True)[0]
    return ranks - ranks.min()


def _ranges(values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Cut the ordered values into one range for each class, as large as that class."""
    sizes = np.bincount(classes)
    in_order = np.argsort(np.bincount(classes, weights=values) / sizes)
    highest = np.sort(values)[sizes[in_order].cumsum() - 1]
    return np.searchsorted(highest, values)


def _mistakes(parts: np.ndarray, classes: np.ndarray) -> int:
    """Count the rows that are not of their part's commonest class."""
    shape = parts.max() + 1, classes.max() + 1
    counts = np.bincount(parts * shape[1] + classes, minlength=shape[0] * shape[1]).reshape(shape)
    return len(classes) - int(counts.max(axis=1).sum())


@dataclass(frozen=True)
class Copies:
    count: int
    """The rows that repeat an earlier row's features and class, outside its own group."""
    many: bool
    groups: np.ndarray
    """A code for each row. Rows with equal features share one, as do the data's own groups."""


def copies(X: pd.DataFrame, y: pd.Series, groups: pd.Series | None = None) -> Copies:
    """Find the copied rows, which a model can get right from memory.

    >>> from subsplit import load_sample
    >>> haberman = load_sample("haberman")
    >>> found = copies(haberman.X, haberman.y)
    >>> found.count, found.many
    (17, False)
    """
    features = pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
    own = np.arange(len(features)) if groups is None else _ranks(groups)
    rows = pd.DataFrame({"features": features, "class": y.to_numpy(), "group": own})
    count = int((rows.duplicated(["features", "class"]) & ~rows.duplicated()).sum())
    return Copies(count, count >= MANY_COPIES * len(rows), _joined(features, own))


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Give one code to rows that are linked through either of two groupings."""
    n = len(first)
    links = coo_array((np.ones(n), (first, n + second)), shape=(2 * n, 2 * n))
    components = connected_components(links, directed=False)[1]
    return pd.factorize(components[first])[0]


@dataclass(frozen=True)
class Caution:
    words: str
    columns: tuple[str, ...] = ()
    """The columns to set aside. Without any, the cure is to keep copies in one fold."""

    def __str__(self) -> str:
        return self.words


def cautions(
    X: pd.DataFrame, y: pd.Series, groups: pd.Series | None, copies_together: bool = False
) -> list[Caution]:
    found = []
    if columns := giveaways(X, y, groups):
        gives = "gives" if len(columns) == 1 else "each give"
        words = (
            f"{quoted(columns, 3)} {gives} the label away. Unless that is known before the label "
            "is, the accuracy is too good."
        )
        found.append(Caution(words, tuple(columns)))
    if not copies_together and (copied := copies(X, y, groups)).many:
        words = (
            f"{copied.count:,} of {len(y):,} rows are copies of others. If the table was "
            "oversampled, the accuracy is too good: keep copies in one fold."
        )
        found.append(Caution(words))
    return found


def cautions_of_arrays(X: Any, folds: Folds) -> list[Caution]:
    table = as_table(X)
    if not isinstance(table, pd.DataFrame):
        table = pd.DataFrame(table).add_prefix("x")
    groups = None if folds.groups is None else pd.Series(folds.groups)
    return cautions(table.reset_index(drop=True), pd.Series(folds.codes), groups)
