"""A fitted tree is a flat array of nodes, with the root first and children after their parent."""

import numpy as np
from numba import uint64

from subsplit.core.compiling import kernel, subroutine

LEAF = -1
NODE = np.dtype(
    [
        ("feature", np.int64),  # LEAF where there is no cut.
        ("threshold", np.float64),  # Rows at or below it go left.
        ("left", np.int64),  # The right child is the next node.
        ("label", np.int64),
        ("weight", np.float64),
        ("errors", np.float64),  # The weight that this node gets wrong as a leaf.
        ("certainty", np.float64),
    ]
)


@kernel()
def find_leaves(nodes: np.ndarray, X: np.ndarray) -> np.ndarray:
    leaves = np.empty(len(X), np.int64)
    for row in range(len(X)):
        at = uint64(0)
        while nodes[at].feature != LEAF:
            node = nodes[at]
            at = uint64(node.left + (X[row, uint64(node.feature)] > node.threshold))
        leaves[row] = at
    return leaves


@kernel()
def add_up_votes(nodes: np.ndarray, roots: np.ndarray, X: np.ndarray, n_labels: int) -> np.ndarray:
    """Let each of several trees, stored end to end, give its certainty to its label."""
    totals = np.zeros((len(X), n_labels))
    for root in roots:
        tree = nodes[root:]
        leaves = find_leaves(tree, X)
        for row in range(len(X)):
            leaf = tree[leaves[row]]
            totals[row, leaf.label] += leaf.certainty
    return totals


@subroutine()
def compact(nodes: np.ndarray) -> np.ndarray:
    """Copy a tree without the nodes that pruning has cut off."""
    kept = np.empty(len(nodes), NODE)
    kept[0] = nodes[0]
    at = 0
    size = 1
    while at < size:
        if kept[at].feature != LEAF:
            kept[size] = nodes[kept[at].left]
            kept[size + 1] = nodes[kept[at].left + 1]
            kept[at].left = size
            size += 2
        at += 1
    return kept[:size]
