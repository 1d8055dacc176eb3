"""A stage of the method in two dimensions, and the regions of the baselines."""

from collections.abc import Sequence

import numpy as np

from subsplit.groups.split import Split
from subsplit.plots.chart import Chart, Trace, scatter, tiles
from subsplit.plots.groups import Group, plain_groups, subclass_groups
from subsplit.plots.maps import centre_marks
from subsplit.plots.style import HIDDEN_AXIS, safe, steps
from work.stages import Stage, Stages

LARGE = 8
SMALL = 4
"""The widths of points, in pixels."""
MOST_IN_LEGEND = 12


def stage_chart(stages: Stages, stage: Stage, height: int) -> Chart:
    classes = list(stages.model.classes_)
    groups = plain_groups(classes)
    labels = stages.codes
    if stage.version is not None and stage.subclasses is not None:
        groups = subclass_groups(Split.of(stage.version.subclasses, stages.codes, classes))
        labels = stage.subclasses
    traces = [] if stage.regions is None else [_regions(stages, stage.regions, groups)]
    traces += _points(stages, labels, groups, LARGE)
    if stage.centres is not None:
        traces.append(centre_marks(stage.centres, groups))
    chart = Chart.of(traces, height, showlegend=len(groups) <= MOST_IN_LEGEND, **_axes(stages))
    return chart.with_layout(margin=dict(t=32))  # The legend's room, so that no point moves.


def regions_chart(stages: Stages, grid: np.ndarray, height: int) -> Chart:
    groups = plain_groups(list(stages.model.classes_))
    traces = [_regions(stages, grid, groups), *_points(stages, stages.codes, groups, SMALL)]
    return Chart.of(traces, height, **_axes(stages))


def _regions(stages: Stages, grid: np.ndarray, groups: Sequence[Group]) -> Trace:
    places = dict(x=stages.xs, y=stages.ys, xgap=0, ygap=0)
    colours = steps([group.colour for group in groups])
    return tiles(grid.astype(np.int16), opacity=0.25, hoverinfo="skip", **places, **colours)


def _points(stages: Stages, labels: np.ndarray, groups: Sequence[Group], size: int) -> list[Trace]:
    traces = []
    for at, group in enumerate(groups):
        outline = dict(width=size / 6, color=group.colour)
        marker = dict(color=group.colour, symbol=group.symbol, size=size, line=outline)
        x, y = stages.points[labels == at].T
        traces.append(scatter(x, y, marker=marker, name=safe(group.name), hoverinfo="skip"))
    return traces


def _axes(stages: Stages) -> dict[str, dict[str, object]]:
    ranges = dict(xaxis=stages.xs[[0, -1]], yaxis=stages.ys[[0, -1]])
    return {axis: dict(HIDDEN_AXIS, range=ends) for axis, ends in ranges.items()}
