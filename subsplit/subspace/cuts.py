"""Scoring the subspace tree's cuts. The formula is ours; see `SubspaceTreeClassifier`."""

from dataclasses import dataclass
from math import ceil, log2, sqrt

import numpy as np
from scipy.special import entr

MEASURES = ("valley", "variance")
MOST_CANDIDATES = 256


@dataclass(frozen=True)
class Cut:
    feature: int
    threshold: float
    """Rows at or below it go left."""
    gain: float
    inhomogeneity: float
    score: float


def histogram(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Counts and edges of sorted values, in Doane's bins, none narrower than the values' step.

    Narrower bins would put an empty "valley" between one whole number and the next.
    """
    low = values[0]
    high = values[-1]
    if low == high or high - low < 1e-9 * max(abs(low), abs(high)):
        return np.array([len(values)]), np.array([low, high])
    edges = np.linspace(low, high, _doane_bins(values) + 1)
    gaps = np.diff(values)
    step = np.where(gaps > 0, gaps, np.inf).min()
    if edges[1] - edges[0] < step:
        edges = np.arange(low - step / 2, high + step, step)
    below = values.searchsorted(edges)
    below[-1] = values.searchsorted(edges[-1], side="right")  # The last bin holds both its edges.
    return np.diff(below), edges


def _doane_bins(values: np.ndarray) -> int:
    """Doane (1976). numpy's "doane" gives the same number, in ten times the time."""
    n = len(values)
    centred = values - values.mean()
    spread = sqrt(centred @ centred / n)
    if n <= 2 or spread == 0:
        return 1
    standard = centred / spread
    skew = (standard * standard) @ standard / n
    error_of_skew = sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return ceil(1 + log2(n) + log2(1 + abs(skew) / error_of_skew) - 1e-9)


def valley_depths(counts: np.ndarray) -> np.ndarray:
    """For each bin: the lower of the highest bins on either side, less it, over the highest."""
    rim = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return (rim - counts) / counts.max()


def valley_floors(counts: np.ndarray) -> np.ndarray:
    """The bins that lie in a valley and no higher than either neighbour."""
    padded = np.pad(counts, 1)
    return (valley_depths(counts) > 0) & (counts <= padded[:-2]) & (counts <= padded[2:])


def best_cut(
    X: np.ndarray, codes: np.ndarray, weight: float, measure: str, floors_only: bool, least: int
) -> Cut | None:
    """Find the cut with the highest score above 0 that leaves `least` rows on each side."""
    if measure == "variance":
        spread = X.std(axis=0)
        standard = (X - X.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    best = None
    for feature in range(X.shape[1]):
        column = np.ascontiguousarray(X[:, feature])
        order = np.argsort(column)
        values = column[order]
        if values[0] == values[-1]:
            continue
        counts, edges = histogram(values)
        if floors_only:
            thresholds = ((edges[:-1] + edges[1:]) / 2)[valley_floors(counts)]
        else:
            thresholds = _midpoints(values)
        n_left = values.searchsorted(thresholds, side="right")
        allowed = (n_left >= least) & (len(X) - n_left >= least)
        thresholds = thresholds[allowed]
        n_left = n_left[allowed]
        if not len(thresholds):
            continue
        gain = _gain_shares(codes[order], n_left)
        if measure == "valley":
            bins = np.clip(edges.searchsorted(thresholds, side="right") - 1, 0, len(counts) - 1)
            structure = valley_depths(counts)[bins]
        else:
            structure = _variance_shares(standard, order, n_left) / (spread > 0).sum()
        scores = (1 - weight) * gain + weight * structure
        at = scores.argmax()
        if scores[at] > (best.score if best else 1e-12):
            figures = thresholds[at], gain[at], structure[at], scores[at]
            best = Cut(int(feature), *map(float, figures))
    return best


def _midpoints(values: np.ndarray) -> np.ndarray:
    """The points between sorted values. Too many are thinned evenly, by rank and by value."""
    halves = values / 2
    midpoints = (halves[:-1] + halves[1:]).compress(values[:-1] < values[1:])
    if len(midpoints) <= MOST_CANDIDATES:
        return midpoints
    kept = np.zeros(len(midpoints), dtype=bool)
    kept[np.linspace(0, len(midpoints) - 1, MOST_CANDIDATES).astype(int)] = True
    kept[midpoints.searchsorted(np.linspace(midpoints[0], midpoints[-1], 64))] = True
    return midpoints[kept]


def _gain_shares(codes: np.ndarray, n_left: np.ndarray) -> np.ndarray:
    """Information gain as a share of the node's entropy, for cuts after so many sorted rows."""

    def disorder(counts: np.ndarray) -> np.ndarray:
        return entr(counts).sum(axis=-1) - entr(counts.sum(axis=-1))

    n_classes = codes.max() + 1
    sizes = np.diff(n_left, prepend=0, append=len(codes))
    cells = (np.arange(len(sizes)) * n_classes).repeat(sizes) + codes
    between_cuts = np.bincount(cells, minlength=len(sizes) * n_classes).reshape(-1, n_classes)
    running = between_cuts.cumsum(axis=0, dtype=np.float64)
    left = running[:-1]
    whole = running[-1]
    return np.maximum(0, 1 - (disorder(left) + disorder(whole - left)) / disorder(whole))


def _variance_shares(standard: np.ndarray, order: np.ndarray, n_left: np.ndarray) -> np.ndarray:
    """The variance between the two sides, added up over the standardised features."""
    ends, back = np.unique(n_left, return_inverse=True)
    sums = np.add.reduceat(standard[order], np.r_[0, ends], axis=0)[:-1].cumsum(axis=0)
    return ((sums**2).sum(axis=1) / (ends * (len(order) - ends)))[back]
