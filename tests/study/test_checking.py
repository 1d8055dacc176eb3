"""Checking a clustering: planted mistakes are mended, and sound clusters are left alone."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from subsplit import (
    DataError,
    check_clustering,
    explore,
    find_subclasses,
    load_sample,
    open_study,
    plots,
    read_table,
)
from subsplit.plots.report import render
from subsplit.study import export, layouts

TRUE = np.arange(5).repeat(60)
X = np.random.default_rng(0).normal(size=(300, 5)) + 9 * np.eye(5)[TRUE]
SPOILED = np.array(list("ABCEE"))[TRUE]
SPOILED[(SPOILED == "B") & (X[:, 0] > 0)] = "D"


@pytest.fixture(autouse=True)
def without_umap(monkeypatch):
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)


def check_of(X, labels, **options):
    return check_clustering(X, labels, random_state=0, **options)


def test_five_clear_clusters_get_no_advice():
    check = check_of(X, TRUE)
    assert (check.grade, check.merges, check.splits) == ("separate", [], [])
    assert (check.advised.tolist(), check.advised_k) == (TRUE.tolist(), 5)
    assert list(check.pairs) == ["first", "second", "valley"]
    assert set(check.pairs["valley"]) == {"clear"}
    assert list(check.clusters) == ["rows", "silhouette", "stability", "nearest", "advice"]
    assert check.clusters["rows"].to_dict() == dict.fromkeys(range(5), 60)
    assert check.clusters["stability"].min() > 0.9
    assert set(check.clusters["advice"]) == {""}
    assert "k-means" in check.stability.notes[0]


def test_a_cut_cloud_and_a_joined_pair_are_mended():
    check = check_of(X, SPOILED)
    assert (check.grade, check.merges, check.splits) == ("overlapping", [("B", "D")], ["E"])
    assert check.verdict().startswith("Merge “B” and “D”, split “E”, to make 5 clusters.")
    assert check.clusters.loc["B", ["nearest", "advice"]].tolist() == ["D", "merge with “D”"]
    assert set(check.advised) == {"A", "B", "C", "E", "E (2)"}
    assert adjusted_rand_score(TRUE, check.advised) == 1


def test_a_group_cut_at_a_threshold_is_merged():
    points, truth = make_blobs(900, 12, centers=3, center_box=(-15, 15), random_state=23)
    feature = points[:, 0]
    labels = np.where((truth == 0) & (feature > np.median(feature[truth == 0])), 3, truth)
    assert check_of(points, labels).merges == [(0, 3)]


def test_new_parts_count_on_from_numbered_clusters():
    check = check_of(X, np.where(np.arange(300) % 50, np.minimum(TRUE, 3) + 10, -1))
    assert np.unique(check.advised).tolist() == [-1, 10, 11, 12, 13, 14]
    assert (check.advised == -1).sum() == check.n_noise == 6


@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 1000), st.integers(2, 6), st.integers(2, 10), st.sampled_from([0.7, 1.5]))
def test_checking_the_advised_clusters_never_undoes_the_advice(seed, n_blobs, k, spread):
    points, _ = make_blobs(300, 3, centers=n_blobs, cluster_std=spread, random_state=seed)
    labels = KMeans(k, n_init=1, random_state=seed).fit_predict(points)
    first = check_of(points, labels)
    again = check_of(points, first.advised)
    origins = {each: set(labels[first.advised == each]) for each in set(first.advised)}
    assert len(origins) == first.advised_k
    assert all(len(origins[cluster]) == 1 for cluster in again.splits)
    assert all(len(set(again.advised[labels == cluster])) > 1 for cluster in first.splits)


@pytest.mark.parametrize("k", [2, 4, 9])
@pytest.mark.parametrize("kind", ["round", "flat", "wide"])
def test_k_means_on_one_cloud_gives_slices_and_no_advice(kind, k):
    rng = np.random.default_rng(k)
    shape = (400, 50) if kind == "wide" else (600, 2)
    cloud = rng.random(shape) if kind == "flat" else rng.normal(size=shape)
    check = check_of(cloud, KMeans(k, random_state=0).fit_predict(cloud))
    assert (check.grade, check.merges, check.splits, check.advised_k) == ("none", [], [], k)
    assert set(check.pairs["valley"]) - {"too few rows"} == {"none"} and "slices" in check.verdict()


def test_real_groups_that_run_into_each_other_are_not_merged():
    for name in ("seeds", "vehicle"):
        data = load_sample(name)
        check = check_of(data.X, data.y)
        assert (check.grade, check.merges) == ("overlapping", [])
    assert ["opel", "saab", "none"] in check.pairs.to_numpy().tolist()


def test_few_rows_in_many_columns_are_no_evidence_for_a_merge():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], [40, 150, 150])
    points = rng.normal(size=(340, 400)) + rng.normal(size=(3, 400))[truth]
    check = check_of(points, np.r_[np.arange(40) % 2 + 3, truth[40:]])
    assert [3, 4, "none"] in check.pairs.to_numpy().tolist() and check.merges == []


def test_a_few_rows_between_far_groups_do_not_chain_them():
    bridge = np.linspace(X[:60].mean(axis=0), X[60:120].mean(axis=0), 15)[1:-1]
    check = check_of(np.r_[X, bridge], np.r_[TRUE, [5] * 13])
    assert adjusted_rand_score(TRUE, check.advised[:300]) == 1


def test_a_split_is_at_the_scale_of_the_others():
    rng = np.random.default_rng(0)
    for n_apart, splits in ((15, []), (150, [0])):
        truth = np.repeat([0, 1, 2, 3], [200, 200, 200, n_apart])
        points = rng.normal(size=(len(truth), 4)) + 9 * np.eye(4)[truth]
        assert check_of(points, truth % 3).splits == splits


def test_small_clusters_of_a_large_table_are_judged():
    truth = np.repeat([0, 1, 2], [6000, 40, 40])
    points = np.random.default_rng(0).normal(size=(len(truth), 3)) + 12 * np.eye(3)[truth]
    assert set(check_of(points, truth, scale=False).pairs["valley"]) == {"clear"}


def test_calling_the_rows_between_noise_makes_no_boundary():
    cloud = np.random.default_rng(0).normal(size=(400, 2))
    labels = np.select([cloud[:, 0] < -0.7, cloud[:, 0] > 0.7], [0, 1], -1)
    check = check_of(cloud, labels)
    assert (check.grade, check.merges, list(check.clusters.index)) == ("none", [], [0, 1])
    assert f"{(labels == -1).sum()} rows" in check.verdict()


def with_scatter(name):
    scatter = np.random.default_rng(1).uniform(-4, 12, (50, 5))
    return np.r_[X, scatter], np.r_[np.array(list("ABCDE"))[TRUE], [name] * 50]


@pytest.mark.parametrize("name", ["noise", "Noise", "-1_the_and_of"])
def test_noise_may_have_a_name(name):
    points, labels = with_scatter(name)
    check = check_of(points, labels)
    assert (check.n_noise, check.advised_k, check.advised.tolist()) == (50, 5, labels.tolist())
    assert f"Rows marked “{name}” are read as noise." in check.verdict()


def test_a_compact_cluster_called_noise_stays_one():
    check = check_of(X, np.array(["noise", *"BCDE"])[TRUE])
    assert (check.n_noise, check.advised_k, check.grade) == (0, 5, "separate")


def test_a_scattered_cluster_is_never_merged():
    check = check_of(*with_scatter("0"))
    assert (check.merges, check.splits) == ([], [])
    assert check.clusters.loc["0", "advice"] == "scattered among the others"
    assert check.verdict().startswith("5 of the 6 clusters stand apart")


def test_noise_has_no_rule_and_is_no_cluster_in_any_table():
    points, labels = with_scatter("-1_the_and_of")
    study = explore(read_table(pd.DataFrame(points).assign(topic=labels), clustering="topic"))
    assert study.describe().loc["noise", ["rows", "rule"]].tolist() == [50, ""]
    assert (export.clusters_table(study)["topic corrected"] == "-1").sum() == 50
    assert set(study.suspects.index) <= set(range(300, 350)) and len(study.suspects) > 25
    report = render(study, layouts.best_layout(study))
    assert "in 5 clusters" in report and "Standardised" in report and "Clusters:" not in report
    assert "Clusters: 3" in render(explore(study.data, view="best"), layouts.best_layout(study))


def test_hdbscans_moons_are_separate():
    moons, _ = make_moons(400, noise=0.05, random_state=0)
    check = check_of(moons, HDBSCAN(20, copy=True).fit_predict(moons))
    assert (check.grade, check.splits) == ("separate", [])


def test_the_check_agrees_with_the_search():
    check = check_of(X, find_subclasses(X, random_state=0).labels)
    assert (check.grade, check.merges, check.splits) == ("separate", [], [])


def test_one_cluster_can_be_split_and_a_tiny_one_is_not_judged():
    check = check_of(X[:123], ["most"] * 120 + ["few"] * 3)
    advice = check.clusters["advice"].to_dict()
    assert advice == {"few": "too few rows to judge", "most": "split in 2"}
    assert (check.grade, check.pairs["valley"].tolist()) == ("none", ["too few rows"])


def test_a_patients_visits_count_once():
    rng = np.random.default_rng(0)
    patient = np.arange(16).repeat(25)
    visits = rng.normal(size=(16, 4))[patient] + 0.1 * rng.normal(size=(400, 4))
    assert not check_of(visits, patient % 2, groups=patient).splits


def test_labels_must_fit_the_rows():
    with pytest.raises(DataError, match="300 rows but 299 labels"):
        check_clustering(X, TRUE[1:])


def test_all_the_advice_is_one_edit_that_a_saved_study_keeps(tmp_path):
    study = explore(read_table(pd.DataFrame(X).assign(mine=SPOILED), clustering="mine"))
    check = study.check()
    study.edit(check.advice).save(tmp_path / "mine.subsplit")
    opened = open_study(tmp_path / "mine.subsplit")
    assert opened.labels.tolist() == check.advised.tolist()
    assert opened.undo().labels.tolist() == SPOILED.tolist()


def test_a_check_shows_in_a_notebook_and_its_pickle_holds_no_table():
    check = check_of(X, SPOILED)
    shown = check._repr_html_()
    assert check.in_words.headline in shown and shown.count("plotly-graph-div") == 2
    bars = plots.evidence_chart(check).data
    assert [sum(each.y) for each in bars[:2]] == [(name == SPOILED).sum() for name in "BD"]
    assert len(plots.silhouette_chart(check).layout.yaxis.ticktext) == 5
    again = pickle.loads(pickle.dumps(check))
    assert again.study is None and again.clusters.equals(check.clusters)
