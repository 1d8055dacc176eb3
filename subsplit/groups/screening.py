"""Groups tie columns together, or give one of them two humps. Other columns are only noise."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from subsplit.groups.boundaries import measure

MOST_SCREENED = 1_000
"""Beyond this many columns, comparing every pair takes too long, and all are kept."""
CHANCE = 0.02
"""How often a table of unrelated columns may seem to hold a related pair."""
WIDE_GAP = 4.75
"""In standard deviations: a gap within a stepped column that is more than a step."""


def columns_that_matter(
    blurred: np.ndarray, stepped: np.ndarray, sources: np.ndarray
) -> np.ndarray:
    """Mark them among cleaned and blurred columns. The other arguments are a `Cleaner`'s."""
    if not 0 < len(sources) <= MOST_SCREENED:
        return np.ones(len(sources), dtype=bool)
    matters = _related(blurred, sources)
    for column in np.flatnonzero(~matters):
        matters[column] = _has_two_humps(blurred[:, column], stepped[column])
    alone = np.bincount(sources)[sources] == 1
    if _share_a_direction(blurred[:, ~matters & alone]):
        matters |= alone
    return np.isin(sources, sources[matters])


def _standard(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean(axis=0)
    return centred / np.maximum(centred.std(axis=0), 1e-300)


def _related(values: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Correlate the columns' ranks and their squares, which also shows rings and triangles."""
    n_rows, width = values.shape
    ranks = _standard(rankdata(values, axis=0))
    terms = np.hstack([ranks, _standard(ranks**2)])
    strength = np.abs(terms.T @ terms) / np.sqrt(n_rows)
    strength[np.equal.outer(np.tile(sources, 2), np.tile(sources, 2))] = 0
    by_chance = -ndtri(CHANCE / (2 * width) ** 2)
    return (strength.max(axis=0) > by_chance).reshape(2, width).any(axis=0)


def _has_two_humps(column: np.ndarray, stepped: bool) -> bool:
    """Cut the column by k-means from a low and from a high start, and weigh each cut."""
    for cut in np.percentile(column, [25, 75]):
        for _ in range(4):
            lower = column[column <= cut]
            upper = column[column > cut]
            if not len(upper):
                return False
            cut = (lower.mean() + upper.mean()) / 2
        boundary = measure(lower, upper)
        if stepped and boundary.distance < WIDE_GAP:
            continue
        if boundary.valley > 3 or (boundary.valley > 0 and boundary.log_likelihood_ratio > 5):
            return True
    return False


def _share_a_direction(values: np.ndarray) -> bool:
    """Whether faint relations add up: noise has no axis longer than √rows + √columns."""
    n_rows, width = values.shape
    if width < 2:
        return False
    return np.linalg.norm(_standard(values), 2) > np.sqrt(n_rows) + np.sqrt(width) + 0.5
