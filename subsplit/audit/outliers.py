"""Rows that look odd before any vote: far from every subclass, or copies with another label."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from subsplit.core.encoding import Space
from subsplit.core.sampling import stratified_rows
from subsplit.groups.split import Split

FEWEST_ROWS = 5
"""k-means gives a few stray rows a subclass of their own, so a smaller one does not count."""
CENTRE_ROWS = 10_000
MOST_STRETCH = 3
"""A column that is otherwise constant would put its one odd value infinitely far away."""
FIRST_COLUMNS = 100
USUAL = 0.9
FAR = 2.0
"""A row is far at this many times the distance that the `USUAL` share of a class lies within."""


def remoteness(space: Space, split: Split, new: np.ndarray | None = None) -> np.ndarray:
    """Each row's distance from a subclass's median, as a multiple of what is usual in that class.

    It is the least over all subclasses, so a row is remote only if it is at home in none.
    With `new` points, it is theirs.
    """
    is_home = (split.sizes >= FEWEST_ROWS) & (split.numbers > 0)
    is_clustered = ~split.is_noise
    if split.sizes[is_home].sum() < USUAL * is_clustered.sum():  # Too finely split to say.
        return np.zeros(len(space.codes if new is None else new))
    points = _scaled_without_itself(space.points) if space.scaled else space.points
    sample = stratified_rows(split.subclasses, CENTRE_ROWS, least=50)
    least = np.full(len(points if new is None else new), np.inf)
    for code in np.unique(split.parents[is_home]):
        homes = np.flatnonzero(is_home & (split.parents == code))
        centres = [np.median(points[sample[split.subclasses[sample] == at]], 0) for at in homes]
        distances = cdist(points, centres).min(axis=1)
        own = distances[(space.codes == code) & is_clustered & (distances > 0)]
        if new is not None:
            distances = cdist(new, centres).min(axis=1)
        if len(own):
            distances /= np.quantile(own, USUAL)
        else:  # All of the class's rows are equal, so only their copies are at home there.
            distances[distances > 0] = np.inf
        least = np.minimum(least, distances)
    return np.nan_to_num(least, posinf=0)


def _scaled_without_itself(points: np.ndarray) -> np.ndarray:
    """A wild value widens its own column's spread, and so hides. Measure it by the others'."""
    others_variance = 1 - points**2 / len(points)
    return points / np.sqrt(np.maximum(others_variance, 1 / MOST_STRETCH**2))


def clashes(X: pd.DataFrame, codes: np.ndarray) -> dict[int, int]:
    """Give each row that is outnumbered or tied among its copies one copy of the rival class.

    >>> clashes(pd.DataFrame({"a": [1, 1, 2, 2, 2, 3]}), np.array([0, 1, 0, 0, 1, 0]))
    {0: 1, 1: 0, 4: 2}
    """
    if not pd.util.hash_pandas_object(X.iloc[:, :FIRST_COLUMNS], index=False).duplicated().any():
        return {}  # Quick for a wide table.
    features = pd.util.hash_pandas_object(X, index=False).to_numpy()
    rows = pd.DataFrame({"features": features, "class": codes, "row": np.arange(len(codes))})
    rows = rows[rows.duplicated("features", keep=False)]
    sides = rows.groupby(["features", "class"], as_index=False).agg(
        size=("row", "size"), copy=("row", "first")
    )
    two_largest = sides.sort_values("size", ascending=False, kind="stable").groupby("features")
    pairs = sides.merge(two_largest.head(2), on="features", suffixes=(" here", ""))
    outnumbered = (pairs["class"] != pairs["class here"]) & (pairs["size"] >= pairs["size here"])
    pairs = pairs[outnumbered].drop_duplicates(["features", "class here"])
    found = rows.merge(pairs, left_on=["features", "class"], right_on=["features", "class here"])
    return dict(zip(found["row"].tolist(), found["copy"].tolist(), strict=True))


def nearest_rows(space: Space, rows: np.ndarray, count: int) -> np.ndarray:
    """For each of some rows, the `count` other rows that are nearest, nearest first."""
    points = space.points
    count = min(count, len(points) - 1)
    if not len(rows):
        return np.empty((0, count), dtype=np.int64)
    search = NearestNeighbors(n_neighbors=count + 1, algorithm="brute").fit(points)
    found = search.kneighbors(points[rows], return_distance=False)
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last, axis=1)[:, :count]
