"""Columns from an earlier analysis: maps, principal components and other clusterings."""

import numpy as np
import pandas as pd
import pytest

from subsplit import DataError, explore, load_sample, open_study, plots, read_table
from subsplit.core.folds import Folds
from subsplit.study import layouts
from subsplit.tables.results import clustering_columns, followers
from subsplit.tables.samples import sample_titles

VALUES = np.random.default_rng(0).normal(size=(120, 9)).round(3)
TABLE = pd.DataFrame(VALUES[:, :2], columns=["a", "b"])
TOPICS = np.repeat([-1, 0, 1, 2], 30)


def with_columns(*names):
    return TABLE.assign(**dict(zip(names, VALUES[:, 2:].T, strict=False)))


@pytest.mark.parametrize(
    "pair",
    ["UMAP1 UMAP2", "umap_0 umap_1", "tSNE_1 tSNE_2", "X_umap1 X_umap2", "umap_x umap_y"],
)
def test_a_map_is_guessed_from_its_names(pair):
    table = with_columns(*pair.split())
    data = read_table(table, label=False)
    assert (list(data.X), data.map_columns) == (["a", "b"], tuple(pair.split()))
    assert any("your map" in note for note in data.notes)
    assert read_table(table, label=False, map_columns=False).X.shape[1] == 4


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (with_columns("x", "y"), {}),
        (with_columns("UMAP1", "bitumap2"), {}),
        (with_columns(*(f"umap_{at}" for at in range(5))), {}),
        (with_columns("UMAP1", "UMAP2").iloc[:, 2:], {}),
        (with_columns("UMAP1", "UMAP2"), dict(cluster_on=["UMAP*"])),
    ],
)
def test_where_no_map_is_guessed(table, options):
    data = read_table(table, label=False, **options)
    assert (list(data.X), data.map_columns) == (list(table), ())


def test_a_second_map_is_no_feature_either():
    table = with_columns("tsne1", "tsne2", "UMAP1", "UMAP2")
    assert read_table(table, label=False).map_columns == ("UMAP1", "UMAP2")
    data = read_table(table, label=False, map_columns=("tsne2", "tsne1"))
    assert (list(data.X), data.map_columns) == (["a", "b"], ("tsne2", "tsne1"))


@pytest.mark.parametrize("columns", ["a", ("a", "a"), ("a", "town"), ("a", "b", "c")])
def test_what_is_no_map_is_refused(columns):
    with pytest.raises(DataError, match="A map needs"):
        read_table(with_columns("c", "d").assign(town="x"), label=False, map_columns=columns)


def test_the_map_is_drawn_as_read_and_saved(tmp_path):
    table = with_columns("across", "up")
    table.loc[5, "up"] = np.nan
    file = table.to_csv(sep=";", decimal=",", index=False).encode()
    explore(read_table(file, label=False, map_columns=("across", "up"))).save(tmp_path / "study")
    study = open_study(tmp_path / "study")
    assert np.array_equal(layouts.best_layout(study).xy, table[["across", "up"]].dropna())
    assert plots.subclass_map(study).layout.xaxis.title.text == "across"


@pytest.mark.parametrize(
    ("names", "are_components"),
    [("PC1 PC2", True), ("PC_1 PC_2", True), ("PC_32 PC_34", False), ("PC1 GPC2", False)],
)
@pytest.mark.parametrize("others", [{}, {"age": 1000 * VALUES[:, 5]}])
def test_principal_components_keep_their_proportions(names, are_components, others):
    table = pd.DataFrame(VALUES[:, :2] * [50, 5], columns=names.split()).assign(**others)
    data = read_table(table, label=False)
    spreads = explore(data).space().points.std(axis=0)
    assert spreads[0] / spreads[1] == pytest.approx(10 if are_components else 1, rel=0.2)
    assert not others or spreads[0] == pytest.approx(spreads[2])
    assert any("Principal" in note for note in data.notes) == are_components
    assert isinstance(Folds.deal(data.X, TOPICS).X, pd.DataFrame) == are_components


def test_ratings_are_no_components():
    table = pd.DataFrame({"PC1": [1, 5, 3, np.nan] * 5, "PC2": [1, 2, 2, 1.0] * 5})
    assert explore(read_table(table, label=False)).space().points.std(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(
    ("names", "are_clusterings"),
    [
        ("hdb_labels km3 KMeans_5 gmm k-means RNA_snn_res.0.5 seurat_clusters labels_km", True),
        ("km km_driven ward ward_3 spectral_type hdb_town segment_length topical k3", False),
    ],
)
def test_the_names_that_clustering_tools_give(names, are_clusterings):
    codes = dict.fromkeys(names.split(), [0, 1, 2] * 40)
    assert clustering_columns(pd.DataFrame(codes)) == (list(codes) if are_clusterings else [])
    for roles in (dict(clustering="own"), dict(label=False)):
        features = read_table(TABLE.assign(own=TOPICS, **codes), **roles).X
        assert [name for name in codes if name in features] == ([] if are_clusterings else [*codes])
    assert set(codes) < set(read_table(TABLE.assign(own=TOPICS, **codes), label="own").X)


def test_a_renaming_is_set_aside_and_a_follower_is_asked_about():
    persona = pd.Series(TOPICS).map({0: "saver", 1: "spender", 2: "browser"})
    table = TABLE.assign(own=TOPICS, persona=persona, tier=np.roll(TOPICS, 2), big=TOPICS > 0)
    data = read_table(table, clustering="own")
    assert list(data.X) == ["a", "b", "tier", "big"]
    assert list(followers(data.X, table["own"])) == ["tier"]
    assert any(note.startswith("Does “tier” come from") for note in data.notes)


@pytest.mark.parametrize("name", sample_titles())
def test_every_sample_keeps_its_features(name):
    data = load_sample(name)
    table = data.X.assign(own=data.y).iloc[:: 1 + len(data.y) // 500]
    features = list(read_table(table, label="own", map_columns=False).X)
    checked = read_table(table, clustering="own")
    assert (list(checked.X), checked.map_columns) == (features, ())
    assert not any("Principal" in note for note in checked.notes)


@pytest.mark.parametrize("more", [{}, {"id": range(60)}, {"label": ["a", "b"] * 30}])
@pytest.mark.parametrize("words", ["my parcel is late please help", "well, my parcel is late"])
def test_texts_without_vectors_are_told_what_they_need(more, words):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(words.split(), rng.integers(4, 14))) for _ in range(60)]
    with pytest.raises(DataError, match="each text's vector"):
        read_table(pd.DataFrame({"text": texts, **more}).to_csv(index=False).encode())
