import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from charts.regions import describe_regions
from subsplit import DataError, Dataset, SubspaceTreeClassifier, load_sample, make_learner
from subsplit.core.learners import LEAF_MODELS
from subsplit.subspace.cuts import best_cut, histogram, valley_depths, valley_floors


def opposite_clouds(seed):
    X = np.random.default_rng(seed).normal(size=(400, 5))
    y = (X.sum(axis=1) > 0) ^ (np.arange(400) % 2 == 0)
    X[::2, 0] += 10
    return X, y


def error(seeds=range(3), **options):
    model = SubspaceTreeClassifier(**options)
    return 1 - np.mean([cross_val_score(model, *opposite_clouds(seed)) for seed in seeds])


@pytest.mark.parametrize("options", [{}, {"inhomogeneity": "variance"}, {"valleys_only": True}])
def test_it_wins_on_two_distant_clouds_with_opposite_rules(options):
    ours, classic = error(**options), error(structure_weight=0)
    print(f"{options}: {ours:.1%} against {classic:.1%}")
    assert ours < (0.1 if "inhomogeneity" not in options else 0.15)
    assert ours < classic - 0.1


@pytest.mark.parametrize("leaf", LEAF_MODELS)
def test_each_leaf_model(leaf):
    assert error([0], estimator=make_learner(leaf)) < 0.15


def test_valley_depth_on_a_worked_histogram():
    counts = np.array([2, 10, 4, 1, 6, 3])
    assert valley_depths(counts).tolist() == [0, 0, 0.2, 0.5, 0, 0]
    assert np.flatnonzero(valley_floors(counts)).tolist() == [3]


def test_the_steps_between_whole_numbers_are_not_valleys():
    values = np.repeat([1.0, 2, 3, 4], [100, 300, 300, 100])
    assert valley_depths(histogram(np.sort(values))[0]).max() == 0


def test_the_score_is_the_stated_blend():
    X = np.c_[np.r_[np.linspace(0, 1, 30), np.linspace(5, 6, 30)], np.tile([0.0, 1, 2], 20)]
    codes = np.repeat([0, 1], 30)
    cut = best_cut(X, codes, 0.25, "variance", False, 5)
    removed = 1 - X[:30, 0].var() / X[:, 0].var()
    assert (cut.feature, cut.threshold, cut.gain) == (0, 3, 1)
    assert cut.score == pytest.approx(0.75 + 0.25 * removed / 2)


def test_regions_keep_their_minimum_size_and_may_lack_classes():
    wine = load_sample("wine")
    model = SubspaceTreeClassifier(max_depth=3, min_region_size=25).fit(wine.X, wine.y)
    regions = describe_regions(model, wine)
    assert np.bincount(regions.labels).min() >= 25
    assert min(wine.y[regions.labels == at].nunique() for at in range(len(regions.names))) < 3
    assert regions.diagram.rules()["rows"].tolist() == np.bincount(regions.labels).tolist()
    assert model.score(wine.X, wine.y) > 0.95


def test_gaps_and_categories_are_worded_by_their_columns(mixed):
    regions = describe_regions(SubspaceTreeClassifier(structure_weight=0), Dataset(*mixed))
    assert "colour is red" in regions.diagram.rules()["if"].tolist()


def test_a_bad_weight_is_named():
    with pytest.raises(DataError, match="structure_weight"):
        SubspaceTreeClassifier(structure_weight=2).fit(*opposite_clouds(0))


@pytest.mark.parametrize("size", [5, 64, 3000])
def test_the_histogram_is_numpys_with_doanes_bins(size):
    rng = np.random.default_rng(size)
    for values in (rng.normal(size=size), rng.lognormal(size=size), -rng.exponential(size=size)):
        for ours, theirs in zip(
            histogram(np.sort(values)), np.histogram(values, "doane"), strict=True
        ):
            assert ours.tolist() == theirs.tolist()
