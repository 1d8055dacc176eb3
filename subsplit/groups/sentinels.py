"""Values that stand for "not measured": placeholders such as 999, and medians that fill gaps."""

import numpy as np
from sklearn.metrics.pairwise import nan_euclidean_distances

LEAST_TIED = 3
SPIKE = 3
"""A filled gap is this many times as common as any other value of a finely measured column."""
FINE_VALUES = 20
NEIGHBOURS = 10
"""How many similar rows lend a row their values, their group or their class."""


def find_sentinels(values: np.ndarray) -> np.ndarray:
    """For each column: a placeholder at each end and a filled gap, each NaN if there is none."""
    ordered = np.sort(values, axis=0)
    found = np.full((3, values.shape[1]), np.nan)
    tied = ordered[LEAST_TIED - 1 :] == ordered[: 1 - LEAST_TIED]
    for column in np.flatnonzero(tied.any(axis=0)):
        levels, counts = np.unique(ordered[:, column], return_counts=True)
        if len(levels) > 2:
            found[0, column] = _placeholder(levels, counts)
            found[1, column] = _placeholder(levels[::-1], counts[::-1])
            found[2, column] = _filled_gap(levels, counts)
        if np.isin(levels, found[:, column]).all():
            found[:, column] = np.nan
    return found


def evident_placeholders(column: np.ndarray) -> list[float]:
    """The sentinels at a column's ends that are plain enough to warn of.

    Such a value lies far outside the others, or is 0 or less where they stop well short of 0.
    One that most rows have, or that the others run up to, is a measurement.
    """
    found = []
    for value in find_sentinels(column[:, None])[:2, 0]:
        if not 0 < (column == value).sum() <= len(column) / 2:
            continue
        others = np.unique(column[column != value])
        gap = np.abs(others - value).min()
        is_far = gap > np.ptp(np.percentile(others, [16, 84]))
        stops_short = value <= 0 < others[0] and gap > np.ptp(others[:3])
        if is_far or stops_short:
            found.append(float(value))
    return found


def is_sentinel(values: np.ndarray, sentinels: np.ndarray) -> np.ndarray:
    return np.logical_or.reduce([values == each for each in sentinels])


def knn_impute(values: np.ndarray, absent: np.ndarray, donors: np.ndarray) -> None:
    """Give each absent cell the mean of the most similar donors, whose own are NaN.

    With one value for all, a group's unmeasured rows would form a group of their own.
    scikit-learn's KNNImputer goes column by column, and takes seconds on a wide table.
    """
    rows = absent.any(axis=1) & ~absent.all(axis=1)
    if not rows.any():
        return
    distances = nan_euclidean_distances(np.where(absent[rows], np.nan, values[rows]), donors)
    reach = np.sort(distances, axis=1)[:, :NEIGHBOURS][:, -1:]
    weights = (distances <= reach) + 1e-9  # If none of those has a value, all the others count.
    means = weights @ np.nan_to_num(donors) / (weights @ ~np.isnan(donors) + 1e-300)
    values[rows] = np.where(absent[rows], means, values[rows])


def _placeholder(levels: np.ndarray, counts: np.ndarray) -> float:
    """The first level, if rows share it and it lies well apart from the others."""
    gap = abs(levels[1] - levels[0])
    steps = np.abs(np.diff(levels[1:]))
    if counts[0] < LEAST_TIED or gap <= 4 * np.median(steps):
        return np.nan
    if len(levels) > FINE_VALUES and counts[0] >= max(5, 0.02 * counts.sum()):
        return levels[0]
    lower, upper = np.percentile(levels[1:].repeat(counts[1:]), [16, 84])
    return levels[0] if gap > (upper - lower) / 4 else np.nan


def _filled_gap(levels: np.ndarray, counts: np.ndarray) -> float:
    second, first = np.sort(counts)[-2:]
    commonest = counts.argmax()
    inside = 0 < commonest < len(levels) - 1
    stands_out = len(levels) > FINE_VALUES and first > SPIKE * second
    return levels[commonest] if inside and stands_out else np.nan
