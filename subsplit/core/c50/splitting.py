"""The search for a node's cut: gain ratio among the features of at least average gain.

Quinlan (1993), "C4.5: Programs for Machine Learning", with the charge for choosing a threshold
from Quinlan (1996), "Improved use of continuous attributes in C4.5".
"""

from math import log2
from typing import NamedTuple

import numpy as np
from numba import uint64

from subsplit.core.c50.sorting import ROW_BITS, ROW_MASK, UNIT, SortedRows
from subsplit.core.c50.tree import LEAF
from subsplit.core.compiling import kernel

LEAST_GAIN = 1e-4
GAIN = 0
RATIO = 1
PLACE = 2
MARGIN = 1e-9
"""It keeps the lowest of a feature's equal cuts, whatever the rounding."""
CLOSE = 0.01
"""An offer rivals the winner if its ratio is this close: ten times what counts as a tie."""


class Node(NamedTuple):
    """The rows to be cut: the stretch from `start` to `end` of each feature's `keys`."""

    keys: np.ndarray
    start: int
    end: int
    y: np.ndarray
    weights: np.ndarray
    totals: np.ndarray
    """Each label's weight."""
    total: int
    least: int
    """The weight that a cut must leave on either side."""


@kernel(inline="always")
def w_log_w(weight: int, lines: np.ndarray, shift: np.uint64) -> float:
    at = (uint64(weight) >> shift) * uint64(2)
    return lines[at] + lines[at + uint64(1)] * weight


@kernel(inline="always")
def charge(rows: SortedRows, node: Node, f: int, place: int, allowed: int) -> float:
    """The bits that it takes to name the cut after `place`, among the `allowed` ones."""
    low = rows.values[f, node.keys[f, node.start] >> ROW_BITS]
    high = rows.values[f, node.keys[f, node.end - 1] >> ROW_BITS]
    below = rows.values[f, node.keys[f, place] >> ROW_BITS]
    above = rows.values[f, node.keys[f, place + uint64(1)] >> ROW_BITS]
    return log2(min(allowed, (high - low) / (above - below)))


@kernel()
def offers_by_row(rows: SortedRows, node: Node, features: np.ndarray, offers: np.ndarray) -> None:
    """Offer each feature's best cut, by moving the rows to the left one at a time.

    This is the hot loop. Indices are unsigned, which spares numba its test for negative ones.
    """
    keys, start, end, y, weights, totals, total, least = node
    lines = rows.lines
    shift = rows.shift
    n_labels = len(totals)
    left = np.empty(n_labels, np.int64)
    terms = np.empty(n_labels)
    whole = np.empty(n_labels)
    for label in range(n_labels):
        whole[label] = w_log_w(totals[label], lines, shift)
    total_term = w_log_w(total, lines, shift)

    for feature in features:
        offers[feature, GAIN] = 0.0
        f = uint64(feature)
        if keys[f, start] >> ROW_BITS == keys[f, end - 1] >> ROW_BITS:
            continue
        for label in range(n_labels):
            left[label] = 0
            terms[label] = whole[label]
        # Weight × gain = division entropy + change in the labels' terms; a row changes one term.
        change = 0.0
        left_total = 0
        allowed = 0
        best = -1.0
        best_place = uint64(0)
        best_division = 0.0
        for place in range(uint64(start), uint64(end - 1)):
            key = keys[f, place]
            row = key & ROW_MASK
            own = y[row]
            weight = weights[row]
            left_total += weight
            if total - left_total < least:
                break
            moved = left[own] + weight
            left[own] = moved
            term = w_log_w(moved, lines, shift) + w_log_w(totals[own] - moved, lines, shift)
            change += term - terms[own]
            terms[own] = term
            if left_total < least or (key ^ keys[f, place + uint64(1)]) >> ROW_BITS == 0:
                continue
            allowed += 1
            sides = w_log_w(left_total, lines, shift) + w_log_w(total - left_total, lines, shift)
            division = total_term - sides
            if division + change > best:
                best = division + change + MARGIN
                best_place = place
                best_division = division
        if allowed:
            gain = best - charge(rows, node, f, best_place, allowed)
            offers[feature, GAIN] = gain * UNIT / total
            offers[feature, RATIO] = gain / best_division
            offers[feature, PLACE] = best_place


@kernel()
def offers_by_value(rows: SortedRows, node: Node, features: np.ndarray, offers: np.ndarray) -> None:
    """Make the same offers from a histogram of each value's labels, from the highest value down.

    A label's term is worked out once for each value. The lowest value, which is most of a one-hot
    column or a pixel, is never counted at all.
    """
    keys, start, end, y, weights, totals, total, least = node
    lines = rows.lines
    shift = rows.shift
    n_labels = len(totals)
    histogram = np.zeros(n_labels, np.int64)
    seen = np.empty(n_labels + 1, np.uint32)  # The labels in the histogram.
    right = np.empty(n_labels, np.int64)
    terms = np.empty(n_labels)
    whole = np.empty(n_labels)
    for label in range(n_labels):
        whole[label] = w_log_w(totals[label], lines, shift)
    total_term = w_log_w(total, lines, shift)

    for feature in features:
        offers[feature, GAIN] = 0.0
        f = uint64(feature)
        lowest = keys[f, start] >> ROW_BITS
        for label in range(n_labels):
            right[label] = 0
            terms[label] = whole[label]
        change = 0.0
        right_total = 0
        allowed = 0
        best = -1.0
        place = uint64(end - 1)
        best_place = place
        best_division = 0.0
        while keys[f, place] >> ROW_BITS != lowest:
            value = keys[f, place] >> ROW_BITS
            n_seen = uint64(0)
            while keys[f, place] >> ROW_BITS == value:
                row = keys[f, place] & ROW_MASK
                own = y[row]
                seen[n_seen] = own
                n_seen += uint64(histogram[own] == 0)
                histogram[own] += weights[row]
                place -= uint64(1)
            for at in range(n_seen):
                own = seen[at]
                right_total += histogram[own]
                moved = right[own] + histogram[own]
                right[own] = moved
                histogram[own] = 0
                term = w_log_w(moved, lines, shift) + w_log_w(totals[own] - moved, lines, shift)
                change += term - terms[own]
                terms[own] = term
            if min(right_total, total - right_total) < least:
                continue
            allowed += 1
            sides = w_log_w(right_total, lines, shift) + w_log_w(total - right_total, lines, shift)
            division = total_term - sides
            if division + change + 2 * MARGIN > best:  # Going down, an equal cut takes over.
                best = division + change + MARGIN
                best_place = place
                best_division = division
        if allowed:
            gain = best - charge(rows, node, f, best_place, allowed)
            offers[feature, GAIN] = gain * UNIT / total
            offers[feature, RATIO] = gain / best_division
            offers[feature, PLACE] = best_place


@kernel()
def choose_feature(offers: np.ndarray, weight: float, rows_per_label: float) -> int:
    """Return the feature whose offer wins, or LEAF."""
    count = 0
    gains = 0.0
    for feature in range(len(offers)):
        if offers[feature, GAIN] >= LEAST_GAIN:
            count += 1
            gains += offers[feature, GAIN]
    if count == 0:
        return LEAF
    blend = min(1.0, max(0.0, rows_per_label / 500 - 1))
    floor = (1 - blend) * gains / count + blend * 0.9 * log2(count) / weight

    winner = LEAF
    best_ratio = -1.0
    best_gain = 0.0
    for feature in range(len(offers)):
        gain = offers[feature, GAIN]
        ratio = offers[feature, RATIO]
        if gain < max(LEAST_GAIN, 0.999 * floor):
            continue
        if ratio > best_ratio or (ratio > 0.999 * best_ratio and gain > best_gain):
            winner = feature
            best_ratio = ratio
            best_gain = gain
    return winner


@kernel()
def find_cut(rows: SortedRows, node: Node, offers: np.ndarray) -> int:
    """Fill in the offers, and return the feature whose offer wins, or LEAF."""
    weight = node.total / UNIT
    rows_per_label = len(node.y) / len(node.totals)
    offers_by_row(rows, node, rows.many_valued, offers)
    offers_by_value(rows, node, rows.few_valued, offers)
    winner = choose_feature(offers, weight, rows_per_label)
    if winner == LEAF or len(rows.few_valued) == 0:
        return winner
    # Rounding decides between equal offers, and the two searches round differently.
    rivals = np.empty(len(offers), np.int64)
    n_rivals = 0
    for feature in range(len(offers)):
        gap = abs(offers[feature, RATIO] / offers[winner, RATIO] - 1)
        if offers[feature, GAIN] >= LEAST_GAIN and gap < CLOSE:
            rivals[n_rivals] = feature
            n_rivals += 1
    if n_rivals > 1:
        offers_by_row(rows, node, rivals[:n_rivals], offers)
    return choose_feature(offers, weight, rows_per_label)


@kernel()
def threshold_between(values: np.ndarray, below: int, above: int) -> float:
    """Return the largest training value not above the midpoint of two sorted values."""
    middle = values[below] / 2 + values[above] / 2
    while above - below > 1:
        between = (below + above) // 2
        if values[between] <= middle and values[between] < values[above]:
            below = between
        else:
            above = between
    return values[below]
