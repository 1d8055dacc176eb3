import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from charts.trees import c50_diagram
from subsplit import (
    C50Classifier,
    DataError,
    SubclassClassifier,
    load_sample,
    make_learner,
    make_shape,
    recommended_classifier,
)
from subsplit.core import kmeans
from subsplit.core.encoding import Encoder, Space
from subsplit.core.kmeans import overlaps
from subsplit.core.learners import LEARNERS
from subsplit.core.subclasses import find_versions
from subsplit.core.voting import cast
from subsplit.study.tallies import UNDECIDED, count
from widgets.ballot import worked_sums
from work.stages import lloyd_steps, replay

SONAR, LUMPS = load_sample("sonar"), make_shape("lumps", noise=0.1)


def worked_example():
    """Two subclasses a class. Three unsure versions say yes; two sure ones, no."""
    rows = [
        [0.20, 0.20, 0.50, 0.10],
        [0.30, 0.25, 0.05, 0.40],
        [0.30, 0.30, 0.35, 0.05],
        [0.90, 0.00, 0.10, 0.00],
        [0.10, 0.80, 0.05, 0.05],
    ]
    return cast([np.array([row]) for row in rows], [np.array([0, 0, 1, 1])] * 5, 2)


def test_the_papers_formulas_on_a_worked_example():
    ballots = worked_example()
    assert ballots.votes.tolist() == [[1, 1, 1, 0, 0]]
    assert ballots.subclasses.tolist() == [[1, 2, 1, 1, 2]]
    assert np.diff(ballots.tally("unweighted")).item() == 1 + 1 + 1 - 1 - 1
    assert np.diff(ballots.tally("weighted")).item() == pytest.approx(0.5 + 0.4 + 0.35 - 0.9 - 0.8)
    assert ballots.tally("soft")[0] == pytest.approx([3.35, 1.65])
    assert [ballots.winners(rule).item() for rule in ("unweighted", "weighted", "soft")] == [
        1,
        0,
        0,
    ]
    assert worked_sums(ballots, "weighted", 0) == {
        0: "0.900 + 0.800 = 1.700",
        1: "0.500 + 0.400 + 0.350 = 1.250",
    }


def test_a_tie_is_undecided_until_all_have_voted_and_then_goes_to_the_first_class():
    ballots = cast([np.array([[0.0, 1.0]]), np.array([[1.0, 0.0]])] * 2, [np.array([0, 1])] * 4, 2)
    truth = np.array([1])
    assert [count(ballots, "weighted", truth, n).winners.item() for n in (1, 2, 3, 4)] == [
        1,
        UNDECIDED,
        1,
        0,
    ]


def test_margins_and_outvoted_versions():
    final = count(worked_example(), "unweighted", np.array([1]))
    assert final.margins().to_numpy().tolist() == [["3–2", 1, 1.0]]
    assert final.outvoted()["outvoted"].tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_k_means_matches_scikit_learn_from_the_same_start(seed):
    points = np.ascontiguousarray(SONAR.X)
    start = kmeans.random_start(points, 4, np.random.default_rng(seed))
    theirs = KMeans(4, init=start, n_init=1, tol=0).fit(points)
    labels, inertia = kmeans.settle(points, start.copy())
    assert np.array_equal(labels, theirs.labels_)
    assert inertia == pytest.approx(theirs.inertia_)
    assert np.array_equal(list(lloyd_steps(points, start))[-1][1], labels)


def test_each_class_gets_its_own_k_and_no_subclass_mixes_classes():
    model = SubclassClassifier(n_subclusters={"mine": 4, "rock": 1}, random_state=0).fit(
        SONAR.X, SONAR.y
    )
    for version in model.versions_:
        assert version.parents.tolist() == [0, 0, 0, 0, 1]
        assert np.array_equal(model.classes_[version.parents[version.subclasses]], SONAR.y)
        assert version.centres[4] == pytest.approx(SONAR.X[SONAR.y == "rock"].mean().to_numpy())


def test_versions_differ_and_are_numbered_by_largest_overlap():
    first, *others = SubclassClassifier(random_state=0).fit(SONAR.X, SONAR.y).versions_
    assert any((first.subclasses != other.subclasses).any() for other in others)
    for other in others:
        shared = overlaps(first.subclasses, other.subclasses)[:3, :3]
        assert all(np.trace(shared) >= np.trace(np.roll(shared, by, axis=0)) for by in (1, 2))


def test_one_class_k_leaves_the_other_class_alone_and_describing_matches_fitting():
    space, rock = Space.learn(SONAR.X, SONAR.y), (SONAR.y == "rock").to_numpy()
    fitted = SubclassClassifier(n_subclusters=3, random_state=4).fit(SONAR.X, SONAR.y).versions_[2]
    other = find_versions(space, {"mine": 5, "rock": 3}, 5, "kmeans", 4)[0][2]
    assert np.array_equal(
        fitted.numbers[fitted.subclasses][rock], other.numbers[other.subclasses][rock]
    )


def test_a_list_gives_each_version_its_own_k():
    plans = [1, {"A": 2, "B": 4}, "auto"]
    model = SubclassClassifier(None, plans, 3, random_state=0).fit(LUMPS.X, LUMPS.y)
    assert [np.bincount(v.parents).tolist() for v in model.versions_] == [[1, 1], [2, 4], [3, 3]]


def test_with_k_1_it_is_its_learner():
    ours = SubclassClassifier(n_subclusters=1, voting="soft").fit(SONAR.X, SONAR.y)
    assert np.allclose(
        ours.predict_proba(SONAR.X), C50Classifier(10).fit(SONAR.X, SONAR.y).predict_proba(SONAR.X)
    )


@pytest.mark.parametrize("learner", ["boosted", "forest"])
def test_the_seed_alone_decides_the_result(learner):
    def run(seed, n_jobs):
        model = SubclassClassifier(make_learner(learner), random_state=seed, n_jobs=n_jobs)
        return model.fit(SONAR.X[::2], SONAR.y[::2]).predict_proba(SONAR.X)

    assert np.array_equal(run(1, None), run(1, 2))
    assert not np.array_equal(run(1, None), run(2, None))


@pytest.mark.parametrize("labels", [("a", "b"), (True, False), (-5, 10**12), (1.0, 2.0)])
def test_any_label_type(labels):
    y = np.where(LUMPS.y == "A", *labels)
    predicted = SubclassClassifier(random_state=0).fit(LUMPS.X, y).predict(LUMPS.X)
    assert predicted.dtype == y.dtype
    assert np.mean(predicted == y) > 0.95


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_learns_lumps_once_they_are_split(name):
    model = SubclassClassifier(make_learner(name), 4, random_state=0).fit(
        LUMPS.X[:200], LUMPS.y[:200]
    )
    assert model.score(LUMPS.X[200:], LUMPS.y[200:]) > 0.9


def test_a_learner_without_probabilities_is_certain():
    model = SubclassClassifier(make_learner("svm"), random_state=0).fit(LUMPS.X, LUMPS.y)
    assert (model.vote(LUMPS.X).certainties == 1).all()


def test_a_linear_learner_needs_the_subclasses():
    def score(k):
        return cross_val_score(
            SubclassClassifier(LogisticRegression(), k, random_state=0), LUMPS.X, LUMPS.y
        ).mean()

    assert score(1) < 0.7 < 0.95 < score(3)


def test_other_clusterers():
    mixture = SubclassClassifier(clusterer="gmm", random_state=0).fit(LUMPS.X, LUMPS.y)
    density = SubclassClassifier(n_subclusters=2, clusterer="hdbscan", random_state=0).fit(
        LUMPS.X, LUMPS.y
    )
    for model in (mixture, density):
        assert np.bincount(model.versions_[0].subclasses).tolist() == [50] * 6
    noisy = make_shape("lumps", noise=0.5)
    first, *others = density.fit(noisy.X, noisy.y).versions_
    assert first.sizes.sum() == len(noisy.y)
    assert any((first.subclasses != other.subclasses).any() for other in others)


def test_gaps_and_categories(mixed):
    X, y = mixed
    model = recommended_classifier(0).fit(X, y)
    assert model.score(X, y) > 0.9
    strange = pd.DataFrame({"size": [np.nan, 3], "colour": ["red", "mauve"], "flag": [True, False]})
    assert model.predict(strange).tolist() == ["yes", "yes"]
    with pytest.raises(DataError, match="size"):
        model.predict(strange.assign(size="big"))


def test_encoding_fills_gaps_from_the_training_rows_only():
    encoder = Encoder.learn(
        pd.DataFrame({"n": [1, 2, 9, None], "c": ["b", "a", "b", None], "void": np.nan})
    )
    assert [str(feature) for feature in encoder.features] == ["n", "void", "c = b", "c = a"]
    new = pd.DataFrame({"n": [None, 50], "c": [None, "z"], "void": np.nan})
    assert encoder.encode(new).tolist() == [[2, 0, 1, 0], [50, 0, 0, 0]]


def test_k_above_the_distinct_rows_is_lowered_with_a_note():
    model = SubclassClassifier(n_subclusters=5).fit(
        [[0], [0], [1], [1], *[[n] for n in range(5, 11)]], list("aaaabbbbbb")
    )
    assert model.notes_ == ["“a” has too few distinct rows for k = 5, so k = 2 was used."]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_subclusters": 0}, "n_subclusters"),
        ({"n_subclusters": "best"}, "n_subclusters"),
        ({"n_subclusters": {"whale": 2}}, "whale"),
        ({"n_subclusters": [2, 3]}, "n_versions"),
        ({"voting": "loud"}, "voting"),
        ({"clusterer": "magic"}, "clusterer"),
    ],
)
def test_a_bad_setting_is_named(options, cause):
    with pytest.raises(DataError, match=cause):
        SubclassClassifier(**options).fit(SONAR.X, SONAR.y)


def test_a_rows_path_ends_at_the_leaf_that_voted():
    model = SubclassClassifier(C50Classifier(), random_state=0).fit(SONAR.X, SONAR.y)
    ballots = model.vote(SONAR.X)
    for row in range(0, 208, 20):
        root = c50_diagram(model, 1, 0, SONAR.X.iloc[[row]], SONAR)
        leaf = [node for node in root.nodes() if node.taken][-1]
        assert leaf.certainty == pytest.approx(ballots.certainties[row, 1])
        assert leaf.conditions[0].startswith("band")
    assert root.rules()["rows"].sum() == 208


def test_the_playground_replays_the_first_versions_own_k_means():
    data = make_shape("moons")
    stages = replay(data, SubclassClassifier(random_state=3))
    first = stages.model.versions_[0]
    assert np.array_equal(stages.rounds[-1].subclasses, first.subclasses)
    assert np.allclose(stages.rounds[-1].centres, first.centres)
    assert all(
        np.isclose(stages.points, centre).all(axis=1).any() for centre in stages.rounds[0].centres
    )


def test_versions_that_are_alike_share_their_trees_and_no_others_do():
    data = load_sample("wdbc")
    model = SubclassClassifier(n_subclusters=[2, 3, 2], n_versions=3, scale=False, random_state=0)
    model.fit(data.X, data.y)
    assert model.estimators_[0] is model.estimators_[2]
    for version, trees in zip(model.versions_, model.estimators_, strict=True):
        alone = C50Classifier(10).fit(data.X.to_numpy(), version.subclasses)
        assert [t.tolist() for t in trees.trees_] == [t.tolist() for t in alone.trees_]
