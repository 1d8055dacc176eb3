"""Choosing k by cross-validation, and what that choice is really worth."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
from sklearn.base import clone

from subsplit.core.classifier import SubclassClassifier
from subsplit.core.cross_validation import fit_fold, hold_out, vote_fold
from subsplit.core.encoding import take
from subsplit.core.folds import Folds
from subsplit.core.progress import Progress, in_parallel, silent
from subsplit.core.sampling import child_seed
from subsplit.study.judging import COMPILE, Judging
from subsplit.study.tasks import ALL_CORES, Show, Task, task

KS = (1, 2, 3, 4, 5)
INNER_FOLDS = 3


@dataclass(frozen=True)
class Sweep:
    cells: list[tuple[int, ...]]
    """A k for each class."""
    accuracies: np.ndarray
    """NaN for cells still to come."""

    @property
    def best(self) -> int:
        return int(np.nanargmax(self.accuracies))


def grid(n_classes: int) -> list[tuple[int, ...]]:
    """Every pair of k for two classes, or the same k for more; the simplest first."""
    return sorted(product(KS, KS), key=sum) if n_classes == 2 else [(k,) * n_classes for k in KS]


def _with_k(model: SubclassClassifier, folds: Folds, cell: tuple[int, ...]) -> SubclassClassifier:
    return clone(model).set_params(n_subclusters=dict(zip(folds.classes, cell, strict=True)))


def _accuracy(model: SubclassClassifier, folds: Folds, cell: tuple[int, ...]) -> float:
    run = hold_out(_with_k(model, folds, cell), folds).ballots
    return float(np.mean([ballots.winners(model.voting) == folds.codes for ballots in run]))


def sweep(
    model: SubclassClassifier, folds: Folds, n_jobs: int | None = None, progress: Progress = silent
) -> Sweep:
    """Cross-validate every cell. Progress reports carry the sweep so far."""
    cells = grid(len(folds.classes))
    result = Sweep(cells, np.full(len(cells), np.nan))
    progress(0.0, Sweep(cells, result.accuracies.copy()))
    for at, score in enumerate(in_parallel(_accuracy, [(model, folds, k) for k in cells], n_jobs)):
        result.accuracies[at] = score
        progress((at + 1) / len(cells), Sweep(cells, result.accuracies.copy()))
    return result


def _choose_and_test(model: SubclassClassifier, folds: Folds, repeat: int, fold: int) -> int:
    held = folds.fold_of[repeat] == fold
    rows = np.flatnonzero(~held)
    labels = folds.classes[folds.codes[rows]]
    cases = None if folds.groups is None else folds.groups[rows]
    seed = child_seed(folds.seed, fold)
    inner = Folds.deal(take(folds.X, rows), labels, INNER_FOLDS, 1, seed, cases=cases)
    inner = replace(inner, names=folds.names)
    cell = max(grid(len(inner.classes)), key=lambda each: _accuracy(model, inner, each))
    fitted = fit_fold(_with_k(model, inner, cell), folds, repeat, fold)
    ballots = vote_fold(fitted, folds, repeat, fold)
    return int((ballots.winners(model.voting) == folds.codes[held]).sum())


def nested_accuracy(
    model: SubclassClassifier, folds: Folds, n_jobs: int | None = None, progress: Progress = silent
) -> float:
    """The held-out accuracy of "take the best cell", with the sweep redone inside each fold."""
    tasks = [(model, folds, *run) for run in folds.runs]
    return sum(in_parallel(_choose_and_test, tasks, n_jobs, progress)) / folds.fold_of.size


def _over_all_k(judging: Judging, make: Callable[..., Task], fits_per_cell: int) -> Task:
    """The study's own k plays no part here, so it is left out of the key."""
    model = clone(judging.model).set_params(n_subclusters=3)
    folds = judging.folds
    fits = len(grid(len(folds.classes))) * len(folds.runs) * fits_per_cell
    judging.runner.get(COMPILE)
    job = make(model, folds, judging.runner.n_jobs or ALL_CORES)
    return job.with_hints(seconds=partial(judging.seconds, model, fits))


def run_sweep(judging: Judging, show: Show | None = None) -> Sweep:
    return judging.runner.get(_over_all_k(judging, task("Trying each k")(sweep), 1), show)


def run_nested(judging: Judging) -> float:
    job = _over_all_k(judging, task("The nested check")(nested_accuracy), INNER_FOLDS - 1)
    return judging.runner.get(job.with_hints(ask=True))
