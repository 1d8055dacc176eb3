import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score

from benchmarks.evidence import NUISANCES, one_cloud, planted, three_groups
from subsplit import find_subclasses
from subsplit.core.encoding import Space
from subsplit.groups.boundaries import Boundary
from subsplit.groups.finding import find_groups, refind

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def find(X, seed=0, scale=True):
    """Search X as the class "it", beside a second class that is too small to search."""
    table = pd.DataFrame(X)
    y = ["it"] * len(table) + ["other"] * 3
    return find_subclasses(pd.concat([table, table[:3]]), y, scale=scale, random_state=seed)


@pytest.mark.parametrize("nuisance", NUISANCES)
def test_a_nuisance_does_not_hide_groups(nuisance):
    rng = np.random.default_rng(1)
    X, truth = three_groups(rng)
    found = find(NUISANCES[nuisance](X, rng))
    assert (found.k["it"], found.grades["it"]) == (3, "separate")
    assert adjusted_rand_score(truth, found.labels[: len(truth)]) > 0.9


@pytest.mark.parametrize("nuisance", NUISANCES)
def test_a_nuisance_does_not_invent_groups(nuisance):
    clouds = [NUISANCES[nuisance](one_cloud(rng), rng) for rng in np.random.default_rng(1).spawn(5)]
    grades = [find(cloud).grades["it"] for cloud in clouds]
    assert grades.count("none") >= 4 and "separate" not in grades


def test_groups_that_size_hides_from_k_means():
    rng = np.random.default_rng(0)
    truth, size = np.arange(200) % 2, rng.normal(size=(200, 1)) * 10
    X = size + rng.normal(size=(200, 4)) + np.outer(truth, [4, -4, 0, 0])
    assert adjusted_rand_score(truth, find(X).labels[:200]) > 0.9


@pytest.mark.parametrize("sentinel", [np.nan, 0, 999])
def test_a_groups_unmeasured_rows_are_no_group(sentinel):
    rng = np.random.default_rng(0)
    truth = np.arange(400) % 2
    X = 20 + rng.normal(size=(400, 3)) + 9 * truth[:, None]
    X[rng.random(400) < 0.15, 0] = sentinel
    assert adjusted_rand_score(truth, find(X).labels[:400]) == 1


def test_kinds_that_differ_in_several_yes_or_no_columns():
    rng = np.random.default_rng(0)
    truth = np.arange(60) < 15
    X = rng.random((60, 12)) < 0.5
    X[:, :6] = truth[:, None] ^ (rng.random((60, 6)) < 0.03)
    assert adjusted_rand_score(truth, find(X * 1.0).labels[:60]) > 0.9


def test_a_ring_inside_a_ring():
    X, truth = make_circles(400, noise=0.04, factor=0.4, random_state=0)
    assert adjusted_rand_score(truth, find(X).labels[:400]) == 1


def test_three_groups_in_one_column_among_idle_ones():
    X = np.random.default_rng(0).normal(size=(300, 20))
    X[:, 0] += 8 * (np.arange(300) % 3)
    found = find(X)
    assert (found.k["it"], found.runner_up) == (3, None)


def test_plain_groups_are_counted():
    rng = np.random.default_rng(3)
    cases = [planted(rng) for _ in range(10)]
    assert [find(X).k["it"] for X, _ in cases] == [k for _, k in cases]


def test_a_long_thin_box_is_one_cloud():
    rng = np.random.default_rng(2)
    assert find(rng.random((1000, 2)) @ [[1, 1], [0.02, -0.02]]).grades["it"] != "separate"


def test_touching_groups_overlap():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 2)) + 2.3 * (np.arange(600) % 2)[:, None]
    found = find(X)
    assert (found.k["it"], found.grades["it"]) == (2, "overlapping")


def test_rows_beyond_the_sample_join_their_groups():
    X, truth = three_groups(np.random.default_rng(0), rows=6000)
    found = find(X)
    assert adjusted_rand_score(truth, found.labels[:6000]) > 0.99
    assert "random 1,000 rows" in found.notes[0]


def test_far_more_columns_than_rows():
    rng = np.random.default_rng(0)
    truth = np.arange(50) % 2
    X = rng.normal(size=(50, 3000))
    assert find(X).grades["it"] == "none"
    X[:, :300] += 1.5 * truth[:, None]
    assert adjusted_rand_score(truth, find(X).labels[:50]) == 1


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    "X",
    [np.ones((40, 2)), np.eye(40), np.arange(5.0), np.arange(40.0), np.arange(40) == 3],
    ids=["constant", "all apart", "five rows", "a ramp", "one odd row"],
)
def test_bare_classes_stay_whole(X, scale):
    found = find(X, scale=scale)
    assert found.k == {"it": 1, "other": 1}
    assert found.runner_up is None


def test_a_seed_repeats_and_progress_rises():
    X, _ = three_groups(np.random.default_rng(0))
    space, shares = Space.learn(X, np.arange(len(X)) % 2), []
    found = find_groups(space, 3, progress=lambda share, _: shares.append(share))
    assert (found.labels == find_groups(space, 3).labels).all()
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] <= 1
    rows = space.rows_of(0)[:70]
    again = refind(found, 0, space.points[rows], 3, np.random.default_rng(0))
    assert adjusted_rand_score(found.labels[rows], again) == 1


def test_a_boundary_stored_under_its_earlier_field_name_opens():
    old = object.__new__(Boundary)
    vars(old).update(first=-np.ones(3), second=np.ones(3), distance=2.0, thinning=0.25, valley=1.0)
    assert pickle.loads(pickle.dumps(old)).density_ratio == 0.25


def test_a_result_stored_without_a_best_guess_opens():
    found = find(three_groups(np.random.default_rng(0))[0])
    del vars(found)["best_guess"]
    assert np.array_equal(pickle.loads(pickle.dumps(found)).best_guess, found.labels)
