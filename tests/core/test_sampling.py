import numpy as np

from subsplit.core.sampling import stratified_rows


def test_a_stratified_sample_keeps_proportions_and_rare_strata():
    strata = np.repeat([0, 1, 2], [9000, 997, 3])
    assert np.bincount(strata[stratified_rows(strata, 100)]).tolist() == [88, 9, 2]
