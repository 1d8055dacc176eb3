"""Quality's charts: flows between clusterings, the gap statistic, and the sweep over k."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb
from sklearn.metrics import adjusted_rand_score

from subsplit.core.encoding import Space
from subsplit.core.kmeans import best_of, overlaps, spread_start
from subsplit.core.sampling import stratified_rows
from subsplit.core.subclasses import Version
from subsplit.groups.evidence import LEAST_ERRORS
from subsplit.groups.stability import ROWS
from subsplit.plots import style
from subsplit.plots.chart import Chart, Trace, scatter, tiles
from subsplit.plots.groups import Group
from subsplit.plots.palette import hue, ink
from subsplit.plots.style import ACCENT, GREY, HIDDEN_AXIS, safe, titled_axis
from subsplit.study.sweep import KS, Sweep

SWEEP_HEIGHT = 340
MOST_FLOWING_K = 6


def sankey_chart(
    before: np.ndarray, sources: Sequence[Group], after: np.ndarray, targets: Sequence[Group]
) -> Chart:
    """The rows that flow from each group of one clustering to each of another."""
    shared = overlaps(before, after)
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


def flow_chart(flows: Sequence[np.ndarray], code: int) -> Chart:
    """As clustree draws it: a line of clusters for each k, joined by the rows that they share."""
    total = flows[0].sum()
    traces = []
    levels = [np.array([total]), *(flow.sum(axis=0) for flow in flows)]
    xs = [np.arange(len(sizes)) - (len(sizes) - 1) / 2 for sizes in levels]
    for k, flow in enumerate(flows, start=1):
        for source, target in zip(*np.nonzero(flow), strict=True):
            rows = flow[source, target]
            opacity = 0.15 + 0.7 * rows / levels[k][target]
            line = dict(color=f"rgba(138,143,152,{opacity:.2f})", width=1 + 26 * rows / total)
            across = [xs[k - 1][source], xs[k][target]]
            traces.append(scatter(across, [k, k + 1], "lines", line=line, hoverinfo="skip"))
    sizes = np.concatenate(levels)
    ks = np.arange(1, len(levels) + 1).repeat([len(level) for level in levels])
    marker = dict(size=22 + 34 * np.sqrt(sizes / total), color=hue(code), opacity=1)
    numbers = dict(text=sizes.astype(str), textfont=dict(color=ink(hue(code))), hoverinfo="skip")
    traces.append(scatter(np.concatenate(xs), ks, "markers+text", marker=marker, **numbers))
    yaxis = titled_axis("k", range=[len(levels) + 0.5, 0.4], dtick=1, gridcolor=style.FAINT)
    return Chart.of(traces, 420, xaxis=HIDDEN_AXIS, yaxis=yaxis)


def gap_chart(curves: pd.DataFrame, classes: Sequence[object]) -> Chart:
    traces: list[Trace] = []
    for code, name in enumerate(classes):
        curve = curves[curves["class"] == name]
        symbols = np.where(curve["supported"], "star", "circle-open")
        traces.append(
            scatter(
                curve["k"],
                curve["gap"],
                "lines+markers",
                name=safe(name),
                error_y=dict(array=LEAST_ERRORS * curve["error"], thickness=1, width=0),
                line=dict(color=hue(code), dash=("solid", "dash", "dot")[code % 3]),
                marker=dict(symbol=symbols, size=np.where(curve["supported"], 16, 8)),
                hovertext=[f"gap {c.gap:.2f}, valley {c.valley:.1f}" for c in curve.itertuples()],
                hoverinfo="text",
            )
        )
    yaxis = titled_axis("tighter than a single cloud", zerolinecolor=GREY)
    return Chart.of(traces, 340, xaxis=titled_axis("k", dtick=1), yaxis=yaxis, showlegend=True)


def sweep_chart(sweep: Sweep, classes: Sequence[str]) -> Chart:
    """A heat map for two classes, and a curve for more. A click returns the cell's position."""
    scores = dict(
        text=["" if np.isnan(score) else f"{score:.1%}" for score in sweep.accuracies],
        customdata=list(range(len(sweep.cells))),
        hoverinfo="text",
        hovertext="Click to use this k",
    )
    return _sweep_curve(sweep, scores) if len(classes) > 2 else _sweep_tiles(sweep, scores, classes)


def _k_axis(title: str) -> dict[str, object]:
    ends = [KS[0] - 0.5, KS[-1] + 0.5]
    return titled_axis(title, tickvals=KS, range=ends, fixedrange=True, showgrid=False)


def _sweep_curve(sweep: Sweep, scores: Trace) -> Chart:
    ks = [cell[0] for cell in sweep.cells]
    look = dict(textposition="top center", cliponaxis=False, marker=dict(size=14, color=ACCENT))
    curve = scatter(ks, sweep.accuracies, "lines+markers+text", **look, **scores)
    xaxis = _k_axis("k in every class")
    yaxis = dict(tickformat=".1%", fixedrange=True)
    return Chart.of([curve], SWEEP_HEIGHT, xaxis=xaxis, yaxis=yaxis, dragmode="pan")


def _sweep_tiles(sweep: Sweep, scores: Trace, classes: Sequence[str]) -> Chart:
    across, up = np.array(sweep.cells).T
    grid = np.full((len(KS), len(KS)), np.nan)
    grid[up - 1, across - 1] = sweep.accuracies
    shaded = tiles(grid, x=KS, y=KS, colorscale=style.SHADES, hoverinfo="skip")
    dark = dict(textfont=dict(color=style.INK))
    target = dict(size=50, symbol="square", color="rgba(0,0,0,0)")
    numbers = scatter(across, up, "markers+text", marker=target, unselected=dark, **dark, **scores)
    xaxis, yaxis = (_k_axis(f"k in {name}") for name in classes)
    return Chart.of([shaded, numbers], SWEEP_HEIGHT, xaxis=xaxis, yaxis=yaxis, dragmode="pan")


def agreement(space: Space, versions: Sequence[Version], code: int) -> float:
    """The versions' mean adjusted Rand index within a class, so that classes earn no credit."""
    rows = space.rows_of(code)
    pairs = combinations([version.subclasses[rows] for version in versions], 2)
    scores = [adjusted_rand_score(first, second) for first, second in pairs]
    return float(np.mean(scores)) if scores else np.nan


def regroupings(space: Space, code: int, seed: int) -> list[np.ndarray]:
    """For k = 1, 2, ...: how many rows of each k-means cluster go to each cluster of the next k."""
    rows = space.rows_of(code)
    points = space.points[rows[stratified_rows(np.zeros_like(rows), ROWS)]]
    rng = np.random.default_rng([seed, code])
    starts = [spread_start(points, MOST_FLOWING_K, rng) for _ in range(4)]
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
