"""Putting new rows into clusters."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from subsplit import explore, load_sample, read_table
from subsplit.cli import main

RESULTS = ["subclass name", "certainty", "fits"]
CLOUD = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 2)).round(3), columns=["a", "b"])


def study_of(X, labels):
    return explore(read_table(X.assign(segment=labels), clustering="segment"))


@pytest.mark.parametrize("scaler", [None, StandardScaler(), MinMaxScaler()])
def test_new_rows_get_the_cluster_that_kmeans_would_give(scaler):
    X = load_sample("vehicle").X
    known, new = X.iloc[::2], X.iloc[1::2]
    kmeans = make_pipeline(scaler, KMeans(5, random_state=0)).fit(known)
    study = study_of(known, kmeans.predict(known))
    placed = study.predict(new)
    pd.testing.assert_frame_equal(placed.drop(columns=RESULTS), new)
    assert (placed["subclass name"] == kmeans.predict(new).astype(str)).mean() >= 0.99
    assert study.agreement >= 0.95


def test_clusters_of_any_shape_are_learned_and_random_ones_are_not():
    points, moons = make_moons(400, noise=0.05, random_state=0)
    X = pd.DataFrame(points, columns=["a", "b"])
    assert study_of(X, moons).agreement > 0.98
    assert study_of(X, np.random.default_rng(0).permutation(moons)).agreement < 0.6


def test_names_and_edits_count_and_noise_is_no_cluster():
    labels = np.select([CLOUD["b"] > 1.5, CLOUD["a"] < -0.6, CLOUD["a"] < 0.6], ["-1", *"LM"], "R")
    study = study_of(CLOUD, labels).merge(["L", "R"]).rename("L", "outer")
    study = study.assign(CLOUD.index[(labels == "M") & (CLOUD["b"] < -1)], "low")
    new = pd.DataFrame({"b": [0, 0, 0, -1.6, 1.8, 0, None], "a": [-1.5, 1.5, 0, 0, 0, 40, None]})
    placed = study.predict(new.assign(note=[*"abcdefg"]))
    assert placed["subclass name"][:6].tolist() == ["outer", "outer", "M", "low", "M", "outer"]
    assert placed["fits"].tolist() == [True] * 5 + [False] * 2
    assert placed.loc[6, ["subclass name", "certainty"]].isna().all()


def test_certainty_is_a_half_on_a_border():
    study = study_of(CLOUD, KMeans(2, init=[[-9, 0], [9, 0]]).fit_predict(CLOUD))
    centres = CLOUD.groupby(study.labels).mean()
    placed = study.predict(pd.DataFrame([centres.mean(), 3 * centres.iloc[0]]))
    assert placed["certainty"].tolist() == pytest.approx([0.5, 1], abs=0.01)


@pytest.mark.parametrize("k", [1, 3])
def test_a_tiny_table_places_new_rows(k):
    study = explore(read_table(CLOUD.head(4), label=False), n_subclusters=k)
    assert study.predict(CLOUD.head(4))["subclass name"].tolist() == study.labels.tolist()


@pytest.mark.parametrize("has_classes", [False, True])
def test_the_command_gives_the_same_from_a_saved_study(has_classes, tmp_path, capsys):
    table = CLOUD.assign(u=CLOUD["a"] * 2, v=CLOUD["b"] * 2, kind=np.where(CLOUD["a"] > 0, *"pq"))
    study = explore(read_table(table, label=has_classes and "kind", map_columns=("u", "v")))
    study = study.rename(study.labels[0], "first")
    study.save(tmp_path / "study")
    table.drop(columns=["u", "v"]).head().to_csv(new := tmp_path / "new.csv", index=False)
    assert main(["predict", str(tmp_path / "study"), str(new)]) == 0
    out, err = capsys.readouterr()
    printed = pd.read_csv(io.StringIO(out))
    placed = study.predict(new)
    assert list(placed) == list(printed)[not has_classes :]
    assert placed[RESULTS].to_numpy().tolist() == printed[RESULTS].to_numpy().tolist()
    assert placed["subclass name"][0] == "first"
    assert ("get their own cluster back" in err) != has_classes


def test_the_manuals_example_prints_what_it_shows(capsys):
    page = (Path(__file__).parents[2] / "docs" / "clustering.md").read_text(encoding="utf-8")
    code, shown = re.findall(r"```\w+\n(.*?)```", page.partition("## From segments")[2], re.DOTALL)
    exec(code, {})
    assert sorted(capsys.readouterr().out.split()) == sorted(shown.split())
