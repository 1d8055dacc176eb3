"""The paper's first step: split each class on its own, once for each version."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from subsplit.core.clusterers import CLUSTERERS, MOST_ROWS
from subsplit.core.encoding import Space
from subsplit.core.errors import DataError, counted, quoted, require_choice, require_whole
from subsplit.core.kmeans import by_size, overlaps


@dataclass(frozen=True)
class Version:
    """One splitting of every class. Subclasses are numbered from 0, class by class."""

    subclasses: np.ndarray
    """Each row's subclass."""
    parents: np.ndarray
    """Each subclass's class, as a position in the sorted classes."""
    centres: np.ndarray
    """Each subclass's mean row, in original units, with categories one-hot."""

    @property
    def numbers(self) -> np.ndarray:
        """Each subclass's number within its class, from 1."""
        return np.arange(len(self.parents)) - self.parents.searchsorted(self.parents) + 1

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.subclasses)


def generator(seed: int, version: int, code: int) -> np.random.Generator:
    """Each class of each version has its own stream, so one class's k cannot disturb another."""
    return np.random.default_rng([seed, version, code])


def count_versions(n_subclusters: Any, n_versions: int, default: int | None = None) -> int:
    """A list has a k for each version. An `n_versions` at its `default` gives way to it."""
    require_whole("n_versions", n_versions, 1)
    if not isinstance(n_subclusters, list | tuple | np.ndarray):
        return n_versions
    if not len(n_subclusters):
        raise DataError("n_subclusters is an empty list. List one k for each version.")
    if n_versions not in (default, len(n_subclusters)):
        raise DataError(
            f"n_subclusters lists {counted(len(n_subclusters), 'version')} but n_versions is "
            f"{n_versions}. To give each class its own k, pass {{class: k}}."
        )
    return len(n_subclusters)


def find_versions(
    space: Space, n_subclusters: Any, n_versions: int, clusterer: str, seed: int, cases: Any = None
) -> tuple[list[Version], list[str]]:
    """Return the versions, and notes on classes that could not be split as asked."""
    n_versions = count_versions(n_subclusters, n_versions)
    require_choice("clusterer", clusterer, CLUSTERERS)
    asked = _table_of_k(space, n_subclusters, n_versions, seed, cases)
    subclasses = np.empty((n_versions, len(space.codes)), dtype=np.int64)
    made = np.zeros_like(asked)
    notes = []
    for code, name in enumerate(space.classes):
        rows = space.rows_of(code)
        splits = _split_class(space.points[rows], asked[:, code], clusterer, seed, code)
        for version, labels in enumerate(splits):
            subclasses_so_far = made[version].sum()
            subclasses[version, rows] = subclasses_so_far + labels
            made[version, code] = labels.max() + 1
        notes += _notes(name, len(rows), asked[:, code].max(), made[:, code].max(), clusterer)
    versions = []
    for labels, ks in zip(subclasses, made, strict=True):
        parents = np.arange(len(ks)).repeat(ks)
        versions.append(Version(labels, parents, means(space.encoded, labels)))
    return versions, notes


def _split_class(
    points: np.ndarray, ks: np.ndarray, clusterer: str, seed: int, code: int
) -> list[np.ndarray]:
    """Return each version's labels for the rows of one class."""
    splits: list[np.ndarray] = []
    for version, k in enumerate(ks):
        labels = np.zeros(len(points), dtype=np.int64)
        if k > 1:
            labels = CLUSTERERS[clusterer](points, int(k), generator(seed, version, code))
            labels = _match(by_size(labels), splits)
        splits.append(labels)
    return splits


def too_few_rows(name: object, asked: int, made: int) -> str:
    return f"“{name}” has too few distinct rows for k = {asked}, so k = {made} was used."


def _notes(name: object, n_rows: int, asked: int, made: int, clusterer: str) -> list[str]:
    notes = []
    if clusterer != "hdbscan" and made < asked:
        notes.append(too_few_rows(name, asked, made))
    most = MOST_ROWS.get(clusterer, n_rows)
    if n_rows > most:
        notes.append(f"“{name}” was clustered on at most {most:,} rows; the rest joined them.")
    return notes


def means(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sizes = np.bincount(labels)
    grouped = rows[np.argsort(labels, kind="stable")]
    return np.add.reduceat(grouped, sizes.cumsum() - sizes) / sizes[:, None]


def _table_of_k(
    space: Space, n_subclusters: Any, n_versions: int, seed: int, cases: Any
) -> np.ndarray:
    """Spell `n_subclusters` out as versions × classes."""
    plans = [n_subclusters] * n_versions
    if isinstance(n_subclusters, list | tuple | np.ndarray):
        plans = list(n_subclusters)
    classes = list(space.classes)
    table = []
    suggested = None
    for plan in plans:
        if isinstance(plan, str) and plan == "auto":
            from subsplit.groups.finding import find_groups  # The core's one reach outside.

            suggested = suggested or find_groups(space, seed, cases).k
            plan = suggested
        if not isinstance(plan, Mapping):
            plan = dict.fromkeys(classes, plan)
        if strangers := [name for name in plan if name not in classes]:
            raise DataError(
                f"n_subclusters names {quoted(strangers)}, but the classes are {quoted(classes)}."
            )
        for name, k in plan.items():
            require_whole(f"n_subclusters for “{name}”", k, 1)
        table.append([plan.get(name, 1) for name in classes])
    return np.array(table, dtype=np.int64)


def _match(labels: np.ndarray, earlier: list[np.ndarray]) -> np.ndarray:
    """Renumber for the largest overlap with the first version of the same k, or else the last."""
    if not earlier:
        return labels
    k = labels.max() + 1
    guide = next((other for other in earlier if other.max() + 1 == k), earlier[-1])
    shared = overlaps(labels, guide)[:, :k]
    square = np.zeros((k, k))
    square[:, : shared.shape[1]] = shared
    return linear_sum_assignment(square, maximize=True)[1][labels]
