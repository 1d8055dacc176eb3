"""The k for k-means: how many round clusters can it really part in each class?

A split into k is supported when it passes two checks. It must be tighter than the same split of
a single cloud of the class's shape: the gap statistic of Tibshirani, Walther and Hastie (2001),
against a Gaussian with the class's own covariance. And the rows must thin out between every two
parts, since a flat or skewed cloud also beats a Gaussian. The rows are cleaned as for the search.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core.encoding import Space
from subsplit.core.errors import require_whole
from subsplit.core.kmeans import best_of, spread_start
from subsplit.core.progress import Progress, silent
from subsplit.core.sampling import draw_seed
from subsplit.groups.choosing import Weigher
from subsplit.groups.sample import LEAST_ROWS, Sample, draw_sample

MOST_K = 10
ROWS = 500
"""The most rows of a class that are examined."""
CLOUDS = 10
STARTS = 4
LEAST_ERRORS = 2.0
"""Both checks must clear this many standard errors."""


@dataclass(frozen=True)
class Suggestion:
    k: dict[Any, int]
    """For each class, the best supported k. 1 means no evidence of subclasses."""
    curves: pd.DataFrame
    """A line for each `class` and `k`: the `gap`, its `error`, the `valley`, and `supported`."""
    notes: tuple[str, ...]


def suggest_subclusters(
    X: Any, y: Any, scale: bool = True, random_state: Any = None, *, max_k: int = MOST_K
) -> Suggestion:
    """Suggest a k for each class, 1 included.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> X[:50] += 10
    >>> suggest_subclusters(X, ["two"] * 100 + ["one"] * 100, random_state=0).k
    {'one': 1, 'two': 2}
    """
    require_whole("max_k", max_k, 1)
    return gather_evidence(Space.learn(X, y, scale), draw_seed(random_state), max_k)


def gather_evidence(
    space: Space, seed: int, max_k: int = MOST_K, progress: Progress = silent
) -> Suggestion:
    chosen = {}
    curves = []
    notes = []
    for code, name in enumerate(space.classes.tolist()):
        progress(code / len(space.classes), None)
        rng = np.random.default_rng([seed, code])
        rows = space.rows_of(code)
        if len(rows) > ROWS:
            notes = [f"The suggested k rests on a random {ROWS} rows of each larger class."]
        curve = _curve(draw_sample(space.points[rows], ROWS, space.scaled, rng), max_k, rng)
        supported = curve[curve["supported"]]
        chosen[name] = int(supported["k"][supported["gap"].idxmax()]) if len(supported) else 1
        curve.insert(0, "class", [name] * len(curve))
        curves.append(curve)
    return Suggestion(chosen, pd.concat(curves, ignore_index=True), tuple(notes))


def _curve(sample: Sample | None, max_k: int, rng: np.random.Generator) -> pd.DataFrame:
    if sample is None:
        return pd.DataFrame([dict(k=1, gap=0.0, error=0.0, valley=0.0, supported=False)])
    points = sample.points
    max_k = min(max_k, len(points) // LEAST_ROWS)
    splits, tightness = _split_each_k(points, max_k, rng)
    clouds = [_split_each_k(_single_cloud(points, rng), max_k, rng)[1] for _ in range(CLOUDS)]
    gap = np.mean(clouds, axis=0) - tightness
    error = np.std(clouds, axis=0, ddof=1) * np.sqrt(1 + 1 / CLOUDS)
    weighed = enumerate(map(Weigher(sample).weigh, splits), start=1)
    valley = np.array([split.valley if 1 < split.k == k else 0.0 for k, split in weighed])
    supported = (gap > LEAST_ERRORS * error + 1e-9) & (valley > LEAST_ERRORS)
    supported &= sample.cleaner.related
    columns = {"gap": gap, "error": error, "valley": valley, "supported": supported}
    return pd.DataFrame({"k": np.arange(1, max_k + 1), **columns})


def _split_each_k(
    points: np.ndarray, max_k: int, rng: np.random.Generator
) -> tuple[list[np.ndarray], np.ndarray]:
    """Return the best split for each k, and the log of the share of spread that it leaves."""
    starts = [spread_start(points, max_k, rng) for _ in range(STARTS)]
    splits = [np.zeros(len(points), dtype=np.int64)]
    spreads = [max(points.var(axis=0).sum() * len(points), 1e-300)]
    for k in range(2, max_k + 1):
        labels, spread = best_of(points, [start[:k] for start in starts])
        splits.append(labels)
        spreads.append(spread)
    return splits, np.log(np.maximum(np.array(spreads) / spreads[0], 1e-9))


def _single_cloud(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw a Gaussian cloud with the covariance of centred rows."""
    _, lengths, axes = np.linalg.svd(points, full_matrices=False)
    shape = lengths[:, None] * axes / np.sqrt(len(points))
    return rng.standard_normal((len(points), len(shape))) @ shape
