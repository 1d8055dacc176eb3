"""Cross-validation that keeps every held-out vote. All learning happens in `fit_fold`."""

import copy
import time
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator

from subsplit.core.c50 import C50Classifier
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.encoding import take
from subsplit.core.folds import Folds
from subsplit.core.progress import Progress, run_all, silent
from subsplit.core.sampling import child_seed, stratified_rows
from subsplit.core.voting import RULES, Ballots

OWN = 0
UNBOOSTED = 1
"""Positions in what `_run_fold` returns."""
SHORT_PILOT = 0.15
Hits: TypeAlias = dict[str, int]
"""For one model in one fold: the rows that each vote rule gets right."""


def count_hits(ballots: Ballots, codes: np.ndarray) -> Hits:
    return {rule: int((ballots.winners(rule) == codes).sum()) for rule in RULES}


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
        copied.cluster_on = _array_names(model.cluster_on, folds.names)
    return copied.fit(take(folds.X, rows), folds.classes[folds.codes[rows]])


def _array_names(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    """The columns of an array are called x0, x1..."""
    in_array = {name: f"x{at}" for at, name in enumerate(names)}
    return [in_array.get(name, name) for name in wanted]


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


def _run_fold(
    model: SubclassClassifier, plain_too: bool, folds: Folds, repeat: int, fold: int
) -> list[Ballots]:
    fitted = fit_fold(model, folds, repeat, fold)
    found = [vote_fold(fitted, folds, repeat, fold)]
    if plain_too:
        fitted.estimators_ = [trees._unboosted() for trees in fitted.estimators_]
        found.append(vote_fold(fitted, folds, repeat, fold))
    return found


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


def hold_out(
    models: Sequence[SubclassClassifier],
    folds: Folds,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> list[list[Ballots]]:
    """Return, for each model and each repeat, the held-out ballots in the rows' order.

    Progress reports carry each model's `Hits` in the folds that are done.
    """
    sources = _sources(models)
    runs = folds.runs
    fitted = sorted(set(sources))
    tasks = [
        (models[source], sources.count(source) > 1, folds, *run)
        for run in runs
        for source in fitted
    ]
    hits: list[list[Hits]] = [[] for _ in models]

    def piece(results: list[list[Ballots]], at: int, run: int) -> Ballots:
        which = OWN if sources[at] == at else UNBOOSTED
        return results[run * len(fitted) + fitted.index(sources[at])][which]

    def report(share: float, results: list[list[Ballots]] | None) -> None:
        if results and len(results) % len(fitted) == 0:
            run = len(results) // len(fitted) - 1
            repeat, fold = runs[run]
            codes = folds.codes[folds.fold_of[repeat] == fold]
            for at, own in enumerate(hits):
                own.append(count_hits(piece(results, at, run), codes))
        progress(share, hits)

    results = run_all(_run_fold, tasks, n_jobs, silent if progress is silent else report)

    def joined(at: int, repeat: int) -> Ballots:
        parts = [piece(results, at, n) for n, run in enumerate(runs) if run[0] == repeat]
        return _in_row_order(parts, folds.fold_of[repeat])

    repeats = range(len(folds.fold_of))
    return [[joined(at, repeat) for repeat in repeats] for at in range(len(models))]


def _sources(models: Sequence[SubclassClassifier]) -> list[int]:
    """For each model, the one whose fit gives its votes: the same with boosting, or else itself."""
    boosted: dict[str, int] = {}
    for at, model in enumerate(models):
        if (plain := unboosted(model)) is not None:
            boosted.setdefault(model_key(plain), at)
    sources = list(range(len(models)))
    for at, model in enumerate(models):
        if type(model.estimator) is C50Classifier:
            sources[at] = boosted.get(model_key(model), at)
    return sources


def _in_row_order(parts: list[Ballots], fold_of: np.ndarray) -> Ballots:
    back = np.argsort(fold_of, kind="stable").argsort()
    return Ballots(
        np.concatenate([part.votes for part in parts])[back],
        np.concatenate([part.subclasses for part in parts])[back],
        np.concatenate([part.certainties for part in parts])[back],
        np.concatenate([part.shares for part in parts])[back],
    )


def seconds_per_fit(model: SubclassClassifier, folds: Folds) -> float:
    """Estimate one fold's time from a pilot fit on a few rows, growing as n·log²n.

    A very short pilot is mostly overhead, which does not grow, so it is repeated on more rows.
    """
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
