"""Find the groups in each class, and grade them. What is found describes: it never trains."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from subsplit.core.encoding import Space
from subsplit.core.kmeans import tightest
from subsplit.core.progress import Progress, silent
from subsplit.core.sampling import draw_seed
from subsplit.groups.boundaries import Boundary, between
from subsplit.groups.candidates import cuts_in_two, halves, propose
from subsplit.groups.choosing import Candidate, Weigher, choose
from subsplit.groups.grading import Grade, decide, is_separate
from subsplit.groups.sample import LEAST_ROWS, Sample, draw_sample

MOST_K = 10
MOST_ROWS = 1_000
FEWEST_ROWS = 200
ROWS_IN_ALL = 5_000
"""How many rows of a class are searched: the classes share `ROWS_IN_ALL`, within these bounds."""
REFIND_ROWS = 400


@dataclass(frozen=True)
class Closest:
    """In a class with no sign of groups, the two are the parts of its best cut."""

    pair: tuple[int, int]
    """The groups' numbers within the class, from 0."""
    boundary: Boundary
    cloud: Boundary
    """The best cut of a Gaussian cloud with as many rows and axes."""
    separate_pairs: int
    """How many pairs of the class's groups are separate."""

    @classmethod
    def of(
        cls, chosen: Candidate, shown: np.ndarray, n_axes: int, rng: np.random.Generator
    ) -> Self:
        """`shown` numbers the searched rows as the whole class is numbered, which may differ."""
        boundary = chosen.boundaries[chosen.closest]
        first, second = (np.bincount(shown[chosen.labels == part]) for part in chosen.closest)
        return cls(
            pair=(int(first.argmax()), int(second.argmax())),
            boundary=boundary,
            cloud=_cut_cloud(len(boundary.first) + len(boundary.second), n_axes, rng),
            separate_pairs=sum(map(is_separate, chosen.boundaries.values())),
        )


def _cut_cloud(n_rows: int, n_axes: int, rng: np.random.Generator) -> Boundary:
    cloud = rng.standard_normal((n_rows, n_axes))
    cloud -= cloud.mean(axis=0)
    cuts = [cut for cut in cuts_in_two(cloud) if cut.sum() >= LEAST_ROWS] or [halves(cloud[:, 0])]
    boundaries = [between(cloud[cut == 0], cloud[cut == 1]) for cut in cuts]
    return max(boundaries, key=lambda boundary: boundary.valley)


@dataclass(frozen=True)
class Answer:
    """The groups of one class."""

    labels: np.ndarray
    grade: Grade = "none"
    runner_up: np.ndarray | None = None
    closest: Closest | None = None


@dataclass(frozen=True)
class Found:
    """The groups in every class."""

    labels: np.ndarray
    """Each row's group. Groups are numbered from 0, class by class, the largest first."""
    k: dict[Any, int]
    grades: dict[Any, Grade]
    """A class graded "none" shows no sign of groups, and has k = 1."""
    runner_up: np.ndarray | None
    """Like `labels`, with the second answer of each class that has a close one, or else None."""
    runner_up_k: dict[Any, int]
    """The second answer's k, only for the classes that have one."""
    notes: tuple[str, ...]
    closest: dict[Any, Closest]
    """For each class that has enough distinct rows to cut."""
    scaled: bool


def find_subclasses(X: Any, y: Any, *, scale: bool = True, random_state: Any = None) -> Found:
    """Find the groups in each class, and say how clearly they stand apart.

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
    return find_groups(Space.learn(X, y, scale), draw_seed(random_state))


def find_groups(space: Space, seed: int, progress: Progress = silent) -> Found:
    names = space.classes.tolist()
    size = int(np.clip(ROWS_IN_ALL // len(names), FEWEST_ROWS, MOST_ROWS))
    answers = {}
    for code, name in enumerate(names):
        rng = np.random.default_rng([seed, code])
        points = space.points[space.rows_of(code)]
        report = _within(progress, code, len(names))
        answers[name] = search(points, size, space.scaled, rng, report)
    firsts = [answer.labels for answer in answers.values()]
    seconds = {name: each.runner_up for name, each in answers.items() if each.runner_up is not None}
    runner_up = [seconds.get(name, answer.labels) for name, answer in answers.items()]
    k = {name: int(answer.labels.max()) + 1 for name, answer in answers.items()}
    notes = []
    if np.bincount(space.codes).max() > size:
        notes.append(f"The search used a random {size:,} rows of each larger class.")
    if MOST_K in k.values():
        notes.append(f"The search stops at {MOST_K} groups in a class, so there may be more.")
    return Found(
        labels=space.number_through(firsts),
        k=k,
        grades={name: answer.grade for name, answer in answers.items()},
        runner_up=space.number_through(runner_up) if seconds else None,
        runner_up_k={name: int(labels.max()) + 1 for name, labels in seconds.items()},
        notes=tuple(notes),
        closest={name: each.closest for name, each in answers.items() if each.closest},
        scaled=space.scaled,
    )


def search(
    points: np.ndarray,
    size: int,
    scale: bool,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> Answer:
    """Find and grade the groups in the rows of one class, searching at most `size` of them."""
    progress(0.0, None)
    whole = np.zeros(len(points), dtype=np.int64)
    sample = draw_sample(points, size, scale, rng)
    if sample is None:
        return Answer(whole)
    candidates = _candidates(sample, progress)
    if not candidates:
        return Answer(whole)
    grade, best, second = decide(sample, candidates)
    if grade == "none":
        return Answer(whole, closest=Closest.of(best, best.labels, sample.n_axes, rng))
    labels = sample.extend(best.labels, points)
    if labels.max() == 0:
        return Answer(whole)
    runner_up = None if second is None else sample.extend(second.labels, points)
    if runner_up is not None and runner_up.max() == labels.max():
        runner_up = None
    closest = Closest.of(best, labels[sample.rows], sample.n_axes, rng)
    return Answer(labels, grade, runner_up, closest)


def refind(
    found: Found, code: int, points: np.ndarray, k: int, rng: np.random.Generator
) -> np.ndarray:
    """Split some distinct rows of one class into k afresh, in the way that found its groups.

    `points` are rows of `Space.points`, and k is the class's `k` or its `runner_up_k`.
    """
    sample = draw_sample(points, REFIND_ROWS, found.scaled, rng) if k > 1 else None
    if sample is not None:
        weighed = map(Weigher(sample).weigh, propose(sample.points, sample.neighbours, [k]))
        if candidates := [each for each in weighed if each.k > 1]:
            return sample.extend(choose(candidates).best.labels, points)
    return tightest(points, k, rng, starts=4)


def _candidates(sample: Sample, progress: Progress) -> list[Candidate]:
    most = int(np.clip(len(sample.rows) // LEAST_ROWS, 2, MOST_K))
    if not sample.cleaner.related:
        most = 2  # Only for the picture.
    weigher = Weigher(sample)
    candidates = []
    for labels in propose(sample.points, sample.neighbours, range(2, most + 1)):
        candidates.append(weigher.weigh(labels))
        progress(len(candidates) / (4 * most + 8), None)
    *finest_splits, _from_whitened_rows = candidates[-4:]  # Each k has four.
    for finest in finest_splits:
        candidates += weigher.merges(finest)
    return [each for each in candidates if each.k > 1]


def _within(progress: Progress, step: int, steps: int) -> Progress:
    return lambda share, partial: progress((step + share) / steps, None)
