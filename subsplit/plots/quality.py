"""Each subclass's stability, and the features that set it apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from subsplit.groups.profiles import in_words
from subsplit.groups.stability import SHAKY, STABLE, Stability
from subsplit.plots.canvas import TYPE_SIZE
from subsplit.plots.chart import Chart
from subsplit.plots.groups import Group
from subsplit.plots.style import (
    GREY,
    INK,
    downwards,
    guide,
    ink,
    line_height,
    wrapped_axis,
    wrapped_downwards,
)
from subsplit.study.study import Study

BAR_TO_TYPE = 2
MOST_FEATURES = 10
FULL_COLOUR = 2
"""In standard deviations."""
LOW_TO_HIGH = [[0, "#5B9FE3"], [0.5, "#ECECEF"], [1, "#F0932B"]]


def _guide(x: float, text: str, side: str) -> dict[str, object]:
    where = dict(textposition="end", textangle=0, xanchor=side, yanchor="bottom", padding=2)
    return guide(x) | dict(label=dict(where, text=text))


def stability_chart(
    stability: Stability, groups: Sequence[Group], type_size: int = TYPE_SIZE
) -> Chart:
    """Each bar is tall enough for its value in full-size type."""
    split = np.flatnonzero(~np.isnan(stability.jaccard)).tolist()
    bars = dict(
        type="bar",
        orientation="h",
        x=stability.jaccard[split],
        y=np.arange(len(split)),
        texttemplate="%{x:.2f}",
        insidetextanchor="start",
        constraintext="none",
        textangle=0,
        textfont=dict(size=type_size),
        insidetextfont=dict(color=[ink(groups[at].colour) for at in split]),
        marker=dict(color=[groups[at].colour for at in split]),
        hoverinfo="skip",
    )
    return Chart.of(
        [bars],
        90 + BAR_TO_TYPE * type_size * max(4, len(split)),
        xaxis=dict(
            range=[0, 1], title=dict(text="overlap with itself when the rows are resampled")
        ),
        yaxis=downwards([groups[at].title for at in split]),
        shapes=[_guide(SHAKY, "← not to be trusted", "right"), _guide(STABLE, "stable →", "left")],
        margin=dict(l=4, r=12, t=26, b=4),
    )


def effects_chart(effects: pd.DataFrame, colour: str) -> Chart:
    top = effects.head(8)
    bars = dict(
        type="bar",
        orientation="h",
        x=top["effect"],
        y=np.arange(len(top)),
        marker=dict(color=colour),
        hovertemplate="%{x:+.2f} standard deviations<extra></extra>",
    )
    names = [f"{name}: {here} against {rest}" for name, here, rest, _ in in_words(top).itertuples()]
    xaxis = dict(
        title=dict(text="difference, in standard deviations"), zeroline=True, zerolinecolor=GREY
    )
    return Chart.of([bars], 80 + 26 * len(top), xaxis=xaxis, yaxis=downwards(names))


def features_chart(study: Study) -> Chart:
    """A heat map of subclasses by their most telling features. Each tile shows the mean."""
    split = study.split()
    names = [split.names[at] for at in split.clusters]
    ranked = [study.profile(at).effects.drop_duplicates("feature") for at in split.clusters]
    in_turn = pd.concat(ranked).sort_index(kind="stable")  # Every first, then every second.
    features = in_turn["feature"].drop_duplicates().head(MOST_FEATURES).tolist()
    effects = [each.set_index("feature").loc[features].reset_index() for each in ranked]
    tiles = dict(
        type="heatmap",
        z=np.array([each["effect"] for each in effects]),
        text=[in_words(each, digits=3)["mean here"].tolist() for each in effects],
        texttemplate="%{text}",
        textfont=dict(color=INK),
        hovertemplate="%{z:+.1f} standard deviations from the rest<extra></extra>",
        colorscale=LOW_TO_HIGH,
        zmin=-FULL_COLOUR,
        zmax=FULL_COLOUR,
        colorbar=dict(
            tickvals=[-FULL_COLOUR, 0, FULL_COLOUR],
            ticktext=["lower", "as the rest", "higher"],
            thickness=12,
        ),
        xgap=2,
        ygap=2,
    )
    height = 90 + line_height(names) * max(4, len(names))
    xaxis = wrapped_axis(features, side="top")
    return Chart.of([tiles], height, xaxis=xaxis, yaxis=wrapped_downwards(names))
