"""How firm the subclasses are: silhouettes, resampling, and agreement between versions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import silhouette_samples

from subsplit.core.encoding import Space
from subsplit.core.kmeans import overlaps
from subsplit.core.progress import Progress, silent
from subsplit.core.sampling import stratified_rows
from subsplit.groups.split import Split

ROWS = 1_000
"""The most rows of a class that are examined."""
FEWEST_ROWS = 10
RESAMPLES = 20
SHAKY = 0.6
STABLE = 0.75
"""Hennig's reading of the mean Jaccard overlap ("Cluster-wise assessment of cluster stability")."""
Recluster = Callable[[int, np.ndarray, int, np.random.Generator], np.ndarray]
"""Takes a class, some of its points, k and a generator. Gives each point's cluster."""


@dataclass(frozen=True)
class Stability:
    """By subclass. A whole or tiny class has no silhouettes and a NaN overlap."""

    jaccard: np.ndarray
    silhouettes: list[np.ndarray]
    notes: tuple[str, ...]


def measure_stability(
    space: Space, split: Split, recluster: Recluster, seed: int, progress: Progress = silent
) -> Stability:
    jaccard = np.full(len(split.parents), np.nan)
    silhouettes = [np.empty(0)] * len(split.parents)
    notes = []
    for code in range(len(space.classes)):
        progress(code / len(space.classes), None)
        own = np.flatnonzero(split.parents == code)
        rows = space.rows_of(code)
        if len(own) < 2 or len(rows) < FEWEST_ROWS:
            continue
        if len(rows) > ROWS:
            rows = rows[stratified_rows(split.subclasses[rows], ROWS, least=20)]
            notes = [f"Stability and silhouettes rest on about {ROWS:,} rows of each larger class."]
        points = space.points[rows]
        labels = split.subclasses[rows] - own[0]
        rng = np.random.default_rng([seed, code, 1])
        jaccard[own] = _mean_overlaps(points, labels, code, recluster, rng)
        widths = silhouette_samples(points, labels) if len(own) < len(rows) else 0.0 * labels
        for label, subclass in enumerate(own):
            silhouettes[subclass] = np.sort(widths[labels == label])
    return Stability(jaccard, silhouettes, tuple(notes))


def _mean_overlaps(
    points: np.ndarray,
    labels: np.ndarray,
    code: int,
    recluster: Recluster,
    rng: np.random.Generator,
) -> np.ndarray:
    """Cluster bootstrap samples afresh, and match each subclass with its most similar cluster.

    A row that is drawn twice counts once, because repeated rows would look like dense spots.
    """
    k = labels.max() + 1
    total = np.zeros(k)
    seen = np.zeros(k)
    for _ in range(RESAMPLES):
        drawn = np.unique(rng.integers(len(points), size=len(points)))
        shared = overlaps(labels[drawn], recluster(code, points[drawn], k, rng))
        sizes = shared.sum(axis=1)
        either = sizes[:, None] + shared.sum(axis=0) - shared
        total[: len(sizes)] += (shared / np.maximum(either, 1)).max(axis=1)
        seen[: len(sizes)] += sizes > 0
    return total / np.maximum(seen, 1)
