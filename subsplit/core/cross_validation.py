"""Cross-validation that keeps every held-out vote. All learning happens in `fit_fold`."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np

from subsplit.core.c50.estimator import C50Classifier
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.encoding import as_names, take
from subsplit.core.errors import require_whole
from subsplit.core.folds import Folds
from subsplit.core.progress import Progress, in_parallel, silent
from subsplit.core.sampling import child_seed
from subsplit.core.voting import Ballots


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
    return fit_rows(model, folds, rows, child_seed(folds.seed, repeat, fold))


def fit_rows(
    model: SubclassClassifier, folds: Folds, rows: np.ndarray, seed: int
) -> SubclassClassifier:
    copied = copy.copy(model)  # Fitting changes no parameter, so this does for the slower `clone`.
    copied.random_state = seed
    sizes = np.bincount(folds.codes[rows], minlength=len(folds.classes))
    absent = list(folds.classes[sizes == 0])
    if absent:
        copied.n_subclusters = _without(model.n_subclusters, absent)
    if isinstance(folds.X, np.ndarray):
        in_array = {name: f"x{at}" for at, name in enumerate(folds.names)}
        copied.cluster_on = [in_array.get(name, name) for name in as_names(model.cluster_on)]
        copied.embedding = [in_array.get(name, name) for name in as_names(model.embedding)]
    cases = None if folds.groups is None else folds.groups[rows]
    return copied.fit(take(folds.X, rows), folds.classes[folds.codes[rows]], groups=cases)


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
    if is_boosted(model):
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
    plain = [Ballots.blank(*shape) for _ in folds.fold_of] if is_boosted(model) else []
    progress(0.0, None)
    results = in_parallel(_run_fold, [(model, folds, *run) for run in folds.runs], n_jobs)
    for at, parts in enumerate(results):
        repeat, fold = folds.runs[at]
        for ballots, part in zip((own, plain), parts, strict=False):
            ballots[repeat].fill(folds.fold_of[repeat] == fold, part)
        progress((at + 1) / len(folds.runs), HeldOut(own, plain, at + 1))
    return HeldOut(own, plain, len(folds.runs))


def is_boosted(model: SubclassClassifier) -> bool:
    return type(model.estimator) is C50Classifier and model.estimator.trials != 1


def sources(models: Sequence[SubclassClassifier]) -> list[SubclassClassifier]:
    """For each model, the one whose fit gives its votes: the same with boosting, or else itself."""

    boosted = [model for model in models if is_boosted(model)]

    def source(model: SubclassClassifier) -> SubclassClassifier:
        if type(model.estimator) is not C50Classifier or is_boosted(model):
            return model
        own = _but_for_boosting(model)
        return next((other for other in boosted if _but_for_boosting(other) == own), model)

    return [source(model) for model in models]


def _but_for_boosting(model: SubclassClassifier) -> tuple[type, str]:
    """The class, and a digest of all that shapes a fold's first trees, by value."""
    unused = dict.fromkeys(["estimator", "estimator__trials", "voting", "random_state"])
    return type(model), joblib.hash(model.get_params() | unused)
