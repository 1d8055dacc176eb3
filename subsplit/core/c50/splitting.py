"""The search for a node's cut: gain ratio among the features of at least average gain.

Quinlan (1993), "C4.5: Programs for Machine Learning", with the charge for choosing a threshold
from Quinlan (1996), "Improved use of continuous attributes in C4.5".
"""

from math import log2

import numpy as np
from numba import uint64

from subsplit.core.c50.sorting import ROW_BITS, ROW_MASK, UNIT, SortedRows
from subsplit.core.c50.tree import LEAF
from subsplit.core.compiling import kernel

LEAST_GAIN = 1e-4
GAIN = 0
RATIO = 1
PLACE = 2


@kernel(inline="always")
def w_log_w(weight: int, lines: np.ndarray, shift: np.uint64) -> float:
    at = (uint64(weight) >> shift) * uint64(2)
    return lines[at] + lines[at + uint64(1)] * weight


@kernel()
def make_offers(
    rows: SortedRows,
    keys: np.ndarray,
    start: int,
    end: int,
    y: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    least: int,
    offers: np.ndarray,
) -> None:
    """Fill `offers` with each feature's best cut that leaves `least` weight on either side.

    This is the hot loop. Indices are unsigned, which spares numba its test for negative ones.
    """
    lines = rows.lines
    shift = rows.shift
    n_labels = len(totals)
    left = np.empty(n_labels, np.int64)
    terms = np.empty(n_labels)
    whole = np.empty(n_labels)
    total = 0
    for label in range(n_labels):
        whole[label] = w_log_w(totals[label], lines, shift)
        total += totals[label]
    total_term = w_log_w(total, lines, shift)

    for feature in range(len(keys)):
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
                # The margin keeps the first of equal cuts, whatever the rounding.
                best = division + change + 1e-9
                best_place = place
                best_division = division
        if allowed == 0:
            continue
        low = rows.values[f, keys[f, start] >> ROW_BITS]
        high = rows.values[f, keys[f, end - 1] >> ROW_BITS]
        below = rows.values[f, keys[f, best_place] >> ROW_BITS]
        above = rows.values[f, keys[f, best_place + uint64(1)] >> ROW_BITS]
        gain = best - log2(min(allowed, (high - low) / (above - below)))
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
