"""Accuracy with its intervals, and tables of counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core.comparison import Comparison
from subsplit.plots import style
from subsplit.plots.chart import LEGEND, Chart, Trace, scatter, tiles
from subsplit.plots.style import (
    ACCENT,
    FAINT,
    GREY,
    downwards,
    named_axis,
    safe,
    titled_axis,
    wrapped,
)
from subsplit.study.verdicts import share

SHARE = "%{x:.1%}<extra></extra>"
SCHEME_AND_RIVALS = [
    dict(color=ACCENT, symbol="diamond", size=14),
    dict(color=GREY, symbol="square", size=11),
    dict(color=GREY, symbol="circle-open", size=17),
]
# Heights in pixels
LANE = 40
AXIS_AND_LEGEND = 95
TURNED_NAMES = 90
TALLEST_MATRIX = 1400
MOST_NUMBERED_COLUMNS = 20
ROOM_ACROSS = 36
"""The letters that fit side by side under a matrix."""


def scores_chart(result: Comparison, chosen: str, against: str, metric: str, height: int) -> Chart:
    """A line for each model: a dot for each fold, the overall score, and its interval.

    The chart grows past `height` where its labels would touch.
    """
    names = list(result.entries)
    far_below = _far_below(result, against, metric)
    drawn = [name for name in names if name != far_below]
    traces = [_fold_dots(result, drawn, metric)]
    traces += [_score_mark(result, name, name == chosen, metric) for name in drawn]

    yaxis = downwards([f"{name}   {result.score(name, metric):.1%}" for name in names])
    for lane, entry in enumerate(result.entries.values()):
        if entry.learner:
            yaxis["ticktext"][lane] = f"with subclasses:<br>{yaxis['ticktext'][lane]}"
    chosen_lane = names.index(chosen)
    yaxis["ticktext"][chosen_lane] = f"<b>{yaxis['ticktext'][chosen_lane]}</b>"
    notes = []
    if far_below:
        where = dict(x=0, xref="paper", xanchor="left", y=names.index(far_below))
        notes.append(dict(text="← far below", showarrow=False, **where))
    title = f"{'balanced accuracy' if metric == 'balanced' else 'accuracy'} on held-out rows"
    return Chart.of(
        traces,
        max(height, AXIS_AND_LEGEND + LANE * len(names)),
        xaxis=share_axis(title),
        yaxis=yaxis,
        shapes=[style.guide(result.score(against, metric))],
        annotations=notes,
        showlegend=True,
    )


def share_axis(title: str) -> dict[str, object]:
    return titled_axis(title, tickformat=".1~%", showgrid=True, gridcolor=FAINT)


def _far_below(result: Comparison, against: str, metric: str) -> str | None:
    """The majority class, if drawing it would squeeze the others into under half of the chart."""
    majority = result.find("majority")
    if majority is None or majority.name == against:
        return None
    others = [result.fold_scores(name, metric) for name in result.entries if name != majority.name]
    distance = np.min(others) - result.score(majority.name, metric)
    return majority.name if distance > np.ptp(others) else None


def _fold_dots(result: Comparison, names: list[str], metric: str) -> Trace:
    scores = np.array([result.fold_scores(name, metric) for name in names])
    spread = np.linspace(-0.25, 0.25, scores.shape[1])
    lanes = pd.Index(result.entries).get_indexer(names)[:, None] + spread
    look = dict(name="the score in one fold", marker=dict(color=GREY, opacity=0.6, size=6))
    return scatter(scores.ravel(), lanes.ravel(), hovertemplate=f"one fold: {SHARE}", **look)


def _score_mark(result: Comparison, name: str, is_chosen: bool, metric: str) -> Trace:
    marker = dict(color=GREY, symbol="square", size=12)
    if is_chosen:
        marker = dict(color=ACCENT, symbol="diamond", size=17)
    elif result.entries[name].role == "scheme":
        marker = dict(color=ACCENT, symbol="circle", size=12)
    score = np.array([result.score(name, metric)])
    lane = list(result.entries).index(name)
    mark = interval_marks(score, [lane], *result.interval(name, metric), marker)
    return mark | dict(name="all folds, with a 95% interval", showlegend=is_chosen)


def interval_marks(scores: Any, lanes: Any, low: Any, high: Any, marker: dict[str, Any]) -> Trace:
    """Shares, each with a bar across its interval."""
    bars = dict(array=high - scores, arrayminus=scores - low, color=marker["color"], width=0)
    return scatter(scores, lanes, marker=marker, error_x=bars, hovertemplate=SHARE)


def by_group_chart(table: pd.DataFrame) -> Chart:
    """A line for each group, from the columns: its rows, a scheme's accuracy, and its rivals'."""
    scheme = table.columns[1]
    lanes = np.arange(len(table))
    traces = [
        scatter(table[name], lanes, name=safe(name), marker=marker, hovertemplate=SHARE)
        for name, marker in zip(table.columns[1:], SCHEME_AND_RIVALS, strict=False)
    ]
    yaxis = downwards(list(table.index), wrapped)
    for lane, rows, accuracy in zip(lanes, table["rows"], table[scheme], strict=True):
        yaxis["ticktext"][lane] += f"   <b>{share(accuracy)}</b> of {rows:,}"
    yaxis |= dict(showgrid=True, gridcolor=FAINT)
    height = AXIS_AND_LEGEND + style.line_height(list(table.index)) * len(table)
    xaxis = share_axis("accuracy on held-out rows")
    legend = LEGEND | dict(traceorder="reversed")  # The scheme is drawn last, and named first.
    return Chart.of(traces[::-1], height, xaxis=xaxis, yaxis=yaxis, showlegend=True, legend=legend)


def counts_chart(counts: pd.DataFrame, down: str, across: str) -> Chart:
    """A table of counts, shaded by each line's shares: confusion, or found against known.

    A count of 0 has no tile.
    """
    values = counts.to_numpy()
    shares = values / np.maximum(values.sum(axis=1, keepdims=True), 1)
    lines = list(counts.index)
    columns = list(counts.columns)
    shaded = tiles(
        np.where(values > 0, shares, np.nan),
        text=[[f"{value:,}" if value else "" for value in line] for line in values],
        texttemplate="%{text}" if len(columns) <= MOST_NUMBERED_COLUMNS else "",
        hovertemplate="%{text} rows<extra></extra>",
        hoverongaps=False,
        colorscale=style.SHADES,
        zmin=0,
        zmax=1,
    )
    height = AXIS_AND_LEGEND + style.line_height(lines) * max(3, len(lines))
    if not _fit_across(columns):
        height += TURNED_NAMES
    return Chart.of(
        [shaded],
        min(TALLEST_MATRIX, height),
        xaxis=named_axis(columns, wrapped, **titled_axis(across)),
        yaxis=downwards(lines, wrapped, **titled_axis(down)),
        plot_bgcolor="rgba(138,143,152,0.08)",
    )


def _fit_across(names: Sequence[object]) -> bool:
    longest = max(len(str(name)) for name in names)
    return longest <= 2 or longest * len(names) <= ROOM_ACROSS


def confusion_chart(result: Comparison, name: str, repeat: int, titles: Sequence[str]) -> Chart:
    """Where names are too long for the columns, these take the numbers of the lines."""
    lines = columns = list(titles)
    if not _fit_across(columns):
        columns = [f"({number})" for number in range(1, len(lines) + 1)]
        lines = [f"{title} {number}" for title, number in zip(lines, columns, strict=True)]
    counts = pd.DataFrame(result.confusion(name, repeat), lines, columns)
    return counts_chart(counts, "true class", "predicted class")
