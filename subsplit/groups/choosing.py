"""Weigh the candidate splits of one class, and choose the one that the others support."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial.distance import pdist

from subsplit.core.kmeans import by_size, overlaps
from subsplit.groups.boundaries import Boundary
from subsplit.groups.sample import Sample

CLEAR_VALLEY = 1.5
"""A candidate whose shallowest valley is this many standard errors deep has its full weight."""
NO_VALLEY = 0.5
CLOSE = 0.95
"""A second answer is close if it has this share of the first one's support."""


@dataclass(frozen=True)
class Candidate:
    labels: np.ndarray
    boundaries: dict[tuple[int, int], Boundary]
    """Between every two parts, or up to the first two with `NO_VALLEY`."""

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def effective_k(self) -> float:
        """The number of equal parts with the same entropy. A tiny part adds little to it."""
        shares = np.bincount(self.labels) / len(self.labels)
        return float(np.exp(-shares @ np.log(shares)))

    @property
    def closest(self) -> tuple[int, int]:
        """The two parts with the shallowest valley between them."""
        return min(self.boundaries, key=lambda pair: self.boundaries[pair].valley)

    @property
    def valley(self) -> float:
        return self.boundaries[self.closest].valley

    @property
    def is_plain(self) -> bool:
        return all(map(_is_plain, self.boundaries.values()))


@dataclass(frozen=True)
class Choice:
    best: Candidate
    support: float
    """How far the other candidates agree with the best, from 0 to 1."""
    second: Candidate | None
    """A close answer with another k."""


class Weigher:
    """Turns labels into candidates. Many share two parts, so it remembers each boundary."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.known: dict[tuple[bytes, bytes], Boundary] = {}

    def weigh(self, labels: np.ndarray) -> Candidate:
        """Weigh the nearest parts first, and stop at two that have no valley between them."""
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
            if self.known[key].valley < NO_VALLEY:
                break
        return Candidate(labels, boundaries)

    def merges(self, candidate: Candidate) -> list[Candidate]:
        """Join the two closest parts again and again, which builds groups of any shape."""
        merged = []
        while candidate.k > 2:
            first, second = candidate.closest
            labels = np.where(candidate.labels == second, first, candidate.labels)
            candidate = self.weigh(by_size(labels))
            merged.append(candidate)
        return merged


def support(candidates: list[Candidate]) -> np.ndarray:
    """How far the others agree with each candidate. Those with clear valleys count most.

    A finer split counts for more, since joining two real groups also leaves clear valleys.
    """
    shortfall = np.array([min(0, each.valley - CLEAR_VALLEY) for each in candidates])
    weights = np.array([each.effective_k for each in candidates]) * np.exp(3 * shortfall)
    agreement = np.eye(len(candidates))
    for one, other in combinations(range(len(candidates)), 2):
        index = rand_index(candidates[one].labels, candidates[other].labels)
        agreement[one, other] = agreement[other, one] = index
    return agreement @ weights / weights.sum()


def choose(candidates: list[Candidate]) -> Choice:
    """Take the best supported candidate, unless it hides groups that anyone would see."""
    candidates = [each for each in candidates if each.valley >= NO_VALLEY] or candidates
    scores = support(candidates)
    ranked = np.argsort(-scores, kind="stable").tolist()
    best = ranked[0]
    if plain := [each for each in candidates if each.is_plain]:
        finest = max(plain, key=lambda each: (each.k, each.valley))
        ranked = [at for at in ranked if _keeps_apart(candidates[at], finest)]
        if not _refines(candidates[best], finest):
            best = ranked[0]
    close = [candidates[at] for at in ranked if scores[at] >= CLOSE * scores[best]]
    return Choice(candidates[best], float(scores[best]), _second(candidates[best], close))


def _second(best: Candidate, close: list[Candidate]) -> Candidate | None:
    """The clearer the best answer's valleys are, the clearer its rival's must be."""
    least = 2 * CLEAR_VALLEY if best.is_plain else min(CLEAR_VALLEY, best.valley)
    return next((each for each in close if each.k != best.k and each.valley >= least), None)


def _is_plain(boundary: Boundary) -> bool:
    """Whether anyone would see the gap: it is wide and thin, or all but empty."""
    wide = boundary.distance > 5.5 and boundary.density_ratio < 0.2 and boundary.valley > 3
    return wide or (boundary.density_ratio < 0.1 and boundary.valley > 6)


def _keeps_apart(candidate: Candidate, plain: Candidate) -> bool:
    """Whether its valleys are clear, and it keeps every one of the plain groups apart."""
    at_home = np.bincount(plain.labels, _at_home(candidate, plain)) / np.bincount(plain.labels)
    return candidate.valley >= CLEAR_VALLEY and at_home.min() >= 0.9


def _refines(candidate: Candidate, plain: Candidate) -> bool:
    """Whether it divides the plain groups further, and mixes them in few rows."""
    return candidate.k > plain.k and _at_home(candidate, plain).mean() >= 0.85


def _at_home(candidate: Candidate, plain: Candidate) -> np.ndarray:
    """Mark the rows whose plain group is the largest in their part of the candidate."""
    shared = overlaps(candidate.labels, plain.labels)
    return shared.argmax(axis=1)[candidate.labels] == plain.labels


def rand_index(one: np.ndarray, other: np.ndarray) -> float:
    """The adjusted Rand index, without the checks that make scikit-learn's 30 times slower."""
    shared = overlaps(one, other)
    both = _pairs(shared.ravel())
    first = _pairs(shared.sum(axis=1))
    second = _pairs(shared.sum(axis=0))
    chance = first * second / _pairs(np.array([len(one)]))
    return (both - chance) / ((first + second) / 2 - chance)


def _pairs(counts: np.ndarray) -> float:
    return float(counts @ (counts - 1)) / 2
