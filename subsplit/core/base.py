"""What the two classifiers that take whole tables have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from subsplit.core.encoding import Space, as_table


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Learns its own imputing and one-hot encoding, and predicts its most probable class."""

    def _learn_space(self, X: Any, y: Any, scale: bool, cluster_on: Sequence[str] = ()) -> Space:
        table = as_table(X)
        validate_data(self, table, y, skip_check_array=True)
        space = Space.learn(table, y, scale, tuple(cluster_on))
        self.classes_ = space.classes
        self.encoder_ = space.encoder
        return space

    def _encode(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table = as_table(X)
        validate_data(self, table, skip_check_array=True, reset=False)
        return self.encoder_.encode(table)

    def predict_proba(self, X: Any) -> np.ndarray:
        raise NotImplementedError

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
