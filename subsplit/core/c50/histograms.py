"""A shortcut for features with few values. It gives the trees of `splitting`, faster.

The rows of one value move together, as a histogram of their labels, so a label's term is worked out
once for each value. The lowest value, which is most of a one-hot column or a pixel, never moves.
"""

import numpy as np
from numba import uint64

from subsplit.core.c50.sorting import ROW_BITS, ROW_MASK, Node, SortedRows, both_sides, w_log_w
from subsplit.core.c50.splitting import MARGIN, charge
from subsplit.core.compiling import subroutine


@subroutine()
def histogram_offers(
    rows: SortedRows, node: Node, features: np.ndarray, offers: np.ndarray
) -> None:
    """Make the offers of `plain_offers`, from the highest value down."""
    keys, start, end, y, weights, totals, total, least = node
    lines = rows.lines
    shift = rows.shift
    histogram = np.zeros(len(totals), np.int64)
    seen = np.empty(len(totals) + 1, np.uint32)  # The labels in the histogram.
    right = np.empty(len(totals), np.int64)
    terms = np.empty(len(totals), np.float64)
    total_term = w_log_w(total, lines, shift)

    for f in features:
        lowest = keys[f, start] >> ROW_BITS
        for label in range(len(totals)):
            right[label] = 0
            terms[label] = w_log_w(totals[label], lines, shift)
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
