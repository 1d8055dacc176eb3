"""Each group's outline on a map, and its name beside it."""

import textwrap
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from subsplit.plots.canvas import Frame
from subsplit.plots.groups import Group
from subsplit.plots.placing import Spot, outline, place_labels
from subsplit.plots.style import safe

MOST_LABELS = 32
LONGEST_LINE = 24
# Sizes as multiples of the type's size.
LETTER = 0.56
CAPITAL = 0.72
LINE = 1.3
PICTURE = 2.0
FRAME = 8
PICTURES_PLACE = "\u2003" * 2 + "\u2009"
"""Two em spaces and a thin one."""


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


def _lines(name: str) -> list[str]:
    return textwrap.wrap(name, LONGEST_LINE, break_on_hyphens=False) or [name]


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return CAPITAL if letter.isupper() or letter in "mw" else LETTER


def _size(group: Group, type_size: int) -> tuple[float, float]:
    lines = _lines(group.name)
    width = max(sum(map(_letter_width, line)) for line in lines)
    height = LINE * len(lines)
    if group.picture:
        width = width + PICTURE
        height = max(height, PICTURE)
    return type_size * width + FRAME, type_size * height + FRAME


def _annotation(frame: Frame, group: Group, spot: Spot) -> dict[str, Any]:
    start = frame.from_pixels(spot.start)
    target = frame.from_pixels(spot.target)
    indent = PICTURES_PLACE if group.picture else ""
    text = "<br>".join(indent + safe(line) for line in _lines(group.name))
    box = dict(height=_size(group, frame.type_size)[1] - FRAME, borderpad=2, borderwidth=1.5)
    line = dict(x=target[0], y=target[1], arrowhead=0, arrowwidth=1.2, arrowcolor=group.colour)
    where = dict(ax=start[0], ay=start[1], axref="x", ayref="y", xanchor="left", align="left")
    return dict(text=f"<b>{text}</b>", bordercolor=group.colour, **box, **line, **where)


def _image(frame: Frame, group: Group, spot: Spot) -> dict[str, Any]:
    x, y = frame.from_pixels(spot.start + np.array([FRAME / 2, 0]))
    width, height = frame.pixel * PICTURE * frame.type_size
    where = dict(x=x, y=y, xref="x", yref="y", xanchor="left", yanchor="middle")
    return dict(source=group.picture, sizex=width, sizey=height, **where)
