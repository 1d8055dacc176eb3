"""An embedding's rows are compared by angle."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from subsplit import DataError, SubclassClassifier, explore, load_sample, read_table
from subsplit.core.cross_validation import fit_fold
from subsplit.core.encoding import Space
from subsplit.core.folds import Folds

AXES = [f"e{at}" for at in range(6)]
TOPICS = np.arange(120) % 4
CLASSES = TOPICS // 2


@pytest.fixture
def table():
    """Four directions, at lengths that differ far more than the directions do."""
    rng = np.random.default_rng(0)
    vectors = np.eye(6)[TOPICS] + rng.normal(0, 0.05, (120, 6))
    vectors *= rng.choice([1, 100], (120, 1))
    return pd.DataFrame(vectors, columns=AXES).assign(price=rng.normal(0, 1000, 120))


@pytest.mark.parametrize("scale", [True, False])
def test_the_points_are_the_vectors_at_unit_length(table, scale):
    space = Space.learn(table, CLASSES, scale, embedding=AXES)
    vectors = table[AXES].to_numpy()
    assert np.allclose(space.points, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    assert not space.scaled
    assert np.array_equal(space.encoded, table)


def test_scale_governs_only_the_other_columns(table):
    scaled = Space.learn(table, CLASSES, True, list(table), AXES).points
    raw = Space.learn(table, CLASSES, False, list(table), AXES).points
    assert np.array_equal(scaled[:, :6], raw[:, :6])
    assert scaled[:, 6].std() == pytest.approx(1)
    assert np.array_equal(raw[:, 6], table["price"])


def test_each_fold_clusters_by_angle(table):
    folds = Folds.deal(table, CLASSES, 3)
    learned = TOPICS[folds.fold_of[0] != 0]

    def agreement(**role):
        model = SubclassClassifier(n_subclusters=2, n_versions=1, **role)
        return adjusted_rand_score(learned, fit_fold(model, folds, 0, 0).versions_[0].subclasses)

    assert agreement(embedding=AXES) == 1
    assert agreement(cluster_on=AXES) < 0.7


def test_a_vector_of_zeros_stays_finite(table):
    table.loc[0, AXES] = 0.0
    assert not Space.learn(table, CLASSES, embedding=AXES).points[0].any()


def test_categories_are_no_embedding(table):
    with pytest.raises(DataError, match="must all hold numbers"):
        Space.learn(table.assign(town="Ayr"), CLASSES, embedding=[*AXES, "town"])


def test_a_model_pickled_without_the_role_fits_again(table):
    model = SubclassClassifier(n_versions=1)
    del model.embedding
    assert pickle.loads(pickle.dumps(model)).fit(table, CLASSES).embedding == ()


def test_a_vector_in_a_cell_is_not_taken_for_a_category(table):
    packed = pd.DataFrame({"vector": list(table[AXES].to_numpy())})
    with pytest.raises(DataError, match="“vector” holds lists"):
        SubclassClassifier().fit(packed, CLASSES)


def test_many_vectors_are_not_copied_and_are_compared_in_single_precision(monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(300, 40)) + np.eye(40)[np.arange(300) % 3] * 20
    data = read_table(pd.DataFrame({"vector": list(vectors)}), label=False)
    in_full = explore(data)
    labels = in_full.labels
    monkeypatch.setattr("subsplit.core.encoding.CELLS_AT_ONCE", 1000)
    study = explore(data)
    assert study.space().points.dtype == np.float32
    assert np.shares_memory(study.space().encoded, data.X.to_numpy())
    assert np.array_equal(study.space().encoded, vectors)
    assert study.labels.equals(labels)
    assert explore(data, view="best").stability() is not None
    assert study.check().grade == in_full.check().grade


def test_a_table_is_encoded_and_described_alike_in_small_parts(monkeypatch):
    data = load_sample("heart")
    whole = explore(data)
    points, effects = whole.space().points, whole.profile(0).effects
    monkeypatch.setattr("subsplit.core.encoding.CELLS_AT_ONCE", 700)
    assert np.allclose(explore(data).space().points, points)
    pd.testing.assert_frame_equal(explore(data).profile(0).effects, effects, check_dtype=False)
