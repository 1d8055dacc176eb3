"""Lloyd's k-means from one random start.

scikit-learn's KMeans spends longer on checks than on a class of 100 rows, and holds the GIL.
A test holds this one to scikit-learn's answers from the same starts.
"""

import numpy as np

from subsplit.core.compiling import kernel

MOST_ROUNDS = 100
MANY_STARTS = 20
START_ROWS = 2_000
"""The most rows on which starts are compared."""


@kernel()
def first_distinct(points: np.ndarray, order: np.ndarray, chosen: np.ndarray) -> int:
    """Fill `chosen` with the first rows in `order` that differ, and count them."""
    found = 0
    for row in order:
        fresh = True
        for earlier in range(found):
            differs = False
            for column in range(points.shape[1]):
                differs |= points[row, column] != points[chosen[earlier], column]
            fresh &= differs
        if fresh:
            chosen[found] = row
            found += 1
            if found == len(chosen):
                break
    return found


@kernel(fastmath={"reassoc"})
def lloyd(
    points: np.ndarray,
    centres: np.ndarray,
    labels: np.ndarray,
    sums: np.ndarray,
    rounds: int,
) -> float:
    """Improve `centres` and `labels` in place, and return the sum of squared distances.

    It stops when no row moves or, on big classes, fewer than one in a thousand. `sums` is scratch
    space, one column wider than `centres`: allocating here would triple the time to compile.
    """
    n_rows, width = points.shape
    inertia = 0.0
    for _ in range(rounds):
        for centre in range(len(centres)):
            for column in range(width + 1):
                sums[centre, column] = 0.0
        moved = 0
        inertia = 0.0
        for row in range(n_rows):
            nearest = 0
            shortest = np.inf
            for centre in range(len(centres)):
                distance = 0.0
                for column in range(width):
                    gap = points[row, column] - centres[centre, column]
                    distance += gap * gap
                if distance < shortest:
                    nearest = centre
                    shortest = distance
            moved += labels[row] != nearest
            labels[row] = nearest
            inertia += shortest
            sums[nearest, width] += 1
            for column in range(width):
                sums[nearest, column] += points[row, column]
        for centre in range(len(centres)):
            if sums[centre, width] > 0:
                for column in range(width):
                    centres[centre, column] = sums[centre, column] / sums[centre, width]
        if moved * 1000 < n_rows:
            break
    return inertia


def random_start(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Pick k distinct rows as centres, or all there are."""
    chosen = np.empty(min(k, len(points)), dtype=np.int64)
    return points[chosen[: first_distinct(points, rng.permutation(len(points)), chosen)]]


def spread_start(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Pick up to k rows by k-means++: the further from those picked, the likelier."""
    chosen = [int(rng.integers(len(points)))]
    shortest = np.full(len(points), np.inf)
    gaps = np.empty_like(points)
    while len(chosen) < k:
        np.subtract(points, points[chosen[-1]], out=gaps)
        running = np.minimum(shortest, np.einsum("ij,ij->i", gaps, gaps), out=shortest).cumsum()
        if running[-1] == 0:
            break
        chosen.append(int(running.searchsorted(rng.random() * running[-1], side="right")))
    return points[chosen]


def settle(
    points: np.ndarray, centres: np.ndarray, rounds: int = MOST_ROUNDS
) -> tuple[np.ndarray, float]:
    """Move `centres` in place. Return each row's centre, and the sum of squared distances."""
    labels = np.full(len(points), -1)
    sums = np.empty((len(centres), points.shape[1] + 1))
    return labels, lloyd(points, centres, labels, sums, rounds)


def best_of(points: np.ndarray, starts: list[np.ndarray]) -> tuple[np.ndarray, float]:
    return min((settle(points, start.copy()) for start in starts), key=lambda fit: fit[1])


def tightest(
    points: np.ndarray, k: int, rng: np.random.Generator, starts: int = MANY_STARTS
) -> np.ndarray:
    """Label the rows by the tightest of many k-means++ starts, largest cluster first.

    A big class compares its starts on a sample, and only the winner settles on every row.
    """
    sample = points
    if len(points) > START_ROWS:
        sample = points[rng.choice(len(points), START_ROWS, replace=False)]
    tried = [spread_start(sample, k, rng) for _ in range(starts)]
    centres = min(tried, key=lambda start: settle(sample, start)[1])
    if len(centres) < k:  # The sample may have missed the few rows that differ.
        centres = spread_start(points, k, rng)
    return by_size(settle(points, centres)[0])


def by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber from the largest cluster down, which also drops empty ones."""
    return np.argsort(-np.bincount(labels), kind="stable").argsort()[labels]


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Count the rows in each pair of groups of two labellings."""
    height = first.max() + 1
    width = second.max() + 1
    return np.bincount(first * width + second, minlength=height * width).reshape(height, width)
