"""Quality's charts: the closest groups, silhouettes, the gap statistic, regrouping, the sweep."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb
from sklearn.metrics import adjusted_rand_score

from subsplit.core.encoding import Space
from subsplit.core.errors import counted
from subsplit.core.kmeans import best_of, overlaps, spread_start
from subsplit.core.sampling import stratified_rows
from subsplit.core.subclasses import Version
from subsplit.groups.boundaries import Boundary
from subsplit.groups.evidence import LEAST_ERRORS
from subsplit.groups.finding import Found
from subsplit.groups.split import Split
from subsplit.groups.stability import ROWS, Stability
from subsplit.plots import style
from subsplit.plots.chart import Chart, Trace
from subsplit.plots.groups import Group, subclass_groups
from subsplit.plots.style import ACCENT, FAINT, GREY, downwards, hue, safe, shade
from subsplit.study import views
from subsplit.study.study import Study
from subsplit.study.sweep import KS, Sweep

SWEEP_HEIGHT = 340
SILHOUETTE_BARS = 80
BETWEEN_SUBCLASSES = 2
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
    edges = _edges(closest.boundary, closest.cloud)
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


def pair_chart(boundary: Boundary, pair: Sequence[Group], height: int) -> Chart:
    """Two sets of rows, counted along the line that best parts them."""
    hidden = dict(visible=False, fixedrange=True)
    bars = _bars(boundary, pair, _edges(boundary), "")
    return Chart.of(bars, height, barmode="stack", bargap=0.08, xaxis=hidden, yaxis=hidden)


def _edges(*boundaries: Boundary) -> np.ndarray:
    """Bins that the pictures share: few enough that chance makes no valley."""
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
    """One class's groups as they were found, with their names and marks after any edit."""
    edited = replace(study, view=views.FOUND).edited
    now = overlaps(edited.original.subclasses, edited.split.subclasses).argmax(axis=1)
    groups = subclass_groups(edited.split)
    return [groups[at] for at in now[edited.original.parents == code]]


def silhouette_bars(stability: Stability, split: Split) -> list[np.ndarray]:
    """The rows of each bar: those of one subclass, with about the same silhouette."""
    widths = stability.silhouettes
    best_first = np.argsort(-widths)[: np.isfinite(widths).sum()]
    bars = []
    for subclass in np.unique(split.subclasses[best_first]):
        rows = best_first[split.subclasses[best_first] == subclass]
        n_bars = np.clip(SILHOUETTE_BARS * len(rows) // len(best_first), 1, len(rows))
        bars += np.array_split(rows, n_bars)
    return bars


def silhouette_chart(stability: Stability, split: Split, bars: Sequence[np.ndarray]) -> Chart:
    """A click returns the bar's position."""
    groups = subclass_groups(split)
    widths = stability.silhouettes
    owners = split.subclasses[[rows[0] for rows in bars]]
    shown, rank = np.unique(owners, return_inverse=True)
    places = np.arange(len(bars)) + BETWEEN_SUBCLASSES * rank
    trace = dict(
        type="bar",
        orientation="h",
        x=[widths[rows].mean() for rows in bars],
        y=places,
        width=1,
        customdata=list(range(len(bars))),
        marker=dict(color=[groups[at].colour for at in owners], line=dict(width=0)),
        hovertext=[counted(len(rows), "row") for rows in bars],
        hovertemplate="%{hovertext}, silhouette %{x:.2f}<extra></extra>",
    )
    names = [f"{groups[at].name}  ({widths[split.rows_of(at)].mean():.2f})" for at in shown]
    middles = [places[owners == at].mean() for at in shown]
    yaxis = downwards(names) | dict(tickvals=middles, range=[places[-1] + 1, -1])
    xaxis = dict(title=dict(text="silhouette"), zeroline=True, zerolinecolor=GREY)
    height = max(420, 24 * len(names))
    return Chart.of([trace], height, xaxis=xaxis, yaxis=yaxis, dragmode="lasso")


def sankey_chart(
    before: np.ndarray, sources: Sequence[Group], after: np.ndarray, targets: Sequence[Group]
) -> Chart:
    """The rows that flow from each group of one clustering to each of another."""
    known = (before >= 0) & (after >= 0)
    shared = overlaps(before[known], after[known])
    starts, ends = np.nonzero(shared)
    groups = [*sources, *targets]
    nodes = dict(
        label=[safe(group.name) for group in groups],
        color=[group.colour for group in groups],
        line=dict(width=0),
        pad=8,
        hovertemplate="%{label}: %{value:,} rows<extra></extra>",
    )
    links = dict(
        source=starts,
        target=len(sources) + ends,
        value=shared[starts, ends],
        color=[f"rgba{(*hex_to_rgb(sources[at].colour), 0.35)}" for at in starts.tolist()],
        hovertemplate="%{source.label} → %{target.label}: %{value:,} rows<extra></extra>",
    )
    flow = dict(type="sankey", node=nodes, link=links, textfont=dict(shadow="none"))
    return Chart.of([flow], max(400, 20 * max(len(sources), len(targets))))


def gap_chart(curves: pd.DataFrame, classes: Sequence[object]) -> Chart:
    traces: list[Trace] = []
    for code, name in enumerate(classes):
        curve = curves[curves["class"] == name]
        symbols = np.where(curve["supported"], "star", "circle-open")
        traces.append(
            dict(
                type="scatter",
                mode="lines+markers",
                name=safe(name),
                x=curve["k"],
                y=curve["gap"],
                error_y=dict(array=LEAST_ERRORS * curve["error"], thickness=1, width=0),
                line=dict(color=hue(code), dash=("solid", "dash", "dot")[code % 3]),
                marker=dict(symbol=symbols, size=np.where(curve["supported"], 16, 8)),
                hovertext=[f"gap {c.gap:.2f}, valley {c.valley:.1f}" for c in curve.itertuples()],
                hoverinfo="text",
            )
        )
    yaxis = dict(title=dict(text="tighter than a single cloud"), zerolinecolor=GREY)
    xaxis = dict(title=dict(text="k"), dtick=1)
    return Chart.of(traces, 340, xaxis=xaxis, yaxis=yaxis, showlegend=True)


def flow_chart(flows: Sequence[np.ndarray], code: int) -> Chart:
    """As clustree draws it: a line of clusters for each k, joined by the rows that they share."""
    total = flows[0].sum()
    traces = []
    levels = [np.array([total]), *(flow.sum(axis=0) for flow in flows)]
    xs = [np.arange(len(sizes)) - (len(sizes) - 1) / 2 for sizes in levels]
    for k, flow in enumerate(flows, start=1):
        for source, target in zip(*np.nonzero(flow), strict=True):
            rows = flow[source, target]
            share = rows / levels[k][target]
            line = dict(
                color=f"rgba(138,143,152,{0.15 + 0.7 * share:.2f})", width=1 + 26 * rows / total
            )
            ends = dict(x=[xs[k - 1][source], xs[k][target]], y=[k, k + 1])
            traces.append(dict(ends, type="scatter", mode="lines", line=line, hoverinfo="skip"))
    sizes = np.concatenate(levels)
    traces.append(
        dict(
            type="scatter",
            mode="markers+text",
            x=np.concatenate(xs),
            y=np.arange(1, len(levels) + 1).repeat([len(level) for level in levels]),
            text=sizes.astype(str),
            textfont=dict(color="#111111"),
            marker=dict(size=22 + 34 * np.sqrt(sizes / total), color=shade(code, 2), opacity=1),
            hovertemplate="%{text} rows<extra></extra>",
        )
    )
    yaxis = dict(title=dict(text="k"), range=[len(levels) + 0.5, 0.4], dtick=1, gridcolor=FAINT)
    return Chart.of(traces, 420, xaxis=dict(visible=False), yaxis=yaxis)


def sweep_chart(sweep: Sweep, classes: Sequence[str]) -> Chart:
    """A heat map for two classes, and a curve for more. A click returns the cell's position."""
    scores = dict(
        type="scatter",
        text=["" if np.isnan(score) else f"{score:.1%}" for score in sweep.accuracies],
        customdata=list(range(len(sweep.cells))),
        hoverinfo="text",
        hovertext="Click to use this k",
    )
    return _sweep_curve(sweep, scores) if len(classes) > 2 else _sweep_tiles(sweep, scores, classes)


def _k_axis(title: str) -> dict[str, object]:
    ends = [KS[0] - 0.5, KS[-1] + 0.5]
    return dict(tickvals=KS, range=ends, fixedrange=True, showgrid=False, title=dict(text=title))


def _sweep_curve(sweep: Sweep, scores: Trace) -> Chart:
    curve = scores | dict(
        mode="lines+markers+text",
        x=[cell[0] for cell in sweep.cells],
        y=sweep.accuracies,
        textposition="top center",
        cliponaxis=False,
        marker=dict(size=14, color=ACCENT),
    )
    xaxis = _k_axis("k in every class")
    yaxis = dict(tickformat=".1%", fixedrange=True)
    return Chart.of([curve], SWEEP_HEIGHT, xaxis=xaxis, yaxis=yaxis, dragmode="pan")


def _sweep_tiles(sweep: Sweep, scores: Trace, classes: Sequence[str]) -> Chart:
    across, up = np.array(sweep.cells).T
    grid = np.full((len(KS), len(KS)), np.nan)
    grid[up - 1, across - 1] = sweep.accuracies
    tiles = dict(type="heatmap", x=KS, y=KS, z=grid, xgap=2, ygap=2, hoverinfo="skip")
    tiles |= dict(colorscale=style.SHADES, showscale=False)
    numbers = scores | dict(
        mode="markers+text",
        x=across,
        y=up,
        textfont=dict(color=style.INK),
        unselected=dict(textfont=dict(color=style.INK)),
        marker=dict(size=50, symbol="square", color="rgba(0,0,0,0)"),
    )
    xaxis, yaxis = (_k_axis(f"k in {safe(name)}") for name in classes)
    return Chart.of([tiles, numbers], SWEEP_HEIGHT, xaxis=xaxis, yaxis=yaxis, dragmode="pan")


def agreement(space: Space, versions: Sequence[Version], code: int) -> float:
    """The versions' mean adjusted Rand index within a class, so that classes earn no credit."""
    rows = space.rows_of(code)
    pairs = combinations([version.subclasses[rows] for version in versions], 2)
    scores = [adjusted_rand_score(first, second) for first, second in pairs]
    return float(np.mean(scores)) if scores else np.nan


def regroupings(space: Space, code: int, seed: int, max_k: int = 6) -> list[np.ndarray]:
    """For k = 1, 2, ...: how many rows of each k-means cluster go to each cluster of the next k."""
    rows = space.rows_of(code)
    points = space.points[rows[stratified_rows(np.zeros_like(rows), ROWS)]]
    rng = np.random.default_rng([seed, code])
    starts = [spread_start(points, max_k, rng) for _ in range(4)]
    earlier = np.zeros(len(points), dtype=np.int64)
    flows = []
    for k in range(2, len(starts[0]) + 1):
        labels, _ = best_of(points, [start[:k] for start in starts])
        _, labels = np.unique(labels, return_inverse=True)  # Drops an empty cluster's number.
        shared = overlaps(earlier, labels)
        mean_parent = np.arange(len(shared)) @ shared / shared.sum(axis=0)
        order = np.argsort(mean_parent)  # So that the fewest lines cross.
        flows.append(shared[:, order])
        earlier = order.argsort()[labels]
    return flows
