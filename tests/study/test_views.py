"""The subclasses in view, and edits to them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from studying import with_setup
from subsplit import DataError, Dataset, explore, load_sample, make_shape
from subsplit.study.setup import Setup
from subsplit.study.study import Study

WINE = Study(load_sample("wine"), Setup(k=(2,), folds=3))
XOR = Study(make_shape("xor", noise=0.15), Setup(k=(3,)))


def spread(study):
    points, split = study.space().points, study.split()
    parts = [points[split.rows_of(at)] for at in range(len(split.names))]
    return sum(((part - part.mean(axis=0)) ** 2).sum() for part in parts)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_kmeans_is_about_as_tight_as_the_tightest_version(seed):
    data, setup = load_sample("vehicle"), Setup(k=(4,), seed=seed)
    versions = [spread(Study(data, setup, number)) for number in range(1, 6)]
    assert spread(Study(data, setup)) <= 1.005 * min(versions)


def test_profiles_and_stability_follow_the_view():
    found = Study(XOR.data, XOR.setup, "found")
    assert (len(XOR.stability().jaccard), len(found.stability().jaccard)) == (6, 4)
    assert found.stability().jaccard.min() > 0.95 > XOR.stability().jaccard.min()
    assert set(found.profile(3).typical) <= set(found.split().rows_of(3))


def test_one_class_is_reclustered_when_only_its_k_changes():
    before, after = XOR.labels, with_setup(XOR, k=(3, 5)).labels
    first_class = XOR.data.y == XOR.data.classes[0]
    assert before[first_class].equals(after[first_class])
    assert after.nunique() == 8


def test_codes_are_named_with_their_label():
    data = Dataset(pd.DataFrame({"x": np.arange(8.0)}), pd.Series([0, 1] * 4, name="survived"))
    assert Study(data, Setup(k=(2,))).split().names[3] == "survived = 1, subclass 2"


def test_each_edit_gives_a_new_study_and_can_be_undone():
    first, second = WINE.split().names[:2]
    rows = WINE.labels.index[WINE.labels == second][:3]
    study = WINE.rename(first, "pale").assign(rows, "odd ones")
    assert study.split().names[:3] == ("pale", second, "odd ones")
    assert study.labels.index[study.labels == "odd ones"].equals(rows)
    merged = study.merge(["odd ones", "pale"])
    assert (merged.labels == "odd ones").sum() == (WINE.labels == first).sum() + 3
    assert merged.split().numbers[:2].tolist() == [2, 3]  # So that each keeps its colour.
    assert merged.undo().labels.equals(study.labels)
    assert WINE.split().names[0] == first


def test_rows_are_index_labels_not_positions():
    study = Study(WINE.data.take(np.arange(10, 178)), WINE.setup)
    assert study.assign([10, 12], "new").labels.head(3).eq("new").tolist() == [True, False, True]
    with pytest.raises(DataError, match="No row has the index label “0”"):
        study.assign([0], "new")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda study, names: study.rename("nothing", "x"), "No subclass is called"),
        (lambda study, names: study.rename(names[0], names[1]), "Another subclass"),
        (lambda study, names: study.rename(names[0], " "), "some text"),
        (lambda study, names: study.rename(names[0], "x" * 81), "80 characters"),
        (lambda study, names: study.merge(names[0]), "at least two"),
        (lambda study, names: study.merge([names[0], names[2]]), "different classes"),
        (lambda study, names: study.assign([0, 177], "new"), "1 row of another"),
        (lambda study, names: study.assign([177], names[0]), "subclass of another class"),
        (lambda study, names: study.assign([], "new"), "no rows"),
        (lambda study, names: study.assign(study.labels == names[0], "new"), "For a mask"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(edit, message):
    with pytest.raises(DataError, match=message):
        edit(WINE, WINE.split().names)


def test_edits_stay_with_their_view_and_never_change_what_is_judged():
    study = WINE.merge(WINE.split().names[:2]).rename(WINE.split().names[0], "mine")
    elsewhere = with_setup(study, k=(3,))
    assert "mine" not in elsewhere.split().names
    assert with_setup(elsewhere, k=(2, 2, 2), vote="soft").labels.equals(study.labels)
    fresh = Study(study.data, study.setup, kept=study.kept)
    assert fresh.judging.compare().table().equals(WINE.judging.compare().table())


def test_stored_subclasses_of_another_k_are_not_put_down_to_too_few_rows():
    ecoli = load_sample("ecoli")
    study = explore(ecoli, n_subclusters=3)
    assert len(study.view_notes()) == 2
    whole = explore(ecoli, n_subclusters=1).edited
    assert len(replace(study, kept={study.origin: whole}).view_notes()) == 2
