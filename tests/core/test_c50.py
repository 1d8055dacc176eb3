from functools import cache
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from subsplit import C50Classifier, DataError, load_sample
from subsplit.core.c50.pruning import normal_deviate, surcharge
from subsplit.core.c50.screening import screen, screened_offers
from subsplit.core.c50.sorting import MOST_PLAIN_ROWS, UNIT, Node, sort_rows
from subsplit.core.c50.splitting import OFFER, plain_offers
from subsplit.core.c50.tree import LEAF, find_leaves
from subsplit.core.compiling import OPTIONS

FIVE = ["haberman", "ionosphere", "pima", "sonar", "wdbc"]


@cache
def agreement(trials, column):
    """Over the 15 problems: the share of equal predictions, and of equal certainties."""
    same, certain = [], []
    for name in FIVE:
        X = load_sample(name).X.to_numpy(float)
        real = pd.read_csv(Path(__file__).parents[1] / "fixtures" / f"c50_{name}.csv")
        for target in ("class", "sub3", "sub5"):
            y, ours, certainty = real[target].to_numpy(), np.empty(len(X)), np.empty(len(X))
            for fold in range(10):
                held = (real["fold"] == fold).to_numpy()
                tree = C50Classifier(trials).fit(X[~held], y[~held])
                ours[held], certainty[held] = (
                    tree.predict(X[held]),
                    tree.predict_proba(X[held]).max(1),
                )
            same.append(np.mean(ours == real[f"{target}_{column}"]))
            certain.append(np.mean(abs(certainty - real[f"{target}_tree_certainty"]) < 0.003))
    return np.mean(same), np.mean(certain)


def test_the_tree_agrees_with_real_c50():
    predictions, certainties = agreement(1, "tree")
    print(f"tree: {predictions:.1%} the same")
    assert predictions >= 0.97
    assert certainties >= 0.9


def test_boosting_agrees_with_real_c50():
    print(f"boosted: {agreement(10, 'boosted')[0]:.1%} the same")
    assert agreement(10, "boosted")[0] >= 0.90


def test_a_planted_tree_is_recovered():
    X = np.random.default_rng(0).random((400, 4))
    y = np.where(X[:, 2] > 0.6, 2, X[:, 0] > 0.3)
    [nodes] = C50Classifier().fit(X, y).trees_
    cuts = nodes[nodes["feature"] != LEAF]
    assert cuts["feature"].tolist() == [2, 0]
    assert cuts["threshold"] == pytest.approx([0.6, 0.3], abs=0.02)
    assert all(cut["threshold"] in X[:, cut["feature"]] for cut in cuts)


@given(st.integers(0, 999), st.integers(1, 80), st.integers(1, 5), st.integers(1, 6))
def test_children_partition_their_parent(seed, n_rows, width, n_labels):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, width)).round(seed % 3)
    y = (np.abs(X[:, 0] * 2 + rng.random(n_rows)) % n_labels).astype(int)
    model = C50Classifier(5).fit(X, y)
    nodes = model.trees_[0]
    leaves, cuts = nodes["feature"] == LEAF, nodes[nodes["feature"] != LEAF]
    assert np.all(
        cuts["weight"] == nodes["weight"][cuts["left"]] + nodes["weight"][cuts["left"] + 1]
    )
    assert np.all(
        np.bincount(find_leaves(nodes, X), minlength=len(nodes))[leaves] == nodes["weight"][leaves]
    )
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)


@given(st.integers(0, 9999), st.integers(1, 400), st.integers(1, 12), st.integers(1, 9))
def test_histograms_grow_exactly_the_trees_of_the_plain_search(seed, n_rows, n_values, n_labels):
    rng = np.random.default_rng(seed)
    ratings = rng.integers(n_values, size=(n_rows, 3))
    one_hot = np.eye(3)[rng.integers(3, size=n_rows)]
    X = np.column_stack([ratings, one_hot, -ratings[:, 0], rng.normal(size=n_rows).round(seed % 3)])
    y = (ratings[:, 0] + one_hot[:, 0] + rng.integers(1 + seed % 4, size=n_rows)) % n_labels
    assert_same_trees_by_either_search(X, y.astype(int))


def test_histograms_grow_exactly_the_same_trees_on_the_digits():
    digits = load_sample("digits")
    X = digits.X.to_numpy(float)
    assert len(sort_rows(X).few_valued) == 64
    assert_same_trees_by_either_search(X, np.unique(digits.y, return_inverse=True)[1])


@pytest.mark.parametrize("decimals", [0, 1, 5])
def test_screening_grows_exactly_the_same_trees(decimals):
    X = load_sample("wdbc").X.to_numpy(float)
    X = (X / X.std(axis=0)).round(decimals)
    y = (X[:, 0] + X[:, 1] + np.random.default_rng(0).random(len(X))).astype(int) % 4
    assert_same_trees_by_either_search(X, y)


@given(st.integers(0, 9999), st.sampled_from([101, 700, 12_000]), st.integers(2, 9))
def test_screening_skips_rows_but_never_a_best_cut(seed, n_rows, n_labels):
    rng = np.random.default_rng(seed)
    y = rng.choice(n_labels, n_rows, p=rng.dirichlet(np.ones(n_labels))).astype(np.uint32)
    y[:n_labels] = range(n_labels)
    X = rng.normal(size=(n_rows, 8)) + y[:, None] * [0, 0, 0, 0, 0.1, 0.3, 1, 9]
    rows = sort_rows(X.round(1 + seed % 4))
    spread = rng.lognormal(0, seed % 3, n_rows)
    weights = np.ceil(spread / spread.mean() * UNIT).astype(np.int64)
    totals = np.bincount(y, weights).astype(np.int64)
    node = Node(rows.keys, 0, n_rows, y, weights, totals, totals.sum(), 2 * UNIT)
    features = np.arange(8, dtype=np.uint64)
    screened, walked = np.zeros((2, 8), OFFER)
    blocks = search_both_ways(rows, node, features, screened, walked)
    assert screened["place"].tolist() == walked["place"].tolist()
    assert screened["gain"] == pytest.approx(walked["gain"], abs=1e-9)
    assert not blocks.is_promising.all()


@numba.njit(**OPTIONS)
def search_both_ways(rows, node, features, screened, walked):
    blocks = screen(rows, node, features)
    screened_offers(rows, node, features, blocks, screened)
    plain_offers(rows, node, features, walked)
    return blocks


def assert_same_trees_by_either_search(X, y):
    """The plain search in every node, against the shortcuts as shipped and wherever they can go."""
    rows = sort_rows(X)
    choices = [rows._replace(most_plain_rows=len(X)), rows]
    for n_counted in (0, X.shape[1] // 2, X.shape[1]):
        few, many = np.split(rows.features, [n_counted])
        choices.append(rows._replace(few_valued=few, many_valued=many, most_plain_rows=0))
    models = [C50Classifier(10)._fit_sorted(each, y, np.arange(y.max() + 1)) for each in choices]
    assert len({model._nodes.tobytes() for model in models}) == 1


@pytest.mark.parametrize("seed", range(5))
def test_the_plain_search_offers_the_cut_of_highest_gain_by_the_textbook(seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(30, dtype=np.uint32) % 3)
    x = (y + rng.normal(size=30)).round(1)
    rows = sort_rows(x[:, None])
    totals = np.bincount(y) * UNIT
    node = Node(rows.keys, 0, 30, y, np.full(30, UNIT), totals, 30 * UNIT, 2 * UNIT)
    offers = np.zeros(1, OFFER).view(np.recarray)
    plain_offers(rows, node, rows.features, offers)

    def bits(labels):
        return len(labels) * entropy(np.bincount(labels), base=2)

    cuts = [cut for cut in np.unique(x) if 2 <= (x <= cut).sum() <= 28]
    gains = [bits(y) - bits(y[x <= cut]) - bits(y[x > cut]) for cut in cuts]
    assert rows.values[0, offers[0].place] == cuts[np.argmax(np.round(gains, 6))]
    assert offers[0].bits == pytest.approx(max(gains))


def test_small_nodes_take_no_shortcut():
    """Here the shortcuts are given no features, so only the plain search can cut."""
    for n_rows, n_nodes in ((MOST_PLAIN_ROWS, 3), (MOST_PLAIN_ROWS + 1, 1)):
        rows = sort_rows(np.arange(n_rows)[:, None])
        rows = rows._replace(many_valued=rows.features[:0])
        model = C50Classifier()._fit_sorted(rows, np.arange(n_rows) > 9, np.arange(2))
        assert len(model.trees_[0]) == n_nodes


def test_certainty_is_smoothed_by_the_training_share():
    tree = C50Classifier().fit(np.arange(10)[:, None], [0] * 6 + [1] * 4)
    assert tree.predict_proba([[0]])[0] == pytest.approx([(6 + 0.6) / 7, 0.4 / 7])


def test_the_pessimistic_charge():
    assert normal_deviate(0.25) == pytest.approx(0.6925)
    assert surcharge(6.0, 0.0, 0.25, 0.6925) == pytest.approx(
        6 * 0.206, abs=0.01
    )  # Quinlan's U(0, 6).
    assert surcharge(2.0, 1.6, 0.25, 0.6925) == pytest.approx(0.67 * 0.4)


def test_boosting_stops_when_the_first_tree_is_perfect():
    assert len(C50Classifier(10).fit(np.arange(20)[:, None], np.arange(20) > 9).trees_) == 1


@pytest.mark.parametrize("bad", [{"trials": 0}, {"confidence": 1.5}, {"min_cases": 0.5}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(DataError, match=next(iter(bad))):
        C50Classifier(**bad).fit([[0], [1]], [0, 1])
