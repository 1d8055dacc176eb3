"""Which clusters to merge, and which to split. Both rest on the groups that the search found.

Failing to show a valley does not show that there is none, so a merge needs more than that.
The constants were chosen on the tuning tables of docs/clustering.md.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from subsplit.core.encoding import Space
from subsplit.core.kmeans import by_size
from subsplit.core.progress import Progress, silent
from subsplit.groups.choosing import Tries
from subsplit.groups.examining import (
    JUDGED_ROWS,
    Division,
    Findings,
    Pair,
    grade_of,
    joined,
    weigh,
    weigh_neighbours,
)
from subsplit.groups.finding import Found
from subsplit.groups.rows import MOST_ROWS, distinct_cases
from subsplit.groups.sample import Sample, draw_sample
from subsplit.groups.split import SCATTERED, Split

WEIGHED_ROWS = 10_000
WEIGHED_CELLS = 4_000_000
"""The most of a class that is weighed, so that small clusters of a large table have rows too."""
SAME_GROUP = 0.75
"""How far two clusters' shares of the groups in the search's best guess must overlap."""
MOSTLY_TOGETHER = 0.7
"""Likewise on average over all the splits that the search tried, as it weighs them."""
LEAST_PART = 0.2
"""Beside a cluster's largest group, a smaller one is a few strays."""
PEER_SIZE = 2 / 3
WHOLE_GROUP = 0.85
"""A part is at the other clusters' scale if it has `PEER_SIZE` of their median's rows. Where all
the found groups are separate, it is enough to hold this share of one."""


@dataclass(frozen=True)
class Samples:
    """The rows to weigh in each class. They owe nothing to the clusters, so checks share them."""

    by_class: list[Sample | None]


def draw_samples(space: Space, cases: np.ndarray | None, seed: int) -> Samples:
    """Rows with the same code in `cases` count once."""
    affordable = min(WEIGHED_ROWS, WEIGHED_CELLS // space.points.shape[1])
    most = max(MOST_ROWS, affordable // len(space.classes))
    distinct, _ = distinct_cases(space, cases, seed, most)
    samples = []
    for code in range(len(space.classes)):
        rows = distinct[space.codes[distinct] == code]
        samples.append(draw_sample(space.points, rows, space.scaled, np.random.default_rng(seed)))
    return Samples(samples)


def examine(
    space: Space, split: Split, found: Found, samples: Samples, progress: Progress = silent
) -> Findings:
    """Weigh the clusters of each class, and advise within it."""
    strays = split.strays(space.points)
    scattered = [at for at in split.clusters.tolist() if strays[at] > SCATTERED]
    pairs: list[Pair] = []
    merges: list[Pair] = []
    divisions: list[Division] = []
    slices = []
    for code, name in enumerate(space.classes.tolist()):
        progress(code / len(space.classes), None)
        sample = samples.by_class[code]
        own_pairs = weigh_neighbours(space, split, code, sample, scattered)
        is_parted = any(pair.valley == "clear" for pair in own_pairs)
        is_one_cloud = found.grades[name] == "none" and not is_parted
        if sample is None or name not in found.tries or is_one_cloud:
            # k-means leaves shallow valleys in any cloud, and one slicing is as good as another.
            own_pairs = [replace(two, valley="none") if two.is_cut else two for two in own_pairs]
            pairs += own_pairs
            if {pair.valley for pair in own_pairs} - {"too few rows"} == {"none"}:
                slices.append(code)
            continue
        own_divisions = _divisions(space.points, split, code, sample, found)
        may_join = _taken_for_one(split, found, found.tries[name])
        may_join[[*scattered, *(each.cluster for each in own_divisions)]] = False
        pairs += own_pairs
        merges += _merges(split, own_pairs, may_join, sample, found)
        divisions += own_divisions
    pairs.sort(key=lambda pair: pair.distance)
    merges.sort(key=lambda pair: pair.distance)
    divisions.sort(key=lambda division: -division.closest.distance)
    return Findings(pairs, merges, divisions, scattered, slices, grade_of(pairs))


def _taken_for_one(split: Split, found: Found, tries: Tries) -> np.ndarray:
    """Whether the search puts two clusters together, in its best guess and in most of its tries."""
    n_clusters = len(split.names)
    searched = split.subclasses[tries.rows]
    in_tries = np.zeros((n_clusters, n_clusters))
    for labels, weight in zip(tries.labels, tries.weights, strict=True):
        in_tries += weight * _overlap(searched, labels, n_clusters)
    in_guess = _overlap(split.subclasses, found.best_guess, n_clusters)
    return (in_guess >= SAME_GROUP) & (in_tries >= MOSTLY_TOGETHER)


def _overlap(clusters: np.ndarray, groups: np.ndarray, n_clusters: int) -> np.ndarray:
    """For every two clusters: from 0 if they share no group, to 1 if they share all alike."""
    counts = np.zeros((n_clusters, groups.max() + 1))
    np.add.at(counts, (clusters, groups), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return np.array([np.minimum(own, shares).sum(axis=1) for own in shares])


def _merges(
    split: Split, pairs: list[Pair], may_join: np.ndarray, sample: Sample, found: Found
) -> list[Pair]:
    """Join tidy cuts, the surest first, as long as all that end up together belong together."""
    may_join = may_join.copy()
    for pair in pairs:
        may_join[pair.ends] &= pair.valley in ("none", "too few rows")
    merges: list[Pair] = []
    for pair in sorted(pairs, key=lambda pair: pair.distance):
        homes = joined(len(split.names), merges)
        if (
            pair.valley != "none"
            or not pair.is_surely_cut
            or homes[pair.first] == homes[pair.second]
        ):
            continue
        members = np.isin(homes, homes[[pair.first, pair.second]])
        inside = members[split.subclasses[sample.rows]]
        if may_join[np.ix_(members, members)].all() and not _separate_groups(sample, inside, found):
            merges.append(pair)
    return merges


def _separate_groups(
    sample: Sample, inside: np.ndarray, found: Found
) -> tuple[list[np.ndarray], Pair] | None:
    """The sets of found groups that clear valleys part among some rows, and the closest two."""
    labels = np.where(inside, found.labels[sample.rows], -1)
    sizes = np.bincount(labels[inside], minlength=1)
    large = np.flatnonzero(sizes >= max(JUDGED_ROWS, LEAST_PART * sizes.max()))
    pairs = [weigh(sample, labels, *two) for two in combinations(large.tolist(), 2)]
    homes = joined(len(sizes), [pair for pair in pairs if pair.valley != "clear"])
    apart = [pair for pair in pairs if homes[pair.first] != homes[pair.second]]
    if not apart:
        return None
    sets = [large[homes[large] == home] for home in np.unique(homes[large])]
    return sets, min(apart, key=lambda pair: pair.distance)


def _divisions(
    points: np.ndarray, split: Split, code: int, sample: Sample, found: Found
) -> list[Division]:
    """Split each cluster that holds separate groups at the scale of the others."""
    divisions = []
    clusters = split.clusters_of(code)
    for cluster in clusters.tolist():
        held = _separate_groups(sample, split.subclasses[sample.rows] == cluster, found)
        if held is None:
            continue
        sets, closest = held
        rows = split.rows_of(cluster)
        members = np.array([np.isin(found.labels[rows], each) for each in sets])
        sizes = members.sum(axis=1)
        others = split.sizes[clusters[clusters != cluster]]
        is_peer = sizes >= PEER_SIZE * np.median(others if len(others) else 0)
        is_whole = sizes >= [WHOLE_GROUP * np.isin(found.labels, each).sum() for each in sets]
        is_whole &= list(found.grades.values())[code] == "separate"
        if (is_peer | is_whole).sum() > 1:
            centres = np.array([points[rows[member]].mean(axis=0) for member in members])
            nearest = pairwise_distances_argmin(points[rows], centres)
            labels = by_size(np.where(members.any(axis=0), members.argmax(axis=0), nearest))
            parts = [rows[labels == part] for part in range(len(sets))]
            divisions.append(Division(cluster, parts, closest))
    return divisions
