"""How clearly two parts of a class stand apart, seen along the line that parts them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

RIDGE = 0.01
BANDWIDTH = 0.12
"""Of the density along the line, as a share of the distance between the two centres."""
SHIFTS = np.array([0.02, 0.08, 0.25, 0.7, 2, 8, 100])[:, None]
"""Log-normal humps start this many standard deviations past the last row. 100 is a Gaussian."""
STOPS = np.linspace(0, 1, 11)[:, None]
TINY = 1e-12


@dataclass(frozen=True)
class Boundary:
    first: np.ndarray
    """Where the first part's rows lie along the line, in standard deviations of a part."""
    second: np.ndarray
    distance: float
    """Between the two centres. A Gaussian cut in half gives 2.65, and a flat cloud 3.46."""
    density_ratio: float
    """The density at the valley's floor, as a share of the lower peak. 1 is no valley."""
    valley: float
    """The valley's depth, in standard errors."""

    def __setstate__(self, state: dict[str, object]) -> None:
        """Earlier releases stored `density_ratio` as `thinning`."""
        self.__dict__.update({"density_ratio": state.pop("thinning", None), **state})

    @property
    def overlap(self) -> float:
        """The share of the rows that lie past the middle, on the other part's side."""
        return float(np.concatenate([self.first > 0, self.second < 0]).mean())

    @cached_property
    def log_likelihood_ratio(self) -> float:
        """The log-likelihood that two Gaussians gain over the best single hump."""
        if self.distance == 0:
            return -np.inf
        along = np.concatenate([self.first, self.second])
        along /= along.std()
        return len(along) * (_two_hump_fit(along, len(self.first)) - _one_hump_fit(along))


def measure(first: np.ndarray, second: np.ndarray) -> Boundary:
    """Weigh two sets of positions on a line."""
    start = first.mean()
    gap = second.mean() - start
    if gap <= TINY:
        return Boundary(first, second, 0.0, 1.0, 0.0)
    spread = max((first.std() + second.std()) / 2, gap / 1000)
    middle = start + gap / 2
    first = (first - middle) / spread
    second = (second - middle) / spread
    both = np.concatenate([first, second])
    peak, floor = _peak_and_floor(both * spread / gap + 0.5)
    error = np.sqrt((peak + floor) / np.sqrt(2))  # Of a difference between two kernel sums.
    return Boundary(first, second, gap / spread, floor / peak, (peak - floor) / error)


def between(first: np.ndarray, second: np.ndarray) -> Boundary:
    """Place each row along Fisher's discriminant as fitted without that row, and weigh the two.

    The discriminant is a regression on 0 and 1, so leaving a row out has a closed form.
    """
    rows = np.vstack([first, second])
    rows -= rows.mean(axis=0)
    side = np.repeat([0.0, 1.0], [len(first), len(second)])
    scatter = rows.T @ rows
    ridge = RIDGE * np.trace(scatter) / len(rows) + TINY
    weights = rows @ np.linalg.inv(scatter + ridge * np.eye(len(scatter)))
    fitted = weights @ (rows.T @ side) + side.mean()
    leverage = (weights * rows).sum(axis=1) + 1 / len(rows)
    along = side - (side - fitted) / np.maximum(1 - leverage, TINY)
    return measure(along[: len(first)], along[len(first) :])


def around(first: np.ndarray, second: np.ndarray) -> Boundary:
    """For parts that wind round each other: place each row by which of the two is nearer."""
    rows = np.vstack([first, second])
    distances = cdist(rows, rows)
    np.fill_diagonal(distances, np.inf)
    to_first = distances[:, : len(first)].min(axis=1)
    to_second = distances[:, len(first) :].min(axis=1)
    along = (to_first - to_second) / (to_first + to_second + TINY)
    return measure(along[: len(first)], along[len(first) :])


def along_graph(graph: csr_array, straight: Boundary) -> Boundary | None:
    """Place each row by its shortest paths to the line's two ends, which follow any bend.

    The graph's rows are those of `straight`, in order. It gives None for a graph in pieces.
    """
    n_first = len(straight.first)
    ends = [straight.first.argmin(), n_first + straight.second.argmax()]
    paths = dijkstra(graph, directed=False, indices=ends)
    if np.isinf(paths).any():
        return None
    along = paths[0] - paths[1]
    return measure(along[:n_first], along[n_first:])


def _peak_and_floor(along: np.ndarray) -> tuple[float, float]:
    """Count rows near the lower peak and near the valley's floor. The centres are at 0 and 1."""
    counts = np.exp(-0.5 * ((along - STOPS) / BANDWIDTH) ** 2).sum(axis=1) + TINY
    floor = 2 + counts[2:-2].argmin()
    return min(counts[: floor + 1].max(), counts[floor:].max()), counts[floor]


def _two_hump_fit(along: np.ndarray, n_first: int) -> float:
    """The mean log-likelihood of two equally wide Gaussians, after a few rounds of EM."""
    upper = (np.arange(len(along)) >= n_first).astype(float)
    for _ in range(4):
        lower = 1 - upper
        from_lower = (along - lower @ along / (lower.sum() + TINY)) ** 2
        from_upper = (along - upper @ along / (upper.sum() + TINY)) ** 2
        variance = max((lower @ from_lower + upper @ from_upper) / len(along), 1e-6)
        in_lower = lower.mean() * np.exp(-0.5 * from_lower / variance)
        in_upper = upper.mean() * np.exp(-0.5 * from_upper / variance)
        density = in_lower + in_upper + 1e-300
        upper = in_upper / density
    return float(np.log(density).mean() - 0.5 * np.log(2 * np.pi * variance))


def _one_hump_fit(along: np.ndarray) -> float:
    """The mean log-likelihood of the best single hump: skewed either way, peaked, or flat."""
    logs = np.log(np.vstack([along - along.min() + SHIFTS, along.max() - along + SHIFTS]))
    skewed = -0.5 * np.log(2 * np.pi * np.e * logs.var(axis=1)) - logs.mean(axis=1)
    peaked = -1 - np.log(2 * np.abs(along - np.median(along)).mean())
    flat = -np.log(np.ptp(along) * (len(along) + 1) / (len(along) - 1))
    return float(max(skewed.max(), peaked, flat))
