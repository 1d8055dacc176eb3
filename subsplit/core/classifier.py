"""Japkowicz's method: split the classes, learn the subclasses, vote."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from subsplit.core.c50.estimator import TRIALS, C50Classifier
from subsplit.core.c50.sorting import sort_rows
from subsplit.core.encoding import Space, as_table, require_two_classes
from subsplit.core.errors import require_choice
from subsplit.core.sampling import child_seed, draw_seed, seeded
from subsplit.core.subclasses import Version, find_versions
from subsplit.core.voting import RULES, Ballots, cast


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Learns its own imputing and one-hot encoding, and predicts its most probable class."""

    def _learn_space(self, X: Any, y: Any, scale: bool, **roles: Sequence[str]) -> Space:
        table = as_table(X)
        validate_data(self, table, y, skip_check_array=True)
        space = Space.learn(table, y, scale, **roles)
        require_two_classes(space.classes)
        self.classes_ = space.classes
        self.encoder_ = space.encoder
        return space

    def _encode(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table = as_table(X)
        validate_data(self, table, skip_check_array=True, reset=False)
        return self.encoder_.encode(table)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def probabilities(learner: BaseEstimator, encoded: np.ndarray, n_labels: int) -> np.ndarray:
    """Rows × labels, for a learner trained on some of the labels 0, 1, 2...

    A learner without probabilities is certain.
    """
    if not hasattr(learner, "predict_proba"):
        return (learner.predict(encoded)[:, None] == np.arange(n_labels)).astype(np.float64)
    chances = np.zeros((len(encoded), n_labels))
    chances[:, learner.classes_] = learner.predict_proba(encoded)
    return chances


class SubclassClassifier(TableClassifier):
    """Supervised learning with unsupervised output separation (Japkowicz).

    It takes arrays or DataFrames, with missing values and categorical columns.

    Parameters
    ----------
    estimator : the classifier that learns each version's subclasses. None is boosted C5.0.
    n_subclusters : k for every class, `{class: k}`, or "auto". A list of those gives one to each
        version. A class with k = 1, or not named, stays whole.
    n_versions : how many times the classes are split, each from another random start.
    voting : "unweighted", "weighted" by certainty, or "soft" (probabilities added up).
    scale : standardise the features for clustering. False is the paper's set-up.
    random_state : seeds the clustering, and an `estimator` that has no seed of its own.
    n_jobs : versions to train at once. It never changes the result.
    clusterer : "kmeans", "gmm" (Gaussian mixture), or "hdbscan", which finds its own k for each
        class whose k is above 1.
    cluster_on : the names of the columns to cluster on. Empty means all. The learner sees all.
    embedding : the names of an embedding's columns. Rows are clustered by the angles between their
        vectors, which `scale` leaves alone, and by no other column unless `cluster_on` names it.

    Attributes
    ----------
    classes_ : the classes, sorted.
    versions_ : for each version, its `subclasses` (one for each training row), and their `parents`
        and `centres`.
    estimators_ : each version's fitted classifier.
    notes_ : what could not be done as asked.

    Examples
    --------
    >>> X = [[0], [1], [2], [10], [11], [12], [20], [21], [22]]
    >>> y = ["end"] * 3 + ["middle"] * 3 + ["end"] * 3
    >>> model = SubclassClassifier(n_subclusters={"end": 2}, random_state=0).fit(X, y)
    >>> model.predict([[1], [11], [21]]).tolist()
    ['end', 'middle', 'end']
    >>> model.vote([[11]]).votes.tolist()
    [[1, 1, 1, 1, 1]]
    """

    # For models that were pickled without them.
    cluster_on: Sequence[str] = ()
    embedding: Sequence[str] = ()

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        n_subclusters: Any = 3,
        n_versions: int = 5,
        voting: str = "weighted",
        scale: bool = True,
        random_state: Any = None,
        n_jobs: int | None = None,
        *,
        clusterer: str = "kmeans",
        cluster_on: Sequence[str] = (),
        embedding: Sequence[str] = (),
    ) -> None:
        self.estimator = estimator
        self.n_subclusters = n_subclusters
        self.n_versions = n_versions
        self.voting = voting
        self.scale = scale
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.clusterer = clusterer
        self.cluster_on = cluster_on
        self.embedding = embedding

    def fit(self, X: Any, y: Any, *, groups: Any = None) -> Self:
        """Where k is "auto", rows with the same value in `groups` count once in finding it."""
        require_choice("voting", self.voting, RULES)
        space = self._learn_space(
            X, y, self.scale, cluster_on=self.cluster_on, embedding=self.embedding
        )
        seed = draw_seed(self.random_state)

        # 1. Split each class into subclasses, once for each version.
        self.versions_, self.notes_ = find_versions(
            space, self.n_subclusters, self.n_versions, self.clusterer, seed, groups
        )
        # 2. For each version, train a classifier to tell its subclasses apart.
        learner = C50Classifier(TRIALS) if self.estimator is None else self.estimator
        self.estimators_ = _train(learner, space.encoded, self.versions_, seed, self.n_jobs)
        # 3. The versions vote on each new row's class, in `vote`.
        return self

    def vote(self, X: Any) -> Ballots:
        """Return each version's vote, subclass and certainty for each row."""
        encoded = self._encode(X)
        chances = []
        for learner, version in zip(self.estimators_, self.versions_, strict=True):
            if type(learner) is C50Classifier:  # The rows are checked already.
                chances.append(learner._probabilities(encoded))
            else:
                chances.append(probabilities(learner, encoded, len(version.parents)))
        parents = [version.parents for version in self.versions_]
        return cast(chances, parents, len(self.classes_))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the tally, scaled to sum to 1."""
        tally = self.vote(X).tally(self.voting)
        return tally / tally.sum(axis=1, keepdims=True)


def _train(
    learner: BaseEstimator, X: np.ndarray, versions: list[Version], seed: int, n_jobs: int | None
) -> list[BaseEstimator]:
    """Fit a copy of the learner to each version's subclasses."""
    if type(learner) is C50Classifier:
        return _train_trees(learner, X, versions, n_jobs)
    if (X[0] == X).all():  # Some learners fail on constants.
        learner = DummyClassifier()

    def train(at: int) -> BaseEstimator:
        return seeded(learner, child_seed(seed, at)).fit(X, versions[at].subclasses)

    return _map(train, range(len(versions)), n_jobs)


def _train_trees(
    learner: C50Classifier, X: np.ndarray, versions: list[Version], n_jobs: int | None
) -> list[BaseEstimator]:
    """The same, faster: all versions share one sort, and equal versions share their trees."""
    rows = sort_rows(X)

    def train(version: Version) -> BaseEstimator:
        trees = C50Classifier(learner.trials, learner.confidence, learner.min_cases)
        return trees._fit_sorted(rows, version.subclasses, np.arange(len(version.parents)))

    distinct = {version.subclasses.tobytes(): version for version in versions}
    trained = dict(zip(distinct, _map(train, distinct.values(), n_jobs), strict=True))
    return [trained[version.subclasses.tobytes()] for version in versions]


def _map(function: Callable[[Any], Any], items: Iterable[Any], n_jobs: int | None) -> list[Any]:
    if n_jobs is None:
        return [function(item) for item in items]
    return Parallel(n_jobs, require="sharedmem")(delayed(function)(item) for item in items)


def without_subclasses(estimator: BaseEstimator | None) -> SubclassClassifier:
    """Wrap a classifier so that it sees the same imputed, encoded columns and nothing more."""
    return SubclassClassifier(estimator, n_subclusters=1, n_versions=1, voting="soft", scale=False)
