"""Each group's extent on a map, and room for its label beside it. All lengths are pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, KDTree

CELL = 6
"""The map is searched as a grid of squares of this size."""
CLEARANCE = 1
"""Cells left free around a label."""
PULL = 0.25
"""How much being near the group's middle counts, against being near its edge."""
NEIGHBOURS = 4
REACH = 2.5
"""A point is a stray if its neighbours are this many times as far away as is usual."""
LEAST_REACH = 10
MOST_REACH = 55
"""Points within this distance are of one island."""
LEAST_SHARE = 0.1
PADDING = 7
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = PADDING * np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


def islands(points: np.ndarray) -> list[np.ndarray]:
    """The points of each of a group's sizeable parts, the largest first, without strays."""
    points = np.unique(points.round(), axis=0)
    if len(points) <= NEIGHBOURS:
        return [points]
    tree = KDTree(points)
    spacing = tree.query(points, [NEIGHBOURS + 1])[0].ravel()
    usual = np.median(spacing)
    crowded = points[spacing <= max(LEAST_REACH, REACH * usual)]
    reach = np.clip(REACH * usual, LEAST_REACH, MOST_REACH)
    first, second = KDTree(crowded).query_pairs(reach, output_type="ndarray").T
    links = coo_array((np.ones(len(first)), (first, second)), shape=(len(crowded), len(crowded)))
    part_of = connected_components(links, directed=False)[1]
    sizes = np.bincount(part_of)
    largest, *others = np.argsort(-sizes, kind="stable")
    sizeable = [part for part in others if sizes[part] >= LEAST_SHARE * len(points)]
    return [crowded[part_of == part] for part in (largest, *sizeable)]


def outline(island: np.ndarray) -> np.ndarray:
    """The corners of a rounded hull that leaves a little room around the points."""
    padded = (island[:, None] + _CIRCLE).reshape(-1, 2)
    return padded[ConvexHull(padded).vertices]


@dataclass(frozen=True)
class Spot:
    start: np.ndarray
    """The middle of the label's left edge."""
    target: np.ndarray
    """The point of its group that a line leads to."""


def place_labels(
    points: np.ndarray,
    islands: Sequence[np.ndarray],
    sizes: Sequence[tuple[float, float]],
    room: np.ndarray,
) -> list[Spot] | None:
    """Place a label of each width and height by its island. Return None if they do not all fit."""
    taken = _covered(points, room)
    middles = (np.indices(taken.shape).transpose(1, 2, 0) + 0.5) * CELL
    spots = {}
    for at in _inmost_first(points, islands):
        island = islands[at]
        size = np.array(sizes[at])
        across, up = _odd_cells(size) + 2 * CLEARANCE
        blocked = ndimage.maximum_filter(taken, (across, up), mode="constant", cval=True)
        if blocked.all():
            return None
        to_island = CELL * ndimage.distance_transform_edt(~_covered(island, room))
        to_edge = ndimage.minimum_filter(to_island, (across, up))
        to_middle = np.linalg.norm(middles - island.mean(axis=0), axis=2)
        cost = np.where(blocked, np.inf, to_edge + PULL * to_middle)
        x, y = np.unravel_index(cost.argmin(), cost.shape)
        taken[x - across // 2 : x + across // 2, y - up // 2 : y + up // 2] = True
        spots[at] = Spot(middles[x, y] - [size[0] / 2, 0], _target(island, middles[x, y]))
    return [spots[at] for at in range(len(islands))]


def _covered(points: np.ndarray, room: np.ndarray) -> np.ndarray:
    grid = np.zeros((room // CELL).astype(int), dtype=bool)
    cells = np.clip(points // CELL, 0, np.array(grid.shape) - 1).astype(int)
    grid[cells[:, 0], cells[:, 1]] = True
    return grid


def _odd_cells(size: np.ndarray) -> np.ndarray:
    """A length in cells, made odd so that it has a middle one."""
    return np.ceil(size / CELL).astype(int) // 2 * 2 + 1


def _inmost_first(points: np.ndarray, islands: Sequence[np.ndarray]) -> list[int]:
    """Groups in the middle of the map have the least choice, so they choose first."""
    middle = points.mean(axis=0)
    return np.argsort([np.linalg.norm(each.mean(axis=0) - middle) for each in islands]).tolist()


def _target(island: np.ndarray, label: np.ndarray) -> np.ndarray:
    """A point well inside the island, on the label's side."""
    nearest = island[np.linalg.norm(island - label, axis=1).argmin()]
    aim = (nearest + island.mean(axis=0)) / 2
    return island[np.linalg.norm(island - aim, axis=1).argmin()]
