import numpy as np
import pytest

from benchmarks.evidence import CLOUDS, NUISANCES, one_cloud, planted, suggested, three_groups


def test_planted_groups_are_counted():
    rng = np.random.default_rng(7)
    assert (
        sum(suggested(X, at) == k for at, (X, k) in enumerate(planted(rng) for _ in range(20)))
        >= 18
    )


@pytest.mark.parametrize("kind", CLOUDS)
def test_single_clouds_stay_whole(kind):
    rng = np.random.default_rng(7)
    assert sum(suggested(CLOUDS[kind](rng), at) == 1 for at in range(6)) >= 5


@pytest.mark.parametrize("nuisance", NUISANCES)
def test_a_nuisance_changes_no_suggestion(nuisance):
    rng = np.random.default_rng(1)
    assert suggested(NUISANCES[nuisance](three_groups(rng)[0], rng), 0) == 3
    assert suggested(NUISANCES[nuisance](one_cloud(rng), rng), 0) == 1
