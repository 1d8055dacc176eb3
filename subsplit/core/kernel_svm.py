"""A support vector machine that gives probabilities, and stays quick on a big table."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils import gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from subsplit.core.sampling import stratified_rows

MIN_ROWS_PER_LABEL = 10
BATCH_SIZE = 500


class KernelSVM(ClassifierMixin, BaseEstimator):
    """An RBF SVM for each label against the rest, and a softmax over their scores.

    It learns from a stratified sample of about `max_rows`, with scikit-learn's default gamma.
    `C` is the cost of an error, and scores are multiplied by `sharpness` before the softmax.
    The machines share one kernel matrix, so scoring is a matrix product however many they are.

    >>> KernelSVM().fit([[0], [1], [5], [6]], ["low", "low", "high", "high"]).predict([[7]]).item()
    'high'
    """

    def __init__(self, *, C: float = 1.0, sharpness: float = 2.0, max_rows: int = 2_000) -> None:
        self.C = C
        self.sharpness = sharpness
        self.max_rows = max_rows

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        sample = stratified_rows(codes, self.max_rows, MIN_ROWS_PER_LABEL)
        X = X[sample]
        codes = codes[sample]
        self.gamma_ = 1 / (X.shape[1] * X.var() or 1.0)
        kernel = rbf_kernel(X, gamma=self.gamma_)
        n_labels = len(self.classes_)
        weights = np.zeros((len(X), n_labels))
        self.intercepts_ = np.zeros(n_labels)
        for code in range(n_labels):
            machine = SVC(C=self.C, kernel="precomputed").fit(kernel, codes == code)
            weights[machine.support_, code] = machine.dual_coef_[0]
            self.intercepts_[code] = machine.intercept_[0]
        supports = weights.any(axis=1)
        self.vectors_ = X[supports]
        self.weights_ = weights[supports]
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        scores = [
            rbf_kernel(X[rows], self.vectors_, gamma=self.gamma_) @ self.weights_
            for rows in gen_batches(len(X), BATCH_SIZE)
        ]
        return softmax(self.sharpness * (np.vstack(scores) + self.intercepts_), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
