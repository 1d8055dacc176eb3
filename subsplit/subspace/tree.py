"""A reconstruction of Kim's subspace tree: split the input space, and learn each region."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier

from subsplit.core.classifier import TableClassifier, probabilities
from subsplit.core.errors import DataError, require_choice, require_whole
from subsplit.core.learners import logistic
from subsplit.core.sampling import draw_seed, seeded
from subsplit.subspace.cuts import MEASURES, Cut, best_cut


@dataclass(frozen=True)
class Node:
    """A cut with two children, or a region with its classifier."""

    conditions: tuple[str, ...]
    """The way here from the root, in words."""
    counts: np.ndarray
    """Training rows of each class."""
    cut: Cut | None = None
    children: tuple["Node", ...] = ()
    learner: Any = None

    def walk(self, encoded: np.ndarray, rows: np.ndarray) -> Iterator[tuple["Node", np.ndarray]]:
        """Yield this node and those below it, left first, each with the rows that reach it."""
        yield self, rows
        if self.cut:
            above = encoded[rows, self.cut.feature] > self.cut.threshold
            yield from self.children[0].walk(encoded, rows[~above])
            yield from self.children[1].walk(encoded, rows[above])


class SubspaceTreeClassifier(TableClassifier):
    """A shallow tree that cuts where the classes part and the data thins out.

    The idea is from Kim (2016), "A hybrid classification algorithm by subspace partitioning through
    semi-supervised decision tree". We had only its opening pages, so the formula is our own:
    (1 − w) × information gain as a share of the node's entropy + w × inhomogeneity.

    Parameters
    ----------
    estimator : the classifier in each region. None is logistic regression, standardised.
    structure_weight : w, from 0 (the classic tree hybrid) to 1 (labels play no part in the score).
    max_depth : the most cuts on the way to a region.
    inhomogeneity : "valley", the cut's depth in its feature's histogram, or "variance", the share
        of all features' variance that it removes.
    valleys_only : cut only at valley floors, the reading closest to the paper's words.
    min_region_size : the fewest training rows in a region.
    random_state : seeds an `estimator` that has no seed of its own.

    Examples
    --------
    >>> X = np.r_[np.linspace(0, 1, 40), np.linspace(9, 10, 40)][:, None]
    >>> y = np.repeat(["out", "in", "in", "out"], 20)
    >>> SubspaceTreeClassifier(max_depth=1).fit(X, y).apply([[0.2], [0.8], [9.5]]).tolist()
    [0, 0, 1]
    """

    tree_: Node

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        structure_weight: float = 0.5,
        max_depth: int = 2,
        *,
        inhomogeneity: str = "valley",
        valleys_only: bool = False,
        min_region_size: int = 20,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.structure_weight = structure_weight
        self.max_depth = max_depth
        self.inhomogeneity = inhomogeneity
        self.valleys_only = valleys_only
        self.min_region_size = min_region_size
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        weight = self.structure_weight
        if not isinstance(weight, Real) or not 0 <= float(weight) <= 1:
            raise DataError(f"structure_weight must lie from 0 to 1, not {weight!r}.")
        require_whole("max_depth", self.max_depth, 0)
        require_whole("min_region_size", self.min_region_size, 1)
        require_choice("inhomogeneity", self.inhomogeneity, MEASURES)
        space = self._learn_space(X, y, scale=False)
        learner = logistic() if self.estimator is None else self.estimator
        seed = draw_seed(self.random_state)
        features = space.encoder.features
        options = self.inhomogeneity, self.valleys_only, self.min_region_size

        def grow(encoded: np.ndarray, codes: np.ndarray, conditions: tuple[str, ...]) -> Node:
            counts = np.bincount(codes, minlength=len(space.classes))
            if counts.max() == len(codes) or (encoded == encoded[0]).all():
                return Node(conditions, counts, learner=DummyClassifier().fit(encoded, codes))
            deeper = len(conditions) < self.max_depth
            cut = best_cut(encoded, codes, weight, *options) if deeper else None
            if cut is None:
                return Node(conditions, counts, learner=seeded(learner, seed).fit(encoded, codes))
            children = []
            for above in (False, True):
                side = (encoded[:, cut.feature] > cut.threshold) == above
                condition = features[cut.feature].condition(cut.threshold, above)
                children.append(grow(encoded[side], codes[side], (*conditions, condition)))
            return Node(conditions, counts, cut, tuple(children))

        self.tree_ = grow(space.encoded, space.codes, ())
        return self

    def _regions(self, encoded: np.ndarray) -> list[tuple[Node, np.ndarray]]:
        reached = self.tree_.walk(encoded, np.arange(len(encoded)))
        return [(node, rows) for node, rows in reached if node.cut is None]

    def apply(self, X: Any) -> np.ndarray:
        """Return each row's region, numbered from 0, left to right."""
        encoded = self._encode(X)
        regions = np.empty(len(encoded), dtype=np.int64)
        for number, (_, rows) in enumerate(self._regions(encoded)):
            regions[rows] = number
        return regions

    def predict_proba(self, X: Any) -> np.ndarray:
        encoded = self._encode(X)
        chances = np.zeros((len(encoded), len(self.classes_)))
        for node, rows in self._regions(encoded):
            if len(rows):
                chances[rows] = probabilities(node.learner, encoded[rows], len(self.classes_))
        return chances
