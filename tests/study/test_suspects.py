"""The rows worth a second look."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from subsplit import Dataset, explore, load_sample
from subsplit.audit import label_noise
from subsplit.plots import suspects_map
from subsplit.study import layouts, suspects
from subsplit.study.export import to_csv

SWAPPED, STRAY, COPIED, COPY = 1003, 1010, 1020, 1021


@pytest.fixture(scope="module")
def planted():
    rng = np.random.default_rng(0)
    index = pd.RangeIndex(1000, 1120)
    y = pd.Series(np.repeat(["a", "b"], 60), index, name="kind")
    X = pd.DataFrame(rng.normal(size=(120, 30)), index).add_prefix("x")
    X.iloc[60:, :10] += 3
    y[SWAPPED], y[COPY] = "b", "b"
    X.loc[STRAY, "x29"] = 1e6
    X.loc[COPY] = X.loc[COPIED]
    extra = pd.DataFrame({"site": ["north", "south"] * 60, "code": "=p" + index.astype(str)}, index)
    return explore(Dataset(X, y, extra=extra))


def test_each_planted_fault_is_listed_with_its_reason_and_nothing_else_is(planted):
    found = planted.suspects
    assert found["reason"].to_dict() == {
        SWAPPED: suspects.MISLABELLED,
        STRAY: suspects.FAR,
        COPY: suspects.COPY,
        COPIED: suspects.COPY,
    }
    assert found["score"].is_monotonic_decreasing
    assert found["score"].between(0, 1).all()
    assert found.loc[COPY, "score"] > found.loc[COPIED, "score"]
    assert found.loc[SWAPPED, ["id", "class", "voted"]].tolist() == ["=p1003", "b", "a"]
    assert found.loc[COPY, "nearest"][0] == COPIED
    points = planted.space().points
    closest = np.linalg.norm(points - points[3], axis=1).argsort()[1:4]
    assert found.loc[SWAPPED, "nearest"] == tuple(closest + 1000)


def test_ids_are_joined_after_the_shared_work(planted, monkeypatch):
    mine = planted.suspects
    monkeypatch.setattr(label_noise, "second_opinion", None)
    theirs = replace(planted, data=replace(planted.data, extra=pd.DataFrame())).suspects
    assert theirs["id"].tolist() == (mine.index + 1).tolist()
    assert theirs.drop(columns="id").equals(mine.drop(columns="id"))


def test_the_words_the_file_and_the_map(planted):
    found = planted.suspects
    verdict = suspects.verdict(planted, found)
    assert verdict.headline == "4 of 120 rows are worth a second look."
    assert "1 far from every subclass, 2 copies with another label" in verdict.detail
    written = to_csv(suspects.for_people(planted.data, found)).decode()
    assert '1022,"\'=p1021","b","a"' in written
    assert '"1021 (a), ' in written
    chart = suspects_map(planted, layout=layouts.pca_layout(planted))
    assert {trace.name: trace.customdata for trace in chart.data}[suspects.FAR] == (10,)


@pytest.mark.parametrize("name", ["wine", "wdbc"])
def test_swapped_labels_come_first(name):
    data, rng = load_sample(name), np.random.default_rng(0)
    codes = pd.factorize(data.y)[0]
    swapped = rng.choice(len(codes), len(codes) // 20, replace=False)
    codes[swapped] = (codes[swapped] + 1) % len(data.classes)
    found = explore(Dataset(data.X, pd.Series(codes))).suspects
    assert np.isin(swapped, found.index[: len(swapped)]).mean() >= 0.8


def test_a_patients_rows_do_not_vouch_for_each_other():
    rng, patients = np.random.default_rng(0), np.arange(40).repeat(5)
    X = pd.DataFrame(rng.normal(size=(40, 8))[patients] + rng.normal(0, 0.3, (200, 8)))
    X[0] += 5 * (patients % 2)
    y = pd.Series((patients % 2) ^ (patients == 7))
    study = explore(Dataset(X, y, groups=pd.Series(patients, name="patient")))
    assert sorted(study.suspects.index[:5]) == [35, 36, 37, 38, 39]
    assert study.suspects["score"].iloc[4] > 0.8
    assert "“patient” share a fold" in suspects.notes(study, study.suspects)[1]
    assert not {35, 36, 37, 38, 39} <= set(explore(Dataset(X, y)).suspects.index)


def test_a_clean_table_has_none_and_a_class_of_one_row_is_not_accused():
    X = pd.DataFrame({"a": np.r_[np.linspace(0, 1, 20), np.linspace(5, 6, 20), 0.51]})
    study = explore(Dataset(X, pd.Series(["low"] * 20 + ["high"] * 20 + ["rare"])), n_subclusters=1)
    found = study.suspects
    assert found.empty
    assert suspects.verdict(study, found).headline == "None of the 41 rows stands out."
    assert "not voted on: “rare”" in suspects.notes(study, found)[-1]
    assert suspects.for_people(study.data, found).empty


def test_where_labels_cannot_be_learned_the_verdict_says_so():
    rng = np.random.default_rng(0)
    study = explore(Dataset(pd.DataFrame(rng.random((120, 3))), pd.Series([0, 1] * 60)))
    assert len(study.suspects) < 20
    assert "disagrees with" in suspects.verdict(study, study.suspects).detail


def test_limits_are_said(mixed, monkeypatch):
    monkeypatch.setattr(suspects, "MOST_VOTES", 160)
    study = explore(Dataset(*mixed))
    assert "Only a sample of 80 rows was voted on." in suspects.notes(study, study.suspects)


def two_clouds(first, second):
    X = pd.DataFrame(np.r_[first, second]).add_prefix("x")
    return X, pd.Series(["p"] * len(first) + ["q"] * len(second))


@pytest.mark.parametrize("noise", [0, 0.001])
def test_a_wrong_label_does_not_vouch_for_its_copies(noise):
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(100, 4))
    copies = cloud[0] + noise * rng.normal(size=(4, 4))
    X, y = two_clouds(cloud[1:], np.r_[rng.normal(5, 1, (100, 4)), copies])
    assert set(X.index[-4:]) <= set(explore(Dataset(X, y)).suspects.index)


def test_a_row_is_far_by_the_spread_of_its_class():
    rng = np.random.default_rng(0)
    X, y = two_clouds(rng.normal(size=(300, 4)), rng.normal(40, 6, (100, 4)))
    X.loc[0] = -6
    assert explore(Dataset(X, y)).suspects.index.tolist() == [0]


def test_a_clustering_that_is_called_an_id_names_no_row():
    extra = pd.DataFrame({"cluster id": [0, 1] * 10})
    data = Dataset(pd.DataFrame({"x": range(20)}), pd.Series(["all rows"] * 20), extra=extra)
    assert suspects.id_column(replace(data, clustering="cluster id")) is None
