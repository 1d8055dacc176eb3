"""What the estimators promise as scikit-learn classifiers."""

import pickle

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from subsplit import C50Classifier, SubclassClassifier, SubspaceTreeClassifier, load_sample
from subsplit.core.kernel_svm import KernelSVM


@parametrize_with_checks(
    [
        C50Classifier(),
        C50Classifier(10),
        SubclassClassifier(),
        SubspaceTreeClassifier(),
        KernelSVM(),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "name", "values"),
    [
        (C50Classifier(), "trials", [1, 5]),
        (SubclassClassifier(random_state=0), "n_subclusters", [1, 2]),
        (SubspaceTreeClassifier(), "structure_weight", [0, 0.5]),
    ],
)
def test_grid_search_over_a_pipeline_and_pickle(estimator, name, values):
    wine = load_sample("wine")
    pipeline = make_pipeline(StandardScaler(), estimator)
    search = GridSearchCV(pipeline, {f"{pipeline.steps[1][0]}__{name}": values}, cv=3).fit(
        wine.X, wine.y
    )
    assert search.best_score_ > 0.8
    assert np.array_equal(
        pickle.loads(pickle.dumps(search)).predict_proba(wine.X), search.predict_proba(wine.X)
    )
