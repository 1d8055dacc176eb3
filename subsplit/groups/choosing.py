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
    has_boundary,
    is_separate,
    main_axis_has_two_humps,
)
from subsplit.groups.sample import Sample

FALL_OFF = 3
"""A candidate's weight falls by e to this power for each standard error under `CLEAR_VALLEY`."""
WITHOUT_VALLEY = 0.2
"""The weight that a candidate has whatever its valleys."""
UNSEEN_WEIGHT = 60
"""Communities gain this much times the square of `Sample.unseen_share`."""
AGREED = 0.35
"""The support from which a split's boundaries count. In one cloud, methods seldom cut alike."""
CLOSE = 0.95
"""A second answer is close if it has this share of the first one's support."""


@dataclass(frozen=True, eq=False)
class Candidate:
    labels: np.ndarray
    boundaries: dict[tuple[int, int], Boundary]
    """Between every two parts, or up to the first two with no valley."""
    is_community: bool = False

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
    def is_separate(self) -> bool:
        return all(map(is_separate, self.boundaries.values()))


@dataclass(frozen=True)
class Tries:
    """Every split that was tried, of the searched rows, with weights that sum to 1."""

    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class Choice:
    best: Candidate
    grade: Grade
    second: Candidate | None
    """A close answer with another k."""
    tries: Tries


class Weigher:
    """Turns labels into candidates. Many share two parts, so it remembers each boundary."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.known: dict[tuple[bytes, bytes], Boundary] = {}
        self.is_parted: dict[tuple[bytes, bytes], bool] = {}

    def weigh(self, labels: np.ndarray, is_community: bool = False) -> Candidate:
        """Weigh the nearest parts first, and stop at two that have no valley."""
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
            if self.known[key].valley < SHALLOW_VALLEY:
                break
        return Candidate(labels, boundaries, is_community)

    def has_boundaries(self, candidate: Candidate) -> bool:
        """Whether a boundary parts every two of its parts."""
        if candidate.valley < SHALLOW_VALLEY:
            return False
        for pair, boundary in candidate.boundaries.items():
            first, second = (np.flatnonzero(candidate.labels == part) for part in pair)
            key = first.tobytes(), second.tobytes()
            if key not in self.is_parted:
                self.is_parted[key] = has_boundary(self.sample, first, second, boundary)
            if not self.is_parted[key]:
                return False
        return True

    def merge(self, candidate: Candidate) -> Candidate:
        """Join the two closest parts. Done again and again, this builds groups of any shape."""
        first, second = candidate.closest
        labels = np.where(candidate.labels == second, first, candidate.labels)
        return self.weigh(by_size(labels), candidate.is_community)


def choose(weigher: Weigher, candidates: list[Candidate]) -> Choice:
    """Take the candidate that agrees most with the others, and grade the class.

    That is the split with the highest expected adjusted Rand index (Fritsch and Ickstadt, 2009).
    """
    sample = weigher.sample
    weights = np.array([_weight(each, sample) for each in candidates])
    splits = [each.labels for each in candidates]
    tries = Tries(sample.rows, np.array(splits, dtype=np.int8), weights / weights.sum())
    support = dict(zip(candidates, _rand_indexes(splits) @ tries.weights, strict=True))
    ranked = sorted(candidates, key=lambda each: -support[each])
    bounded = [each for each in ranked if weigher.has_boundaries(each)]

    # A search finds faint boundaries in one cloud too, but there the methods seldom cut alike.
    has_groups = any(each.valley >= DEEP_VALLEY or support[each] >= AGREED for each in bounded)
    has_groups = has_groups or (sample.cleaner.related and main_axis_has_two_humps(sample))
    best, *others = _possible_answers(ranked, bounded if has_groups else [], sample)
    if not has_groups:
        return Choice(best, "none", None, tries)
    close = [each for each in others if support[each] >= CLOSE * support[best]]
    least = DEEP_VALLEY if best.valley >= DEEP_VALLEY else SHALLOW_VALLEY
    second = next((each for each in close if each.k != best.k and each.valley >= least), None)
    is_apart = best.is_separate and best in bounded
    return Choice(best, "separate" if is_apart else "overlapping", second, tries)


def _possible_answers(
    ranked: list[Candidate], bounded: list[Candidate], sample: Sample
) -> list[Candidate]:
    """An answer hides no deep valley and, unless the table is wide, has boundaries of its own.

    Where no split has them, a cut in two is the safest guess.
    """
    in_two = [each for each in ranked if each.k == 2]
    possible = ranked if _unseen_weight(sample) >= 1 else bounded or in_two or ranked
    if deep := [each for each in bounded if each.valley >= DEEP_VALLEY]:
        finest = max(deep, key=lambda each: each.k)
        return [each for each in possible if _keeps_apart(each, finest)]
    return possible


def _keeps_apart(candidate: Candidate, other: Candidate) -> bool:
    """Whether no two of the other's parts lie mostly in the same part of this one."""
    homes = overlaps(other.labels, candidate.labels).argmax(axis=1)
    return len(set(homes)) == other.k


def _weight(candidate: Candidate, sample: Sample) -> float:
    """Clear valleys count most, and with them finer splits: joining two groups leaves some too."""
    evidence = np.exp(FALL_OFF * min(0, candidate.valley - CLEAR_VALLEY))
    if candidate.is_community:
        evidence += _unseen_weight(sample)
    return evidence * np.sqrt(candidate.k) + WITHOUT_VALLEY


def _unseen_weight(sample: Sample) -> float:
    """In a wide table, the graph sees differences that no valley along the axes can show."""
    return UNSEEN_WEIGHT * sample.unseen_share**2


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
