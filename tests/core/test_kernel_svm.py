"""The RBF SVM, and the learners that hold it."""

import numpy as np
from scipy.special import softmax
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from subsplit import load_sample, make_learner
from subsplit.core.kernel_svm import KernelSVM


def test_its_probabilities_are_a_softmax_of_scikit_learns_scores():
    wine = load_sample("wine")
    X = scale(wine.X)
    scores = OneVsRestClassifier(SVC(C=4)).fit(X, wine.y).decision_function(X)
    ours = KernelSVM(C=4, sharpness=3).fit(X, wine.y).predict_proba(X)
    assert np.allclose(ours, softmax(3 * scores, axis=1), atol=0.01)


def test_a_big_table_is_sampled_without_losing_a_rare_label():
    y = np.repeat([0, 1, 2], [2500, 2490, 10])
    X = np.random.default_rng(0).normal(size=(5000, 2)) + np.array([0, 0.5, 12])[y, None]
    model = KernelSVM(max_rows=200).fit(X, y)
    assert len(model.vectors_) <= 200
    assert (model.predict(X[y == 2]) == 2).all()


def test_blend_keeps_its_meaning():
    blend = make_learner("blend")
    assert ([name for name, _ in blend.estimators], blend.weights) == (["trees", "logistic"], None)
