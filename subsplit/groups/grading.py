"""Whether there is a boundary between two sets of rows, and whether a class holds groups at all.

The thresholds were chosen on the tuning tables and single clouds of docs/results.md.
"""

from typing import Literal

import numpy as np
from scipy.special import ndtr

from subsplit.groups.boundaries import Boundary, along_graph, measure
from subsplit.groups.candidates import halves, mixture
from subsplit.groups.sample import LEAST_ROWS, Sample

Grade = Literal["separate", "overlapping", "none"]

SHALLOW_VALLEY = 1
CLEAR_VALLEY = 2
DEEP_VALLEY = 4
"""In standard errors."""
TWO_HUMPS = 3
"""The log-likelihood ratio from which two humps fit better than one: 20 to 1."""
PARTED = 3
"""A distance between that of a Gaussian's two halves (2.65) and a flat cloud's (3.46)."""
SEPARATE_DISTANCE = 4
SEPARATE_DENSITY = 0.4
EMPTY_DENSITY = 0.2
"""No cut through the tuning clouds, arcs and rings among them, thinned out this far."""
EVEN_ENOUGH = 0.3
"""The least share of the smaller part, where only the main axis shows two faint humps."""


def has_boundary(sample: Sample, first: np.ndarray, second: np.ndarray, boundary: Boundary) -> bool:
    """Whether the `Sample.boundary` of two sets of rows is more than a cut through one cloud."""
    if is_separate(boundary) and boundary.density_ratio <= EMPTY_DENSITY:
        return True
    if not sample.cleaner.related or not _shows_two_groups(boundary, SHALLOW_VALLEY):
        return False
    # The ends of a bent cloud, such as an arc, pile up along any straight line.
    rows = np.concatenate([first, second])
    unbent = along_graph(sample.graph[rows][:, rows], boundary)
    return not unbent or unbent.distance <= PARTED or _shows_two_groups(unbent, CLEAR_VALLEY)


def _shows_two_groups(boundary: Boundary, least_valley: float) -> bool:
    return boundary.valley >= least_valley and boundary.log_likelihood_ratio >= TWO_HUMPS


def is_separate(boundary: Boundary) -> bool:
    return (
        boundary.distance >= SEPARATE_DISTANCE
        and boundary.density_ratio <= SEPARATE_DENSITY
        and boundary.valley >= CLEAR_VALLEY
    )


def is_beyond_luck(valley: float, n_classes: int) -> bool:
    """Among many classes, one has a clear valley by chance. This is Bonferroni's correction."""
    return ndtr(-valley) * n_classes <= ndtr(-CLEAR_VALLEY)


def main_axis_has_two_humps(sample: Sample) -> bool:
    """No search chose this line, so two even humps count with hardly a valley."""
    along = sample.points[:, 0]
    smaller = mixture(along[:, None], halves(along)) == 1
    is_discrete = sample.cleaner.discrete[np.abs(sample.axes[:, 0]).argmax()]
    if is_discrete or smaller.sum() < max(LEAST_ROWS, EVEN_ENOUGH * len(along)):
        return False
    boundary = measure(*sorted((along[smaller], along[~smaller]), key=np.mean))
    return boundary.valley > 0 and boundary.log_likelihood_ratio >= TWO_HUMPS
