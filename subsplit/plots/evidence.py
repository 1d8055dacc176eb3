"""The evidence behind a check: the valleys between clusters, and silhouettes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from subsplit.core.errors import counted
from subsplit.groups.boundaries import Boundary
from subsplit.groups.examining import Pair
from subsplit.groups.split import Split
from subsplit.groups.stability import Stability
from subsplit.plots.chart import Chart, Trace, bars_across
from subsplit.plots.groups import Group
from subsplit.plots.style import GREY, HIDDEN_AXIS, downwards, safe, titled_axis
from subsplit.study.checking import Check
from subsplit.study.edits import Divide, Merge

MOST_PIECES = 3
PIECE_HEIGHT = 160
SILHOUETTE_BARS = 80
BETWEEN_SUBCLASSES = 2
STRIPES = dict(fillmode="replace", size=7, solidity=0.55)
HOW_TO_READ = "The bars count rows along the line that best parts them. Groups leave a valley."


@dataclass(frozen=True)
class Piece:
    """A finding, its picture, and the edit that it calls for."""

    words: str
    boundary: Boundary
    sides: tuple[Group, Group]
    edit: Merge | Divide | None = None
    caveat: str = ""


def of_pair(check: Check, pair: Pair, groups: Sequence[Group]) -> Piece:
    assert pair.boundary is not None
    return Piece(check.finding(pair), pair.boundary, (groups[pair.first], groups[pair.second]))


def advised_pieces(check: Check, groups: Sequence[Group]) -> list[Piece]:
    """The surest few, with a merge and a split among them if there are both."""
    pieces = []
    for pair in check.findings.merges[: max(1, MOST_PIECES - len(check.splits))]:
        merge = Merge((groups[pair.first].name, groups[pair.second].name))
        caveat = check.against_merging(pair.ends)
        pieces.append(replace(of_pair(check, pair, groups), edit=merge, caveat=caveat))
    for division in check.findings.divisions[: MOST_PIECES - len(pieces)]:
        group = groups[division.cluster]
        divide = Divide.of(check.split, group.name, division.parts[1:])
        sides = replace(group, name="one part"), replace(group, name="another")
        assert division.closest.boundary is not None
        pieces.append(Piece(check.holding(division), division.closest.boundary, sides, divide))
    return pieces


def other_pairs(check: Check) -> list[Pair]:
    """The neighbours that have a picture and no advice to merge, the closest first."""
    merged = [pair.ends for pair in check.findings.merges]
    return [pair for pair in check.findings.pairs if pair.boundary and pair.ends not in merged]


def piece_chart(piece: Piece, height: int) -> Chart:
    return Chart.of(_bars(piece), height, barmode="stack", xaxis=HIDDEN_AXIS, yaxis=HIDDEN_AXIS)


def evidence_chart(check: Check, groups: Sequence[Group]) -> Chart | None:
    """The surest advice and then the closest neighbours, one above the other."""
    pieces = advised_pieces(check, groups)
    closest = other_pairs(check)[: MOST_PIECES - len(pieces)]
    pieces += [of_pair(check, pair, groups) for pair in closest]
    traces, titles, axes = [], [], {}
    for at, piece in enumerate(pieces, start=1):
        x, y = (f"{axis}{at if at > 1 else ''}" for axis in "xy")
        top = 1 - (at - 0.75) / len(pieces)
        traces += _bars(piece, xaxis=x, yaxis=y, legend=f"legend{x[1:]}")
        caption = HOW_TO_READ if at == len(pieces) else ""
        axes[f"xaxis{x[1:]}"] = titled_axis(caption, anchor=y, showticklabels=False)
        axes[f"yaxis{y[1:]}"] = dict(HIDDEN_AXIS, domain=[1 - at / len(pieces), top])
        axes[f"legend{x[1:]}"] = dict(x=1, y=top, yanchor="top", traceorder="normal")
        corner = dict(x=0, y=top, xref="paper", yref="paper", yanchor="bottom", showarrow=False)
        titles.append(dict(corner, text=safe(piece.words), font=dict(size=15)))
    look = dict(barmode="stack", annotations=titles, showlegend=True, **axes)
    return Chart.of(traces, PIECE_HEIGHT * len(pieces), **look) if pieces else None


def _bars(piece: Piece, **look: Any) -> list[Trace]:
    """The bins are few enough that chance makes no valley."""
    sides = piece.boundary.first, piece.boundary.second
    along = np.concatenate(sides)
    low, high = np.percentile(along, [0.5, 99.5])
    width = (high - low) / np.clip(np.sqrt(len(along) / 2), 8, 24) or 1
    edges = width * np.arange(np.floor(low / width), np.floor(high / width) + 2)
    counts = [np.histogram(side.clip(edges[0], edges[-1]), edges)[0] for side in sides]
    return histogram_bars(counts, edges, piece.sides, **look)


def histogram_bars(
    counts: Iterable[np.ndarray], edges: np.ndarray, groups: Sequence[Group], **look: Any
) -> list[Trace]:
    """Each group's counts. Every other one is striped, so that they differ by more than colour."""
    bins = dict(type="bar", x=(edges[:-1] + edges[1:]) / 2, width=0.92 * np.diff(edges))
    look |= dict(hovertemplate="%{y} rows<extra></extra>")
    bars = []
    for at, (heights, group) in enumerate(zip(counts, groups, strict=True)):
        stripes = dict(STRIPES, shape="/" if at % 2 else "")
        edge = dict(width=np.sign(heights), color=group.colour)
        marker = dict(color=group.colour, pattern=stripes, line=edge)
        bars.append(dict(bins, y=heights, name=safe(group.name), marker=marker, **look))
    return bars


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


def silhouette_chart(stability: Stability, split: Split, groups: Sequence[Group]) -> Chart:
    """A click returns the bar's position among `silhouette_bars`."""
    bars = silhouette_bars(stability, split)
    widths = stability.silhouettes
    owners = split.subclasses[[rows[0] for rows in bars]]
    shown, rank = np.unique(owners, return_inverse=True)
    places = np.arange(len(bars)) + BETWEEN_SUBCLASSES * rank
    trace = bars_across(
        [widths[rows].mean() for rows in bars],
        [groups[at].colour for at in owners],
        y=places,
        width=1,
        customdata=list(range(len(bars))),
        hovertext=[counted(len(rows), "row") for rows in bars],
        hovertemplate="%{hovertext}, silhouette %{x:.2f}<extra></extra>",
    )
    names = [f"{groups[at].name}  ({widths[split.rows_of(at)].mean():.2f})" for at in shown]
    middles = [places[owners == at].mean() for at in shown]
    yaxis = downwards(names) | dict(tickvals=middles, range=[places[-1] + 1, -1])
    xaxis = titled_axis("silhouette", zeroline=True, zerolinecolor=GREY)
    height = max(420, 24 * len(names))
    return Chart.of([trace], height, xaxis=xaxis, yaxis=yaxis, dragmode="lasso")
