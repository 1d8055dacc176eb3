"""Each subclass's stability, and the features that set it apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from subsplit.groups.profiles import in_words
from subsplit.groups.stability import SHAKY, STABLE, Stability
from subsplit.plots import style
from subsplit.plots.canvas import TYPE_SIZE
from subsplit.plots.chart import Chart, bars_across, tiles
from subsplit.plots.groups import Group
from subsplit.plots.palette import ink
from subsplit.plots.style import GREY, downwards, guide, named_axis, titled_axis, wrapped
from subsplit.study.study import Study

BAR_TO_TYPE = 2
MOST_FEATURES = 10
FULL_COLOUR = 2
"""In standard deviations."""
TICKS = ["lower", "as the rest", "higher"]
LOW_TO_HIGH = [[0, "#5B9FE3"], [0.5, "#ECECEF"], [1, "#F0932B"]]


def _guide(x: float, text: str, side: str) -> dict[str, object]:
    where = dict(textposition="end", textangle=0, xanchor=side, yanchor="bottom", padding=2)
    return guide(x) | dict(label=dict(where, text=text))


def stability_chart(
    stability: Stability, groups: Sequence[Group], type_size: int = TYPE_SIZE
) -> Chart:
    """Each bar is tall enough for its value in full-size type."""
    split = np.flatnonzero(~np.isnan(stability.jaccard)).tolist()
    colours = [groups[at].colour for at in split]
    bars = bars_across(
        stability.jaccard[split],
        colours,
        texttemplate="%{x:.2f}",
        insidetextanchor="start",
        constraintext="none",
        textangle=0,
        textfont=dict(size=type_size),
        insidetextfont=dict(color=list(map(ink, colours))),
        hoverinfo="skip",
    )
    return Chart.of(
        [bars],
        90 + BAR_TO_TYPE * type_size * max(4, len(split)),
        xaxis=titled_axis(
            f"overlap with what {stability.refitted} finds in resamples", range=[0, 1]
        ),
        yaxis=downwards([groups[at].title for at in split]),
        shapes=[_guide(SHAKY, "← often lost", "right"), _guide(STABLE, "found again →", "left")],
        margin=dict(l=4, r=12, t=26, b=4),
    )


def effects_chart(effects: pd.DataFrame, colour: str) -> Chart:
    top = effects.head(8)
    hover = "%{x:+.2f} standard deviations<extra></extra>"
    bars = bars_across(top["effect"], colour, hovertemplate=hover)
    names = [f"{name}: {here} against {rest}" for name, here, rest, _ in in_words(top).itertuples()]
    xaxis = titled_axis("difference, in standard deviations", zeroline=True, zerolinecolor=GREY)
    return Chart.of([bars], 80 + 26 * len(top), xaxis=xaxis, yaxis=downwards(names))


def features_chart(study: Study) -> Chart:
    """A heat map of subclasses by their most telling features. Each tile shows the mean."""
    split = study.split()
    names = [split.names[at] for at in split.clusters]
    ranked = [study.profile(at).effects.drop_duplicates("feature") for at in split.clusters]
    telling = [study.profile(at).distinct_effects for at in split.clusters]
    in_turn = pd.concat(telling).sort_index(kind="stable")  # Every first, then every second.
    features = in_turn["feature"].drop_duplicates().head(MOST_FEATURES).tolist()
    effects = [each.set_index("feature").loc[features].reset_index() for each in ranked]
    ticks = dict(tickvals=[-FULL_COLOUR, 0, FULL_COLOUR], ticktext=TICKS)
    means = tiles(
        np.array([each["effect"] for each in effects]),
        text=[in_words(each, digits=3)["mean here"].tolist() for each in effects],
        texttemplate="%{text}",
        hovertemplate="%{z:+.1f} standard deviations from the rest<extra></extra>",
        colorscale=LOW_TO_HIGH,
        zmin=-FULL_COLOUR,
        zmax=FULL_COLOUR,
        showscale=True,
        colorbar=dict(ticks, thickness=12),
    )
    height = 90 + style.line_height(names) * max(4, len(names))
    xaxis = named_axis(features, wrapped, side="top")
    return Chart.of([means], height, xaxis=xaxis, yaxis=downwards(names, wrapped))
