"""Putting new rows into clusters that some other algorithm made, and the user then edited."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.linalg import orth
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from subsplit.core.sampling import deal_folds, stratified_rows
from subsplit.core.subclasses import means

MOST_ROWS = 5_000
LEAST_ROWS = 20
"""Of each cluster, however small its share of a big table."""
N_FOLDS = 10
NEIGHBOURS = 7
LIKE_KMEANS = 0.99
"""If this share of the rows lie nearest to their own cluster's centre, no other rule is tried."""

Learner = Callable[[np.ndarray, np.ndarray], Any]
"""Takes points and their clusters from 0, and returns a model with `predict_proba`."""


class NearestCentre:
    """The rule of k-means, with each column times its weight.

    The shares are those of equally wide Gaussians, so a row on a border gets one half.
    """

    def __init__(self, weights: np.ndarray, points: np.ndarray, labels: np.ndarray) -> None:
        self.weights = weights
        self.middle = points.mean(axis=0)
        points = (points - self.middle) * weights
        self.centres = means(points, labels)
        between = orth((self.centres - self.centres[0]).T)
        self.variance = np.square((points - self.centres[labels]) @ between).sum() + 1e-12
        self.variance /= len(points) * max(1, between.shape[1])

    def predict_proba(self, points: np.ndarray) -> np.ndarray:
        points = (points - self.middle) * self.weights
        squares = euclidean_distances(points, self.centres, squared=True)
        return softmax(-squares / (2 * self.variance), axis=1)


def _neighbours(points: np.ndarray, labels: np.ndarray) -> Any:
    model = KNeighborsClassifier(min(NEIGHBOURS, len(points)), weights="distance")
    return model.fit(points, labels)


def _linear(points: np.ndarray, labels: np.ndarray) -> Any:
    """Clusters have sharp borders, so the penalty is weak."""
    if not labels.any():
        return _neighbours(points, labels)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return make_pipeline(StandardScaler(), LogisticRegression(C=30)).fit(points, labels)


@dataclass(frozen=True)
class Placer:
    """It finds a row's cluster as that was made. Edits then apply as to the nearest known rows."""

    model: Any
    outcomes: list[Any]
    """For each cluster as made: what it is now or, if its rows were parted, a model of that."""
    n_clusters: int

    @classmethod
    def learn(cls, learner: Learner, points: np.ndarray, made: np.ndarray, now: np.ndarray) -> Self:
        made = np.unique(made, return_inverse=True)[1]
        outcomes = []
        for at in range(made.max() + 1):
            rows = np.flatnonzero(made == at)
            rows = rows[stratified_rows(now[rows], MOST_ROWS, LEAST_ROWS)]
            is_whole = np.ptp(now[rows]) == 0
            outcomes.append(int(now[rows[0]]) if is_whole else _neighbours(points[rows], now[rows]))
        return cls(learner(points, made), outcomes, now.max() + 1)

    def place(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's cluster, and its certainty."""
        as_made = self.model.predict_proba(points)
        shares = np.zeros((len(points), self.n_clusters))
        for share, outcome in zip(as_made.T, self.outcomes, strict=True):
            if isinstance(outcome, int):
                shares[:, outcome] += share
            else:
                shares[:, outcome.classes_] += share[:, None] * outcome.predict_proba(points)
        return shares.argmax(axis=1), shares.max(axis=1)


def best_placer(
    points: np.ndarray, units: np.ndarray, made: np.ndarray, now: np.ndarray, cases: np.ndarray
) -> tuple[Placer, float]:
    """Learn the rule that best gives held-out rows their own cluster, and say how often it does.

    Times `units`, the points are as measured. Rows with one code in `cases` share a fold.
    """
    sample = stratified_rows(now, MOST_ROWS, LEAST_ROWS)
    centres, fit = _best_centres(points, units, made, sample)
    learners = [centres] if fit >= LIKE_KMEANS else [centres, _linear, _neighbours]
    _, firsts, case_of = np.unique(cases[sample], return_index=True, return_inverse=True)
    folds = deal_folds(now[sample][firsts], N_FOLDS, np.random.default_rng(0))[case_of]
    hits = np.zeros((len(learners), N_FOLDS))
    for fold in np.unique(folds) if len(firsts) > 1 else ():
        known, held = sample[folds != fold], sample[folds == fold]
        for at, learner in enumerate(learners):
            placer = Placer.learn(learner, points[known], made[known], now[known])
            hits[at, fold] = (placer.place(points[held])[0] == now[held]).sum()
    best = learners[hits.sum(axis=1).argmax()]
    # Each fold is scored by the rule that the others choose, or the winner's luck would count.
    chosen = (hits.sum(axis=1, keepdims=True) - hits).argmax(axis=0)
    agreement = hits[chosen, range(N_FOLDS)].sum() / len(sample)
    rows = np.s_[:] if best is centres else sample
    return Placer.learn(best, points[rows], made[rows], now[rows]), agreement


def _best_centres(
    points: np.ndarray, units: np.ndarray, made: np.ndarray, sample: np.ndarray
) -> tuple[Learner, float]:
    """Try the scalings that people cluster on: ours, none, all columns standardised, and 0 to 1."""
    made = np.unique(made, return_inverse=True)[1]
    widths = points.std(axis=0), np.ptp(points, axis=0)
    scalings = [np.ones_like(units), units, *(1 / np.where(x > 0, x, np.inf) for x in widths)]
    fits = []
    for weights in scalings:
        shares = NearestCentre(weights, points, made).predict_proba(points[sample])
        fits.append(np.mean(shares.argmax(axis=1) == made[sample]))
    return partial(NearestCentre, scalings[np.argmax(fits)]), max(fits)
