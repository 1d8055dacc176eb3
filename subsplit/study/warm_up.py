"""Compiling ahead of need. numba keeps the results on disk, so each install does this once."""

import numpy as np

from subsplit.core.c50 import TRIALS, C50Classifier
from subsplit.core.classifier import SubclassClassifier
from subsplit.groups import projection
from subsplit.tables.shapes import make_shape

SMALL_MAP = 300


def compile_trees() -> None:
    data = make_shape("moons", size=100, noise=1.0)
    for trials in (1, TRIALS):
        model = SubclassClassifier(C50Classifier(trials), random_state=0)
        model.fit(data.X, data.y).predict(data.X)


def compile_umap(rows: int = SMALL_MAP) -> None:
    """A map of over 1,024 rows compiles what small ones need, and the code of a coarser start."""
    points = np.random.default_rng(0).normal(size=(rows, 5))
    projection.umap(points, projection.NEIGHBOURS, projection.MIN_DISTANCE)
