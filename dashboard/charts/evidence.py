"""Two groups along the line that parts them, beside one cloud that is cut in the same way."""

from collections.abc import Sequence

import numpy as np

from subsplit.groups.boundaries import Boundary
from subsplit.groups.finding import Closest, Found
from subsplit.groups.split import Split
from subsplit.plots.chart import Chart, Trace
from subsplit.plots.groups import Group, subclass_groups
from subsplit.plots.style import GREY, safe
from subsplit.study.study import Study

HALVES = (Group("one part", GREY), Group("the other", "#B9BDC6"))


def closest_chart(found: Found, code: int, groups: Sequence[Group], height: int) -> Chart:
    """`groups` are the found groups of this class."""
    name = list(found.k)[code]
    closest = found.closest[name]
    pair = list(HALVES)
    title = "Its best cut in two"
    if len(groups) > 1:
        pair = [groups[at] for at in closest.pair]
        title = "Its two groups" if len(groups) == 2 else "Its two closest groups"
    elif groups:
        pair = [Group(half.name, groups[0].colour) for half in HALVES]
    edges = _edges(closest)
    bars = [*_bars(closest.boundary, pair, edges, ""), *_bars(closest.cloud, HALVES, edges, "2")]
    line: dict[str, object] = dict(
        showticklabels=False, showgrid=False, zeroline=False, fixedrange=True
    )
    line |= dict(range=edges[[0, -1]])
    return Chart.of(
        bars,
        height,
        margin=dict(l=4, r=4, t=8, b=34),
        barmode="stack",
        bargap=0.08,
        xaxis=dict(line, domain=[0, 0.47], title=dict(text=title, standoff=14)),
        xaxis2=dict(
            line, domain=[0.53, 1], title=dict(text="One cloud, cut the same way", standoff=14)
        ),
        yaxis=dict(visible=False, fixedrange=True),
        showlegend=len(groups) > 1,
        legend=dict(orientation="h", x=0, y=1, yanchor="bottom", traceorder="normal")
        | dict(itemclick=False, itemdoubleclick=False),
    )


def _edges(closest: Closest) -> np.ndarray:
    """Bins that both pictures share: few enough that chance makes no valley."""
    boundaries = closest.boundary, closest.cloud
    along = np.concatenate([part for each in boundaries for part in (each.first, each.second)])
    low, high = np.percentile(along, [0.5, 99.5])
    width = (high - low) / np.clip(np.sqrt(len(along) / 2), 8, 24)
    return width * np.arange(np.floor(low / width), np.ceil(high / width) + 1)


def _bars(boundary: Boundary, pair: Sequence[Group], edges: np.ndarray, axis: str) -> list[Trace]:
    traces = []
    for along, group, pattern in zip(
        (boundary.first, boundary.second), pair, ("", "/"), strict=True
    ):
        stripes = dict(shape=pattern, fillmode="overlay", fgcolor="white", size=7, solidity=0.25)
        traces.append(
            dict(
                type="bar",
                xaxis=f"x{axis}",
                x=(edges[:-1] + edges[1:]) / 2,
                y=np.histogram(along.clip(edges[0], edges[-1]), edges)[0],
                name=safe(group.name),
                marker=dict(color=group.colour, pattern=stripes, line=dict(width=0)),
                showlegend=not axis,
                hovertemplate="%{y} rows<extra></extra>",
            )
        )
    return traces


def groups_of_class(study: Study, code: int) -> list[Group]:
    """One class's groups as they were found, before any edit."""
    split = Split.of(study.found().labels, study.space().codes, study.data.class_titles)
    groups = zip(subclass_groups(split), split.parents, strict=True)
    return [group for group, parent in groups if parent == code]
