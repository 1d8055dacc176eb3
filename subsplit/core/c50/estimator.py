"""C5.0 as a scikit-learn classifier."""

import copy
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from subsplit.core.c50.boosting import boost
from subsplit.core.c50.pruning import normal_deviate
from subsplit.core.c50.sorting import SortedRows, sort_rows
from subsplit.core.c50.tree import add_up_votes, find_leaves
from subsplit.core.errors import DataError, require_whole

TRIALS = 10
"""The trees in a boosted tree, wherever subsplit boosts. The paper does not give its own number."""


class C50Classifier(ClassifierMixin, BaseEstimator):
    """A C5.0 decision tree on complete numeric features, boosted if `trials` is above 1.

    Parameters
    ----------
    trials : the most trees to grow. Boosting stops early when it stops helping.
    confidence : between 0 and 1. Lower values prune harder.
    min_cases : the least weight on either side of a cut.

    Attributes
    ----------
    classes_ : the labels, sorted.
    trees_ : each tree that was kept, as an array of nodes.

    Examples
    --------
    >>> tree = C50Classifier().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb"))
    >>> tree.predict([[2.5], [7.5]]).tolist()
    ['a', 'b']
    """

    classes_: np.ndarray
    _nodes: np.ndarray
    _roots: np.ndarray
    _leaf_scores: np.ndarray

    def __init__(self, trials: int = 1, confidence: float = 0.25, min_cases: int = 2) -> None:
        self.trials = trials
        self.confidence = confidence
        self.min_cases = min_cases

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        return self._fit_sorted(sort_rows(X), codes, classes)

    def _fit_sorted(self, rows: SortedRows, codes: np.ndarray, classes: np.ndarray) -> Self:
        """Fit on rows that are already checked and sorted, as all versions of one fit are."""
        require_whole("trials", self.trials, 1)
        require_whole("min_cases", self.min_cases, 1)
        if not isinstance(self.confidence, Real) or not 0 < float(self.confidence) < 1:
            raise DataError(f"confidence must lie between 0 and 1, not {self.confidence!r}.")
        self.classes_ = classes
        self.n_features_in_ = rows.X.shape[1]
        self._nodes, self._roots = boost(
            rows,
            codes.astype(np.uint32),
            len(classes),
            int(self.trials),
            float(self.min_cases),
            float(self.confidence),
            normal_deviate(self.confidence),
        )
        cells = find_leaves(self._nodes, rows.X) * len(classes) + codes
        first_size = self._roots[1] if len(self._roots) > 1 else len(self._nodes)
        counts = np.bincount(cells, minlength=first_size * len(classes)).reshape(first_size, -1)
        self._leaf_scores = counts + counts.sum(axis=0) / len(codes)  # For the first tree alone.
        return self

    def _unboosted(self) -> Self:
        """Return the plain tree without fitting: it is the first boosted one."""
        plain = copy.copy(self)
        plain.trials = 1
        plain._roots = self._roots[:1]
        plain._nodes = self._nodes[: len(self._leaf_scores)]
        return plain

    @property
    def trees_(self) -> list[np.ndarray]:
        return np.split(self._nodes, self._roots[1:])

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._probabilities(validate_data(self, X, dtype=np.float64, reset=False))

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        X = np.require(X, requirements=["C", "W"])  # Another layout would compile again.
        nodes, roots = (np.require(part, requirements="W") for part in (self._nodes, self._roots))
        if len(roots) == 1:
            scores = self._leaf_scores[find_leaves(nodes, X)]
        else:
            scores = add_up_votes(nodes, roots, X, len(self.classes_))
        return scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
