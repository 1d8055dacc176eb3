"""C5.0's boosting, which is not AdaBoost: weight is moved by adding, and hopeless rows retire."""

import numpy as np

from subsplit.core.c50.growing import grow
from subsplit.core.c50.pruning import prune_globally, prune_locally
from subsplit.core.c50.sorting import UNIT, SortedRows
from subsplit.core.c50.tree import NODE, compact, find_leaves
from subsplit.core.compiling import kernel, subroutine


@subroutine()
def reweigh(weights: np.ndarray, wrong: np.ndarray) -> tuple[float, int]:
    """Move weight to the wrong rows. Return the weight they had, and the rows in play."""
    bad = 0.0
    good = 0.0
    n_bad = 0
    in_play = 0
    for row in range(len(weights)):
        if weights[row] > 0:
            in_play += 1
            n_bad += wrong[row]
            bad += weights[row] / UNIT * wrong[row]
            good += weights[row] / UNIT * (1 - wrong[row])
    if n_bad == 0 or good <= bad:
        return bad, in_play
    moved = (good - bad) / 4
    fresh = np.zeros(len(weights))
    total = 0.0
    for row in range(len(weights)):
        if weights[row] > 0:
            old = weights[row] / UNIT
            fresh[row] = old + moved / n_bad if wrong[row] else max(1e-3, old * (1 - moved / good))
            total += fresh[row]
    for row in range(len(weights)):
        weights[row] = int(fresh[row] * in_play / total * UNIT + 0.5)
    return bad, in_play


@kernel()
def boost(
    rows: SortedRows,
    y: np.ndarray,
    n_labels: int,
    trials: int,
    min_cases: float,
    confidence: float,
    z: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the trees' nodes end to end, and where each tree starts."""
    weights = np.empty(len(y), np.int64)
    for row in range(len(y)):
        weights[row] = UNIT
    wrong = np.empty(len(y), np.uint8)
    votes = np.zeros((len(y), n_labels))
    leading = np.zeros(len(y))
    forest = np.empty(0, NODE)
    roots = np.empty(trials, np.int64)
    kept = 0
    least_to_split = 2 * min_cases

    for trial in range(trials):
        tree = grow(rows, y, weights, n_labels, min_cases, least_to_split)
        prune_locally(tree, confidence, z)
        prune_globally(tree)
        tree = compact(tree)
        if trial > 0 and len(tree) == 1:
            break
        bad = 0.0
        failed = False
        trials_left = trials - 1 - trial
        if trials_left > 0:
            leaves = find_leaves(tree, rows.X)
            for row in range(len(y)):
                leaf = tree[leaves[row]]
                wrong[row] = leaf.label != y[row]
                votes[row, leaf.label] += 1 - leaf.errors / leaf.weight
                leading[row] = max(leading[row], votes[row, leaf.label])
                if trial + 1 > trials / 2 and leading[row] - votes[row, y[row]] > trials_left:
                    weights[row] = 0
            bad, in_play = reweigh(weights, wrong)
            failed = bad >= 0.1 and bad >= 0.49 * in_play
        if trial == 0 or not failed:
            roots[kept] = len(forest)
            forest = np.concatenate((forest, tree))
            kept += 1
        if failed or bad < 0.1:
            break
        if trial == 0:  # Later trees stay near this one's size.
            leaves_per_row = 1.1 * ((len(tree) + 1) // 2) / len(y)
            least_to_split = max(least_to_split, 1.5 / leaves_per_row)

    if kept == 2:  # Two trees cannot outvote each other.
        return forest[: roots[1]], roots[:1]
    return forest, roots[:kept]
