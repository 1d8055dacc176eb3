"""A rate or a mean in several groups at once, so that the worst of them can be believed."""

import numpy as np
import pandas as pd
from scipy.stats import beta, hypergeom, t

RISK = 0.05
"""The chance that any interval misses, or that any group is wrongly called weak."""


def accuracy_in_slices(
    right: np.ndarray, slices: np.ndarray, parents: np.ndarray, cases: np.ndarray, n_tried: int = 0
) -> pd.DataFrame:
    """Give each slice that has rows its accuracy and interval, and set it against its class.

    `slices` numbers each row's slice, and `parents` each slice's class. Rows with the same code in
    `cases`, such as one patient's, may all be right or wrong together.

    The intervals are Clopper and Pearson's, and the test is Fisher's. Bonferroni's adjustment
    shares the risk among the slices, so both hold for the one that is picked for being worst.
    `n_tried` is the number of slices, if those of another division were looked at too.
    """
    classes = parents[slices]
    lines = {}
    counts = []
    for number in np.unique(slices):
        inside = slices == number
        rest = (classes == parents[number]) & ~inside
        if not rest.any():  # The slice is a whole class.
            rest = ~inside
        lines[number] = {
            "rows": inside.sum(),
            "wrong": (~right[inside]).sum(),
            "accuracy": right[inside].mean(),
            "rest": right[rest].mean() if rest.any() else np.nan,
        }
        counts.append([_independent_counts(right[rows], cases[rows]) for rows in (inside, rest)])
    found = pd.DataFrame.from_dict(lines, orient="index")

    risk = RISK / (n_tried or len(found))
    (hits, misses), (rest_hits, rest_misses) = np.transpose(counts, (1, 2, 0))
    low, high = _clopper_pearson(hits, misses, risk)
    n_cases = hits + misses + rest_hits + rest_misses
    p_values = hypergeom.cdf(hits, n_cases, hits + rest_hits, hits + misses)
    found.insert(3, "low", low)
    found.insert(4, "high", high)
    found["clearly worse"] = p_values < risk
    return found


def means_in_slices(
    values: np.ndarray, slices: np.ndarray, cases: np.ndarray, is_rate: bool
) -> pd.DataFrame:
    """Give each slice that has rows its mean, with an interval like those of `accuracy_in_slices`.

    That of a measurement is Student's. A slice with too few cases for the values' skewness, by
    Cochran's rule (Sugden et al., 2000), may have missed the long tail, so it gets at least the
    spread that the slices have on average.
    """
    grouped = pd.Series(values).groupby(slices)
    found = grouped.agg(rows="size", value="mean")
    risk = RISK / len(found)
    members = [grouped.indices[number] for number in found.index]
    if is_rate:
        counts = [_independent_counts(values[rows], cases[rows]) for rows in members]
        hits, misses = np.transpose(counts)
        low, high = _clopper_pearson(hits, misses, risk)
        return found.assign(low=low, high=high)
    n_cases = np.array([_effective_number(cases[rows]) for rows in members])
    residuals = values - grouped.transform("mean")
    spread = grouped.std()
    is_few = n_cases < 28 + 25 * residuals.skew() ** 2
    spread = spread.mask(is_few, spread.clip(lower=residuals.std()))
    margin = t.isf(risk / 2, n_cases - 1) * spread / np.sqrt(n_cases)
    return found.assign(low=found["value"] - margin, high=found["value"] + margin)


def _clopper_pearson(
    hits: np.ndarray, misses: np.ndarray, risk: float
) -> tuple[np.ndarray, np.ndarray]:
    low = np.where(hits > 0, beta.ppf(risk / 2, hits, misses + 1), 0.0)
    high = np.where(misses > 0, beta.isf(risk / 2, hits + 1, misses), 1.0)
    return low, high


def _effective_number(cases: np.ndarray) -> int:
    """Kish's: how many independent rows these are worth, if a case's rows are all alike."""
    sizes = np.unique(cases, return_counts=True)[1]
    return int(sizes.sum() ** 2 // (sizes**2).sum())


def _independent_counts(right: np.ndarray, cases: np.ndarray) -> tuple[int, int]:
    """Count right and wrong answers, scaled down to the effective number of cases.

    >>> _independent_counts(np.array([True] * 4 + [False] * 2), np.array([0, 0, 1, 1, 2, 2]))
    (2, 1)
    """
    if not len(right):
        return 0, 0
    n_cases = _effective_number(cases)
    n_right = round(n_cases * float(right.mean()))
    return n_right, n_cases - n_right
