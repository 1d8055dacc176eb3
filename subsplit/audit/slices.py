"""A model's accuracy in several groups at once, so that the worst of them can be believed."""

import numpy as np
import pandas as pd
from scipy.stats import beta, hypergeom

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
    low = np.where(hits > 0, beta.ppf(risk / 2, hits, misses + 1), 0.0)
    high = np.where(misses > 0, beta.isf(risk / 2, hits + 1, misses), 1.0)
    n_cases = hits + misses + rest_hits + rest_misses
    p_values = hypergeom.cdf(hits, n_cases, hits + rest_hits, hits + misses)
    found.insert(3, "low", low)
    found.insert(4, "high", high)
    found["clearly worse"] = p_values < risk
    return found


def _independent_counts(right: np.ndarray, cases: np.ndarray) -> tuple[int, int]:
    """Count right and wrong answers, scaled down to Kish's effective number of cases.

    >>> _independent_counts(np.array([True] * 4 + [False] * 2), np.array([0, 0, 1, 1, 2, 2]))
    (2, 1)
    """
    if not len(right):
        return 0, 0
    sizes = np.unique(cases, return_counts=True)[1]
    n_cases = int(sizes.sum() ** 2 // (sizes**2).sum())
    n_right = round(n_cases * float(right.mean()))
    return n_right, n_cases - n_right
