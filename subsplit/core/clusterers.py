"""Ways to split one class. Each takes its rows, a k and a generator, and returns labels."""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.metrics import pairwise_distances_argmin
from sklearn.mixture import GaussianMixture

from subsplit.core.kmeans import random_start, settle

MOST_ROWS = {"gmm": 5_000, "hdbscan": 2_000}
"""The most rows of a class that the slow clusterers learn from. HDBSCAN's time is quadratic."""
HDBSCAN_SHARE = 0.8
"""The random share of the rows that HDBSCAN sees, or else its versions would all be alike."""


def k_means(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """One random start, because restarts would make the versions alike."""
    return settle(points, random_start(points, k, rng))[0]


def gaussian_mixture(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Full covariances where each component has ten rows per feature, and diagonal ones if not."""
    centred = points - points.mean(axis=0)
    sample = centred[rng.permutation(len(points))[: MOST_ROWS["gmm"]]]
    k = len(random_start(sample, k, rng))
    if k == 1:
        return np.zeros(len(points), dtype=np.int64)
    mixture = GaussianMixture(
        k,
        covariance_type="full" if len(sample) >= 10 * k * points.shape[1] else "diag",
        reg_covar=1e-3 * centred.var(axis=0).mean(),
        random_state=int(rng.integers(2**31)),
    )
    return mixture.fit(sample).predict(centred)


def hdbscan(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Find its own k. Noise rows and unsampled rows join their nearest clustered row."""
    size = min(MOST_ROWS["hdbscan"], int(HDBSCAN_SHARE * len(points)))
    smallest = max(5, size // 20)
    if size >= 2 * smallest:
        sample = points[rng.choice(len(points), size, replace=False)]
        found = HDBSCAN(min_cluster_size=smallest, min_samples=5, copy=False).fit_predict(sample)
        if found.max() > 0:
            return found[found >= 0][pairwise_distances_argmin(points, sample[found >= 0])]
    return np.zeros(len(points), dtype=np.int64)


CLUSTERERS: dict[str, Callable[[np.ndarray, int, np.random.Generator], np.ndarray]] = {
    "kmeans": k_means,
    "gmm": gaussian_mixture,
    "hdbscan": hdbscan,
}
