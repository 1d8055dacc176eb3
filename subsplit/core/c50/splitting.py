"""The plain search for a node's cut: try every cut of every feature, in sorted order.

Each feature offers its cut of highest gain. Of the offers with at least average gain, the highest
gain ratio wins. Quinlan (1993), "C4.5: Programs for Machine Learning", with the charge for choosing
a threshold from Quinlan (1996), "Improved use of continuous attributes in C4.5".

With f(w) = w·log2(w), weight × entropy is f(all the weight) minus the sum of f(each label's). So
when a row moves from the right side to the left, only its own label's term needs working out.
"""

from math import log2

import numpy as np
from numba import uint64

from subsplit.core.c50.sorting import (
    ROW_BITS,
    ROW_MASK,
    UNIT,
    Node,
    SortedRows,
    both_sides,
    is_cut_after,
    w_log_w,
)
from subsplit.core.c50.tree import LEAF
from subsplit.core.compiling import inlined, subroutine

LEAST_GAIN = 1e-4
OFFER = np.dtype(
    [
        ("place", np.uint64),  # A feature's best cut comes after this place in its keys.
        ("bits", np.float64),  # Weight × gain.
        ("division", np.float64),  # Weight × the entropy of the two sides' shares.
        ("choices", np.float64),  # How many cuts it was chosen from.
        ("gain", np.float64),  # This and the ratio are net of the charge for that choice.
        ("ratio", np.float64),
    ]
)
MARGIN = 1e-9
"""It keeps the lowest of a feature's equal cuts, whatever the rounding."""
PENALTY = np.array([-np.inf, 0.0])
"""For a cut that is not allowed, and one that is. A branch there would often be mispredicted."""


@inlined
def find_cut(rows: SortedRows, node: Node, offers: np.ndarray, rows_per_label: float) -> int:
    """Fill in the offers, and return the feature whose offer wins, or LEAF."""
    plain_offers(rows, node, varied(node, rows.features), offers)
    return choose_feature(offers, node.total / UNIT, rows_per_label)


@subroutine()
def varied(node: Node, features: np.ndarray) -> np.ndarray:
    """Keep the features that still have two values. The others' keys are out of date."""
    kept = np.empty(len(features), np.uint64)
    count = 0
    for f in features:
        kept[count] = f
        count += node.keys[f, node.start] ^ node.keys[f, node.end - 1] > ROW_MASK
    return kept[:count]


@subroutine()
def plain_offers(rows: SortedRows, node: Node, features: np.ndarray, offers: np.ndarray) -> None:
    """Offer each feature's best cut, by moving its rows to the left side one by one."""
    keys, start, end, y, weights, totals, total, least = node
    lines = rows.lines
    shift = rows.shift
    total_term = w_log_w(total, lines, shift)
    left = np.empty(len(totals), np.int64)
    terms = np.empty(len(totals), np.float64)  # For each label, f(left) + f(right).
    bits = np.empty(end, np.float64)  # For each cut, as in an offer.
    divisions = np.empty(end, np.float64)

    for f in features:
        for label in range(len(totals)):
            left[label] = 0
            terms[label] = w_log_w(totals[label], lines, shift)
        left_total = 0
        change = 0.0
        choices = 0
        best = -np.inf
        best_place = uint64(start)
        for place in range(uint64(start), uint64(end - 1)):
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
            choices += is_allowed
            # Weight × gain is the division's entropy plus the change in the labels' terms.
            score = division + change + PENALTY[uint64(is_allowed)]
            bits[place] = score
            divisions[place] = division
            if score > best + MARGIN:
                best_place = place
            best = max(best, score)
        offer = offers[f]
        offer.place = best_place
        offer.bits = bits[best_place]
        offer.division = divisions[best_place]
        offer.choices = choices
    charge(rows, node, features, offers)


@subroutine()
def charge(rows: SortedRows, node: Node, features: np.ndarray, offers: np.ndarray) -> None:
    """Charge each offer the bits that it takes to name its cut, by rank or else by value."""
    keys = node.keys
    for f in features:  # A loop of its own lets the processor fetch many values at once.
        offer = offers[f]
        if offer.choices:
            low = rows.values[f, keys[f, node.start] >> ROW_BITS]
            high = rows.values[f, keys[f, node.end - 1] >> ROW_BITS]
            below = rows.values[f, keys[f, offer.place] >> ROW_BITS]
            above = rows.values[f, keys[f, offer.place + uint64(1)] >> ROW_BITS]
            offer.choices = min(offer.choices, (high - low) / (above - below))
    for f in features:
        offer = offers[f]
        if offer.choices:
            bits = offer.bits + MARGIN - log2(offer.choices)
            offer.gain = bits * UNIT / node.total
            offer.ratio = bits / offer.division


@subroutine()
def choose_feature(offers: np.ndarray, weight: float, rows_per_label: float) -> int:
    """Return the feature whose offer wins, or LEAF."""
    count = 0
    gains = 0.0
    for feature in range(len(offers)):
        if offers[feature].gain >= LEAST_GAIN:
            count += 1
            gains += offers[feature].gain
    if count == 0:
        return LEAF
    blend = min(1.0, max(0.0, rows_per_label / 500 - 1))
    floor = (1 - blend) * gains / count + blend * 0.9 * log2(count) / weight

    winner = LEAF
    best_ratio = -1.0
    best_gain = 0.0
    for feature in range(len(offers)):
        gain = offers[feature].gain
        ratio = offers[feature].ratio
        if gain < max(LEAST_GAIN, 0.999 * floor):
            continue
        if ratio > best_ratio or (ratio > 0.999 * best_ratio and gain > best_gain):
            winner = feature
            best_ratio = ratio
            best_gain = gain
    return winner


@subroutine()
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
