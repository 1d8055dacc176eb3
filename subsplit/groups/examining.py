"""Find which clusters are one cloud cut in two, and which hold several groups.

Both questions go to the search's own test for a boundary, so the two never disagree.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin

from subsplit.core.encoding import Space
from subsplit.core.kmeans import by_size, overlaps
from subsplit.core.progress import Progress, silent
from subsplit.core.sampling import stratified_rows
from subsplit.groups.boundaries import Boundary, measure
from subsplit.groups.finding import search
from subsplit.groups.grading import Grade, grade_between
from subsplit.groups.rows import FEWEST_ROWS, rows_to_search
from subsplit.groups.sample import LEAST_ROWS, Sample, draw_sample
from subsplit.groups.split import Split
from subsplit.tables.clusters import NOISE

SEARCHED_ROWS = 2_500
"""The clusters share so many rows, which keeps a check within a few seconds."""
NEAREST_CLUSTERS = 4
"""Each cluster is weighed against so many, so five clusters have all their pairs."""
MIXING_WEIGHT = 10
"""Chosen among a dozen rankings, on the planted cuts of docs/clustering.md."""
KEPT_APART = 0.9
"""A cluster lies in a found group if this share of its rows do."""


@dataclass(frozen=True)
class Pair:
    """Two sets of rows, seen along the line that best parts them."""

    first: int
    second: int
    grade: Grade
    boundary: Boundary


@dataclass(frozen=True)
class Division:
    """The separate groups inside one cluster."""

    cluster: int
    parts: list[np.ndarray]
    """Each group's rows, the largest first."""
    closest: Pair
    """The two of `parts` that are closest."""


@dataclass(frozen=True)
class Findings:
    """Clusters go by their position in a `Split`, so that no name is shared between visitors."""

    pairs: list[Pair]
    """Neighbouring clusters, those most like one cloud first."""
    divisions: list[Division]
    """The surest first."""


def examine(
    space: Space, split: Split, groups: np.ndarray | None, seed: int, progress: Progress = silent
) -> Findings:
    """`space` has one class. Rows with the same code in `groups` count once."""
    clusters = split.clusters.tolist()
    by_cluster = replace(space, classes=np.arange(len(split.names)), codes=split.subclasses)
    searched, _ = rows_to_search(by_cluster, groups, seed)
    most = max(FEWEST_ROWS, SEARCHED_ROWS // len(split.names))
    divisions = []
    for done, cluster in enumerate(clusters):
        progress(done / len(clusters), None)
        own = searched[split.subclasses[searched] == cluster][:most]
        if len(own) >= 2 * LEAST_ROWS:
            found = search(by_cluster, own, seed).labels
            divisions += _divisions(space, cluster, split.rows_of(cluster), found, groups, seed)
    divisions.sort(key=lambda division: -division.closest.boundary.distance)
    pairs = _weigh(space, _without_noise(space, split), groups, seed, look_closer=True)
    if any(pair.grade != "separate" for pair in pairs):
        pairs = _in_line_with_the_search(space, split, pairs, groups, seed)
    return Findings(sorted(pairs, key=lambda pair: _doubt(space, split, pair)), divisions)


def _doubt(space: Space, split: Split, pair: Pair) -> float:
    """Low for one cloud cut in two: its parts are close, yet each row is nearer its own centre.

    Real groups that run into each other are close too, but their rows mix.
    """
    first = space.points[split.rows_of(pair.first)]
    second = space.points[split.rows_of(pair.second)]
    line = second.mean(axis=0) - first.mean(axis=0)
    return pair.boundary.distance + MIXING_WEIGHT * measure(first @ line, second @ line).overlap


def _in_line_with_the_search(
    space: Space, split: Split, pairs: list[Pair], groups: np.ndarray | None, seed: int
) -> list[Pair]:
    """A faint boundary counts only if the table has groups, since k-means finds one in any cloud.

    And two clusters that lie in different found groups are as far apart as those are, though a few
    misplaced rows hide it.
    """
    sample = _sample(space, space.codes == 0, groups, seed)
    found = search(space, rows_to_search(space, groups, seed)[0], seed)
    shares = overlaps(split.subclasses, found.labels) / split.sizes[:, None]
    settled = []
    for pair in pairs:
        ends = shares[[pair.first, pair.second]]
        homes = ends.argmax(axis=1)
        if pair.grade == "overlapping" and found.grade == "none":
            pair = replace(pair, grade="none")
        elif (
            pair.grade != "separate"
            and homes[0] != homes[1]
            and ends.max(axis=1).min() >= KEPT_APART
        ):
            between = _pair(sample, found.labels, *homes) or pair
            pair = replace(pair, grade=found.grade, boundary=between.boundary)
        settled.append(pair)
    return settled


def _without_noise(space: Space, split: Split) -> np.ndarray:
    """Give noise to the nearest cluster. Leaving it out would dig a valley around every cluster."""
    labels = split.subclasses.copy()
    is_noise = split.cluster_labels == NOISE
    if is_noise.any() and not is_noise.all():
        clustered = np.flatnonzero(~is_noise)
        clustered = clustered[stratified_rows(labels[clustered], SEARCHED_ROWS)]
        nearest = pairwise_distances_argmin(space.points[is_noise], space.points[clustered])
        labels[is_noise] = labels[clustered[nearest]]
    return labels


def _divisions(
    space: Space,
    cluster: int,
    rows: np.ndarray,
    found: np.ndarray,
    groups: np.ndarray | None,
    seed: int,
) -> list[Division]:
    """Join the groups found in a cluster until those that are left are separate, if any are."""
    while found.max() > 0:
        labels = np.full(len(space.codes), -1)
        labels[rows] = found
        pairs = _weigh(space, labels, groups, seed, look_closer=False)
        touching = [pair for pair in pairs if pair.grade != "separate"]
        if not touching:
            parts = [rows[found == part] for part in range(found.max() + 1)]
            return [Division(cluster, parts, closest) for closest in pairs[:1]]
        found = by_size(joined(found.max() + 1, touching)[found])
    return []


def _weigh(
    space: Space, labels: np.ndarray, groups: np.ndarray | None, seed: int, look_closer: bool
) -> list[Pair]:
    """Weigh each part against its nearest, the closest pair first. A label of -1 is in no part.

    A pair is seen among all the parts, as the search sees it. A closer look, with more of its rows
    and along its own axes, can show that it is separate after all.
    """
    parts = np.flatnonzero(np.bincount(labels[labels >= 0]) >= LEAST_ROWS)
    if len(parts) < 2:
        return []
    centres = np.array([space.points[labels == part].mean(axis=0) for part in parts])
    is_near = cdist(centres, centres).argsort(axis=1).argsort(axis=1) <= NEAREST_CLUSTERS
    whole = _sample(space, labels >= 0, groups, seed)
    pairs = []
    for first, second in parts[np.argwhere(np.triu(is_near | is_near.T, 1))].tolist():
        pair = _pair(whole, labels, first, second)
        if pair is None or (look_closer and pair.grade != "separate"):
            own = _sample(space, np.isin(labels, (first, second)), groups, seed)
            closer = _pair(own, labels, first, second)
            if pair is None or (closer and closer.grade in ("separate", pair.grade)):
                pair = closer
        if pair:
            pairs.append(pair)
    return sorted(pairs, key=lambda pair: pair.boundary.distance)


def _sample(
    space: Space, is_wanted: np.ndarray, groups: np.ndarray | None, seed: int
) -> Sample | None:
    """Some rows, prepared as the search would if they were the whole table."""
    wanted = np.flatnonzero(is_wanted)
    part = replace(space, points=space.points[wanted], codes=space.codes[wanted])
    rows, _ = rows_to_search(part, None if groups is None else groups[wanted], seed)
    return draw_sample(space.points, wanted[rows], space.scaled, np.random.default_rng(seed))


def _pair(sample: Sample | None, labels: np.ndarray, first: int, second: int) -> Pair | None:
    if sample is None:
        return None
    sides = [np.flatnonzero(labels[sample.rows] == part) for part in (first, second)]
    if min(map(len, sides)) < LEAST_ROWS:
        return None
    boundary = sample.boundary(*sides)
    return Pair(first, second, grade_between(sample, sides[0], sides[1], boundary), boundary)


def joined(n_parts: int, pairs: list[Pair]) -> np.ndarray:
    """Number the parts so that the two of each pair share a number."""
    links = np.zeros((n_parts, n_parts))
    for pair in pairs:
        links[pair.first, pair.second] = 1
    return connected_components(links, directed=False)[1]
