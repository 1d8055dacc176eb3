"""The evidence to look at: a class's two closest groups, beside one cloud that is cut alike."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from subsplit.groups.boundaries import Boundary, between
from subsplit.groups.candidates import cuts_in_two, halves
from subsplit.groups.choosing import Candidate
from subsplit.groups.grading import is_separate
from subsplit.groups.sample import LEAST_ROWS


@dataclass(frozen=True)
class Closest:
    """In a class with no sign of groups, the two are the parts of its best cut."""

    pair: tuple[int, int]
    """The groups' numbers within the class, from 0."""
    boundary: Boundary
    cloud: Boundary
    """The best cut of a Gaussian cloud with as many rows and axes."""
    separate_pairs: int
    """How many pairs of the class's groups are separate."""

    @classmethod
    def of(
        cls, chosen: Candidate, shown: np.ndarray, n_axes: int, rng: np.random.Generator
    ) -> Self:
        """`shown` numbers the searched rows as the whole class is numbered, which may differ."""
        boundary = chosen.boundaries[chosen.closest]
        first, second = (np.bincount(shown[chosen.labels == part]) for part in chosen.closest)
        return cls(
            pair=(int(first.argmax()), int(second.argmax())),
            boundary=boundary,
            cloud=_cut_cloud(len(boundary.first) + len(boundary.second), n_axes, rng),
            separate_pairs=sum(map(is_separate, chosen.boundaries.values())),
        )


def _cut_cloud(n_rows: int, n_axes: int, rng: np.random.Generator) -> Boundary:
    cloud = rng.standard_normal((n_rows, n_axes))
    cloud -= cloud.mean(axis=0)
    cuts = [cut for cut in cuts_in_two(cloud) if cut.sum() >= LEAST_ROWS] or [halves(cloud[:, 0])]
    boundaries = [between(cloud[cut == 0], cloud[cut == 1]) for cut in cuts]
    return max(boundaries, key=lambda boundary: boundary.valley)
