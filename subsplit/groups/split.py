"""The subclasses in view, by name. They describe, and never train a model that is judged."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low
from typing import Self

import numpy as np
import pandas as pd
from sklearn.metrics import euclidean_distances

from subsplit.core.encoding import ALL_ROWS
from subsplit.core.errors import DataError, quoted
from subsplit.core.subclasses import means
from subsplit.tables.clusters import read_clusters
from subsplit.tables.patterns import distinct_names, unused_name

VERY_WIDE = 2
"""In times the usual subclass's radius."""
COMPACT = 0.25
SCATTERED = 0.5
"""Bounds on a cluster's share of `strays`, set by judgement."""


@dataclass(frozen=True, eq=False)
class Split:
    """One division of every class. Subclasses are numbered from 0, class by class."""

    subclasses: np.ndarray
    """Each row's subclass. None is empty."""
    parents: np.ndarray
    """Each subclass's class, as a position in the sorted classes."""
    numbers: np.ndarray
    """Each subclass's number within its class, from 1. It sets the colour, and outlasts edits.

    The noise of a user's clustering has the number 0. It comes first, and is no cluster.
    """
    names: tuple[str, ...]

    @classmethod
    def of(cls, subclasses: np.ndarray, codes: np.ndarray, classes: Sequence[str]) -> Self:
        """Give the default names to subclasses that are numbered class by class."""
        parents = np.empty(subclasses.max() + 1, dtype=np.int64)
        parents[subclasses] = codes
        numbers = np.arange(len(parents)) - parents.searchsorted(parents) + 1
        names = [subclass_title(classes[c], n) for c, n in zip(parents, numbers, strict=True)]
        return cls(subclasses, parents, numbers, tuple(names))

    @classmethod
    def of_clustering(cls, labels: pd.Series, points: np.ndarray) -> Self:
        """The user's own clusters, under their own names. This decides which rows are noise.

        A cluster that is called "noise" is so unless it is compact among the `points`.
        """
        clusters, codes = read_clusters(labels)
        names = distinct_names(map(str, clusters))
        names.insert(0, unused_name("noise", names))
        numbers, subclasses = np.unique(codes + 1, return_inverse=True)
        split = cls(subclasses, np.zeros_like(numbers), numbers, tuple(names[at] for at in numbers))
        for at in split.clusters:
            if split.names[at].lower() == "noise" and split.strays(points)[at] > COMPACT:
                return cls.of_clustering(labels.mask(subclasses == at), points)
        return split

    @property
    def clusters(self) -> np.ndarray:
        """The subclasses that are not noise."""
        return np.flatnonzero(self.numbers > 0)

    def clusters_of(self, code: int) -> np.ndarray:
        return self.clusters[self.parents[self.clusters] == code]

    @property
    def is_noise(self) -> np.ndarray:
        """By row."""
        return self.numbers[self.subclasses] == 0

    def strays(self, points: np.ndarray) -> np.ndarray:
        """Each subclass's share of rows that lie nearer to another's centre, in its class.

        A very wide one is as far as its rows are on average, or it would claim all between others.
        """
        squares = euclidean_distances(points, means(points, self.subclasses), squared=True)
        variances = means(squares, self.subclasses).diagonal()
        squares += variances * (variances > VERY_WIDE**2 * median_low(variances))
        squares[:, self.numbers == 0] = np.inf
        squares[self.parents[self.subclasses][:, None] != self.parents] = np.inf
        return np.bincount(self.subclasses, squares.argmin(axis=1) != self.subclasses) / self.sizes

    @property
    def cluster_labels(self) -> np.ndarray:
        """Each row's position in `clusters`, or `NOISE`."""
        return self.subclasses - int(self.numbers[0] == 0)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.subclasses)

    @cached_property
    def digest(self) -> str:
        """A fingerprint of which rows are together. It leaves out the names, which are private."""
        return hashlib.sha256(self.cluster_labels.astype("<i8").tobytes()).hexdigest()

    def position(self, name: str) -> int:
        if name not in self.names:
            raise DataError(f"No subclass is called “{name}”. There are {quoted(self.names)}.")
        return self.names.index(name)

    def rows_of(self, subclass: int) -> np.ndarray:
        return np.flatnonzero(self.subclasses == subclass)

    def rest_of_class(self, subclass: int) -> np.ndarray:
        same_class = self.parents[self.subclasses] == self.parents[subclass]
        return np.flatnonzero(same_class & (self.subclasses != subclass))


def subclass_title(of_class: str, number: int) -> str:
    """Name a subclass so that its number cannot be read as part of its class's name.

    >>> subclass_title("even", 2), subclass_title("survived = 1", 2)
    ('even 2', 'survived = 1, subclass 2')
    """
    if of_class == ALL_ROWS:
        return f"group {number}"
    if re.search(r"[\d=]", of_class):
        return f"{of_class}, subclass {number}"
    return f"{of_class} {number}"
