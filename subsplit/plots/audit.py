"""The outcome in each subclass, where the user's own model fails, and the suspects on the map."""

import numpy as np
import pandas as pd

from subsplit.groups.split import Split
from subsplit.plots import maps
from subsplit.plots.accuracy import AXIS_AND_LEGEND, LANE, interval_marks, share_axis
from subsplit.plots.canvas import Canvas
from subsplit.plots.chart import Chart
from subsplit.plots.groups import Group, subclass_groups
from subsplit.plots.palette import hue
from subsplit.plots.style import BAD, GREY, downwards, guide, titled_axis
from subsplit.study import texts, weak_spots
from subsplit.study.outcomes import Outcomes
from subsplit.study.study import Study
from subsplit.study.suspects import COPY, FAR, MISLABELLED, positions
from subsplit.study.verdicts import share

MOST_SHOWN = 12
HOVER = (
    "wrong on %{customdata[0]:,} of %{customdata[1]:,} rows<br>"
    "right on %{x:.1%} (%{customdata[2]:.1%} to %{customdata[3]:.1%})<extra></extra>"
)
LONGEST_NAME = 36
OUTCOME_LANE = 30
REASONS = [
    Group(MISLABELLED, BAD, "x", 1.4),
    Group(FAR, hue(0), "triangle-up", 1.4),
    Group(COPY, hue(1), "square", 1.2),
]


def intervals_chart(study: Study) -> Chart:
    """The accuracy of the predictions column in its worst subclasses, each with its interval."""
    found = weak_spots.accuracy_table(study)
    overall = weak_spots.overall(found)
    found = found[found["rows"] > 0]
    shown = found.head(MOST_SHOWN)
    lanes = np.arange(len(shown))
    traces = []
    for is_weak, name, colour, mark in (
        (True, "clearly worse than the rest", BAD, "diamond"),
        (False, "not clearly worse", GREY, "circle"),
    ):
        mine = (shown["clearly worse"] == is_weak).to_numpy()
        part = shown[mine]
        marker = dict(color=colour, symbol=mark, size=12)
        marks = interval_marks(part["accuracy"], lanes[mine], part["low"], part["high"], marker)
        figures = part[["wrong", "rows", "low", "high"]].to_numpy().tolist()
        traces.append(marks | dict(name=name, customdata=figures, hovertemplate=HOVER))
    title = f"accuracy of “{_short(str(study.data.predictions))}”"
    if len(shown) < len(found):
        title += f", worst {len(shown)} of {len(found)}"
    hints = weak_spots.hints(study)
    names = [
        f"{texts.title(_short(name), hints[name])}   {share(right)}"
        for name, right in shown["accuracy"].items()
    ]
    xaxis = share_axis(title) | dict(range=[shown["low"].min() - 0.02, 1.02], zeroline=False)
    layout = dict(xaxis=xaxis, yaxis=downwards(names), shapes=[guide(overall)], showlegend=True)
    return Chart.of(traces, AXIS_AND_LEGEND + LANE * max(4, len(shown)), **layout)


def outcomes_chart(found: Outcomes, split: Split) -> Chart:
    """Each subclass's outcome with its interval, the highest first. The line marks all rows'."""
    shown = found.table.dropna(subset="value").sort_values("value", ascending=False)
    groups = {group.name: group for group in subclass_groups(split)}
    traces = []
    for lane, name in enumerate(shown.index):
        line = shown.iloc[[lane]]
        marker = dict(color=groups[name].colour, symbol=groups[name].symbol, size=13)
        marks = interval_marks(line["value"], [lane], line["low"], line["high"], marker)
        traces.append(marks | dict(hovertemplate=f"{found.in_words()[name]}<extra></extra>"))
    names = [f"{_short(name)}:  {found.word(value)}" for name, value in shown["value"].items()]
    title = f"{_short(found.title)} (the line marks {found.word(found.overall)}, over all of them)"
    xaxis = titled_axis(title) if found.counted_value is None else share_axis(title)
    layout = dict(xaxis=xaxis, yaxis=downwards(names), shapes=[guide(found.overall)])
    return Chart.of(traces, AXIS_AND_LEGEND + OUTCOME_LANE * len(shown), **layout)


def _short(name: str) -> str:
    """Cut the middle out of a long name: its end often tells it from its siblings."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[-half:]}"


def reasons_map(study: Study, canvas: Canvas, found: pd.DataFrame) -> Chart:
    """Some of the suspects by their reason, among the other rows in grey."""
    labels = np.full(len(study.data.y), -1)
    names = pd.Index([reason.name for reason in REASONS])
    labels[positions(study.data, found.index)] = names.get_indexer(found["reason"])
    return maps.group_map(canvas, REASONS, labels, named=False)
