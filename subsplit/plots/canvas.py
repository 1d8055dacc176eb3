"""What every colouring of one map shares: the positions, the hover texts and the size."""

import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from subsplit.groups.projection import Layout
from subsplit.plots.style import safe
from subsplit.study.study import Study
from subsplit.study.tasks import Runner, task
from subsplit.tables.dataset import Dataset

WIDTH = 700
TYPE_SIZE = 13
MARGIN = 4
AXIS_ROOM = 55
TOOLBAR = 24
BORDER = np.array([0.09, 0.07])
"""The empty share on each side of the points, across and up. Labels can use it."""
HOVER_FEATURES = 4
HOVER_EXTRAS = 2
HOVER_TEXT = 240
HOVER_LINE = 60


@dataclass(frozen=True)
class Frame:
    """Where a table's rows lie on the screen."""

    data: Dataset
    layout: Layout
    height: int = 430
    width: int = WIDTH
    """The width in pixels that labels are placed for. The chart itself fills its container."""
    type_size: int = TYPE_SIZE

    @cached_property
    def bounds(self) -> np.ndarray:
        """The lowest x and y, then the highest. No choice of groups changes them."""
        low = self.layout.xy.min(axis=0)
        high = self.layout.xy.max(axis=0)
        border = BORDER * np.where(high > low, high - low, 1)
        return np.array([low - border, high + border])

    @property
    def room(self) -> np.ndarray:
        """The width and height inside the axes, in pixels."""
        axes = AXIS_ROOM if any(self.layout.axes) else 0
        return np.array([self.width - TOOLBAR, self.height]) - 2 * MARGIN - axes

    @cached_property
    def pixel(self) -> np.ndarray:
        """A pixel's width and height in the map's own units."""
        return np.ptp(self.bounds, axis=0) / self.room

    @cached_property
    def in_pixels(self) -> np.ndarray:
        return (self.layout.xy - self.bounds[0]) / self.pixel

    def from_pixels(self, pixels: np.ndarray) -> np.ndarray:
        return self.bounds[0] + pixels * self.pixel


@dataclass(frozen=True)
class Canvas:
    frame: Frame
    hover: np.ndarray
    selected: np.ndarray
    """Rows to ring."""
    runner: Runner


def canvas_for(
    study: Study, layout: Layout, height: int, selected: np.ndarray, **sizes: int
) -> Canvas:
    data = study.data
    n_features = 0 if data.image or data.text else HOVER_FEATURES
    job = _hover_texts(data, layout.rows, _extras(data).iloc[layout.rows], n_features)
    frame = Frame(data, layout, height, **sizes)
    return Canvas(frame, study.runner.get(job), selected, study.runner)


@task()
def _hover_texts(
    data: Dataset, rows: np.ndarray, extras: pd.DataFrame, n_features: int
) -> np.ndarray:
    """A data set's digest leaves out the columns that are set aside, so they come separately."""
    label = [data.y.iloc[rows]] if data.has_classes else []
    shown = pd.concat([*label, extras, data.readable.iloc[rows, :n_features]], axis=1)
    lines = [[f"row {number}" for number in data.row_numbers.iloc[rows]]]
    for name, column in shown.items():
        lines.append([_hover_line(name, value) for value in column])
    return np.array(["<br>".join(line) for line in zip(*lines, strict=True)], dtype=object)


def _extras(data: Dataset) -> pd.DataFrame:
    """The text column, and the first few others that were set aside."""
    others = [name for name in data.extra if name != data.text][:HOVER_EXTRAS]
    return data.extra.reindex(data.y.index, columns=[data.text, *others] if data.text else others)


def _hover_line(name: object, value: Any) -> str:
    if pd.isna(value):
        value = "missing"
    line = f"{name}: {value:.8g}" if isinstance(value, float) else f"{name}: {value}"
    if len(line) <= 2 * HOVER_LINE:
        return safe(line)
    if len(line) > HOVER_TEXT:
        line = f"{line[:HOVER_TEXT]}…"
    return "<br>".join(map(safe, textwrap.wrap(line, HOVER_LINE)))
