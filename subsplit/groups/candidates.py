"""Many ways to split one class. Each sees groups that the others miss."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.linalg import eigh, polar, qr
from scipy.spatial.distance import cdist

from subsplit.core.kmeans import by_size, settle

NEIGHBOURS = 10
MIXTURE_ROUNDS = 30


def propose(points: np.ndarray, nearest: np.ndarray, ks: Sequence[int]) -> Iterator[np.ndarray]:
    """Yield splits of centred principal components, for each k in turn. No start is random.

    k-means finds round groups, and the neighbour graph finds bent ones. The mixture finds groups
    that lie side by side, as when overall size varies more than what tells them apart.
    `nearest` holds the rows' `neighbours`.
    """
    whitened = points / points.std(axis=0)
    trees = ward(points), ward(whitened)
    graph = graph_coordinates(nearest, max(ks))
    for k in ks:
        directions = graph[:, :k] / np.linalg.norm(graph[:, :k], axis=1, keepdims=True)
        by_graph = _k_means(directions, _nearest_pivots(graph[:, :k]))
        yield by_graph
        yield mixture(points, by_graph)
        for seen, tree in zip((points, whitened), trees, strict=True):
            yield mixture(points, _k_means(seen, fcluster(tree, k, "maxclust")))
        if k == 2:
            yield from cuts_in_two(points)


def _k_means(points: np.ndarray, start: np.ndarray) -> np.ndarray:
    centres = np.array([points[start == part].mean(axis=0) for part in np.unique(start)])
    return by_size(settle(np.ascontiguousarray(points), centres)[0])


def _nearest_pivots(graph: np.ndarray) -> np.ndarray:
    """Give each row to one of k rows that point furthest apart (Damle, Minden and Ying, 2019)."""
    pivots = qr(graph.T, mode="r", pivoting=True)[1][: graph.shape[1]]
    rotation = polar(graph[pivots].T)[0]
    return np.abs(graph @ rotation).argmax(axis=1)


def cuts_in_two(points: np.ndarray) -> list[np.ndarray]:
    """Mixtures that start from halves: across the flattest direction, and the three longest."""
    whitened = points / points.std(axis=0)
    lines = [_flattest_direction(whitened), *whitened.T[:3]]
    return [mixture(points, halves(along)) for along in lines]


def halves(along: np.ndarray) -> np.ndarray:
    return (along > np.median(along)).astype(np.int64)


def mixture(points: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Improve a split of centred rows by EM, for Gaussians that share one covariance.

    scikit-learn's mixture cannot start from labels, and takes ten times as long at this size.
    """
    n_rows, width = points.shape
    start = by_size(start)
    shares = np.eye(start.max() + 1)[:, start]
    scatter = points.T @ points
    ridge = 1e-3 * np.trace(scatter) / points.size * np.eye(width)
    earlier = -np.inf
    for _ in range(MIXTURE_ROUNDS):
        sizes = shares.sum(axis=1) + 1e-9
        centres = shares @ points / sizes[:, None]
        precision = np.linalg.inv((scatter - centres.T * sizes @ centres) / n_rows + ridge)
        slopes = centres @ precision
        offsets = np.log(sizes / n_rows) - 0.5 * (slopes * centres).sum(axis=1)
        scores = slopes @ points.T + offsets[:, None]
        best = scores.max(axis=0)
        shares = np.exp(scores - best)
        totals = shares.sum(axis=0)
        shares /= totals
        common = np.linalg.slogdet(precision)[1] - (precision * scatter).sum() / n_rows
        likelihood = (best + np.log(totals)).mean() + common / 2
        if likelihood - earlier < 2e-4:
            break
        earlier = likelihood
    return by_size(scores.argmax(axis=0))


def neighbours(points: np.ndarray) -> np.ndarray:
    """For each row: itself and its nearest rows, in no order."""
    reach = min(NEIGHBOURS, max(4, len(points) // 12))
    return np.argpartition(cdist(points, points, "sqeuclidean"), reach, axis=1)[:, : reach + 1]


def graph_coordinates(nearest: np.ndarray, count: int) -> np.ndarray:
    """The leading eigenvectors of the nearest-neighbour graph (Ng, Jordan and Weiss, 2001)."""
    n_rows = len(nearest)
    links = np.zeros((n_rows, n_rows))
    np.put_along_axis(links, nearest, 1, axis=1)
    links = (links + links.T) / 2 + 0.02 / n_rows  # Faint links everywhere keep it in one piece.
    weights = links.sum(axis=1) ** -0.5
    leading = (n_rows - min(count, n_rows), n_rows - 1)
    return eigh(links * weights * weights[:, None], subset_by_index=leading)[1][:, ::-1]


def _flattest_direction(whitened: np.ndarray) -> np.ndarray:
    """Positions along the axis of least kurtosis, where two even groups lie (Cardoso, 1989)."""
    fourth_moments = whitened.T * (whitened**2).sum(axis=1) @ whitened
    return whitened @ np.linalg.eigh(fourth_moments)[1][:, 0]
