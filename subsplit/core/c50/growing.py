"""Growing one tree. Each node owns a stretch of every feature's sorted keys."""

import numpy as np
from numba import int64, uint64

from subsplit.core.c50.shortcuts import find_cut_faster
from subsplit.core.c50.sorting import ROW_BITS, ROW_MASK, UNIT, Node, SortedRows
from subsplit.core.c50.splitting import OFFER, find_cut, threshold_between
from subsplit.core.c50.tree import LEAF, NODE, compact
from subsplit.core.compiling import inlined, subroutine


@subroutine()
def partition(
    keys: np.ndarray, start: int, end: int, goes_left: np.ndarray, spare: np.ndarray
) -> None:
    """Move the left child's rows to the front of the stretch, keeping both sides sorted."""
    for feature in range(uint64(len(keys))):
        if feature > 0 and keys[feature, start] >> ROW_BITS == keys[feature, end - 1] >> ROW_BITS:
            continue  # With one value left it is never cut. The first feature lists the rows.
        n_left = uint64(start)
        n_right = uint64(0)
        for place in range(uint64(start), uint64(end)):
            key = keys[feature, place]
            step = uint64(goes_left[key & ROW_MASK])
            keys[feature, n_left] = spare[n_right] = key  # Writing both is quicker than a branch.
            n_left += step
            n_right += uint64(1) - step
        for place in range(n_right):
            keys[feature, n_left + place] = spare[place]


@subroutine()
def keys_in_play(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, int]:
    """Copy the keys of the rows that have weight to the front of a new array, and count them."""
    kept = np.empty(keys.shape, np.uint64)
    count = uint64(0)
    for feature in range(uint64(len(keys))):
        count = uint64(0)
        for place in range(uint64(keys.shape[1])):
            key = keys[feature, place]
            kept[feature, count] = key
            count += uint64(weights[key & ROW_MASK] > 0)
    return kept, int64(count)


@inlined
def renumber(keys: np.ndarray, y: np.ndarray, totals: np.ndarray, node_y: np.ndarray) -> np.ndarray:
    """Give a node's rows labels without gaps in `node_y`, and return those labels' totals."""
    numbers = np.empty(len(totals), np.uint32)
    count = 0
    for label in range(len(totals)):
        numbers[label] = count
        totals[count] = totals[label]
        count += totals[label] > 0
    for key in keys:
        node_y[key & ROW_MASK] = numbers[y[key & ROW_MASK]]
    return totals[:count]


@inlined
def grow(
    rows: SortedRows,
    y: np.ndarray,
    weights: np.ndarray,
    n_labels: int,
    min_cases: float,
    least_to_split: float,
) -> np.ndarray:
    """Grow an unpruned tree. A node lighter than `least_to_split` is a leaf."""
    keys, n_rows = keys_in_play(rows.keys, weights)
    nodes = np.empty(2 * n_rows, NODE)
    offers = np.empty(len(keys), OFFER)
    totals = np.empty(n_labels, np.int64)
    prior = np.empty(n_labels, np.float64)
    node_y = np.empty(len(y), np.uint32)
    goes_left = np.empty(len(y), np.uint8)
    spare = np.empty(len(y), np.uint64)

    waiting = [(0, 0, n_rows)]  # Depth first, so that a small node's keys are still in the cache.
    size = 1
    while waiting:
        at, start, end = waiting.pop()
        node = nodes[at]
        for label in range(n_labels):
            totals[label] = 0
        total = 0
        heaviest = 0
        for place in range(start, end):
            row = keys[0, place] & ROW_MASK
            totals[y[row]] += weights[row]
            total += weights[row]
        for label in range(n_labels):
            if at == 0:
                prior[label] = totals[label] / total
            if totals[label] > totals[heaviest]:
                heaviest = label
        node.feature = LEAF
        node.threshold = 0.0
        node.left = 0
        node.label = heaviest
        node.weight = total / UNIT
        node.errors = (total - totals[heaviest]) / UNIT
        node.certainty = (totals[heaviest] / UNIT + prior[heaviest]) / (node.weight + 1)
        if node.errors <= 0.001 * node.weight or node.weight < least_to_split:
            continue

        least = int(UNIT * max(min_cases, min(25.0, 0.1 * node.weight / n_labels)))
        present = renumber(keys[0, start:end], y, totals, node_y)
        searched = Node(keys, start, end, node_y, weights, present, total, least)
        for feature in range(len(offers)):
            offers[feature].gain = 0.0
        if end - start <= rows.most_plain_rows:
            feature = find_cut(rows, searched, offers, len(y) / n_labels)
        else:
            feature = find_cut_faster(rows, searched, offers, len(y) / n_labels)
        if feature == LEAF:
            continue
        middle = int64(offers[feature].place) + 1
        below = keys[feature, middle - 1] >> ROW_BITS
        above = keys[feature, middle] >> ROW_BITS
        node.feature = feature
        node.left = size
        node.threshold = threshold_between(rows.values[feature], int64(below), int64(above))
        for place in range(start, end):
            goes_left[keys[feature, place] & ROW_MASK] = place < middle
        partition(keys, start, end, goes_left, spare)
        waiting.append((size + 1, middle, end))
        waiting.append((size, start, middle))
        size += 2
    return compact(nodes[:size])
