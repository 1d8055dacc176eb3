"""Each group's outline on a map, and its name beside it. Lengths are in pixels."""

import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, KDTree

from subsplit.plots.canvas import Frame
from subsplit.plots.groups import Group
from subsplit.plots.style import safe

MOST_LABELS = 32
LONGEST_LINE = 24
KEYWORDS_LINE = 18
# Sizes as multiples of the type's size.
LETTER = 0.56
CAPITAL = 0.72
LINE = 1.3
PICTURE = 2.0
KEYWORDS = 0.85
FRAME = 8
PICTURES_PLACE = "\u2003" * 2 + "\u2009"
"""Two em spaces and a thin one."""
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
        odd_cells = np.ceil(size / CELL).astype(int) // 2 * 2 + 1  # So that one is in the middle.
        across, up = odd_cells + 2 * CLEARANCE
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


def _inmost_first(points: np.ndarray, islands: Sequence[np.ndarray]) -> list[int]:
    """Groups in the middle of the map have the least choice, so they choose first."""
    middle = points.mean(axis=0)
    return np.argsort([np.linalg.norm(each.mean(axis=0) - middle) for each in islands]).tolist()


def _target(island: np.ndarray, label: np.ndarray) -> np.ndarray:
    """A point well inside the island, on the label's side."""
    nearest = island[np.linalg.norm(island - label, axis=1).argmin()]
    aim = (nearest + island.mean(axis=0)) / 2
    return island[np.linalg.norm(island - aim, axis=1).argmin()]


def outlines(
    frame: Frame, groups: Sequence[Group], islands: Sequence[list[np.ndarray]]
) -> list[dict[str, Any]]:
    shapes = []
    for group, parts in zip(groups, islands, strict=True):
        rings = [frame.from_pixels(outline(part)) for part in parts if len(part) > 2]
        paths = [
            "M" + "L".join(f"{x:.10g},{y:.10g}" for x, y in ring.tolist()) + "Z" for ring in rings
        ]
        look = dict(fillcolor=group.colour, opacity=0.14, line=dict(width=0), layer="below")
        shapes += [dict(look, type="path", path=path) for path in paths]
    return shapes


def labels(
    frame: Frame, groups: Sequence[Group], islands: Sequence[list[np.ndarray]]
) -> dict[str, Any] | None:
    """The layout's annotations and images, or None if there is no room for every name."""
    if len(groups) > MOST_LABELS:
        return None
    sizes = [_size(group, frame.type_size) for group in groups]
    spots = place_labels(frame.in_pixels, [parts[0] for parts in islands], sizes, frame.room)
    if spots is None:
        return None
    placed = list(zip(groups, spots, strict=True))
    return dict(
        annotations=[_annotation(frame, group, spot) for group, spot in placed],
        images=[_image(frame, group, spot) for group, spot in placed if group.picture],
    )


def _lines(name: str, longest: int = LONGEST_LINE) -> list[str]:
    return textwrap.wrap(name, longest, break_on_hyphens=False)


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return CAPITAL if letter.isupper() or letter in "mw" else LETTER


def _size(group: Group, type_size: int) -> tuple[float, float]:
    widths = [sum(map(_letter_width, line)) for line in _lines(group.name)]
    for line in _lines(group.keywords, KEYWORDS_LINE):
        widths.append(KEYWORDS * sum(map(_letter_width, line)))
    width = max(widths, default=0)
    height = LINE * len(widths)
    if group.picture:
        width = width + PICTURE
        height = max(height, PICTURE)
    return type_size * width + FRAME, type_size * height + FRAME


def _annotation(frame: Frame, group: Group, spot: Spot) -> dict[str, Any]:
    start = frame.from_pixels(spot.start)
    target = frame.from_pixels(spot.target)
    indent = PICTURES_PLACE if group.picture else ""
    name = "<br>".join(indent + safe(line) for line in _lines(group.name))
    text = f"<b>{name}</b>"
    for words in _lines(group.keywords, KEYWORDS_LINE):
        text += f'<br><span style="font-size:{KEYWORDS:.0%}">{safe(words)}</span>'
    box = dict(height=_size(group, frame.type_size)[1] - FRAME, borderpad=2, borderwidth=1.5)
    line = dict(x=target[0], y=target[1], arrowhead=0, arrowwidth=1.2, arrowcolor=group.colour)
    where = dict(ax=start[0], ay=start[1], axref="x", ayref="y", xanchor="left", align="left")
    return dict(text=text, bordercolor=group.colour, **box, **line, **where)


def _image(frame: Frame, group: Group, spot: Spot) -> dict[str, Any]:
    x, y = frame.from_pixels(spot.start + np.array([FRAME / 2, 0]))
    width, height = frame.pixel * PICTURE * frame.type_size
    where = dict(x=x, y=y, xref="x", yref="y", xanchor="left", yanchor="middle")
    return dict(source=group.picture, sizex=width, sizey=height, **where)
