"""The learners that have a name in the dashboard, and the recommended set-up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from subsplit.core.c50.estimator import TRIALS, C50Classifier
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.errors import require_choice
from subsplit.core.kernel_svm import KernelSVM


class RadialBasis(TransformerMixin, BaseEstimator):
    """An RBF network's hidden layer: a Gaussian at each k-means centre, found without labels."""

    def __init__(self, n_centres: int = 20, random_state: Any = None) -> None:
        self.n_centres = n_centres
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        k = min(self.n_centres, len(np.unique(X[:10_000], axis=0)))
        self.centres_ = KMeans(k, n_init=1, random_state=self.random_state).fit(X).cluster_centers_
        self.gamma_ = 1 / (X.var(axis=0).sum() or 1.0)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return rbf_kernel(X, self.centres_, gamma=self.gamma_)


def boosted_tree() -> C50Classifier:
    return C50Classifier(TRIALS)


def logistic() -> Pipeline:
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def linear_svm() -> Pipeline:
    return make_pipeline(StandardScaler(), LinearSVC(dual=False))


def small_network() -> Pipeline:
    network = MLPClassifier((8,), solver="lbfgs", alpha=1.0, max_iter=1000, tol=1e-3)
    return make_pipeline(StandardScaler(), network)


def random_forest() -> RandomForestClassifier:
    return RandomForestClassifier(n_estimators=50)


def output_codes() -> OutputCodeClassifier:
    return OutputCodeClassifier(C50Classifier(), code_size=5)


def rbf_network() -> Pipeline:
    return make_pipeline(StandardScaler(), RadialBasis(), logistic())


def blend() -> VotingClassifier:
    parts = [("trees", boosted_tree()), ("logistic", logistic())]
    return VotingClassifier(parts, voting="soft")


def kernel_svm() -> Pipeline:
    return make_pipeline(StandardScaler(), KernelSVM(C=4.0, sharpness=4.0))


def trio() -> VotingClassifier:
    """Its weights, and its SVM's constants, were chosen on the 49 tables in docs/results.md."""
    parts = [("trees", boosted_tree()), ("logistic", logistic()), ("svm", kernel_svm())]
    return VotingClassifier(parts, voting="soft", weights=[2, 1, 1])


@dataclass(frozen=True)
class Learner:
    label: str
    """Its part of a scheme's name, as in "boosted, weighted vote"."""
    title: str
    """Its line in a menu."""
    make: Callable[[], BaseEstimator]


LEARNERS = {
    "tree": Learner("plain", "Plain C5.0", C50Classifier),
    "boosted": Learner("boosted", "Boosted C5.0", boosted_tree),
    "logistic": Learner("logistic regression", "Logistic regression", logistic),
    "bayes": Learner("naive Bayes", "Naive Bayes", GaussianNB),
    "svm": Learner("linear SVM", "Linear SVM", linear_svm),
    "forest": Learner("random forest", "Random forest", random_forest),
    "ecoc": Learner("output codes", "Error-correcting output codes", output_codes),
    "rbf": Learner("RBF network", "RBF network", rbf_network),
    "blend": Learner("trees with logistic", "Trees with logistic", blend),
    "trio": Learner("trees, logistic and SVM", "Trees, logistic and RBF SVM", trio),
}
LEAF_MODELS = {
    "logistic": LEARNERS["logistic"],
    "svm": LEARNERS["svm"],
    "network": Learner("small neural network", "Small neural network", small_network),
}


def make_learner(name: str) -> BaseEstimator:
    """Make one of the dashboard's learners, to pass as an `estimator`.

    >>> make_learner("boosted")
    C50Classifier(trials=10)
    """
    learners = LEARNERS | LEAF_MODELS
    require_choice("learner", name, learners)
    return learners[name].make()


def recommended_classifier(random_state: Any = None) -> SubclassClassifier:
    """Return one fixed set-up, the same for every data set. docs/results.md says how it does."""
    return SubclassClassifier(trio(), [1, 1, 2, 3, 4], voting="soft", random_state=random_state)
