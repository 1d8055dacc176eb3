"""Find the groups in each class, and grade them. What is found describes: it never trains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core.encoding import Space
from subsplit.core.kmeans import by_size, settle, spread_start, tightest
from subsplit.core.progress import Progress, part_of, silent
from subsplit.core.sampling import draw_seed
from subsplit.core.stretches import cases_or_stretches
from subsplit.groups.candidates import communities, halves, propose
from subsplit.groups.choosing import Candidate, Tries, Weigher, choose
from subsplit.groups.grading import CLEAR_VALLEY, SHALLOW_VALLEY, Grade, is_beyond_luck
from subsplit.groups.rows import rows_to_search
from subsplit.groups.sample import LEAST_ROWS, Sample, draw_sample

MOST_K = 20
MOST_PROPOSED = 10
"""A larger k is proposed only if a split into this many has clear valleys."""
WIDE_TABLE = 50
"""So many columns mostly share a unit, as pixels or an embedding's axes do."""
QUICK_ROWS = 400
"""The most rows of a class that are used where it is split many times over."""
Closest = SimpleNamespace
"""Results that earlier releases pickled hold records of this name, which nothing reads."""


@dataclass(frozen=True)
class Answer:
    """The groups of one class."""

    guess: np.ndarray
    grade: Grade = "none"
    runner_up: np.ndarray | None = None
    tries: Tries | None = None

    @property
    def labels(self) -> np.ndarray:
        return np.zeros_like(self.guess) if self.grade == "none" else self.guess


@dataclass(frozen=True)
class Found:
    """The groups in every class."""

    labels: np.ndarray
    """Each row's group. Groups are numbered from 0, class by class, the largest first."""
    best_guess: np.ndarray
    """Like `labels`, but a class graded "none" is divided too, as well as it can be."""
    k: dict[Any, int]
    grades: dict[Any, Grade]
    """A class graded "none" shows no sign of groups, and has k = 1."""
    runner_up: np.ndarray | None
    """Like `labels`, with the second answer of each class that has a close one, or else None."""
    runner_up_k: dict[Any, int]
    """The second answer's k, only for the classes that have one."""
    notes: tuple[str, ...]
    scaled: bool
    tries: dict[Any, Tries]
    """For each class that has enough distinct rows to search."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Earlier releases made no guess beyond the labels."""
        self.__dict__.update({"best_guess": state["labels"], **state})


def find_subclasses(
    X: Any, y: Any = None, *, groups: Any = None, scale: bool = True, random_state: Any = None
) -> Found:
    """Find the groups in each class, and say how clearly they stand apart.

    Without `y`, the table is one class. Rows with the same value in `groups`, such as one
    patient's visits, count once. Without `groups`, so does a stretch of readings in time. Rows
    made by SMOTE do not count. `groups=False` says that every row is a real case of its own.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> X[:40] += 10
    >>> found = find_subclasses(X, ["two"] * 100 + ["one"] * 100, random_state=0)
    >>> found.k, found.grades
    ({'one': 1, 'two': 2}, {'one': 'none', 'two': 'separate'})
    >>> np.bincount(found.labels).tolist()
    [100, 60, 40]
    """
    space, cases, notes = space_and_cases(X, y, scale, groups)
    found = find_groups(space, draw_seed(random_state), cases)
    return replace(found, notes=(*notes, *found.notes))


def space_and_cases(X: Any, y: Any, scale: bool, groups: Any) -> tuple[Space, Any, list[str]]:
    """Encode the rows, and say which belong together, from the released keyword `groups`."""
    space = replace(Space.learn(X, y, scale), all_real=groups is False)
    return space, *cases_or_stretches(pd.DataFrame(X, copy=False), pd.Series(space.codes), groups)


def find_groups(space: Space, seed: int, cases: Any = None, progress: Progress = silent) -> Found:
    rows, notes = rows_to_search(space, cases, seed)
    has_few = cases is not None and np.bincount(space.codes[rows]).min() < 2 * LEAST_ROWS
    every = rows_to_search(space, None, seed)[0] if has_few else rows
    answers = {}
    for code, name in enumerate(space.classes.tolist()):
        own = rows[space.codes[rows] == code]
        if has_few and len(own) < 2 * LEAST_ROWS:
            # Too few patients give no grade, but their rows can still be divided.
            answers[name] = Answer(search(space, every[space.codes[every] == code], seed).guess)
        else:
            answers[name] = search(space, own, seed, part_of(progress, code, len(space.classes)))
    seconds = {name: each.runner_up for name, each in answers.items() if each.runner_up is not None}
    runner_up = [seconds.get(name, answer.labels) for name, answer in answers.items()]
    k = {name: int(answer.labels.max()) + 1 for name, answer in answers.items()}
    if MOST_K in k.values():
        notes.append(f"The search stops at {MOST_K} groups in a class, so there may be more.")
    return Found(
        labels=space.number_through([answer.labels for answer in answers.values()]),
        best_guess=space.number_through([answer.guess for answer in answers.values()]),
        k=k,
        grades={name: answer.grade for name, answer in answers.items()},
        runner_up=space.number_through(runner_up) if seconds else None,
        runner_up_k={name: int(labels.max()) + 1 for name, labels in seconds.items()},
        notes=tuple(notes),
        scaled=space.scaled,
        tries={name: answer.tries for name, answer in answers.items() if answer.tries},
    )


def search(space: Space, rows: np.ndarray, seed: int, progress: Progress = silent) -> Answer:
    """Find and grade the groups among some rows of one class, and label all of its rows."""
    progress(0.0, None)
    rng = np.random.default_rng(seed)
    points = space.points[space.rows_of(space.codes[rows[0]])]
    sample = draw_sample(space.points, rows, space.scaled, rng)
    if sample is None:
        centres = spread_start(space.points[rows], 2, rng)
        return Answer(by_size(settle(points, centres)[0]))
    weigher = Weigher(sample)
    ks = range(2, min(len(rows) // LEAST_ROWS, MOST_PROPOSED) + 1)
    candidates = _candidates(weigher, _views(space, sample), ks, progress)
    if any(each.k >= MOST_PROPOSED and each.valley >= CLEAR_VALLEY for each in candidates):
        candidates += _candidates(weigher, [], range(MOST_PROPOSED + 1, MOST_K + 1), silent)
    choice = choose(weigher, candidates)
    guess = sample.extend(choice.best.labels, points)
    if choice.grade == "none" or guess.max() == 0:
        return Answer(guess, tries=choice.tries)
    runner_up = None if choice.second is None else sample.extend(choice.second.labels, points)
    if runner_up is not None and runner_up.max() == guess.max():
        runner_up = None
    is_sure = is_beyond_luck(choice.best.valley, len(space.classes))
    return Answer(guess, choice.grade if is_sure else "overlapping", runner_up, choice.tries)


def refind(
    found: Found, code: int, points: np.ndarray, k: int, rng: np.random.Generator
) -> np.ndarray:
    """Split some distinct rows of one class into k afresh, as a short form of the search.

    `points` are rows of `Space.points`.
    """
    sample = draw_sample(points, rng.permutation(len(points))[:QUICK_ROWS], found.scaled, rng)
    if sample is None or k == 1:
        return tightest(points, k, rng, starts=4)
    weigher = Weigher(sample)
    view = sample.directions(points[sample.rows])
    candidates = _candidates(weigher, [view], [min(k, len(sample.rows))], silent)
    of_that_k = [each for each in candidates if each.k == k] or candidates
    return sample.extend(choose(weigher, of_that_k).best.labels, points)


def _views(space: Space, sample: Sample) -> list[np.ndarray]:
    """The rows as two neighbour graphs see them. At unit length, only their directions count.

    The second keeps the rows' lengths or, in a wide table, the columns' own scales.
    """
    second = sample.columns
    if second.shape[1] == 1:  # A line has only two directions.
        return [second]
    if len(sample.distinct) >= WIDE_TABLE:
        second = sample.directions(space.unscaled_points(space.encoded[sample.rows]))
    return [sample.directions(space.points[sample.rows]), second]


def _candidates(
    weigher: Weigher, views: list[np.ndarray], ks: Sequence[int], progress: Progress
) -> list[Candidate]:
    """Splits into each k, the finest of them joined step by step, and each view's communities."""
    sample = weigher.sample
    candidates = []
    for at, splits in enumerate(propose(sample.points, ks)):
        progress(at / (len(ks) + len(views)), None)
        finest = [weigher.weigh(labels) for labels in splits]
        candidates += finest
    for candidate in finest:
        while candidate.k > ks[0]:
            candidate = weigher.merge(candidate)
            candidates.append(candidate)
    for at, view in enumerate(views, len(ks)):
        progress(at / (len(ks) + len(views)), None)
        for labels in communities(view):
            candidate = weigher.weigh(labels, is_community=True)
            while candidate.k > MOST_K and candidate.valley >= SHALLOW_VALLEY:
                candidate = weigher.merge(candidate)
            candidates.append(candidate)
    candidates = [each for each in candidates if 1 < each.k <= MOST_K]
    return candidates or [weigher.weigh(halves(sample.points[:, 0]))]
