"""The search for a node's cut: gain ratio among the features of at least average gain.

Quinlan (1993), "C4.5: Programs for Machine Learning", with the charge for choosing a threshold
from Quinlan (1996), "Improved use of continuous attributes in C4.5".
"""

from math import log2

import numpy as np
from numba import uint64

from subsplit.core.c50.screening import Blocks, one_block, screen
from subsplit.core.c50.sorting import ROW_BITS, ROW_MASK, UNIT, Node, SortedRows, is_cut_after
from subsplit.core.c50.tree import LEAF
from subsplit.core.compiling import kernel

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
CLOSE = 0.01
"""An offer rivals the winner if its ratio is this close: ten times what counts as a tie."""
SCREENED_ROWS = 100
SCREENED_FEATURES = 16
"""Screening pays from about so many. Lower limits, down to 50 and 6, were no faster."""
PENALTY = np.array([-np.inf, 0.0])
"""For a cut that is not allowed, and one that is. A branch there would often be mispredicted."""


@kernel()
def w_log_w(weight: int, lines: np.ndarray, shift: np.uint64) -> float:
    piece = uint64(weight) >> shift
    return lines[0, piece] + lines[1, piece] * weight


@kernel()
def both_sides(weight: int, total: int, lines: np.ndarray, shift: np.uint64) -> float:
    return w_log_w(weight, lines, shift) + w_log_w(total - weight, lines, shift)


@kernel(inline="always")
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


@kernel(error_model="numpy")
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


@kernel(error_model="numpy")
def offers_by_row(
    rows: SortedRows, node: Node, features: np.ndarray, blocks: Blocks, offers: np.ndarray
) -> None:
    """Offer each feature's best cut, by moving its promising blocks to the left row by row.

    This is the hot loop. Indices are unsigned, which spares numba its test for negative ones.
    """
    keys, start, end, y, weights, totals, total, least = node
    size, before, is_promising = blocks
    lines = rows.lines
    shift = rows.shift
    left = np.empty(len(totals), np.int64)
    terms = np.empty(len(totals))
    whole = np.array([w_log_w(each, lines, shift) for each in totals])
    total_term = w_log_w(total, lines, shift)
    gains = np.empty(end)
    divisions = np.empty(end)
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
            # Weight × gain = division entropy + change in the labels' terms. A row changes one.
            change = 0.0
            left_total = 0
            for label in range(uint64(len(totals))):
                left[label] = before[label, block * width + at]
                left_total += left[label]
                terms[label] = both_sides(left[label], totals[label], lines, shift)
                change += terms[label] - whole[label]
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
        if allowed and size < end - start:
            allowed = count_cuts(keys, f, start, end, weights, least)
        offer = offers[f]
        offer.place = best_place
        offer.bits = gains[best_place]
        offer.division = divisions[best_place]
        offer.choices = allowed
    charge(rows, node, features, offers)


@kernel(error_model="numpy")
def offers_by_value(rows: SortedRows, node: Node, features: np.ndarray, offers: np.ndarray) -> None:
    """Make the same offers from a histogram of each value's labels, from the highest value down.

    A label's term is worked out once for each value. The lowest value, which is most of a one-hot
    column or a pixel, is never counted at all.
    """
    keys, start, end, y, weights, totals, total, least = node
    lines = rows.lines
    shift = rows.shift
    histogram = np.zeros(len(totals), np.int64)
    seen = np.empty(len(totals) + 1, np.uint32)  # The labels in the histogram.
    right = np.empty(len(totals), np.int64)
    terms = np.empty(len(totals))
    whole = np.array([w_log_w(each, lines, shift) for each in totals])
    total_term = w_log_w(total, lines, shift)

    for f in features:
        lowest = keys[f, start] >> ROW_BITS
        for label in range(len(totals)):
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
                term = both_sides(moved, totals[own], lines, shift)
                change += term - terms[own]
                terms[own] = term
            if min(right_total, total - right_total) < least:
                continue
            allowed += 1
            division = total_term - both_sides(right_total, total, lines, shift)
            if division + change + MARGIN > best:  # Going down, an equal cut takes over.
                best = division + change
                best_place = place
                best_division = division
        offer = offers[f]
        offer.place = best_place
        offer.bits = best
        offer.division = best_division
        offer.choices = allowed
    charge(rows, node, features, offers)


@kernel()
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


@kernel()
def varied(node: Node, features: np.ndarray) -> np.ndarray:
    """Keep the features that still have two values. The others' keys are out of date."""
    kept = np.empty(len(features), np.uint64)
    count = 0
    for f in features:
        kept[count] = f
        count += node.keys[f, node.start] ^ node.keys[f, node.end - 1] > ROW_MASK
    return kept[:count]


@kernel(error_model="numpy")
def find_cut(rows: SortedRows, node: Node, offers: np.ndarray, rows_per_label: float) -> int:
    """Fill in the offers, and return the feature whose offer wins, or LEAF."""
    for feature in range(len(offers)):
        offers[feature].gain = 0.0
    features = varied(node, rows.many_valued)
    is_screened = node.end - node.start >= SCREENED_ROWS and len(features) >= SCREENED_FEATURES
    if is_screened:
        piece = np.float32((1 << rows.shift) / UNIT)
        offers_by_row(rows, node, features, screen(node, features, piece), offers)
    elif len(features):
        offers_by_row(rows, node, features, one_block(node, features), offers)
    if len(rows.few_valued):
        offers_by_value(rows, node, varied(node, rows.few_valued), offers)
    weight = node.total / UNIT
    winner = choose_feature(offers, weight, rows_per_label)
    if winner == LEAF or not (is_screened or len(rows.few_valued)):
        return winner
    # Rounding decides between equal offers, and each search rounds in its own way.
    rivals = np.empty(len(offers), np.uint64)
    n_rivals = 0
    for feature in range(len(offers)):
        gap = abs(offers[feature].ratio / offers[winner].ratio - 1)
        if offers[feature].gain >= LEAST_GAIN and gap < CLOSE:
            rivals[n_rivals] = feature
            n_rivals += 1
    if n_rivals == 1:
        return winner
    offers_by_row(rows, node, rivals[:n_rivals], one_block(node, rivals[:n_rivals]), offers)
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
