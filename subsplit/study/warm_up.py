"""Compiling ahead of need. numba keeps the results on disk, so each install does this once.

Only the kernels are imported, so that a new process starts on them at once.
"""

import numpy as np

from subsplit.core import kmeans
from subsplit.core.c50.boosting import boost
from subsplit.core.c50.sorting import sort_rows
from subsplit.core.c50.tree import add_up_votes, find_leaves

SMALL_MAP = 300


def compile_trees() -> None:
    """Call each kernel with the types that a fit gives it. The first map waits for k-means."""
    X = np.eye(4)
    kmeans.settle(X, kmeans.random_start(X, 2, np.random.default_rng(0)))
    nodes, roots = boost(sort_rows(X), np.zeros(len(X), np.uint32), 1, 1, 2.0, 0.25, 0.69)
    add_up_votes(nodes, roots, X, 1)
    find_leaves(nodes, X)


def compile_umap(rows: int = SMALL_MAP) -> None:
    """A map of over 1,024 rows compiles what small ones need, and the code of a coarser start."""
    from subsplit.groups import projection

    points = np.random.default_rng(0).normal(size=(rows, 5))
    projection.umap(points, projection.NEIGHBOURS, projection.MIN_DISTANCE)
