"""Many ways to split one class. Each sees groups that the others miss."""

from collections.abc import Iterator, Sequence

import numpy as np
from graspologic_native import leiden_csr
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

from subsplit.core.kmeans import by_size, settle

MIXTURE_ROUNDS = 30
GRAPH_NEIGHBOURS = 14
"""The default of UMAP and Scanpy: 15, of which the row itself is one."""
RESOLUTIONS = (0.01, 0.05, 0.1, 0.15, 0.22, 0.3, 0.4, 0.55, 0.75, 1.0)
"""From communities that are all but cut off, to plain modularity."""


def propose(points: np.ndarray, ks: Sequence[int]) -> Iterator[list[np.ndarray]]:
    """Yield some splits of centred principal components for each k in turn. No start is random.

    Each is a mixture that starts from Ward's tree (1963). In whitened rows it finds groups that
    lie side by side, as when overall size varies more than what tells them apart.
    """
    whitened = points / points.std(axis=0)
    trees = [(seen, ward(seen)) for seen in (points, whitened)]
    for k in ks:
        starts = [_k_means(seen, fcluster(tree, k, "maxclust")) for seen, tree in trees]
        if k == 2:
            starts += map(halves, [_flattest_direction(whitened), *whitened.T[:3]])
        yield [mixture(points, start) for start in starts]


def _k_means(points: np.ndarray, start: np.ndarray) -> np.ndarray:
    centres = np.array([points[start == part].mean(axis=0) for part in np.unique(start)])
    return by_size(settle(np.ascontiguousarray(points), centres)[0])


def halves(along: np.ndarray) -> np.ndarray:
    return 2 * along.argsort(kind="stable").argsort() // len(along)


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


def _flattest_direction(whitened: np.ndarray) -> np.ndarray:
    """Positions along the axis of least kurtosis, where two even groups lie (Cardoso, 1989)."""
    fourth_moments = whitened.T * (whitened**2).sum(axis=1) @ whitened
    return whitened @ np.linalg.eigh(fourth_moments)[1][:, 0]


def communities(view: np.ndarray) -> Iterator[np.ndarray]:
    """Yield Leiden's communities at each resolution (Traag, Waltman and van Eck, 2019).

    As in UMAP's graph, a link's weight falls off from the row's nearest neighbour.
    """
    n_rows = len(view)
    graph = neighbour_graph(view)
    distances = graph.data.reshape(n_rows, -1)
    excess = distances - distances.min(axis=1, keepdims=True)
    graph.data = np.exp(-2 * excess / (excess.mean(axis=1, keepdims=True) + 1e-12)).ravel()
    graph = (graph + graph.T - graph * graph.T).sorted_indices()
    links = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data
    for resolution in RESOLUTIONS:
        _, community_of = leiden_csr(*links, n_rows, resolution=resolution, iterations=2, seed=1)
        yield np.array([community_of[row] for row in range(n_rows)])


def neighbour_graph(points: np.ndarray) -> csr_array:
    """The distances from each row to its nearest rows, which are fewer in a small class."""
    count = min(GRAPH_NEIGHBOURS, max(4, len(points) // 6))
    search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(points)
    graph = csr_array(search.kneighbors_graph(mode="distance"))
    graph.data += 1e-12  # A distance of 0 is a link too.
    return graph
