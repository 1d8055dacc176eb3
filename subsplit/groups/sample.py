"""The rows of one class that are searched, cleaned and reduced to their principal components."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize

from subsplit.core.encoding import slices
from subsplit.core.kmeans import by_size
from subsplit.groups.boundaries import Boundary, around, between
from subsplit.groups.candidates import neighbour_graph
from subsplit.groups.cleaning import WIDE_GAP, Cleaner, distinct_columns, without_round_off
from subsplit.groups.rows import MOST_ROWS
from subsplit.groups.sentinels import NEIGHBOURS

MOST_AXES = 20
ROWS_PER_AXIS = 10
LEAST_ROWS = 6
LEAST_SHARE = 0.02
"""A smaller part is a few strays, and no group."""
ISLAND_ROWS = 50
OWN_NEIGHBOURS = 0.998
"""Parts this large are islands if this share of their rows' neighbours are in the same part."""
MISPLACED = 0.25
"""A row with no more of its neighbours in its own part was put in the wrong one."""


@dataclass(frozen=True)
class Sample:
    rows: np.ndarray
    """Positions among the points that it was drawn from."""
    distinct: np.ndarray
    """The columns that vary and repeat no other, before any is screened out."""
    cleaner: Cleaner
    cleaned: np.ndarray
    columns: np.ndarray
    """The cleaned columns, with jitter."""
    axes: np.ndarray
    points: np.ndarray
    """The columns along the axes, centred."""

    @cached_property
    def unseen_share(self) -> float:
        """The share of the variance that lies off the axes, where no boundary is looked for."""
        return 1 - self.points.var(axis=0).sum() / self.columns.var(axis=0).sum()

    def take(self, at: np.ndarray) -> Self:
        """Some of its rows, along the same axes."""
        own = {name: getattr(self, name)[at] for name in ("rows", "cleaned", "columns", "points")}
        return replace(self, **own)

    def directions(self, values: np.ndarray) -> np.ndarray:
        """Scale the distinct columns of the sample's rows to unit length, without cleaning."""
        return normalize(without_round_off(values[:, self.distinct]))

    def without_strays(self, labels: np.ndarray) -> np.ndarray:
        """Hand the rows of tiny parts to the nearest part that is large enough."""
        large = np.bincount(labels) >= max(LEAST_ROWS, LEAST_SHARE * len(labels))
        kept = large[labels]
        if not kept.any():
            return np.zeros_like(labels)
        if not kept.all():
            nearest = pairwise_distances_argmin(self.points[~kept], self.points[kept])
            labels = labels.copy()
            labels[~kept] = labels[kept][nearest]
        return by_size(labels)

    def boundary(self, first: np.ndarray, second: np.ndarray) -> Boundary:
        """Weigh two sets of rows. If one discrete column parts them best, it is left out.

        Any category or rating splits a table cleanly, so groups must differ in something else.
        """
        here = self.points[first]
        there = self.points[second]
        if self.cleaner.discrete.any():
            ours = self.columns[first]
            theirs = self.columns[second]
            spread = (ours.std(axis=0) + theirs.std(axis=0)) / 2 + 1e-12
            distances = np.abs(ours.mean(axis=0) - theirs.mean(axis=0)) / spread
            best = distances.argmax()
            if self.cleaner.discrete[best] and distances[best] < WIDE_GAP:
                muted = self.cleaner.sources == self.cleaner.sources[best]
                here = here - ours[:, muted] @ self.axes[muted]
                there = there - theirs[:, muted] @ self.axes[muted]
                return between(here, there)
        straight = between(here, there)
        if straight.overlap > 0 and self._are_islands(first, second):
            return max(straight, around(here, there), key=lambda each: each.valley)
        return straight

    @cached_property
    def graph(self) -> csr_array:
        return neighbour_graph(self.points)

    def _are_islands(self, first: np.ndarray, second: np.ndarray) -> bool:
        """The links of a few misplaced rows do not count."""
        if min(len(first), len(second)) < ISLAND_ROWS:
            return False
        sides = np.zeros(len(self.rows), dtype=int)
        sides[first], sides[second] = 1, 2
        nearest = self.graph.indices.reshape(len(sides), -1)
        is_own = sides[nearest] == sides[:, None]
        at_home = is_own.mean(axis=1) > MISPLACED
        counts = at_home[:, None] & at_home[nearest]
        return all(
            at_home[rows].mean() > 1 - LEAST_SHARE
            and is_own[rows][counts[rows]].mean() > OWN_NEIGHBOURS
            for rows in (first, second)
        )

    def extend(self, labels: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Label any rows by their nearest searched rows. A searched row keeps its own label."""
        nearest = KNeighborsClassifier(NEIGHBOURS, weights="distance", algorithm="brute")
        nearest.fit(self.cleaned @ self.axes, labels)
        parts = [self.cleaner.clean(points[rows]) @ self.axes for rows in slices(*points.shape)]
        return by_size(nearest.predict(np.vstack(parts)))


def draw_sample(
    points: np.ndarray,
    rows: np.ndarray,
    scale: bool,
    rng: np.random.Generator,
    learned_from: np.ndarray | slice = np.s_[:MOST_ROWS],
) -> Sample | None:
    """Prepare some of the rows, or give None if too few differ to make two groups."""
    if len(rows) < 2 * LEAST_ROWS:
        return None
    values = without_round_off(points[rows[learned_from]])
    distinct = distinct_columns(values)
    cleaner = Cleaner.learn(values, distinct, scale, rng)
    cleaned = cleaner.clean(points[rows])
    n_axes = min(MOST_AXES, max(2, len(values) // ROWS_PER_AXIS))
    axes = _principal_axes(cleaned[learned_from], n_axes)
    if not axes.size:
        return None
    columns = cleaner.jittered(cleaned, rng)
    components = (columns - columns.mean(axis=0)) @ axes
    return Sample(rows, distinct, cleaner, cleaned, columns, axes, components)


def _principal_axes(columns: np.ndarray, most: int) -> np.ndarray:
    """The directions of most spread, as columns."""
    _, lengths, axes = np.linalg.svd(columns - columns.mean(axis=0), full_matrices=False)
    return axes[lengths > 1e-6 * lengths.max(initial=0)][:most].T
