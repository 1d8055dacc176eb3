"""Tame what would hide groups or invent them: wild values, placeholders, skew and steps."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import orth
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri
from scipy.stats import rankdata

from subsplit.groups.boundaries import measure
from subsplit.groups.sentinels import find_sentinels, is_sentinel, knn_impute

FEW_VALUES = 12
"""A column with no more values than this is a rating, a count or a category."""
TAIL = 0.02
MARGIN = 0.15
"""Values are held to the range without its `TAIL` at each end, widened by `MARGIN`."""
JITTER = 0.35
"""Discrete columns get Gaussian jitter, this share of a step, so that ties make no clusters."""
COMMON_VALUE = 0.2
"""A value that this share of the rows hold is a step too, as 0 is in a column of debts."""
DONORS = 250
LONG_TAIL = 8.0
"""A column is logged if its median is this many times nearer one end than the other."""
MOST_SCREENED = 1_000
"""Beyond this many columns, comparing every pair takes too long, and all are kept."""
CHANCE = 0.02
"""How often a table of unrelated columns may seem to hold a related pair."""
WIDE_GAP = 4.75
"""In standard deviations: a gap within a discrete column that is more than a step."""


@dataclass(frozen=True)
class Cleaner:
    """What to do with each column that matters, learned from some rows of one class."""

    columns: np.ndarray
    sentinels: np.ndarray
    medians: np.ndarray
    origins: np.ndarray
    """Where a column with a long tail is logged from, or else NaN."""
    low: np.ndarray
    high: np.ndarray
    units: np.ndarray
    jitter: np.ndarray
    discrete: np.ndarray
    """Marks the columns whose ties alone could pass for groups."""
    sources: np.ndarray
    """The 0/1 columns of one categorical column share a number."""
    related: bool = True
    """False if every column is a single hump that has nothing to do with the others."""
    donors: np.ndarray | None = None
    """Cleaned rows from which absent cells are imputed. Without them, medians are used."""

    @classmethod
    def learn(
        cls, points: np.ndarray, columns: np.ndarray, scale: bool, rng: np.random.Generator
    ) -> Self:
        cleaner = cls._of(points, columns, scale)
        jittered = cleaner.jittered(cleaner.clean(points), rng)
        matters = columns_that_matter(jittered, cleaner.discrete, cleaner.sources)
        if matters.any() and not matters.all():
            cleaner = cls._of(points, cleaner.columns[matters], scale)
        donors = points[:DONORS]
        absent = is_sentinel(donors[:, cleaner.columns], cleaner.sentinels)
        donors = np.where(absent, np.nan, cleaner.clean(donors))
        return replace(cleaner, related=bool(matters.any()), donors=donors)

    @classmethod
    def _of(cls, points: np.ndarray, columns: np.ndarray, scale: bool) -> Self:
        values = points[:, columns]
        sentinels = find_sentinels(values)
        absent = is_sentinel(values, sentinels)
        medians = _median_where(values, ~absent)
        ordered = np.sort(np.where(absent, medians, values), axis=0)
        gaps = np.diff(ordered, axis=0)
        n_values = (gaps > 0).sum(axis=0) + 1
        step = _median_where(gaps, gaps > 0)
        for column in np.flatnonzero((n_values > 2) & (n_values <= FEW_VALUES)):
            step[column] = max(step[column], _usual_step(ordered[:, column]))
        discrete = (n_values <= FEW_VALUES) | _has_common_value(np.where(absent, np.nan, values))

        low, high = _fences(ordered)
        origins = np.where(discrete | (not scale), np.nan, _log_origins(ordered.clip(low, high)))
        logged = ~np.isnan(origins)
        low[logged] = np.maximum(low, ordered[0])[logged]  # No new row may pass the origin.
        high[logged] = np.minimum(high, ordered[-1])[logged]

        spread = _logged(ordered.clip(low, high), origins).std(axis=0)
        jitter = step * JITTER
        jitter[logged | (n_values == 1)] = 0
        units = np.ones(len(columns))
        if scale:  # A 0/1 column stays so, or rare categories would dominate.
            units = np.where(n_values == 2, step, np.hypot(spread, jitter))
            units[units == 0] = 1

        sources = np.arange(len(columns))
        binary = np.flatnonzero(n_values == 2)
        if 1 < len(binary) <= MOST_SCREENED:
            sources[binary] = len(columns) + _one_hot_blocks(values[:, binary] > ordered[0, binary])
        return cls(
            columns, sentinels, medians, origins, low, high, units, jitter, discrete, sources
        )

    def clean(self, points: np.ndarray) -> np.ndarray:
        values = without_round_off(points[:, self.columns])
        absent = is_sentinel(values, self.sentinels)
        tamed = np.where(absent, self.medians, values).clip(self.low, self.high)
        cleaned = (_logged(tamed, self.origins) - _logged(self.medians, self.origins)) / self.units
        if self.donors is not None:
            knn_impute(cleaned, absent, self.donors)
        return cleaned

    def jittered(self, cleaned: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return cleaned + rng.standard_normal(cleaned.shape) * self.jitter / self.units


def without_round_off(values: np.ndarray) -> np.ndarray:
    """Keep ten significant digits, so that 0.1 + 0.2 and 0.3 are one value."""
    mantissas, exponents = np.frexp(values.astype(np.float64, copy=False))
    return np.ldexp(np.round(mantissas * 2**33), exponents - 33)


def count_values(points: np.ndarray) -> np.ndarray:
    return (np.diff(np.sort(points, axis=0), axis=0) > 0).sum(axis=0) + 1


def distinct_columns(points: np.ndarray) -> np.ndarray:
    """The columns that vary, without those that repeat a finer one, in whatever units.

    Their order follows from their values, so that the table's own order plays no part.
    """
    n_values = count_values(points)
    columns = np.lexsort((np.einsum("i,ij->j", np.sqrt(np.arange(len(points))), points), -n_values))
    columns = columns[n_values[columns] > 1]
    if len(columns) > MOST_SCREENED:
        return columns
    ranks = _standard(rankdata(points[:, columns], axis=0))
    correlations = np.tril(ranks.T @ ranks / len(ranks), -1)
    is_repeat = np.zeros(len(columns), dtype=bool)
    binary = n_values[columns] == 2
    correlations[np.outer(binary, binary)] = 0  # These may be one-hot, and then share a source.
    for at, with_finer in enumerate(correlations):
        finer = np.abs(with_finer).argmax()
        if with_finer[finer]:
            aligned = ranks[:, at] * np.sign(with_finer[finer])
            is_repeat[at] = (np.diff(aligned[np.lexsort((aligned, ranks[:, finer]))]) >= 0).all()
    return columns[~is_repeat]


def _one_hot_blocks(binary: np.ndarray) -> np.ndarray:
    """Number the sets of 0/1 columns in which each follows from the rest, whoever encoded them."""
    standard = _standard(binary) / np.sqrt(len(binary))
    axes = orth(standard.T, rcond=1e-6)
    linked = np.abs(standard.T @ standard) > 1 - 1e-6
    if axes.shape[1] < len(binary) / 2:  # With fewer rows, columns follow by chance.
        dependences = np.eye(len(axes)) - axes @ axes.T
        linked |= np.abs(dependences) > 1e-6
    return connected_components(linked)[1]


def _median_where(values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Each column's lower median over the marked rows."""
    ordered = np.sort(np.where(counted, values, np.inf), axis=0)
    return ordered[(counted.sum(axis=0) - 1) // 2, np.arange(values.shape[1])]


def _usual_step(column: np.ndarray) -> float:
    """Between the common values. A code of 0, 1 or 2 that is seldom 1 is just a yes or no."""
    levels, counts = np.unique(column, return_counts=True)
    steps = np.diff(levels[counts >= counts.max() / 5])
    return float(steps.min()) if len(steps) else 0.0


def _has_common_value(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values, axis=0)
    run = max(1, int(COMMON_VALUE * len(values)))
    return (ordered[run:] == ordered[:-run]).any(axis=0)


def _fences(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    strays = min(max(2, int(TAIL * len(ordered))), (len(ordered) - 1) // 2)
    low = ordered[strays]
    high = ordered[-1 - strays]
    margin = MARGIN * (high - low)
    return low - margin, high + margin


def _log_origins(ordered: np.ndarray) -> np.ndarray:
    """A point just past the short end of each lopsided column."""
    least, low, lower, median, upper, high, most = np.percentile(
        ordered, [0, 5, 15, 50, 85, 95, 100], axis=0
    )
    origins = np.full(len(median), np.nan)
    rightward = (high - median > LONG_TAIL * (median - low)) & (lower > least)
    leftward = (median - low > LONG_TAIL * (high - median)) & (upper < most)
    origins[rightward] = (2 * least - lower)[rightward]
    origins[leftward] = (2 * most - upper)[leftward]
    return origins


def _logged(values: np.ndarray, origins: np.ndarray) -> np.ndarray:
    lopsided = ~np.isnan(origins)
    result = values.copy()
    result[..., lopsided] = np.log(np.abs(values[..., lopsided] - origins[lopsided]) + 1e-300)
    return result


def columns_that_matter(
    jittered: np.ndarray, discrete: np.ndarray, sources: np.ndarray
) -> np.ndarray:
    """Groups tie columns together, or give one of them two humps. Other columns are only noise."""
    if not 0 < len(sources) <= MOST_SCREENED:
        return np.ones(len(sources), dtype=bool)
    matters = _related(jittered, sources)
    for column in np.flatnonzero(~matters):
        matters[column] = _has_two_humps(jittered[:, column], discrete[column])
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


def _has_two_humps(column: np.ndarray, discrete: bool) -> bool:
    """Cut the column where most variance lies between the sides (Otsu, 1979), and weigh that."""
    ordered = np.sort(column - column.mean())
    n_below = np.arange(1, len(ordered))
    between_sides = ordered.cumsum()[:-1] ** 2 / (n_below * n_below[::-1])
    boundary = measure(*np.split(ordered, [between_sides.argmax() + 1]))
    if discrete and boundary.distance < WIDE_GAP:
        return False
    return boundary.valley > 3 or (boundary.valley > 0 and boundary.log_likelihood_ratio > 5)
