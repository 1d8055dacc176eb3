"""Intervals that hold for the worst of many groups."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from subsplit.audit.slices import accuracy_in_slices


def test_the_interval_is_the_exact_one_with_the_risk_shared_out():
    slices = np.arange(5).repeat(20)
    found = accuracy_in_slices(slices > 0, slices, np.array([0, 0, 0, 1, 1]), np.arange(100))
    each_side = 0.05 / 5 / 2
    assert found.loc[0, "high"] == pytest.approx(1 - each_side ** (1 / 20))
    assert found.loc[1, "low"] == pytest.approx(each_side ** (1 / 20))
    assert found["rest"].tolist() == [1, 0.5, 0.5, 1, 1]
    assert found["clearly worse"].tolist() == [True, False, False, False, False]


@pytest.mark.parametrize("rows_per_case", [1, 10])
def test_the_worst_of_many_equal_groups_is_seldom_blamed(rows_per_case):
    rng, alarms = np.random.default_rng(0), 0
    cases = np.arange(12 * 30).repeat(rows_per_case)
    for _ in range(100):
        right = (rng.random(12 * 30) < 0.8)[cases]
        found = accuracy_in_slices(right, cases // 30, np.arange(12) // 6, cases)
        worst = found.loc[found["accuracy"].idxmin()]
        alarms += worst["high"] < 0.8 or worst["clearly worse"]
    assert alarms <= 5


@pytest.mark.parametrize("n_wrong", range(2, 12))
def test_a_group_is_clearly_worse_when_fishers_test_says_so(n_wrong):
    right = np.r_[np.arange(20) >= n_wrong, np.arange(50) >= 5]
    found = accuracy_in_slices(right, np.repeat([0, 1], [20, 50]), np.zeros(2), np.arange(70))
    p_value = fisher_exact([[20 - n_wrong, n_wrong], [45, 5]], alternative="less").pvalue
    assert found.loc[0, "clearly worse"] == (p_value < 0.05 / 2)
