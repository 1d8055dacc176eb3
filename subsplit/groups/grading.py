"""Whether a class holds groups at all, and whether they are separate or overlap."""

from typing import Literal

import numpy as np

from subsplit.groups.boundaries import Boundary, measure
from subsplit.groups.candidates import halves, mixture
from subsplit.groups.choosing import CLEAR_VALLEY, Candidate, Choice, choose
from subsplit.groups.sample import LEAST_ROWS, Sample

Grade = Literal["separate", "overlapping", "none"]

EVEN_ENOUGH = 0.3
"""The least share of the smaller part, where only the main axis shows two faint humps."""
AGREED = 0.65
"""The support from which a shallow valley counts. In one cloud, methods seldom cut alike."""


def decide(
    sample: Sample, candidates: list[Candidate]
) -> tuple[Grade, Candidate, Candidate | None]:
    """Return the grade, the answer or else the best cut in two, and a close second answer."""
    if not sample.cleaner.related:
        return "none", _best_cut(candidates), None
    choice = choose(candidates)
    if any(_shows_groups(each, sample.n_axes) for each in candidates):
        separate = all(map(is_separate, choice.best.boundaries.values()))
        return "separate" if separate else "overlapping", choice.best, choice.second
    if _methods_agree(choice):
        return "overlapping", choice.best, choice.second
    faint = _main_axis_has_two_humps(sample)
    return "overlapping" if faint else "none", _best_cut(candidates), None


def _best_cut(candidates: list[Candidate]) -> Candidate:
    fewest = min(each.k for each in candidates)
    cuts = [each for each in candidates if each.k == fewest]
    return max(cuts, key=lambda each: each.boundaries[each.closest].log_likelihood_ratio)


def is_separate(boundary: Boundary) -> bool:
    return boundary.distance >= 4 and boundary.density_ratio <= 0.4 and boundary.valley >= 2


def _shows_groups(candidate: Candidate, n_axes: int) -> bool:
    """Whether every boundary is clearer than a search finds in a single cloud."""
    boundaries = candidate.boundaries.values()
    return all(_has_deep_valley(each) or _has_two_humps(each, n_axes) for each in boundaries)


def _has_deep_valley(boundary: Boundary) -> bool:
    return boundary.valley > 2.75 and boundary.density_ratio < 0.5


def _has_two_humps(boundary: Boundary, n_axes: int) -> bool:
    """By chance, a search gains about 1 in log-likelihood for each axis that it may use."""
    if boundary.valley <= 1 or boundary.distance <= 3:
        return False
    return boundary.log_likelihood_ratio > n_axes + 1.5 and boundary.over_plateau > 3


def _methods_agree(choice: Choice) -> bool:
    """Whether unlike methods find the same shallow valleys, between parts well apart."""
    return choice.support >= AGREED and all(
        each.valley >= CLEAR_VALLEY and each.distance >= 3 and each.log_likelihood_ratio > 0
        for each in choice.best.boundaries.values()
    )


def _main_axis_has_two_humps(sample: Sample) -> bool:
    """No search chose this line, so fainter evidence counts."""
    along = sample.points[:, 0]
    smaller = mixture(along[:, None], halves(along)) == 1
    if smaller.sum() < LEAST_ROWS:
        return False
    boundary = measure(*sorted((along[smaller], along[~smaller]), key=np.mean))
    discrete = sample.cleaner.discrete[np.abs(sample.axes[:, 0]).argmax()]
    may_be_faint = smaller.mean() >= EVEN_ENOUGH and not discrete
    return boundary.log_likelihood_ratio > 2.8 and boundary.density_ratio < (
        0.95 if may_be_faint else 0.4
    )
