"""Is a difference between two models more than the luck of the folds, and of the rows?"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betainc, betaincinv, stdtr, stdtrit

LEVEL = 0.05


@dataclass(frozen=True)
class Difference:
    """One model's score less another's, as shares of 1."""

    gain: float
    low: float
    high: float
    p_value: float
    """The larger of the folds' and the rows' two-sided p, adjusted for `n_schemes`."""
    paper_p_value: float
    """The paper's one-sided paired t-test. It treats folds as independent, so it flatters."""
    n_schemes: int

    @property
    def clear(self) -> bool:
        return self.p_value < LEVEL


def corrected_error(scores: np.ndarray, n_folds: int) -> float:
    """The standard error of a mean over folds, from Nadeau and Bengio (2003), section 3.1.

    Training sets overlap, so 1/J is raised by the ratio of held-out to training rows.
    """
    return float(np.sqrt((1 / scores.size + 1 / (n_folds - 1)) * scores.var(ddof=1)))


def margin(scores: np.ndarray, n_folds: int, n_schemes: int = 1) -> float:
    """Half the width of the 95% interval, with Bonferroni's adjustment."""
    quantile = stdtrit(scores.size - 1, 1 - LEVEL / 2 / n_schemes)
    return float(quantile * corrected_error(scores, n_folds))


def paired_difference(gain: float, gains: np.ndarray, n_folds: int, n_schemes: int) -> Difference:
    """Test a gain over all rows against the spread of the folds' own gains."""

    def chance_above(mean: float, error: float) -> float:
        if abs(mean) < 1e-12:
            return 0.5
        return float(stdtr(gains.size - 1, -mean / error)) if error > 0 else float(mean < 0)

    half = margin(gains, n_folds, n_schemes)
    p_value = min(1.0, 2 * n_schemes * chance_above(abs(gain), corrected_error(gains, n_folds)))
    paper = chance_above(float(gains.mean()), float(gains.std(ddof=1) / np.sqrt(gains.size)))
    low = max(-1.0, gain - half)
    high = min(1.0, gain + half)
    return Difference(gain, low, high, p_value, paper, n_schemes)


def supported_by_rows(gap: Difference, changes: np.ndarray) -> Difference:
    """Weaken a difference to what McNemar's exact test allows. A few folds can agree by luck.

    `changes` is repeats × rows (or whole cases): what each adds to the gain, above 0 if it is
    fixed and below 0 if it is broken. Unequal sizes count as their effective number (Kish).
    """
    moved = np.abs(changes).sum(axis=1).mean()
    if moved == 0:
        return gap
    n_changed = moved**2 / (changes**2).sum(axis=1).mean()
    fixed = n_changed * np.maximum(changes, 0).sum(axis=1).mean() / moved
    broken = max(0.0, n_changed - fixed)
    tail = betainc(max(fixed, broken), min(fixed, broken) + 1, 0.5)  # The binomial's.

    def least_share(these: float, those: float) -> float:
        """Clopper and Pearson's lower bound."""
        return betaincinv(these, those + 1, LEVEL / 2 / gap.n_schemes) if these > 1e-9 else 0.0

    low = moved * (2 * least_share(fixed, broken) - 1)
    high = moved * (1 - 2 * least_share(broken, fixed))
    return replace(
        gap,
        low=min(gap.low, float(low)),
        high=max(gap.high, float(high)),
        p_value=max(gap.p_value, min(1.0, 2 * gap.n_schemes * float(tail))),
    )
