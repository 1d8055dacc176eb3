"""Rows as points, coloured by anything."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from subsplit.plots import labels as labelling
from subsplit.plots.canvas import MARGIN, TOOLBAR, Canvas, Frame
from subsplit.plots.chart import LEGEND_BELOW, Chart, Trace, scatter
from subsplit.plots.groups import Group
from subsplit.plots.style import ACCENT, BAD, FAINT, GOOD, GREY, safe, titled_axis
from subsplit.study.tallies import Count
from subsplit.study.tasks import task

SIDE_LEGEND = dict(
    orientation="v", x=-0.02, y=1, xanchor="right", yanchor="top", itemsizing="constant"
)
MOST_OUTLINES = 40
SMALL_MAP = 0.6
"""The size of a small map's points, against a large one's."""
LOW_TO_HIGH = [[0, "#4F5BD5"], [0.5, "#1A9488"], [1, "#D08200"]]
"""Each shows on both a light and a dark page, as the ends of Viridis do not."""
RIGHT_OR_WRONG = [Group("right", "#7F9994", "circle", 0.75), Group("wrong", BAD, "x", 1.1)]
OUTCOMES = [
    Group("all agree, right", "#7F9994", "circle", 0.75),
    Group("disagree, right", GOOD, "diamond", 1.1),
    Group("disagree, wrong", BAD, "diamond-open", 1.1),
    Group("all agree, wrong", BAD, "x", 1.1),
    Group("undecided", ACCENT, "square-open", 1.1),
]


def _point_size(n_points: int) -> int:
    if n_points <= 400:
        return 9
    return 7 if n_points <= 1000 else 5


def _points(canvas: Canvas, mask: np.ndarray, title: str = "", **marker: Any) -> Trace:
    rows = canvas.frame.layout.rows
    marker["size"] = _point_size(len(rows)) * marker.get("size", 1)
    return scatter(
        *canvas.frame.layout.xy[mask].T,
        name=title,
        showlegend=bool(title),
        customdata=rows[mask].tolist(),
        hovertext=(f"<b>{title}</b><br>" if title else "") + canvas.hover[mask],
        hoverinfo="text",
        marker=marker,
        unselected=dict(marker=dict(opacity=0.6)),
    )


def _greyed(canvas: Canvas, mask: np.ndarray) -> list[Trace]:
    return [_points(canvas, mask, color=FAINT, size=0.8)] if mask.any() else []


def _group_points(canvas: Canvas, mask: np.ndarray, group: Group) -> Trace:
    edge = dict(width=1.5 if group.symbol.endswith("open") else 0, color=group.colour)
    marker = dict(color=group.colour, symbol=group.symbol, size=group.size, line=edge)
    return _points(canvas, mask, safe(group.title), **marker)


def _finish(canvas: Canvas, traces: list[Trace], **more: Any) -> Chart:
    layout = canvas.frame.layout
    if (ringed := np.isin(layout.rows, canvas.selected)).any():
        ring: Trace = dict(symbol="circle-open", color=ACCENT, line=dict(width=2), size=2.1)
        traces.append(_points(canvas, ringed, **ring) | dict(hoverinfo="skip", meta="selected"))
    xaxis, yaxis = (
        titled_axis(title, range=bounds, visible=bool(title), zeroline=False)
        for bounds, title in zip(canvas.frame.bounds.T.tolist(), layout.axes, strict=True)
    )
    usual = dict(
        xaxis=xaxis,
        yaxis=yaxis,
        dragmode="lasso",
        margin=dict(l=MARGIN, t=MARGIN, b=MARGIN, r=MARGIN + TOOLBAR),
        modebar=dict(orientation="v"),
        # A zoom holds for every colouring of these positions.
        uirevision=str(canvas.frame.bounds.tolist()),
    )
    return Chart.of(traces, canvas.frame.height, **(usual | more))


def group_map(
    canvas: Canvas,
    groups: Sequence[Group],
    labels: np.ndarray,
    *,
    named: bool = True,
    centres: np.ndarray | None = None,
) -> Chart:
    """Colour rows by group. `labels` covers the whole table; a negative one is greyed.

    Groups that are `named` get an outline and a label, or a legend where labels have no room.
    """
    drawn = labels[canvas.frame.layout.rows]
    traces = _greyed(canvas, drawn < 0)
    if groups and groups[0].is_noise:
        traces.append(_group_points(canvas, drawn == 0, groups[0]) | dict(opacity=0.6))
        drawn = np.where(drawn == 0, -1, drawn)
    present, sizes = np.unique(drawn[drawn >= 0], return_counts=True)
    shown = [groups[at] for at in present]
    for at in present[np.argsort(-sizes, kind="stable")]:  # Small groups go on top.
        traces.append(_group_points(canvas, drawn == at, groups[at]) | dict(legendrank=at + 1))
    if centres is not None:
        traces.append(centre_marks(centres[present], shown))
    if not named:
        return _finish(canvas, traces, showlegend=True, legend=LEGEND_BELOW)
    names = canvas.runner.get(_outlines_and_names(canvas.frame, shown, drawn))
    return _finish(canvas, traces, **names)


@task()
def _outlines_and_names(frame: Frame, shown: list[Group], drawn: np.ndarray) -> dict[str, Any]:
    if len(shown) > MOST_OUTLINES:
        return dict(showlegend=True, legend=SIDE_LEGEND)
    parts = [labelling.islands(frame.in_pixels[drawn == at]) for at in np.unique(drawn[drawn >= 0])]
    shapes = labelling.outlines(frame, shown, parts)
    names = labelling.labels(frame, shown, parts)
    if names is None:
        return dict(shapes=shapes, showlegend=True, legend=SIDE_LEGEND)
    return dict(shapes=shapes, meta=dict(labelsNeed=frame.width), **names)


def centre_marks(centres: np.ndarray, groups: Sequence[Group]) -> Trace:
    colours = [group.colour for group in groups]
    marker = dict(symbol="x", size=17, color=colours, line=dict(width=2, color="#222222"))
    texts = [f"centre of {safe(group.name)}" for group in groups]
    return scatter(*centres.T, marker=marker, hovertext=texts, hoverinfo="text", showlegend=False)


def mistakes_map(
    canvas: Canvas, groups: Sequence[Group], labels: np.ndarray, is_wrong: np.ndarray
) -> Chart:
    """Cross out the rows where `is_wrong` is 1, inside the named outlines of the groups."""
    drawn = labels[canvas.frame.layout.rows]
    shown = [replace(groups[at], colour=GREY) for at in np.unique(drawn[drawn >= 0])]
    names = canvas.runner.get(_outlines_and_names(canvas.frame, shown, drawn))
    chart = group_map(canvas, RIGHT_OR_WRONG, is_wrong, named=False)
    return chart.with_layout(**names | dict(showlegend=False))


def value_map(
    canvas: Canvas, values: np.ndarray, title: str, shown: np.ndarray, **marker: Any
) -> Chart:
    """Colour drawn rows by a number each. `shown` covers the whole table.

    The other rows, and those whose number is missing, are greyed.
    """
    mask = shown[canvas.frame.layout.rows] & ~np.isnan(values)
    bar = dict(title=dict(text=safe(title), side="right"), thickness=12)
    usual = dict(color=values, colorscale=LOW_TO_HIGH, line=dict(width=0), colorbar=bar)
    marker = {
        name: each[mask] if isinstance(each, np.ndarray) else each
        for name, each in (usual | marker).items()
    }
    trace = _points(canvas, mask, **marker)
    trace["hovertext"] = [
        f"<b>{safe(title)} {value:.6g}</b><br>{text}"
        for value, text in zip(values[mask], canvas.hover[mask], strict=True)
    ]
    return _finish(canvas, [*_greyed(canvas, ~mask), trace])


def worry_map(canvas: Canvas, scores: np.ndarray, title: str, shown: np.ndarray) -> Chart:
    """Colour drawn rows by a score from 0 to 1. Low ones are red, and also larger."""
    colours = dict(colorscale=[[0, BAD], [1, GREY]], cmin=min(0.5, scores.min()), cmax=1)
    size = 0.7 + 1.8 * np.minimum(0.5, 1 - scores)
    return value_map(canvas, scores.round(2), title, shown, size=size, **colours)


def changes_map(
    canvas: Canvas, groups: Sequence[Group], labels: np.ndarray, changed: np.ndarray, title: str
) -> Chart:
    """One of several small maps. The rows that `changed` are in colour, and the rest are faint."""
    drawn = labels[canvas.frame.layout.rows]
    bright = changed[canvas.frame.layout.rows]
    traces = [_points(canvas, ~bright, color=FAINT, size=SMALL_MAP)]
    for at in np.unique(drawn[bright]):
        group = replace(groups[at], size=1.3 * SMALL_MAP)
        traces.append(_group_points(canvas, bright & (drawn == at), group))
    corner = dict(x=0, y=1, xref="paper", yref="paper", yanchor="bottom", showarrow=False)
    margin = dict(dict.fromkeys("lrb", MARGIN), t=2 * canvas.frame.type_size)
    chart = _finish(canvas, traces, annotations=[dict(corner, text=title)], margin=margin)
    return chart.with_layout(xaxis=dict(visible=False), yaxis=dict(visible=False))


def vote_map(canvas: Canvas, judged: np.ndarray, count: Count) -> Chart:
    """Colour the `judged` rows by how their vote went."""
    right = count.right
    unanimous = count.unanimous
    cases = [right & unanimous, right & ~unanimous, ~right & ~unanimous, ~right & unanimous]
    outcomes = np.select(cases, range(len(cases)))
    labels = np.full(len(canvas.frame.data.y), -1)
    labels[judged] = np.where(count.undecided, len(OUTCOMES) - 1, outcomes)
    return group_map(canvas, OUTCOMES, labels, named=False)
