"""A shortcut for large nodes of wide tables. It gives the trees of `splitting`, faster.

It skips the blocks of sorted rows that cannot hold a feature's best cut.
With f(w) = w·log2(w), weight × gain is a constant, plus f(left) + f(right) for each label, minus
the same for all labels together. Within a block a label's term lies under its chord, since f is
convex, and the last term sags only a little. So the weights at a block's two edges bound every cut
in it. The loops run over all features at once, in single precision, so that they vectorise.
"""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from numba import float32, int32, uint64
from numpy.polynomial import Chebyshev, Polynomial

from subsplit.core.c50.sorting import (
    ROW_MASK,
    UNIT,
    Node,
    SortedRows,
    both_sides,
    is_cut_after,
    w_log_w,
)
from subsplit.core.c50.splitting import MARGIN, PENALTY, charge
from subsplit.core.compiling import inlined, subroutine

BLOCK_FACTOR = 0.3
"""Times the root of a node's rows, a block's rows. From 0.2 to 0.4 ran equally fast."""
RUN = 4
"""A block's rows are counted in runs of so many, which the compiler unrolls."""
LOG2 = tuple(Chebyshev.interpolate(np.log2, 6, [1, 2]).convert(kind=Polynomial).coef.astype("f4"))
"""A polynomial that is within 0.000003 of log2 between 1 and 2."""
SAG = np.float32(0.181)
"""Just over 1 / (8·ln 2). From a to a + w, f sags under its chord by SAG·w² / (a + w/3) at most."""
ROUNDING = np.float32(1e-5)
"""As a share of the node's weight, more than a term's error from `LOG2` and single precision."""


class Blocks(NamedTuple):
    """Arrays run through the features at the first block, then at the second, and so on."""

    size: int
    before: np.ndarray
    """For each label, its weight before the block."""
    is_promising: np.ndarray


@subroutine(fastmath=True)
def rough_w_log_w(weight: float, piece: float) -> float:
    """The logarithm comes from the float's exponent and mantissa. The first piece is straight."""
    bits = np.float32(max(weight, piece)).view(np.int32)
    mantissa = np.int32(bits & 0x7FFFFF | 0x3F800000).view(np.float32)
    log = float32(0)
    for coefficient in LOG2[::-1]:
        log = log * mantissa + coefficient
    return weight * (log + float32(int32((bits >> 23) - 127)))


@inlined
def count_blocks(node: Node, features: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each label's weight before each edge of a block, and whether values differ there."""
    keys, start, end, y, weights, totals, _, _ = node
    width = uint64(len(features))
    n_blocks = (end - start + size - 1) // size
    before = np.empty((len(totals), (n_blocks + 1) * len(features)), np.int64)
    is_cut = np.empty(before.shape[1], np.bool_)
    is_cut[:] = False
    left = np.empty((len(totals), len(features)), np.int64)
    left[:] = 0
    edge = uint64(0)
    for first in range(start, end + size, size):
        for label in range(uint64(len(totals))):
            for at in range(width):
                before[label, edge + at] = left[label, at] if first < end else totals[label]
        edge += width
        if first + size >= end:  # The last block ends with the totals, so it need not be counted.
            continue
        for run in range(uint64(first), uint64(first + size), uint64(RUN)):
            for at in range(width):
                f = features[at]
                for step in range(RUN):
                    row = keys[f, run + uint64(step)] & ROW_MASK
                    left[y[row], at] += weights[row]
        for at in range(width):
            is_cut[edge + at] = is_cut_after(keys, features[at], uint64(first + size - 1))
    return before, is_cut


@subroutine(fastmath=True)
def screen(rows: SortedRows, node: Node, features: np.ndarray) -> Blocks:
    """A block is promising if its bound reaches the gain of the best cut between two blocks."""
    n_labels = len(node.totals)
    piece = float32((1 << rows.shift) / UNIT)
    size = RUN * ceil(max(n_labels, BLOCK_FACTOR * sqrt(node.end - node.start)) / RUN)
    before, is_cut = count_blocks(node, features, size)
    width = uint64(len(features))
    n_edges = uint64(len(is_cut))
    n_blocks = n_edges - width
    total = float32(node.total / UNIT)
    shift = uint64(max(0, np.log2(node.total) - 29))  # Only 32-bit integers convert in vectors.
    scale = float32((1 << shift) / UNIT)
    own = np.empty(before.shape, np.float32)
    left = np.empty(n_edges, np.float32)
    left[:] = 0
    for label in range(uint64(n_labels)):
        for at in range(n_edges):
            own[label, at] = float32(int32(uint64(before[label, at]) >> shift)) * scale
            left[at] += own[label, at]

    gains = np.empty(n_edges, np.float32)
    terms = np.empty(n_edges, np.float32)
    slopes = np.empty(n_blocks, np.float32)
    bounds = np.empty(n_blocks, np.float32)
    rounding = ROUNDING * total
    slack = float32((n_labels + 2) * (rounding + piece / 3))  # The search's f is in pieces.
    for at in range(n_edges):
        gains[at] = -rough_w_log_w(left[at], piece) - rough_w_log_w(total - left[at], piece)
    for at in range(n_blocks):
        inside = max(left[at + width] - left[at], rounding)
        third = inside / float32(3)
        bends = inside / (left[at] + third) + inside / (abs(total - left[at + width]) + third)
        bounds[at] = gains[at] + SAG * inside * bends + slack
        slopes[at] = (gains[at + width] - gains[at]) / inside
    for label in range(uint64(n_labels)):
        whole = float32(node.totals[label] / UNIT)
        for at in range(n_edges):
            moved = own[label, at]
            terms[at] = rough_w_log_w(moved, piece) + rough_w_log_w(whole - moved, piece)
            gains[at] += terms[at]
        for at in range(n_blocks):
            rise = slopes[at] * (own[label, at + width] - own[label, at])
            bounds[at] += max(terms[at], terms[at + width] + rise)

    least = float32(node.least / UNIT) + rounding
    best = np.empty(width, np.float32)
    best[:] = -1e30
    is_promising = np.empty(n_blocks, np.bool_)
    for edge in range(width, n_blocks, width):
        for at in range(width):
            is_allowed = is_cut[edge + at] & (min(left[edge + at], total - left[edge + at]) > least)
            best[at] = max(best[at], gains[edge + at] if is_allowed else best[at])
    for edge in range(uint64(0), n_blocks, width):
        for at in range(width):
            is_promising[edge + at] = bounds[edge + at] >= best[at]
    return Blocks(size, before, is_promising)


@inlined
def count_cuts(
    keys: np.ndarray, f: int, start: int, end: int, weights: np.ndarray, least: int
) -> int:
    """Count the cuts that leave enough weight on either side."""
    first = uint64(start)
    weight = weights[keys[f, first] & ROW_MASK]
    while weight < least:
        first += uint64(1)
        weight += weights[keys[f, first] & ROW_MASK]
    last = uint64(end - 1)
    weight = weights[keys[f, last] & ROW_MASK]
    while weight < least:
        last -= uint64(1)
        weight += weights[keys[f, last] & ROW_MASK]
    allowed = 0
    for place in range(first, last):
        allowed += is_cut_after(keys, f, place)
    return allowed


@subroutine()
def screened_offers(
    rows: SortedRows, node: Node, features: np.ndarray, blocks: Blocks, offers: np.ndarray
) -> None:
    """Make the offers of `plain_offers`, but walk only through the promising blocks."""
    keys, start, end, y, weights, totals, total, least = node
    size, before, is_promising = blocks
    lines = rows.lines
    shift = rows.shift
    left = np.empty(len(totals), np.int64)
    terms = np.empty(len(totals), np.float64)
    total_term = w_log_w(total, lines, shift)
    gains = np.empty(end, np.float64)
    divisions = np.empty(end, np.float64)
    width = uint64(len(features))
    promising = np.empty(len(is_promising) // len(features), np.uint64)

    for at in range(width):
        f = features[at]
        n_promising = uint64(0)
        for block in range(uint64(len(promising))):
            promising[n_promising] = block
            n_promising += uint64(is_promising[block * width + at])
        allowed = 0
        best = -np.inf
        best_place = uint64(0)
        for turn in range(n_promising):
            block = promising[turn]
            change = 0.0
            left_total = 0
            for label in range(uint64(len(totals))):
                left[label] = before[label, block * width + at]
                left_total += left[label]
                terms[label] = both_sides(left[label], totals[label], lines, shift)
                change += terms[label] - w_log_w(totals[label], lines, shift)
            first = uint64(start) + block * uint64(size)
            for place in range(first, min(first + uint64(size), uint64(end - 1))):
                is_cut = is_cut_after(keys, f, place)
                row = keys[f, place] & ROW_MASK
                own = y[row]
                left_total += weights[row]
                moved = left[own] + weights[row]
                left[own] = moved
                term = both_sides(moved, totals[own], lines, shift)
                change += term - terms[own]
                terms[own] = term
                division = total_term - both_sides(left_total, total, lines, shift)
                is_allowed = is_cut & (min(left_total, total - left_total) >= least)
                allowed += is_allowed
                gain = division + change + PENALTY[uint64(is_allowed)]
                gains[place] = gain
                divisions[place] = division
                best_place += (place - best_place) * uint64(gain > best + MARGIN)
                best = gain if gain > best else best
        if allowed:
            allowed = count_cuts(keys, f, start, end, weights, least)
        offer = offers[f]
        offer.place = best_place
        offer.bits = gains[best_place]
        offer.division = divisions[best_place]
        offer.choices = allowed
    charge(rows, node, features, offers)
