"""Maps: which rows are drawn, where, and how far the picture can be trusted."""

import json
import warnings
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

from subsplit.core.compiling import prepare_cache
from subsplit.core.encoding import Space
from subsplit.core.kmeans import overlaps, spread_start
from subsplit.core.sampling import stratified_rows
from subsplit.groups.cleaning import FEW_VALUES
from subsplit.locations import shipped

MAP_ROWS = 4_000
"""The most rows on a map. Under 4,096, UMAP finds exact neighbours and compiles much less."""
NEIGHBOURS = 15
MIN_DISTANCE = 0.1
ROOMY_DISTANCE = 0.5
"""For the samples of pictures, whose islands would otherwise be too tight to show their rows."""
TRUST_ROWS = 500
TRUST_NEIGHBOURS = 10
LEAST_DRAWN = 10
APART = 0.8
UNRELATED = 0.2
"""Landis and Koch's (1977) bounds for almost perfect and for slight agreement."""
STRAIT = 0.05
"""A gap of this share of the map's longer side parts two islands. It is set by eye."""


@dataclass(frozen=True)
class Layout:
    rows: np.ndarray
    """The rows that are drawn, as positions in the table."""
    xy: np.ndarray
    kind: str
    """"UMAP", "PCA", "features", or "given" for the user's own."""
    axes: tuple[str, str] = ("", "")
    columns: tuple[int, ...] = ()
    """For a plot of two features, their positions among the encoded columns."""
    given: np.ndarray | None = None
    """For the user's own map, every row's position, or NaN where it has none."""


@dataclass(frozen=True)
class StoredMap:
    """A saved study's map, and the settings that it was drawn under."""

    layout: Layout
    scale: bool
    neighbours: int = NEIGHBOURS
    min_distance: float = MIN_DISTANCE


@dataclass(frozen=True)
class Islands:
    """What some columns of a few values do to a map, though no other column goes with them."""

    columns: list[str]
    n_apart: int = 0
    """The drawn rows that they set apart from those with their commonest values."""
    has_others: bool = False
    """Whether the map also has islands that they do not make."""


def rows_to_draw(space: Space) -> np.ndarray:
    """Sample a big table so that each far-flung pocket of each class is kept, whatever k is."""
    if len(space.codes) <= MAP_ROWS:
        return np.arange(len(space.codes))
    strata = np.empty_like(space.codes)
    n_pockets = max(2, 40 // len(space.classes))
    for code in range(len(space.classes)):
        points = space.points[space.rows_of(code)]
        seeds = spread_start(points, n_pockets, np.random.default_rng(0))
        strata[space.rows_of(code)] = code * n_pockets + pairwise_distances_argmin(points, seeds)
    return stratified_rows(strata, MAP_ROWS, LEAST_DRAWN)


def with_small_groups(layout: Layout, space: Space, groups: np.ndarray) -> Layout:
    """Add rows of any group that the sample nearly missed."""
    drawn = np.bincount(groups[layout.rows], minlength=groups.max() + 1)
    wanted = np.minimum(np.bincount(groups), LEAST_DRAWN)
    missed = []
    for group in np.flatnonzero(drawn < wanted):
        undrawn = np.setdiff1d(np.flatnonzero(groups == group), layout.rows)
        missed.append(undrawn[: wanted[group] - drawn[group]])
    return with_rows(layout, space, np.concatenate(missed)) if missed else layout


def with_rows(layout: Layout, space: Space, rows: np.ndarray) -> Layout:
    """Add those of some rows that the sample missed, each beside its nearest drawn row."""
    rows = rows[~np.isin(rows, layout.rows)]
    if layout.given is not None:
        rows = np.r_[layout.rows, rows[np.isfinite(layout.given[rows]).all(axis=1)]]
        return replace(layout, rows=rows, xy=layout.given[rows])
    if not len(rows):
        return layout
    nearest = pairwise_distances_argmin(space.points[rows], space.points[layout.rows])
    places = space.encoded[rows][:, layout.columns] if layout.columns else layout.xy[nearest]
    return replace(layout, rows=np.r_[layout.rows, rows], xy=np.vstack([layout.xy, places]))


def feature_layout(space: Space, rows: np.ndarray, x: int, y: int) -> Layout:
    names = str(space.encoder.features[x]), str(space.encoder.features[y])
    return Layout(rows, space.encoded[:, [x, y]][rows], "features", names, (x, y))


def pca(points: np.ndarray) -> np.ndarray:
    left, lengths, _ = randomized_svd(points - points.mean(axis=0), 2, random_state=0)
    return np.pad((left * lengths).astype(np.float64), ((0, 0), (0, 2 - len(lengths))))


def can_umap(points: np.ndarray) -> bool:
    return len(np.unique(points, axis=0)) >= 5


def umap(points: np.ndarray, neighbours: int, min_distance: float) -> np.ndarray:
    """Call this in a worker process: it compiles for long at first, and is not thread-safe."""
    for spec in map(find_spec, ("umap", "pynndescent")):
        if spec and spec.origin:
            prepare_cache(Path(spec.origin).parent)
    # In a notebook, UMAP asks for widgets for a progress bar that it never draws here.
    warnings.filterwarnings("ignore", "IProgress not found")
    from umap import UMAP

    # Duplicates make false islands.
    distinct, back = np.unique(points, axis=0, return_inverse=True)
    mapper = UMAP(
        n_neighbors=min(neighbours, len(distinct) - 1),
        min_dist=min_distance,
        random_state=0,
        n_jobs=1,
        compatibility_layout=False,
    )
    centred = distinct - distinct.mean(axis=0)
    with warnings.catch_warnings(action="ignore"):
        return mapper.fit_transform(centred / np.abs(centred).max())[back].astype(np.float64)


def layout_name(digest: str, scale: bool, neighbours: int, min_distance: float) -> str:
    return f"{digest[:16]}-{'scaled' if scale else 'raw'}-{neighbours}-{min_distance:g}.json"


def shipped_umap(
    digest: str, scale: bool, neighbours: int, min_distance: float
) -> np.ndarray | None:
    """Return the layout that ships for exactly this data and these settings, if there is one."""
    path = shipped("sample_data") / "layouts" / layout_name(digest, scale, neighbours, min_distance)
    return np.array(json.loads(path.read_bytes())) if path.is_file() else None


def row_trust(space: Space, layout: Layout) -> np.ndarray:
    """Each drawn row's trustworthiness (Venna and Kaski): 1 if its map neighbours are true ones.

    The mean is scikit-learn's `trustworthiness`. Rows go a block at a time, to bound the memory.
    """
    n = len(layout.rows)
    k = min(TRUST_NEIGHBOURS, (n - 1) // 2)
    points = space.points[layout.rows]
    penalties = np.zeros(n)
    if k == 0:
        return np.ones(n)
    for start in range(0, n, TRUST_ROWS):
        block = np.arange(start, min(n, start + TRUST_ROWS))
        true, drawn = (pairwise_distances(each[block], each) for each in (points, layout.xy))
        true[block - start, block] = drawn[block - start, block] = np.inf
        for neighbour in drawn.argpartition(k, axis=1)[:, :k].T:
            ranks = (true < true[block - start, neighbour, None]).sum(axis=1) + 1
            penalties[block] += np.maximum(0, ranks - k)
    return 1 - 2 * penalties / max(1, k * (2 * n - 3 * k - 1))


def false_islands(space: Space, layout: Layout) -> Islands:
    """Find the columns whose values keep to islands of their own, and to nothing else."""
    if any(layout.axes) or len(layout.rows) <= 2 * TRUST_NEIGHBOURS or not np.ptp(layout.xy):
        return Islands([])
    names = [feature.column for feature in space.encoder.features]
    sources = np.array(names)[space.is_clustered]
    points = space.points[layout.rows]
    n_values = (np.diff(np.sort(points, axis=0), axis=0) > 0).sum(axis=0) + 1
    strait = STRAIT * np.ptp(layout.xy, axis=0).max()
    islands = DBSCAN(strait, min_samples=3).fit_predict(layout.xy) + 1
    found = []
    is_coarse = (n_values <= FEW_VALUES) & ~space.is_axis[space.is_clustered]
    for name in np.unique(sources[is_coarse]).tolist():
        own = sources == name
        values = np.unique(points[:, own], axis=0, return_inverse=True)[1]
        if own.all() or _lambda(values, given=islands) < APART:
            continue
        if _kappa(values, _neighbours(points[:, ~own])) < UNRELATED:
            found.append(name)
    if not found:
        return Islands([])
    values = np.unique(points[:, np.isin(sources, found)], axis=0, return_inverse=True)[1]
    n_apart = len(values) - np.bincount(values).max()
    return Islands(found, int(n_apart), has_others=_lambda(islands, given=values) < APART)


def _lambda(labels: np.ndarray, given: np.ndarray) -> float:
    """Goodman and Kruskal's lambda: the share of wrong guesses at `labels` that `given` saves."""
    blind = np.bincount(labels).max()
    informed = overlaps(given, labels).max(axis=1).sum()
    return float((informed - blind) / max(len(labels) - blind, 1))


def _neighbours(points: np.ndarray) -> np.ndarray:
    search = NearestNeighbors(n_neighbors=TRUST_NEIGHBOURS).fit(points)
    return search.kneighbors(return_distance=False)


def _kappa(values: np.ndarray, neighbours: np.ndarray) -> float:
    """Cohen's kappa between rows and their neighbours: 1 if all share a value, and 0 by chance."""
    chance = ((np.bincount(values) / len(values)) ** 2).sum()
    return ((values[neighbours] == values[:, None]).mean() - chance) / max(1 - chance, 1e-12)
