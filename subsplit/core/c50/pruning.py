"""C5.0's two rounds of pruning. Both mark nodes as leaves in place."""

from math import sqrt

import numpy as np

from subsplit.core.c50.tree import LEAF
from subsplit.core.compiling import subroutine


def normal_deviate(confidence: float) -> float:
    """The upper normal quantile as C4.5 reads it off a coarse table: 0.6925 at 0.25."""
    levels = (0.0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.0)
    deviates = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0.0)
    return float(np.interp(confidence, levels, deviates))


@subroutine()
def surcharge(weight: float, errors: float, confidence: float, z: float) -> float:
    """How many errors a leaf is charged beyond those it makes on its training rows."""
    if errors < 1e-6:
        return weight * (1 - confidence ** (1 / weight))
    counted = 1.0 if errors < 1 < weight else errors
    if counted + 0.5 >= weight:
        extra = 0.67 * (weight - counted)
    else:
        seen = counted + 0.5
        spread = z * sqrt(seen * (1 - seen / weight) + z * z / 4)
        extra = weight * (seen + z * z / 2 + spread) / (weight + z * z) - counted  # Wilson's bound.
    if counted == errors:
        return extra
    flawless = weight * (1 - confidence ** (1 / weight))
    return flawless + errors * (extra - flawless)


@subroutine()
def prune_locally(nodes: np.ndarray, confidence: float, z: float) -> None:
    """Drop subtrees that save no training errors, or too few pessimistic ones."""
    made = np.empty(len(nodes), np.float64)
    charged = np.empty(len(nodes), np.float64)
    for at in range(len(nodes) - 1, -1, -1):
        node = nodes[at]
        made[at] = node.errors
        charged[at] = node.errors + surcharge(node.weight, node.errors, confidence, z)
        if node.feature == LEAF:
            continue
        made_below = made[node.left] + made[node.left + 1]
        charged_below = charged[node.left] + charged[node.left + 1]
        if made_below >= 0.999 * node.errors:
            node.feature = LEAF
            continue
        made[at] = made_below
        if charged_below + 0.1 >= charged[at]:
            node.feature = LEAF
        else:
            charged[at] = charged_below


@subroutine()
def prune_globally(nodes: np.ndarray) -> None:
    """Spend one standard error of the training errors on the cheapest collapses."""
    errors = np.empty(len(nodes), np.float64)
    leaves = np.empty(len(nodes), np.float64)
    reached = np.empty(len(nodes), np.bool_)
    budget = -1.0
    while nodes[0].feature != LEAF:
        for at in range(len(nodes) - 1, -1, -1):
            node = nodes[at]
            errors[at] = node.errors
            leaves[at] = 1
            reached[at] = at == 0
            if node.feature != LEAF:
                errors[at] = errors[node.left] + errors[node.left + 1]
                leaves[at] = leaves[node.left] + leaves[node.left + 1]
        if budget < 0:
            budget = sqrt(errors[0] * (1 - errors[0] / nodes[0].weight))

        cheapest = np.inf
        bill = 0.0
        for at in range(len(nodes)):
            node = nodes[at]
            if not reached[at] or node.feature == LEAF:
                continue
            reached[node.left] = reached[node.left + 1] = True
            added = node.errors - errors[at]
            price = added / (leaves[at] - 1)
            if added > budget or price > cheapest + 1e-9:
                continue
            bill = bill + added if price > cheapest - 1e-9 else added
            cheapest = price
        if cheapest == np.inf or bill > budget:
            return
        for at in range(len(nodes)):
            node = nodes[at]
            if reached[at] and node.feature != LEAF:
                added = node.errors - errors[at]
                if added <= budget and added / (leaves[at] - 1) <= cheapest + 1e-9:
                    node.feature = LEAF
        budget -= bill
