"""Checking a clustering: planted mistakes are found, and sound clusters are left alone."""

import numpy as np
import pytest
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.datasets import make_moons

from subsplit import DataError, check_clustering, find_subclasses

TRUE = np.arange(5).repeat(60)
X = np.random.default_rng(0).normal(size=(300, 5)) + 9 * np.eye(5)[TRUE]


def test_five_clear_clusters_get_no_advice():
    check = check_clustering(X, TRUE, random_state=0)
    assert (check.grade, check.merges, check.splits) == ("separate", [], [])
    assert list(check.clusters) == ["rows", "silhouette", "stability", "nearest", "advice"]
    assert check.clusters["rows"].to_dict() == dict.fromkeys(range(5), 60)
    assert check.clusters["stability"].min() > 0.9
    assert set(check.clusters["advice"]) == {""}


def test_a_cut_cloud_and_a_joined_pair_are_named():
    labels = np.array(list("ABCEE"))[TRUE]
    labels[(labels == "B") & (X[:, 0] > 0)] = "D"
    check = check_clustering(X, labels, random_state=0)
    assert (check.grade, check.merges, check.splits) == ("overlapping", [("B", "D")], ["E"])
    assert check.verdict() == (
        "3 of your 5 clusters are separate groups. “B” and “D” are one cloud cut in two. "
        "“E” holds 2 groups."
    )
    assert check.clusters.loc["B", ["nearest", "advice"]].tolist() == ["D", "merge with “D”"]
    [division] = check.findings.divisions
    assert sorted(set(TRUE[part]) for part in division.parts) in ([{3}, {4}], [{4}, {3}])


@pytest.mark.parametrize(("shape", "k"), [((300, 2), 3), ((300, 6), 2), ((400, 50), 5)])
def test_k_means_on_noise_gets_none(shape, k):
    noise = np.random.default_rng(0).normal(size=shape)
    check = check_clustering(noise, KMeans(k, random_state=0).fit_predict(noise), random_state=0)
    assert (check.grade, check.splits) == ("none", [])


def test_calling_the_rows_between_noise_makes_no_boundary():
    cloud = np.random.default_rng(0).normal(size=(400, 2))
    labels = np.select([cloud[:, 0] < -0.7, cloud[:, 0] > 0.7], [0, 1], -1)
    check = check_clustering(cloud, labels, random_state=0)
    assert (check.grade, check.merges, list(check.clusters.index)) == ("none", [(0, 1)], [0, 1])
    assert f"{(labels == -1).sum()} rows" in check.verdict()


def test_hdbscans_moons_are_separate():
    moons, _ = make_moons(400, noise=0.05, random_state=0)
    labels = HDBSCAN(20, copy=True).fit_predict(moons)
    check = check_clustering(moons, labels, random_state=0)
    assert (check.grade, check.splits) == ("separate", [])


def test_the_check_agrees_with_the_search():
    check = check_clustering(X, find_subclasses(X, random_state=0).labels, random_state=0)
    assert (check.grade, check.merges, check.splits) == ("separate", [], [])


def test_one_cluster_can_be_split_and_a_tiny_one_is_not_judged():
    check = check_clustering(X[:123], ["most"] * 120 + ["few"] * 3, random_state=0)
    advice = check.clusters["advice"].to_dict()
    assert advice == {"few": "too few rows to judge", "most": "split in 2"}
    assert check.grade == "none"


def test_a_patients_visits_count_once():
    rng = np.random.default_rng(0)
    patient = np.arange(16).repeat(25)
    visits = rng.normal(size=(16, 4))[patient] + 0.1 * rng.normal(size=(400, 4))
    assert not check_clustering(visits, patient % 2, groups=patient, random_state=0).splits


def test_labels_must_fit_the_rows():
    with pytest.raises(DataError, match="300 rows but 299 labels"):
        check_clustering(X, TRUE[1:])
