"""What can make an accuracy too good: a column that tells the class, and copied or made rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from subsplit.core.errors import quoted
from subsplit.core.sampling import sample_rows
from subsplit.core.synthetic import synthetic_note, synthetic_rows

TOLERATED = 0.02
"""A give-away may leave this share of the mistakes that guessing the commonest class makes."""
ROWS_PER_VALUE = 3
"""Values that are rarer than this on average would fit any label."""
LUCK = 0.01
"""The chance of naming a column in a table of noise is kept to about this."""
CHECKED_ROWS = 10_000
CHECKED_CELLS = 10_000_000
SHUFFLES = 20
SHUFFLED_CELLS = 2_000_000
"""A bigger class is shuffled fewer times, since its count of copies varies less."""
CHANCE_ERRORS = 4
CHANCE_RATIO = 1.5
"""Copies are beyond chance if they pass the shuffled count by so many Poisson standard errors, and
by this ratio. Shuffling also breaks the ties between columns, which alone removes some copies."""
FEW_DISTINCT = 30
"""With fewer distinct rows than this, a table is of a few categories, and repeats are natural."""


def giveaways(X: pd.DataFrame, y: pd.Series, cases: pd.Series | None = None) -> list[str]:
    """Name the features that each tell the class of nearly every row, alone.

    >>> from subsplit import load_sample
    >>> wine = load_sample("wine")
    >>> giveaways(wine.X, wine.y)
    []
    """
    n_checked = min(CHECKED_ROWS, CHECKED_CELLS // X.shape[1])
    if len(y) > n_checked:
        rows = sample_rows(y, cases, n_checked)
        X = X.iloc[rows]
        y = y.iloc[rows]
        cases = None if cases is None else cases.iloc[rows]
    classes = pd.factorize(y)[0]
    shares = np.bincount(classes) / len(classes)
    tolerated = TOLERATED * len(classes) * (1 - shares.max())
    agreement = (shares**2).sum()  # The chance that two rows have the same class.
    n_cases = _count_cases(X, y, cases)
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


def _count_cases(X: pd.DataFrame, y: pd.Series, cases: pd.Series | None) -> int:
    """Count the independent cases. A copy, or a patient's second visit, is no new evidence."""
    n_cases = int(_row_codes(X).max()) + 1
    if n_cases < FEW_DISTINCT:
        n_cases = len(y)
    if cases is not None:
        pairs = pd.DataFrame({"case": cases.to_numpy(), "class": y.to_numpy()})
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


def count_unexplained_copies(X: pd.DataFrame, y: pd.Series, cases: pd.Series | None = None) -> int:
    """Count the copied rows, in the classes where chance cannot explain them.

    Chance is the count once each column is shuffled within the class. Copies that it explains are
    real cases, as in a table of a few yes/no columns. A copy inside its own case does no harm.

    >>> from subsplit import load_sample
    >>> haberman = load_sample("haberman")
    >>> count_unexplained_copies(haberman.X, haberman.y)
    0
    """
    features = _row_codes(X)
    if features.max() < FEW_DISTINCT:
        return 0
    rows = pd.DataFrame({"features": features, "class": y.to_numpy(), "case": _own(y, cases)})
    distinct = rows.drop_duplicates()
    is_copy = distinct.duplicated(["features", "class"])
    if is_copy.sum() <= CHANCE_ERRORS:
        return 0
    # Where a rule of several columns sets the class, a shuffle within the class finds too few.
    share_in_table = _copies_by_chance(X.iloc[distinct.index]) / len(distinct)
    n_unexplained = 0
    for _, copies in is_copy.groupby(distinct["class"], observed=True):
        n_copies = int(copies.sum())
        if n_copies > CHANCE_ERRORS:
            chance = max(_copies_by_chance(X.iloc[copies.index]), share_in_table * len(copies))
            if n_copies > max(chance + CHANCE_ERRORS * np.sqrt(chance + 1), CHANCE_RATIO * chance):
                n_unexplained += n_copies
    return n_unexplained


def _copies_by_chance(X: pd.DataFrame) -> float:
    columns: list[np.ndarray] = []
    for _, column in X.items():
        ranks = _ranks(column)
        if columns and ranks.max() == 1 and not (columns[-1] * ranks).any():
            columns[-1] += ranks * (columns[-1].max() + 1)  # One-hot columns are one category.
        else:
            columns.append(ranks)
    rng = np.random.default_rng(0)
    counts = []
    for _ in range(np.clip(SHUFFLED_CELLS // X.size, 1, SHUFFLES)):
        shuffled = np.column_stack([rng.permutation(column) for column in columns])
        counts.append(len(X) - len({row.tobytes() for row in shuffled}))
    return float(np.mean(counts))


def fold_cases(
    X: pd.DataFrame, y: pd.Series, cases: pd.Series | None, copies: str = "auto"
) -> tuple[pd.Series | None, list[str]]:
    """Return the cases whose rows share a fold, and a note if copies were joined to them.

    Copies are kept "together", left "apart", or with "auto" joined if chance cannot explain them.
    """
    n_copies = count_unexplained_copies(X, y, cases) if copies == "auto" else 0
    if copies != "together" and not n_copies:
        return cases, []
    note = "Copies share a fold."
    if n_copies:
        note = f"{_copies_in_words(n_copies, len(y))}, so copies share a fold."
    return pd.Series(join_cases(_row_codes(X), _own(y, cases)), y.index), [note]


def real_rows(X: pd.DataFrame, y: pd.Series, copies_apart: bool) -> tuple[np.ndarray, list[str]]:
    """Return the positions of the rows that may train and judge, and a note if not all may."""
    if copies_apart or not (is_made := synthetic_rows(X, y)).any():
        return np.arange(len(y)), []
    note = (
        f"{synthetic_note(is_made)} They are left out of the folds, unless copies are kept apart."
    )
    return np.flatnonzero(~is_made), [note]


def _copies_in_words(n_copies: int, n_rows: int) -> str:
    return f"{n_copies:,} of {n_rows:,} rows are copies of others, more than chance explains"


def _row_codes(X: pd.DataFrame) -> np.ndarray:
    """Rows with equal features share a code."""
    return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]


def _own(y: pd.Series, cases: pd.Series | None) -> np.ndarray:
    return np.arange(len(y)) if cases is None else _ranks(cases)


def join_cases(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Give one code to rows that are linked through either of two groupings."""
    n = len(first)
    links = coo_array((np.ones(n), (first, n + second)), shape=(2 * n, 2 * n))
    components = connected_components(links, directed=False)[1]
    return pd.factorize(components[first])[0]


@dataclass(frozen=True)
class Caution:
    words: str
    columns: tuple[str, ...] = ()
    """The columns to set aside. Without any, the cure is to stop dealing copies apart."""
    cure: str = "Keep copies in one fold"

    def __str__(self) -> str:
        return self.words


def cautions(
    X: pd.DataFrame, y: pd.Series, cases: pd.Series | None, copies_apart: bool = False
) -> list[Caution]:
    found = []
    if columns := giveaways(X, y, cases):
        gives = "gives" if len(columns) == 1 else "each give"
        words = (
            f"{quoted(columns, 3)} {gives} the label away. Unless that is known before the label "
            "is, the accuracy is too good."
        )
        found.append(Caution(words, tuple(columns)))
    if copies_apart and (n_copies := count_unexplained_copies(X, y, cases)):
        words = "If the table was oversampled, the accuracy is too good: keep copies in one fold."
        found.append(Caution(f"{_copies_in_words(n_copies, len(y))}. {words}"))
    if copies_apart and (is_made := synthetic_rows(X, y)).any():
        words = f"{synthetic_note(is_made)} If it did, the accuracy is too good."
        found.append(Caution(words, cure="Leave those rows out"))
    return found
