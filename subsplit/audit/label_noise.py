"""A second opinion on every label, from an ensemble of learners that never saw its row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from subsplit.core.classifier import probabilities
from subsplit.core.encoding import Encoder, take
from subsplit.core.folds import Folds
from subsplit.core.kernel_svm import KernelSVM
from subsplit.core.leaks import join_cases
from subsplit.core.progress import Progress, in_parallel, silent
from subsplit.core.sampling import child_seed, stratified_rows
from subsplit.groups.rows import copy_codes

TRAINING_ROWS = 5_000
"""A fold's ensemble learns from a sample of this size, and then votes on all of the fold's rows."""
LEAST_OF_A_CLASS = 20
WIDEST_WHITENED = 300
SHRINKAGE = 0.05
FARTHEST = 100.0
"""A held-out value counts as no more standard deviations from the mean than this."""
FLOOR = 0.03
"""Added to every probability, so that no voter has a veto."""
NOISE = 0.1
"""The share of labels taken to be drawn at random, so that wrong ones hardly move the weights."""
PRIOR_WEIGHT = 1.5
"""What the weights add up to before any row is seen. Above 1, because the floor blunts votes."""
WEIGHING_ROWS = 3_000


@dataclass(frozen=True)
class Opinion:
    """What the ensemble made of each row. Classes are positions."""

    rows: np.ndarray
    """The positions of the rows that were voted on."""
    own_share: np.ndarray
    """The share of the vote for the row's label. NaN if no other fold has that class."""
    winners: np.ndarray
    n_folds: int


class Whitening(TransformerMixin, BaseEstimator):
    """Even out the spread within classes, so that correlated columns count once."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        within = X - pd.DataFrame(X).groupby(y).transform("mean").to_numpy()
        variances, axes = np.linalg.eigh(within.T @ within / len(X))
        self.matrix_ = axes / np.sqrt(variances + (SHRINKAGE * variances.mean() or 1.0))
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X @ self.matrix_


def voters(width: int, seed: int) -> list[BaseEstimator]:
    """Learners that make different mistakes."""
    learners = [
        LogisticRegression(max_iter=1000, tol=1e-3),
        ExtraTreesClassifier(n_estimators=50, random_state=seed),
        KernelSVM(),
    ]
    if width <= WIDEST_WHITENED:
        learners.append(make_pipeline(Whitening(), KernelSVM()))
    return learners


def fold_count(n_rows: int) -> int:
    """A small table needs nearly all of its rows to learn from. A big one has plenty to spare."""
    if n_rows <= 1_000:
        return 10
    return 5 if n_rows <= TRAINING_ROWS else 3


def second_opinion(
    X: pd.DataFrame,
    y: pd.Series,
    cases: np.ndarray | None,
    seed: int,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Opinion:
    cases = _with_copies(X, y, cases)
    folds = Folds.deal(X, y, fold_count(len(y)), random_state=seed, cases=cases)
    fold_of = folds.fold_of[0]
    codes = folds.codes
    width = len(Encoder.learn(take(folds.X, stratified_rows(codes, TRAINING_ROWS))).features)
    tasks = [(folds, fold, width) for fold in range(folds.n_folds)]
    parts = list(in_parallel(_vote_fold, tasks, n_jobs, progress))
    votes = np.empty((len(codes), *parts[0].shape[1:]), dtype=np.float32)
    for fold, part in enumerate(parts):
        votes[fold_of == fold] = part

    shares = pool(votes, codes, fold_of)
    own_share = shares[np.arange(len(codes)), codes]
    in_one_fold = pd.Series(fold_of).groupby(codes).nunique().to_numpy() == 1
    own_share[in_one_fold[codes]] = np.nan
    return Opinion(np.arange(len(codes)), own_share, shares.argmax(axis=1), folds.n_folds)


def _with_copies(X: pd.DataFrame, y: pd.Series, cases: np.ndarray | None) -> np.ndarray | None:
    """Join copies to the cases that share a fold, or a wrong label would vouch for itself."""
    copies = pd.Series(copy_codes(Encoder.learn(X).encode(X)))
    labels = pd.Series(y.to_numpy())
    is_learnable = copies.groupby(labels).nunique() > 1
    if copies.is_unique or is_learnable.sum() < 2:
        return cases
    return copies.to_numpy() if cases is None else join_cases(copies.to_numpy(), cases)


def _vote_fold(folds: Folds, fold: int, width: int) -> np.ndarray:
    """Return the fold's rows × classes × voters. All that is learned comes from the other folds."""
    held = folds.fold_of[0] == fold
    rest = np.flatnonzero(~held)
    rest = rest[stratified_rows(folds.codes[rest], TRAINING_ROWS, LEAST_OF_A_CLASS)]
    known = take(folds.X, rest)
    encoder = Encoder.learn(known)
    train = encoder.encode(known)
    test = encoder.encode(take(folds.X, np.flatnonzero(held)))
    if n_numeric := len(encoder.numeric):  # One-hot columns stay 0 or 1.
        scaler = StandardScaler().fit(train[:, :n_numeric])
        for part in (train, test):
            part[:, :n_numeric] = scaler.transform(part[:, :n_numeric]).clip(-FARTHEST, FARTHEST)
    votes = [
        probabilities(voter.fit(train, folds.codes[rest]), test, len(folds.classes))
        for voter in voters(width, child_seed(folds.seed, fold))
    ]
    return np.stack(votes, axis=2, dtype=np.float32)


def seconds(n_rows: int, width: int, n_classes: int) -> float:
    """A rough time on one core, to tell a long run from a short one."""
    learned = min(n_rows, TRAINING_ROWS)
    trees = 0.1 + 2e-5 * learned * width**0.5
    machines = 0.03 * n_classes * min(1, learned / KernelSVM().max_rows) ** 2
    voting = n_rows * (3e-5 + 2e-7 * width)
    return fold_count(n_rows) * (trees + machines) + voting


def pool(votes: np.ndarray, codes: np.ndarray, fold_of: np.ndarray) -> np.ndarray:
    """Turn rows × classes × voters into rows × classes, by a weighted mean of logarithms.

    Each fold's weights are learned from the votes and labels of the other folds.
    """
    shares = np.empty(votes.shape[:2])
    for fold in range(fold_of.max() + 1):
        held = fold_of == fold
        rest = np.flatnonzero(fold_of != fold)
        rest = rest[stratified_rows(codes[rest], WEIGHING_ROWS)]
        weights, offsets = _weigh(np.log(votes[rest] + FLOOR, dtype=float), codes[rest])
        shares[held] = softmax(np.log(votes[held] + FLOOR) @ weights + offsets, axis=1)
    return shares


def _weigh(logs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the weight for each voter, and the offset for each class, that best explain the labels.

    A label's chance is (1 − NOISE) × its share of the vote + NOISE × its class's share of the rows.
    """
    n_rows, n_classes, n_voters = logs.shape
    is_label = codes[:, None] == np.arange(n_classes)
    by_chance = NOISE * np.bincount(codes)[codes] / n_rows
    start = np.r_[np.full(n_voters, PRIOR_WEIGHT / n_voters), np.zeros(n_classes)]

    def loss_and_gradient(guess: np.ndarray) -> tuple[float, np.ndarray]:
        shares = softmax(logs @ guess[:n_voters] + guess[n_voters:], axis=1)
        by_vote = (1 - NOISE) * shares[is_label]
        trust = by_vote / (by_vote + by_chance)
        errors = trust[:, None] * (shares - is_label)
        gradient = np.r_[np.tensordot(errors, logs), errors.sum(axis=0)]
        drift = guess - start  # A ridge penalty keeps a small table near the even weights.
        return drift @ drift - np.log(by_vote + by_chance).sum(), gradient + 2 * drift

    bounds = [(0, None)] * n_voters + [(None, None)] * n_classes
    best = minimize(loss_and_gradient, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return best[:n_voters], best[n_voters:]
