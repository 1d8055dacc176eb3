"""What lies between neighbouring clusters: a clear valley, a shallow one, or none.

Clusters go by their position in a `Split`, so that no name is shared between visitors.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin

from subsplit.core.encoding import Space
from subsplit.groups.boundaries import Boundary
from subsplit.groups.cleaning import TAIL
from subsplit.groups.grading import CLEAR_VALLEY, Grade, has_boundary, is_separate
from subsplit.groups.rows import MOST_ROWS
from subsplit.groups.sample import Sample, draw_sample
from subsplit.groups.split import Split

Valley = Literal["clear", "shallow", "none", "too few rows"]

JUDGED_ROWS = 10
"""Fewer rows make no hump."""
PAIR_ROWS = 500
SMALLER_ROWS = 30
"""A pair is weighed on `PAIR_ROWS`, or on as many more as give the smaller cluster these."""
SMALL = 2 * TAIL
"""A cluster with a smaller share of its class can lie wholly among the values that are clipped."""
MIXED = 0.035
MIXED_BY_CHANCE = 0.1
"""Shares of the rows on the wrong side of the best cut. Groups that run into each other mix."""
NEAREST_CLUSTERS = 6
IN_THE_WAY = 1.3
"""A third centre parts two if its squared distances to them sum to under this many times theirs.
At 1 this is Gabriel's graph, in which the opposite corners of a square are neighbours too."""


@dataclass(frozen=True)
class Pair:
    """Two sets of rows, seen along the line that best parts them."""

    first: int
    second: int
    valley: Valley
    boundary: Boundary | None
    """None if there are too few rows."""
    is_cut: bool = False
    """Whether a straight line parts them tidily, as a cut through one cloud does."""
    is_surely_cut: bool = False
    """Whether it does so beyond chance. Few rows in many columns are tidy however divided."""

    @property
    def ends(self) -> tuple[int, int]:
        return self.first, self.second

    @property
    def distance(self) -> float:
        return np.inf if self.boundary is None else self.boundary.distance

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An earlier release graded each pair."""
        valleys = {"separate": "clear", "overlapping": "shallow", "none": "none"}
        vars(self).update({"valley": valleys.get(state.pop("grade", "")), **state})


@dataclass(frozen=True)
class Division:
    """The separate groups inside one cluster."""

    cluster: int
    parts: list[np.ndarray]
    """Each group's rows, the largest first."""
    closest: Pair
    """The two of its groups that are closest."""


@dataclass(frozen=True)
class Findings:
    pairs: list[Pair]
    """Neighbouring clusters, the closest first."""
    merges: list[Pair]
    divisions: list[Division]
    """Both have the surest first."""
    scattered: list[int]
    """The clusters that lie all over the others, as noise does."""
    slices: list[int]
    """The classes whose clusters no boundary parts, and in which the search finds no groups."""
    grade: Grade

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An earlier release merged every pair with no valley, and graded what that left."""
        if "merges" not in state:
            merges = [pair for pair in state["pairs"] if pair.valley == "none"]
            ends = [at for pair in state["pairs"] for at in pair.ends]
            n_left = len(set(joined(max(ends, default=0) + 1, merges)[ends]))
            grade = grade_of(state["pairs"]) if n_left > 1 else "none"
            state |= dict(merges=merges, scattered=[], slices=[], grade=grade)
        vars(self).update(state)


def grade_of(pairs: list[Pair]) -> Grade:
    valleys = {pair.valley for pair in pairs} - {"too few rows"}
    if valleys <= {"none"}:
        return "none"
    return "separate" if valleys == {"clear"} else "overlapping"


def weigh(sample: Sample, labels: np.ndarray, first: int, second: int) -> Pair:
    """Put two parts to the search's own test. `labels` has the part of each row of the sample."""
    sides = [np.flatnonzero(labels == part) for part in (first, second)]
    if min(map(len, sides)) < JUDGED_ROWS:
        return Pair(first, second, "too few rows", None)
    rows = np.union1d(*sides)
    last = max(rows[:PAIR_ROWS][-1], *(side[:SMALLER_ROWS][-1] for side in sides))
    rows = rows[rows <= last]
    both = sample.take(rows)
    here, there = (np.flatnonzero(labels[rows] == part) for part in (first, second))
    boundary = both.boundary(here, there)
    if has_boundary(both, here, there, boundary):
        return Pair(first, second, "clear" if is_separate(boundary) else "shallow", boundary)
    return Pair(first, second, "shallow" if boundary.valley >= CLEAR_VALLEY else "none", boundary)


def weigh_neighbours(
    space: Space, split: Split, code: int, sample: Sample | None, scattered: list[int]
) -> list[Pair]:
    """Weigh the neighbouring clusters of one class."""
    clusters = split.clusters_of(code)
    centres = np.array([space.points[split.rows_of(at)].mean(axis=0) for at in clusters])
    is_near, is_adjacent = _neighbours(centres, ~np.isin(clusters, scattered))
    if sample is None:
        ends = clusters[np.argwhere(is_adjacent)].tolist()
        return [Pair(first, second, "too few rows", None) for first, second in ends]
    points = space.points[sample.rows]
    labels = split.subclasses[sample.rows]
    is_noise = split.is_noise[sample.rows]
    filled = labels.copy()
    if is_noise.any() and not is_noise.all():  # Left out, noise would dig a valley anywhere.
        nearest = pairwise_distances_argmin(points[is_noise], points[~is_noise])
        filled[is_noise] = labels[~is_noise][nearest]
    sizes = np.bincount(filled, minlength=len(split.names))
    is_small = (sizes >= JUDGED_ROWS) & (sizes < SMALL * len(filled))
    close_up = _close_up(space, sample, filled) if is_small.any() else sample
    pairs = []
    for one, other in np.argwhere(is_near):
        first, second = clusters[[one, other]].tolist()
        seen = close_up if is_small[[first, second]].any() else sample
        pair = weigh(seen, filled, first, second)
        if pair.boundary:
            rows = np.flatnonzero(np.isin(filled, pair.ends))
            views = points[rows], _whitened(seen.points[rows])
            pair = _with_its_cut(pair, views, filled[rows] == first)
        if is_adjacent[one, other] or pair.valley == "none":
            pairs.append(pair)
    return pairs


def _close_up(space: Space, sample: Sample, labels: np.ndarray) -> Sample:
    """The same rows, cleaned as if the clusters were of one size, or a small one would be wild."""
    turn = pd.Series(labels).groupby(labels).cumcount().to_numpy()
    even = np.flatnonzero(turn < SMALLER_ROWS)[:MOST_ROWS]
    rng = np.random.default_rng(0)
    return draw_sample(space.points, sample.rows, space.scaled, rng, even) or sample


def _with_its_cut(pair: Pair, views: tuple[np.ndarray, ...], is_first: np.ndarray) -> Pair:
    """The rows are in a random order, so the first so many are a division by chance."""
    tidy = [view for view in views if _mixing(view, is_first) <= MIXED]
    beyond_chance = any(_mixing(view, np.sort(is_first)) > MIXED_BY_CHANCE for view in tidy)
    return replace(pair, is_cut=bool(tidy), is_surely_cut=beyond_chance)


def _whitened(points: np.ndarray) -> np.ndarray:
    """Here the line between two centres is Fisher's, which finds a cut in any direction."""
    return np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0]


def _mixing(points: np.ndarray, is_first: np.ndarray) -> float:
    """The mean share of each side that lies past the best cut between their centres."""
    along = points @ (points[~is_first].mean(axis=0) - points[is_first].mean(axis=0))
    here = np.sort(along[is_first])
    there = np.sort(along[~is_first])
    past_the_cut = 1 - here.searchsorted(there) / len(here)
    short_of_it = np.arange(len(there)) / len(there)
    return float((past_the_cut + short_of_it).min() / 2)


def _neighbours(centres: np.ndarray, is_compact: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mark the near pairs, and those with no third cluster between them to fill their valley.

    The shortest tree through the centres is in both, so that far islands are weighed too.
    """
    squares = cdist(centres, centres, "sqeuclidean") + 1e-12
    in_tree = minimum_spanning_tree(squares).toarray() > 0
    is_near = in_tree | (squares.argsort(axis=1).argsort(axis=1) <= NEAREST_CLUSTERS)
    to_others = np.where(is_compact & ~np.eye(len(centres), dtype=bool), squares, np.inf)
    by_way_of_a_third = (to_others[:, None] + to_others[None]).min(axis=2)
    is_adjacent = in_tree | (is_near & (by_way_of_a_third >= IN_THE_WAY * squares))
    return np.triu(is_near | is_near.T, 1), np.triu(is_adjacent | is_adjacent.T, 1)


def joined(n_parts: int, pairs: list[Pair]) -> np.ndarray:
    """Number the parts so that the two of each pair share a number."""
    links = np.zeros((n_parts, n_parts))
    for pair in pairs:
        links[pair.ends] = 1
    return connected_components(links, directed=False)[1]
