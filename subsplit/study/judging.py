"""Cross-validation as tasks: one for each model, so that a baseline runs once whatever changes."""

import copy
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs

from subsplit.core.baselines import Entry
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.comparison import Comparison
from subsplit.core.cross_validation import HeldOut, fit_fold, fit_rows, hold_out, sources
from subsplit.core.encoding import Encoder
from subsplit.core.folds import Folds
from subsplit.core.leaks import Caution, cautions, fold_cases, real_rows
from subsplit.core.sampling import sample_rows, stratified_rows
from subsplit.study import warm_up
from subsplit.study.models import Models
from subsplit.study.setup import JUDGED_ROWS, Setup
from subsplit.study.tasks import Result, Runner, Show, Task, task
from subsplit.study.verdicts import Verdict, accuracy_verdict
from subsplit.tables.dataset import Dataset

SMALL = 2_500_000
"""Cells × fits × classes up to which no pilot fit is spent on an estimate."""
SHORT_PILOT = 0.15
"""Seconds. A pilot fit that is quicker than this is mostly overhead."""
COMPILE = task("Compiling the trees, once for each install")(warm_up.compile_trees)()
_hold_out = task()(hold_out)
_fit_fold = task("Training that fold again")(fit_fold)


@dataclass(frozen=True)
class Judging:
    data: Dataset
    setup: Setup
    runner: Runner

    @property
    def sampled(self) -> bool:
        return len(self.real) > JUDGED_ROWS and not self.setup.full

    @cached_property
    def model(self) -> SubclassClassifier:
        model = self.setup.model(self.data.classes)
        return model.set_params(cluster_on=self.data.cluster_on, embedding=self.data.embedding)

    @cached_property
    def models(self) -> Models:
        return Models(self.setup, self.model)

    @property
    def cases(self) -> np.ndarray | None:
        """A code that rows share if they are held out together, and count as one case."""
        return self.runner.get(_cases(self.data, self.setup.copies))[0]

    @property
    def copies_notes(self) -> list[str]:
        return self.runner.get(_cases(self.data, self.setup.copies))[1]

    @property
    def real(self) -> np.ndarray:
        """The positions of the rows that were not made by oversampling."""
        return self.runner.get(_real_rows(self.data, self.setup.copies == "apart"))[0]

    @property
    def synthetic_notes(self) -> list[str]:
        return self.runner.get(_real_rows(self.data, self.setup.copies == "apart"))[1]

    @cached_property
    def rows(self) -> np.ndarray:
        """The positions of the rows that are cross-validated."""
        return self.sample(JUDGED_ROWS) if self.sampled else self.real

    def sample(self, size: int) -> np.ndarray:
        """The positions of about `size` real rows."""
        return self.runner.get(_sample(self.data, self.real, self.cases, size))

    @property
    def row_numbers(self) -> np.ndarray:
        """The judged rows as people count them, from 1."""
        return self.data.row_numbers.to_numpy()[self.rows]

    @cached_property
    def folds(self) -> Folds:
        setup = self.setup
        dealing = setup.folds, setup.repeats, setup.seed
        return self.runner.get(_deal(self.data, self.rows, self.cases, *dealing))

    @property
    def n_cells(self) -> int:
        """In the judged rows, once they are encoded."""
        return self.runner.get(_count_cells(self.folds))

    def how(self) -> str:
        """Say on which rows and folds the models are judged."""
        folds = self.folds
        rows = "all real rows" if self.synthetic_notes else "all rows"
        if self.sampled:
            rows = f"a sample of {len(folds.codes):,} rows"
        times = f", repeated {self.setup.repeats} times" if self.setup.repeats > 1 else ""
        lines = [f"Held out in {folds.n_folds} folds of {rows}{times}."]
        if self.data.groups is not None:
            lines.append(f"Rows with the same “{self.data.groups.name or 'group'}” share a fold.")
        return " ".join([*lines, *self.copies_notes, *self.synthetic_notes, *folds.notes])

    def cautions(self) -> list[Caution]:
        return self.runner.get(_cautions(self.data, self.setup.copies == "apart"))

    def seconds(self, model: SubclassClassifier, fits: float) -> float:
        """Estimate the time for so many fits of a fold."""
        if self.n_cells * fits * len(self.data.classes) <= SMALL:
            return 0.0
        self.runner.get(COMPILE)
        pilot = task("Estimating the time")(seconds_per_fit)
        return fits * self.runner.get(pilot(as_in_a_fold(model), self.folds))

    def compare(
        self,
        entries: Sequence[Entry] | None = None,
        *,
        tried: int | None = None,
        label: str = "Cross-validating",
        show: Show | None = None,
    ) -> Comparison:
        """Cross-validate some entries: by default, the main ones. `tried` counts the comparisons.

        While a page waits, `show` is given a comparison and how many of its folds have voted.
        """
        entries = entries or self.models.main
        jobs = [self.task_for(model, label) for model in sources([each.model for each in entries])]
        distinct = {job.key: job for job in jobs}

        def assemble(runs: list[HeldOut]) -> Comparison:
            by_key = dict(zip(distinct, runs, strict=True))
            result = Comparison.of(self.folds, entries, [by_key[job.key] for job in jobs])
            return replace(result, tried=tried or self.models.n_schemes)

        def show_folds(runs: list[Any]) -> None:
            if show and all(runs):
                show((assemble(runs), min(run.n_done for run in runs)))

        self.runner.get(COMPILE)
        return assemble(self.runner.get_all(list(distinct.values()), show_folds))

    def verdict(self) -> Verdict:
        models = self.models
        result = self.compare([*models.main, models.rival])
        return accuracy_verdict(result, models.chosen.name, models.rival.name, self.setup.metric)

    def task_for(self, model: SubclassClassifier, label: str = "") -> Task[HeldOut]:
        n_jobs = self.runner.jobs_for(self.n_cells)
        seconds = partial(self.seconds, model, len(self.folds.runs) / effective_n_jobs(n_jobs))
        job = _hold_out(as_in_a_fold(model), self.folds, n_jobs)
        return job.with_hints(label=label, seconds=seconds, cells=self.n_cells)

    def fold_model(self, repeat: int, fold: int) -> SubclassClassifier:
        job = _fit_fold(as_in_a_fold(self.model), self.folds, repeat, fold)
        return self.runner.get(job.with_hints(seconds=partial(self.seconds, self.model, 1)))

    def on_all_rows(self, job: Task[Result]) -> Result:
        """Run a task that fits the model on every row, with an estimate of its time."""
        whole = replace(self, setup=replace(self.setup, full=True))
        self.runner.get(COMPILE)
        return self.runner.get(job.with_hints(seconds=partial(whole.seconds, self.model, 1)))


def as_in_a_fold(model: SubclassClassifier) -> SubclassClassifier:
    """A fold has its own seed, and its ballots serve every vote rule. So neither is in a key."""
    plain = copy.copy(model)
    plain.voting = "soft"
    plain.random_state = None
    return plain


def seconds_per_fit(model: SubclassClassifier, folds: Folds) -> float:
    """Estimate one fold's time from a pilot fit on a few rows, growing as n·log²n."""
    n_rows, width = folds.X.shape
    size = int(np.clip(20_000 // width, 30, 600))
    while True:
        rows = stratified_rows(folds.codes, size)
        start = time.thread_time()
        fit_rows(model, folds, rows, 0)
        seconds = time.thread_time() - start
        size *= 4
        if seconds > SHORT_PILOT or size > n_rows / 2:
            break
    growth = n_rows / len(rows) * (np.log(n_rows) / np.log(len(rows))) ** 2
    return float(seconds * growth * (1 - 1 / folds.n_folds))


@task("Looking for copies")
def _cases(data: Dataset, copies: str) -> tuple[np.ndarray | None, list[str]]:
    cases, notes = fold_cases(data.X, data.y, data.groups, copies)
    return None if cases is None else pd.factorize(cases, use_na_sentinel=False)[0], notes


@task("Looking for oversampling")
def _real_rows(data: Dataset, copies_apart: bool) -> tuple[np.ndarray, list[str]]:
    return real_rows(data.X, data.y, copies_apart)


@task()
def _sample(data: Dataset, real: np.ndarray, cases: np.ndarray | None, size: int) -> np.ndarray:
    return real[sample_rows(data.y.iloc[real], None if cases is None else cases[real], size)]


@task()
def _deal(data: Dataset, rows: np.ndarray, cases: np.ndarray | None, *dealing: int) -> Folds:
    part = data.take(rows) if len(rows) < len(data.y) else data
    return Folds.deal(part.X, part.y, *dealing, cases=None if cases is None else cases[rows])


@task()
def _count_cells(folds: Folds) -> int:
    return len(folds.codes) * len(Encoder.learn(folds.X).features)


@task("Checking the table")
def _cautions(data: Dataset, copies_apart: bool) -> list[Caution]:
    return cautions(data.X, data.y, data.groups, copies_apart)
