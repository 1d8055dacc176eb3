"""How firm the subclasses are: silhouettes, resampling, and agreement between versions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score, pairwise_distances_chunked

from subsplit.core.clusterers import CLUSTERERS
from subsplit.core.encoding import Space
from subsplit.core.kmeans import overlaps, tightest
from subsplit.core.progress import Progress, silent
from subsplit.core.sampling import stratified_rows
from subsplit.groups.split import Split

ROWS = 1_000
"""The most rows of a class that are resampled."""
MOST_DISTANCES = 5_000**2
"""Silhouettes are exact up to 5,000 rows, where they take half a second."""
CHUNK_MB = 32
FEWEST_ROWS = 10
RESAMPLES = 20
RESAMPLING_STARTS = 4
SHAKY = 0.6
STABLE = 0.75
"""Hennig's reading of the mean Jaccard overlap ("Cluster-wise assessment of cluster stability")."""
Recluster = Callable[[int, np.ndarray, int, np.random.Generator], np.ndarray]
"""Takes a class, some of its points, k and a generator. Gives each point's cluster."""


@dataclass(frozen=True)
class Stability:
    """Noise, and a class that is whole or tiny, have NaN for every measure."""

    jaccard: np.ndarray
    """By subclass."""
    silhouettes: np.ndarray
    """By row. One below 0 is nearer, on average, to the rows of its rival than to its own."""
    rivals: np.ndarray
    """Each row's nearest other subclass in its class, or -1."""
    notes: tuple[str, ...]
    refitted: str = ""
    """What clustered the resampled rows."""


def measure_stability(
    space: Space, split: Split, recluster: Recluster | None, seed: int, progress: Progress = silent
) -> Stability:
    """If the clusters' maker is unknown, the closest of the `CLUSTERERS` stands in for it."""
    jaccard = np.full(len(split.parents), np.nan)
    silhouettes = np.full(len(space.codes), np.nan)
    rivals = np.full(len(space.codes), -1)
    notes = []
    refitted = ""
    for code in range(len(space.classes)):
        progress(code / len(space.classes), None)
        own = split.clusters_of(code)
        rows = np.flatnonzero(np.isin(split.subclasses, own))
        if len(own) < 2 or len(rows) < FEWEST_ROWS:
            continue
        labels = split.subclasses[rows] - own[0]
        n_references = max(ROWS, MOST_DISTANCES // len(space.codes))
        silhouettes[rows], nearest = _silhouettes(space.points[rows], labels, n_references)
        rivals[rows] = own[nearest]
        if len(rows) > ROWS:
            notes = [f"Stability rests on about {ROWS:,} rows of each larger class."]
        if len(rows) > n_references:
            notes.append(f"Silhouettes set each row against about {n_references:,} of them.")
        sample = stratified_rows(labels, ROWS, least=20)
        points = space.points[rows[sample]]
        rng = np.random.default_rng([seed, code, 1])
        if recluster is None:
            refitted = _closest_clusterer(points, labels[sample], rng)
        method = recluster or partial(cluster_again, refitted)
        jaccard[own] = _mean_overlaps(points, labels[sample], code, method, rng)
    return Stability(jaccard, silhouettes, rivals, tuple(notes), refitted)


def cluster_again(
    clusterer: str, code: int, points: np.ndarray, k: int, rng: np.random.Generator
) -> np.ndarray:
    """With its first argument given, a `Recluster` for one of the `CLUSTERERS`."""
    if clusterer == "kmeans":
        # Several starts, so that an unlucky one does not count against a subclass.
        return tightest(points, k, rng, RESAMPLING_STARTS)
    return CLUSTERERS[clusterer](points, k, rng)


def _closest_clusterer(points: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> str:
    """k-means cannot find bent clusters again, and HDBSCAN no slices."""
    found = {name: cluster_again(name, 0, points, labels.max() + 1, rng) for name in CLUSTERERS}
    return max(found, key=lambda name: adjusted_rand_score(labels, found[name]))


def _silhouettes(
    points: np.ndarray, labels: np.ndarray, n_references: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's silhouette (Rousseeuw, 1987) and rival, by its distances to a sample of rows.

    scikit-learn's `silhouette_samples` gives no rival, and takes every pair of rows.
    """
    references = stratified_rows(labels, n_references, least=20)
    members = np.eye(labels.max() + 1)[labels[references]]
    chunks = pairwise_distances_chunked(points, points[references], working_memory=CHUNK_MB)
    sums = np.vstack([distances @ members for distances in chunks])
    counts = members.sum(axis=0)
    rows = np.arange(len(points))
    companions = counts[labels] - np.isin(rows, references)
    within = sums[rows, labels] / np.maximum(companions, 1)
    sums[rows, labels] = np.inf
    to_others = sums / counts
    between = to_others.min(axis=1)
    widths = (between - within) / np.maximum(np.maximum(between, within), 1e-300)
    return np.where(companions > 0, widths, 0.0), to_others.argmin(axis=1)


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
