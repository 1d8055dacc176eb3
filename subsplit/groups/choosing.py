"""Weigh the candidate splits of one class, and choose the one that the others support.

The weights were chosen on the tuning tables of docs/results.md, from the middle of a plateau.
"""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from scipy.spatial.distance import pdist

from subsplit.core.kmeans import by_size, overlaps
from subsplit.groups.boundaries import Boundary
from subsplit.groups.grading import (
    CLEAR_VALLEY,
    DEEP_VALLEY,
    SHALLOW_VALLEY,
    Grade,
    grade_between,
    is_separate,
    main_axis_has_two_humps,
)
from subsplit.groups.sample import Sample

FALL_OFF = 3
"""A candidate's weight falls by e to this power for each standard error under `CLEAR_VALLEY`."""
COMMUNITY_WEIGHT = 2
"""Against the other candidates, which outnumber them."""
WITHOUT_VALLEY = 0.4
"""The weight that communities have whatever their valleys."""
USUAL_RESOLUTION = 0.3
UNSEEN_WEIGHT = 30
"""From `USUAL_RESOLUTION` up, they gain this much times the square of `Sample.unseen_share`."""
AGREED = 0.35
"""The support from which a split's boundaries count. In one cloud, methods seldom cut alike."""
CLOSE = 0.95
"""A second answer is close if it has this share of the first one's support."""
KEPT_APART = 0.9


@dataclass(frozen=True)
class Candidate:
    labels: np.ndarray
    boundaries: dict[tuple[int, int], Boundary]
    """Between every two parts, or up to the first two with no valley."""
    resolution: float = 0
    """Leiden's, for communities."""

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def closest(self) -> tuple[int, int]:
        """The two parts with the shallowest valley between them."""
        return min(self.boundaries, key=lambda pair: self.boundaries[pair].valley)

    @property
    def valley(self) -> float:
        return self.boundaries[self.closest].valley

    @property
    def is_plain(self) -> bool:
        """Whether anyone would see its gaps."""
        return self.valley >= DEEP_VALLEY and all(map(is_separate, self.boundaries.values()))


@dataclass(frozen=True)
class Choice:
    best: Candidate
    grade: Grade
    second: Candidate | None
    """A close answer with another k."""


class Weigher:
    """Turns labels into candidates. Many share two parts, so it remembers each boundary."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.known: dict[tuple[bytes, bytes], Boundary] = {}

    def weigh(self, labels: np.ndarray, resolution: float = 0, whole: bool = False) -> Candidate:
        """Weigh the nearest parts first. Unless `whole`, stop at two that have no valley."""
        labels = self.sample.without_strays(labels)
        parts = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
        pairs = list(combinations(range(len(parts)), 2))
        apart = pdist([self.sample.points[rows].mean(axis=0) for rows in parts])
        boundaries = {}
        for first, second in (pairs[at] for at in apart.argsort()):
            key = parts[first].tobytes(), parts[second].tobytes()
            if key not in self.known:
                self.known[key] = self.sample.boundary(parts[first], parts[second])
            boundaries[first, second] = self.known[key]
            if self.known[key].valley < SHALLOW_VALLEY and not whole:
                break
        return Candidate(labels, boundaries, resolution)

    def merge(self, candidate: Candidate) -> Candidate:
        """Join the two closest parts. Done again and again, this builds groups of any shape."""
        first, second = candidate.closest
        labels = np.where(candidate.labels == second, first, candidate.labels)
        return self.weigh(by_size(labels), candidate.resolution)


def choose(weigher: Weigher, candidates: list[Candidate]) -> Choice:
    """Take the candidate that agrees most with the others, and grade the class."""
    sample = weigher.sample
    weights = np.array([_weight(each, sample) for each in candidates])
    support = _rand_indexes([each.labels for each in candidates]) @ weights / weights.sum()
    ranked = np.argsort(-support, kind="stable").tolist()
    has_groups = any(_is_evidence(candidates[at], support[at], sample) for at in ranked)
    has_groups = has_groups or (sample.cleaner.related and main_axis_has_two_humps(sample))
    if has_groups:
        possible = _possible_answers(candidates, sample)
        ranked = [at for at in ranked if possible[at]] or ranked
    best = candidates[ranked[0]]
    if _grade(best, sample) != "separate":
        voted = weigher.weigh(_vote(best.labels, candidates, weights), whole=True)
        best = voted if voted.k == best.k else weigher.weigh(best.labels, whole=True)
    if not has_groups:
        return Choice(best, "none", None)

    close = [candidates[at] for at in ranked if support[at] >= CLOSE * support[ranked[0]]]
    least = DEEP_VALLEY if best.is_plain else SHALLOW_VALLEY
    second = next((each for each in close if each.k != best.k and each.valley >= least), None)
    return Choice(best, "separate" if _grade(best, sample) == "separate" else "overlapping", second)


def _weight(candidate: Candidate, sample: Sample) -> float:
    """Clear valleys count most. So do finer splits, since joining two groups leaves valleys too."""
    weight = np.exp(FALL_OFF * min(0, candidate.valley - CLEAR_VALLEY))
    if candidate.resolution:
        weight = COMMUNITY_WEIGHT * (weight + WITHOUT_VALLEY + _unseen_weight(candidate, sample))
    shares = np.bincount(candidate.labels) / len(candidate.labels)
    effective_k = np.exp(-shares @ np.log(shares))  # As many equal parts have the same entropy.
    return weight * np.sqrt(effective_k)


def _unseen_weight(candidate: Candidate, sample: Sample) -> float:
    """In a wide table, the graph sees differences that no valley along the axes can show."""
    return UNSEEN_WEIGHT * sample.unseen_share**2 * (candidate.resolution >= USUAL_RESOLUTION)


def _grade(candidate: Candidate, sample: Sample) -> Grade:
    """The grade of its weakest boundary."""
    if candidate.valley < SHALLOW_VALLEY:
        return "none"
    grade: Grade = "separate"
    for pair in sorted(candidate.boundaries, key=lambda pair: candidate.boundaries[pair].valley):
        between = grade_between(sample, *(np.flatnonzero(candidate.labels == at) for at in pair))
        if between == "none":
            return between
        if between == "overlapping":
            grade = between
    return grade


def _is_evidence(candidate: Candidate, support: float, sample: Sample) -> bool:
    """A search finds faint boundaries in one cloud too. So others must agree, or it be plain."""
    is_agreed = support >= AGREED and (candidate.k == 2 or candidate.valley >= CLEAR_VALLEY)
    return (is_agreed or candidate.is_plain) and _grade(candidate, sample) != "none"


def _possible_answers(candidates: list[Candidate], sample: Sample) -> list[bool]:
    """Mark those that have boundaries, and hide no plain gap. A wide table's communities pass."""
    plain = [each for each in candidates if each.is_plain]
    if plain:
        finest = max(plain, key=lambda each: (each.k, each.valley))
        fits = [each.valley >= CLEAR_VALLEY and _keeps_apart(each, finest) for each in candidates]
    else:
        fits = [_grade(each, sample) != "none" for each in candidates]
    if not any(fits):  # Only the main axis shows groups.
        fits = [each.k == 2 for each in candidates]
    unseen = [_unseen_weight(each, sample) >= 1 for each in candidates]
    return np.logical_or(fits, unseen).tolist()


def _keeps_apart(candidate: Candidate, plain: Candidate) -> bool:
    """Whether nearly all of each plain group lies in parts in which it is the largest."""
    at_home = overlaps(candidate.labels, plain.labels).argmax(axis=1)[candidate.labels]
    shares = np.bincount(plain.labels, at_home == plain.labels) / np.bincount(plain.labels)
    return shares.min() >= KEPT_APART


def _vote(labels: np.ndarray, candidates: list[Candidate], weights: np.ndarray) -> np.ndarray:
    """Move each row to the part with whose rows the candidates most often put it."""
    together = np.zeros((len(labels), labels.max() + 1))
    for candidate, weight in zip(candidates, weights, strict=True):
        shared = overlaps(candidate.labels, labels) / np.bincount(labels)
        together += weight * shared[candidate.labels]
    return by_size(together.argmax(axis=1))


def _rand_indexes(splits: list[np.ndarray]) -> np.ndarray:
    """The adjusted Rand index between every two splits, all from one product of matrices."""
    parts = [np.eye(labels.max() + 1)[:, labels] for labels in splits]
    starts = np.cumsum([0, *map(len, parts[:-1])])
    members = np.vstack(parts)
    shared = members @ members.T
    pairs = shared * (shared - 1) / 2
    in_both = np.add.reduceat(np.add.reduceat(pairs, starts), starts, axis=1)
    in_one = in_both.diagonal()
    chance = np.outer(in_one, in_one) / comb(len(splits[0]), 2)
    return (in_both - chance) / (np.add.outer(in_one, in_one) / 2 - chance)
