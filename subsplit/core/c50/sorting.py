"""What every tree on one training set shares, the sort and the logarithms, and a node's part.

Kernels index with unsigned numbers, which spares numba its test for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64
from scipy.special import xlogy

from subsplit.core.compiling import subroutine

UNIT_BITS = 24
UNIT = 1 << UNIT_BITS
"""A row's weight of 1. Weights are whole numbers, so that their sums are exact in any order."""

ROW_BITS = np.uint64(32)
ROW_MASK = np.uint64(2**32 - 1)
ROWS_PER_VALUE = 10
"""A feature with so many rows for each value has few values. Both 5 and 50 slowed some tables."""
MOST_PLAIN_ROWS = 40
"""Up to here, the plain search was as fast as the shortcuts."""


class SortedRows(NamedTuple):
    X: np.ndarray
    values: np.ndarray
    """Features × rows: each feature's values, ascending."""
    keys: np.ndarray
    """Features × rows, in the same order: the value's first place in `values`, then the row."""
    lines: np.ndarray
    """w·log2(w) in straight pieces, exact at whole weights: their intercepts, and their slopes."""
    shift: np.uint64
    """A weight's piece is `weight >> shift`."""
    features: np.ndarray
    few_valued: np.ndarray
    many_valued: np.ndarray
    """All the features' numbers, those for which histograms pay, and the others."""
    most_plain_rows: int
    """A node of up to so many rows takes no shortcut."""


class Node(NamedTuple):
    """The rows to be cut: the stretch from `start` to `end` of each feature's `keys`."""

    keys: np.ndarray
    start: int
    end: int
    y: np.ndarray
    """Each row's label, renumbered without the labels that the node lacks."""
    weights: np.ndarray
    totals: np.ndarray
    """Each label's weight."""
    total: int
    least: int
    """The weight that a cut must leave on either side."""


@subroutine()
def is_cut_after(keys: np.ndarray, f: int, place: int) -> bool:
    """Whether the next row has another value."""
    return keys[f, place] ^ keys[f, place + uint64(1)] > ROW_MASK


@subroutine()
def w_log_w(weight: int, lines: np.ndarray, shift: np.uint64) -> float:
    """w·log2(w), looked up in `SortedRows.lines`."""
    piece = uint64(weight) >> shift
    return lines[0, piece] + lines[1, piece] * weight


@subroutine()
def both_sides(weight: int, total: int, lines: np.ndarray, shift: np.uint64) -> float:
    """w·log2(w) for a weight on one side of a cut, plus that for the rest of the total."""
    return w_log_w(weight, lines, shift) + w_log_w(total - weight, lines, shift)


def sort_rows(X: np.ndarray) -> SortedRows:
    X = np.require(X, dtype=np.float64, requirements=["C", "W"])
    columns = np.ascontiguousarray(X.T)
    order = np.argsort(columns, axis=1)
    values = np.take_along_axis(columns, order, axis=1)
    keys = np.zeros(values.shape, dtype=np.uint64)
    keys[:, 1:] = np.arange(1, len(X), dtype=np.uint64) * (values[:, 1:] != values[:, :-1])
    is_few = (np.count_nonzero(keys, axis=1) + 1) * ROWS_PER_VALUE <= len(X)
    np.maximum.accumulate(keys, axis=1, out=keys)
    keys <<= ROW_BITS
    keys |= order.view(np.uint64)

    piece_bits = 5 if len(X) <= 10_000 else 2
    knots = np.arange((len(X) + 2) << piece_bits) / (1 << piece_bits)
    heights = xlogy(knots, knots) / np.log(2)
    slopes = np.diff(heights) * (1 << piece_bits)
    lines = np.array([heights[:-1] - slopes * knots[:-1], slopes / UNIT])
    shift = np.uint64(UNIT_BITS - piece_bits)
    features = np.arange(X.shape[1])
    few = features[is_few]
    many = features[~is_few]
    return SortedRows(X, values, keys, lines, shift, features, few, many, MOST_PLAIN_ROWS)
