"""Cross-validation that keeps every held-out vote. All learning happens in `fit_fold`."""

import copy
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from subsplit.core.c50 import C50Classifier
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.encoding import take
from subsplit.core.errors import require_whole
from subsplit.core.folds import Folds
from subsplit.core.progress import Progress, in_parallel, silent
from subsplit.core.sampling import child_seed, stratified_rows
from subsplit.core.voting import Ballots

SHORT_PILOT = 0.15
"""Seconds. A pilot fit that is quicker than this is mostly overhead."""


@dataclass(frozen=True)
class HeldOut:
    """A model's held-out ballots for each repeat, in the rows' order."""

    ballots: list[Ballots]
    unboosted: list[Ballots]
    """The ballots of its first trees alone, if it boosts. They come free with its own."""
    n_done: int
    """The folds that have voted so far."""


def fit_fold(model: SubclassClassifier, folds: Folds, repeat: int, fold: int) -> SubclassClassifier:
    """Fit a copy of the model without one fold. The folds' seed reruns the model's own."""
    rows = np.flatnonzero(folds.fold_of[repeat] != fold)
    return _fit_rows(model, folds, rows, child_seed(folds.seed, repeat, fold))


def _fit_rows(
    model: SubclassClassifier, folds: Folds, rows: np.ndarray, seed: int
) -> SubclassClassifier:
    copied = copy.copy(model)  # Fitting changes no parameter, so this does for the slower `clone`.
    copied.random_state = seed
    sizes = np.bincount(folds.codes[rows], minlength=len(folds.classes))
    absent = list(folds.classes[sizes == 0])
    if absent:
        copied.n_subclusters = _without(model.n_subclusters, absent)
    if model.cluster_on and isinstance(folds.X, np.ndarray):
        in_array = {name: f"x{at}" for at, name in enumerate(folds.names)}
        copied.cluster_on = [in_array.get(name, name) for name in model.cluster_on]
    return copied.fit(take(folds.X, rows), folds.classes[folds.codes[rows]])


def _without(plan: Any, absent: list[Any]) -> Any:
    if isinstance(plan, list | tuple):
        return [_without(each, absent) for each in plan]
    if isinstance(plan, Mapping):
        return {name: k for name, k in plan.items() if name not in absent}
    return plan


def vote_fold(fitted: SubclassClassifier, folds: Folds, repeat: int, fold: int) -> Ballots:
    """Return the ballots for one fold's rows, with classes numbered as in the whole table."""
    held = folds.fold_of[repeat] == fold
    ballots = fitted.vote(take(folds.X, np.flatnonzero(held)))
    seen = np.unique(folds.codes[~held]).astype(np.int16)
    shares = np.zeros((*ballots.votes.shape, len(folds.classes)))
    shares[:, :, seen] = ballots.shares
    return Ballots(seen[ballots.votes], ballots.subclasses, ballots.certainties, shares)


def _run_fold(model: SubclassClassifier, folds: Folds, repeat: int, fold: int) -> list[Ballots]:
    fitted = fit_fold(model, folds, repeat, fold)
    ballots = [vote_fold(fitted, folds, repeat, fold)]
    if unboosted(model):
        fitted.estimators_ = [trees._unboosted() for trees in fitted.estimators_]
        ballots.append(vote_fold(fitted, folds, repeat, fold))
    return ballots


def hold_out(
    model: SubclassClassifier, folds: Folds, n_jobs: int | None = None, progress: Progress = silent
) -> HeldOut:
    """Fit without each fold in turn, and let the fit vote on it. Progress carries a `HeldOut`."""
    require_whole("n_versions", model.n_versions, 1)
    shape = len(folds.codes), model.n_versions, len(folds.classes)
    own = [Ballots.blank(*shape) for _ in folds.fold_of]
    plain = [Ballots.blank(*shape) for _ in folds.fold_of] if unboosted(model) else []
    progress(0.0, None)
    results = in_parallel(_run_fold, [(model, folds, *run) for run in folds.runs], n_jobs)
    for at, parts in enumerate(results):
        repeat, fold = folds.runs[at]
        for ballots, part in zip((own, plain), parts, strict=False):
            ballots[repeat].fill(folds.fold_of[repeat] == fold, part)
        progress((at + 1) / len(folds.runs), HeldOut(own, plain, at + 1))
    return HeldOut(own, plain, len(folds.runs))


def model_key(model: SubclassClassifier) -> str:
    """A fingerprint of what a fold fits. The vote rule and the model's own seed play no part."""
    parameters = model.get_params(deep=False) | {"voting": None, "random_state": None}
    return repr(_spelled_out(parameters))


def _spelled_out(value: Any) -> Any:
    """Replace estimators by their kinds and parameters. Their own repr is slow, and abridged."""
    if isinstance(value, BaseEstimator):
        return type(value), _spelled_out(value.get_params(deep=False))
    if isinstance(value, dict):
        return {name: _spelled_out(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_spelled_out(each) for each in value]
    return value


def unboosted(model: SubclassClassifier) -> SubclassClassifier | None:
    """The model without boosting, if it boosts. Its votes come free with the model's."""
    learner = model.estimator
    if type(learner) is not C50Classifier or learner.trials == 1:
        return None
    copied = copy.copy(model)
    copied.estimator = C50Classifier(1, learner.confidence, learner.min_cases)
    return copied


def sources(models: Sequence[SubclassClassifier]) -> list[SubclassClassifier]:
    """For each model, the one whose fit gives its votes: the same with boosting, or else itself."""
    boosted = {model_key(plain): each for each in reversed(models) if (plain := unboosted(each))}
    return [boosted.get(model_key(model), model) for model in models]


def seconds_per_fit(model: SubclassClassifier, folds: Folds) -> float:
    """Estimate one fold's time from a pilot fit on a few rows, growing as n·log²n."""
    n_rows, width = folds.X.shape
    size = int(np.clip(20_000 // width, 30, 600))
    while True:
        rows = stratified_rows(folds.codes, size)
        start = time.thread_time()
        _fit_rows(model, folds, rows, 0)
        seconds = time.thread_time() - start
        size *= 4
        if seconds > SHORT_PILOT or size > n_rows / 2:
            break
    growth = n_rows / len(rows) * (np.log(n_rows) / np.log(len(rows))) ** 2
    return float(seconds * growth * (1 - 1 / folds.n_folds))
