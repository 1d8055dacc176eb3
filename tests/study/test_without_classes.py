"""A table with no label, or with the user's own clusters, in a notebook and in a report."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.datasets import make_moons
from sklearn.metrics import silhouette_samples

import subsplit
from subsplit import DataError, Dataset, explore
from subsplit.groups.projection import Layout
from subsplit.plots import report
from subsplit.study import export, layouts
from subsplit.study.edits import Divide
from subsplit.tables.dataset import one_class
from widgets.script import script

SIZES = [60, 50, 40]


def unlabelled(X):
    return Dataset(X, one_class(X))


def blobs():
    points = np.random.default_rng(0).normal(size=(150, 3)) + 9 * np.eye(3).repeat(SIZES, axis=0)
    return pd.DataFrame(points, columns=list("abc"))


def clustered(labels, X=None):
    X = blobs() if X is None else X
    return explore(unlabelled(X.assign(segment=labels)).with_roles(clustering="segment"))


def with_noise():
    labels = np.repeat([10, 2, 7], SIZES)
    labels[:5] = -1
    return clustered(labels)


def test_a_table_without_a_label_is_described_and_never_judged():
    study = explore(unlabelled(blobs()), view="found")
    assert study.labels.value_counts().to_dict() == {"group 1": 60, "group 2": 50, "group 3": 40}
    assert "accuracy" not in study.subclasses
    assert list(study.data.records()) == list("abc")
    with pytest.raises(DataError, match="only one class"):
        study.verdict()
    for model in (subsplit.SubclassClassifier(), subsplit.SubspaceTreeClassifier()):
        with pytest.raises(DataError, match="only one class"):
            model.fit(study.data.X, study.data.y)


def test_its_report_has_the_odd_rows_and_no_accuracy():
    X = blobs()
    X.loc[7] = [40, 40, -40]
    study = explore(unlabelled(X))
    assert study.suspects.index[0] == 7
    page = report.render(study, layouts.pca_layout(study)).rpartition("<body>")[2]
    assert "far from every subclass" in page
    headings = [each.text for each in BeautifulSoup(page, "html.parser").select("h2")]
    assert headings == [
        "In short",
        "The clusters",
        "Suspects",
        "Are they real?",
        "Data",
        "Settings",
    ]


def test_noise_is_grey_and_no_cluster():
    study = with_noise()
    assert study.split().names == ("noise", "2", "7", "10")
    assert np.isnan(study.stability().jaccard).tolist() == [True, False, False, False]
    figure = subsplit.plots.subclass_map(study, layout=layouts.pca_layout(study))
    assert (figure.data[0].name, figure.data[0].marker.color) == ("noise", "#8A8F98")
    assert subsplit.plots.features_chart(study).layout.yaxis.ticktext == ("2", "7", "10")


def test_an_edit_must_leave_a_cluster():
    with pytest.raises(DataError, match="only noise"):
        with_noise().merge(["noise", "2", "7", "10"])


def test_silhouettes_are_scikit_learns():
    study = with_noise()
    expected = silhouette_samples(study.space().points[5:], study.labels[5:])
    assert np.allclose(study.stability().silhouettes[5:], expected)


def test_bent_clusters_are_not_held_to_k_means():
    points, labels = make_moons(300, noise=0.04, random_state=0)
    study = clustered(labels, pd.DataFrame(points, columns=["a", "b"]))
    assert study.stability().jaccard.min() > 0.8


def test_the_corrected_column_keeps_the_users_names_and_their_noise():
    study = with_noise().merge(["7", "2"])
    table = export.clusters_table(study)
    assert table["segment"].tolist() == [-1] * 5 + [10] * 55 + [2] * 50 + [7] * 40
    assert table["segment corrected"].tolist() == ["-1"] * 5 + ["10"] * 55 + ["7"] * 90


def test_a_split_is_one_edit_and_the_script_repeats_it():
    study = clustered(["A"] * 150)
    study = study.edit(Divide.of(study.split(), "A", [np.arange(60, 110), np.arange(110, 150)]))
    assert study.labels.value_counts().to_dict() == {"A": 60, "A (2)": 50, "A (3)": 40}
    assert set(study.undo().labels) == {"A"}
    scope = {"data": study.data}
    exec(script(study, "data"), scope)
    assert scope["study"].labels.equals(study.labels)


def test_two_clusterings_of_the_same_numbers_share_no_result():
    assert clustered(np.arange(150) % 2).data.digest != clustered(np.arange(150) % 3).data.digest


def test_the_heat_map_shows_each_clusters_own_feature():
    figure = subsplit.plots.features_chart(clustered(np.repeat(["A", "B", "C"], SIZES)))
    assert figure.layout.xaxis.ticktext == ("a", "b", "c")
    assert np.argmax(figure.data[0].z, axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(("shift", "blamed"), [(0, ["shop"]), (9, [])])
def test_islands_are_blamed_only_on_a_column_that_nothing_goes_with(shift, blamed):
    rng = np.random.default_rng(0)
    shop = rng.integers(3, size=300)
    X = pd.DataFrame(rng.normal(size=(300, 2)) + shift * shop[:, None], columns=["a", "b"])
    X = X.assign(shop=np.array(list("xyz"))[shop], rating=rng.integers(5, size=300))
    islands = Layout(np.arange(300), rng.normal(size=(300, 2)) + 20 * shop[:, None], "UMAP")
    assert layouts.island_columns(explore(unlabelled(X)), islands) == blamed


def test_a_saved_study_keeps_the_clustering_and_its_edits(tmp_path, monkeypatch):
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)
    study = with_noise().merge(["7", "2"])
    study = study.edit(Divide.of(study.split(), "7", [np.arange(60, 110)]))
    study.save(tmp_path / "own.subsplit")
    opened = subsplit.open_study(tmp_path / "own.subsplit")
    assert (opened.data.digest, opened.view) == (study.data.digest, "clustering")
    assert opened.edited.edits == study.edited.edits
    assert opened.labels.equals(study.labels)
    assert opened.split().clusters.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("sample", "start"),
    [
        ("ecoli", "This map sets 10 rows apart by “lipoprotein signal” alone."),
        ("credit", "The islands on this map come from “dependants”."),
        ("tictactoe", ""),
    ],
)
def test_a_column_is_blamed_only_for_the_islands_that_it_makes(sample, start):
    study = explore(subsplit.load_sample(sample))
    warning = layouts.island_warning(study, layouts.best_layout(study))
    assert warning.startswith(start) and bool(warning) == bool(start)
    assert ("no sign of groups" in warning) == (sample == "credit")
