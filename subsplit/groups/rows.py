"""Which rows of each class count as evidence: one for each case, and none that is mislabelled."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, single
from scipy.stats import rankdata
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from subsplit.core.encoding import Space
from subsplit.core.errors import counted
from subsplit.core.folds import encode_cases
from subsplit.core.synthetic import synthetic_note
from subsplit.groups.cleaning import FEW_VALUES, count_values
from subsplit.groups.sentinels import NEIGHBOURS

MOST_ROWS = 1_000
FEWEST_ROWS = 200
ROWS_IN_ALL = 5_000
"""How many rows of a class are searched: the classes share `ROWS_IN_ALL`, within these bounds."""
MOST_REPEATS = 12
NEAR = 2
VERY_NEAR = 100
"""Up to `MOST_REPEATS` rows are near copies if they lie `NEAR` times closer together than any
other rows do. More rows could be a real group, so they must lie `VERY_NEAR`. Set by judgement."""
MOST_COMPARED = 3_000
"""Among more rows, comparing every pair takes too long, and only exact copies are found."""
MOST_CLASSMATES = 2
"""Where 3% of the labels are flipped, 997 in 1,000 of those rows have no more than this among
their `NEIGHBOURS` nearest rows."""


def rows_to_search(space: Space, cases: Any, seed: int) -> tuple[np.ndarray, list[str]]:
    """Choose the rows, in a random order, and say what was left out."""
    size = int(np.clip(ROWS_IN_ALL // len(space.classes), FEWEST_ROWS, MOST_ROWS))
    rows, notes = distinct_cases(space, cases, seed, size)
    misplaced = _is_in_another_class(space.points[rows], space.codes[rows])
    if misplaced.any():
        notes.append(
            f"The search passed over {counted(misplaced.sum(), 'row')} lying among another class. "
            "Such rows may be mislabelled: see the suspects."
        )
    return rows[~misplaced], notes


def distinct_cases(space: Space, cases: Any, seed: int, size: int) -> tuple[np.ndarray, list[str]]:
    """Up to `size` rows of each class. Copies count once, and so do one patient's rows."""
    notes = []
    rows = _shuffled_rows(space.points, space.codes, seed)
    if space.is_synthetic.any():
        rows = rows[~space.is_synthetic[rows]]
        notes.append(f"{synthetic_note(space.is_synthetic)} The search passed over them.")
    if cases is not None:
        in_classes = pd.DataFrame(
            {"case": encode_cases(cases, len(space.codes)), "class": space.codes}
        )
        rows = rows[~in_classes.iloc[rows].duplicated()]
        notes.append("Rows that belong together, such as one patient's, count once.")
    turn_in_class = pd.Series(rows).groupby(space.codes[rows]).cumcount()
    if turn_in_class.max() >= size:
        notes.append(f"The search used a random {size:,} rows of each larger class.")
    rows = rows[turn_in_class < size]

    is_first = np.ones(len(rows), dtype=bool)
    for code in range(len(space.classes)):
        own = space.codes[rows] == code
        is_first[own] = ~pd.Series(copy_codes(space.points[rows[own]])).duplicated()
    if not is_first.all():
        notes.append("Copies and near copies of a row count once.")
    return rows[is_first], notes


def _shuffled_rows(points: np.ndarray, codes: np.ndarray, seed: int) -> np.ndarray:
    """A random order that follows from the values, whatever order the rows and columns came in.

    Rows and columns are ranked by each other in turn, as in colour refinement of a graph.
    """
    row_ranks = _ranks(np.einsum("ij,ij->i", points, points, dtype=np.float64))
    for _ in range(2):
        column_ranks = _ranks(np.einsum("i,ij->j", row_ranks, points))
        row_ranks = _ranks(np.einsum("ij,j->i", points, np.sqrt(column_ranks)))
    class_keys = np.bincount(codes, row_ranks)  # To order equal rows of different classes.
    return np.random.default_rng(seed).permutation(np.lexsort((class_keys[codes], row_ranks)))


def _ranks(sums: np.ndarray) -> np.ndarray:
    """Sums that differ only by round-off share a rank."""
    return rankdata(np.round(sums / (np.abs(sums).max() or 1), 12))


def copy_codes(points: np.ndarray) -> np.ndarray:
    """A code that copies and near copies share, unless rows are so coarse as to match by chance."""
    codes = pd.factorize(pd.Series([row.tobytes() for row in points]))[0]
    firsts = np.unique(codes, return_index=True)[1]
    n_values = count_values(points)
    room = np.log(n_values[n_values > FEW_VALUES]).sum()
    if room == 0 or room < 1.9 * np.log(len(firsts)):  # n rows match in n² cells, or nearly.
        is_sparse = MOST_REPEATS < len(firsts) < len(points) and _differ_widely(points[firsts])
        return codes if is_sparse else np.arange(len(points))
    if len(firsts) > MOST_COMPARED:
        return codes
    varying = points[firsts][:, n_values > 1]
    return _clumps((varying - varying.mean(axis=0)) / varying.std(axis=0))[codes]


def _differ_widely(distinct: np.ndarray) -> bool:
    """Whether few rows match in all but one cell. Then none match in all of them by chance."""
    weights = np.where(count_values(distinct) == 2, 0.5, 1)  # A category changes two 0/1 columns.
    differences = [(distinct != row) @ weights for row in distinct[:FEWEST_ROWS]]
    return np.median(np.sort(differences)[:, 1]) > 1


def _clumps(points: np.ndarray) -> np.ndarray:
    """Number the sets of near copies. They show as a jump in single linkage's distances."""
    tree = single(pairwise_distances(points)[np.triu_indices(len(points), 1)])
    heights = tree[:, 2]
    largest = np.maximum.accumulate(tree[:, 3])
    needed = np.where(largest <= MOST_REPEATS, NEAR, VERY_NEAR)
    jumps = np.flatnonzero(heights[1:] > (needed * heights)[:-1])
    n_clumps = len(heights) - jumps
    jumps = jumps[n_clumps > MOST_REPEATS]  # A few clumps are groups.
    if not len(jumps):
        return np.arange(len(points))
    return fcluster(tree, heights[jumps[-1]], "distance") - 1


def _is_in_another_class(points: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Mark the rows that lie among other classes' rows, away from the body of their own.

    This is Wilson's editing (1972), kept to classes in which most rows lie among their own.
    """
    if codes.min() == codes.max() or len(points) <= NEIGHBOURS:
        return np.zeros(len(points), dtype=bool)
    search = NearestNeighbors(n_neighbors=NEIGHBOURS, algorithm="brute").fit(points)
    nearest = search.kneighbors(return_distance=False)
    is_classmate = codes[nearest] == codes[:, None]
    at_home = is_classmate.mean(axis=1) > 0.5
    has_a_body = pd.Series(at_home).groupby(codes).transform("mean").to_numpy() > 0.5
    near_the_body = (is_classmate & at_home[nearest]).any(axis=1)
    return has_a_body & ~near_the_body & (is_classmate.sum(axis=1) <= MOST_CLASSMATES)
