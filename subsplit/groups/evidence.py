"""The search's k for each class, beside the gap statistic's curve for k-means.

The gap (Tibshirani, Walther and Hastie, 2001) says how much tighter k-means' split is than the
same split of a Gaussian cloud with the class's covariance. It is evidence, and decides nothing.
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
from subsplit.groups.finding import (
    MOST_K,
    MOST_PROPOSED,
    QUICK_ROWS,
    Found,
    find_groups,
    space_and_cases,
)
from subsplit.groups.rows import rows_to_search
from subsplit.groups.sample import LEAST_ROWS, Sample, draw_sample

CLOUDS = 10
STARTS = 4
LEAST_ERRORS = 2.0
"""The length of a curve's error bars."""


@dataclass(frozen=True)
class Suggestion:
    k: dict[Any, int]
    """For each class, the number of groups found. 1 means no sign of groups."""
    curves: pd.DataFrame
    """A line for each `class` and `k`: the `gap`, its `error`, and k-means' shallowest `valley`.
    `supported` marks the number of groups found."""
    notes: tuple[str, ...]


def suggest_subclusters(
    X: Any,
    y: Any,
    scale: bool = True,
    random_state: Any = None,
    *,
    max_k: int = 10,
    groups: Any = None,
) -> Suggestion:
    """Suggest a k for each class, 1 included: that of `find_subclasses`, up to `max_k`.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 2))
    >>> X[:50] += 10
    >>> suggest_subclusters(X, ["two"] * 100 + ["one"] * 100, random_state=0).k
    {'one': 1, 'two': 2}
    """
    require_whole("max_k", max_k, 1)
    space, cases, _ = space_and_cases(X, y, scale, groups)
    seed = draw_seed(random_state)
    return gather_evidence(space, find_groups(space, seed, cases), seed, cases, max_k)


def gather_evidence(
    space: Space,
    found: Found,
    seed: int,
    cases: Any,
    max_k: int = MOST_K,
    progress: Progress = silent,
) -> Suggestion:
    ks = {name: min(k, max_k) for name, k in found.k.items()}
    rows, _ = rows_to_search(space, cases, seed)
    curves = []
    for code, (name, k) in enumerate(ks.items()):
        progress(code / len(ks), None)
        rng = np.random.default_rng(seed)
        sample = draw_sample(
            space.points, rows[space.codes[rows] == code][:QUICK_ROWS], space.scaled, rng
        )
        curve = _curve(sample, min(max_k, max(MOST_PROPOSED, k + 1)), rng)
        curve.insert(0, "class", [name] * len(curve))
        curves.append(curve.assign(supported=(curve["k"] == k) & (k > 1)))
    notes = found.notes
    if ks != found.k:
        notes += (f"A class holds more groups than max_k = {max_k}.",)
    return Suggestion(ks, pd.concat(curves, ignore_index=True), notes)


def _curve(sample: Sample | None, max_k: int, rng: np.random.Generator) -> pd.DataFrame:
    if sample is None:
        return pd.DataFrame([dict(k=1, gap=0.0, error=0.0, valley=0.0)])
    points = sample.points
    max_k = min(max_k, len(points) // LEAST_ROWS)
    splits, tightness = _split_each_k(points, max_k, rng)
    clouds = [_split_each_k(_single_cloud(points, rng), max_k, rng)[1] for _ in range(CLOUDS)]
    gap = np.mean(clouds, axis=0) - tightness
    error = np.std(clouds, axis=0, ddof=1) * np.sqrt(1 + 1 / CLOUDS)
    weighed = enumerate(map(Weigher(sample).weigh, splits), start=1)
    valley = np.array([split.valley if 1 < split.k == k else 0.0 for k, split in weighed])
    return pd.DataFrame({"k": range(1, max_k + 1), "gap": gap, "error": error, "valley": valley})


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
