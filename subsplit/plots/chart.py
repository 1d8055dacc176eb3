"""A chart as plain dictionaries, in the shape that Plotly's JavaScript reads.

Plotly's own `Figure` checks and copies every value, which takes a third of a page's time. So one
is made only for notebooks and the report. Spell each part out: `title=dict(text=...)`, and no
shorthand such as `margin_t`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import plotly.graph_objects as go

from subsplit.plots.style import INK

Trace = dict[str, Any]
LEGEND = dict(orientation="h", x=0, y=1, yanchor="bottom", itemclick=False, itemdoubleclick=False)
LEGEND_BELOW = LEGEND | dict(y=0, yanchor="top")


@dataclass(frozen=True)
class Chart:
    traces: list[Trace]
    layout: dict[str, Any]

    @classmethod
    def of(cls, traces: Sequence[Trace], height: int, **layout: Any) -> Self:
        margin = dict(l=4, r=4, t=8, b=4)
        usual = dict(height=height, margin=margin, showlegend=False, legend=LEGEND, dragmode=False)
        return cls(list(traces), usual | layout)

    def figure(self) -> go.Figure:
        return go.Figure(self.traces, self.layout)

    def with_layout(self, **changes: Any) -> Self:
        return replace(self, layout=_merged(self.layout, changes))

    def with_type_size(self, size: int) -> Self:
        sized = dict(font=dict(size=size))
        axes = [name for name in self.layout if name.startswith(("xaxis", "yaxis"))]
        on_axes = {axis: dict(tickfont=dict(size=size), title=sized) for axis in axes}
        hoverlabel = dict(sized, align="left")
        return self.with_layout(**sized, legend=sized, hoverlabel=hoverlabel, **on_axes)

    def with_larger_marks(self, times: float) -> Self:
        traces = []
        for trace in self.traces:
            size = trace.get("marker", {}).get("size")
            if isinstance(size, int | float):
                trace = _merged(trace, dict(marker=dict(size=size * times)))
            traces.append(trace)
        return replace(self, traces=traces)


def _merged(old: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Like `old | changes`, also in the dictionaries inside them."""
    new = dict(old)
    for name, value in changes.items():
        is_nested = isinstance(value, dict) and name in old
        new[name] = _merged(old[name], value) if is_nested else value
    return new


def scatter(x: Any, y: Any, mode: str = "markers", /, **look: Any) -> Trace:
    """Not WebGL: a page gets only a few such charts, and ours are small enough."""
    return dict(type="scatter", mode=mode, x=x, y=y, **look)


def bars_across(values: Any, colour: str | list[str], **look: Any) -> Trace:
    """A bar for each name of a `downwards` axis."""
    bars = dict(type="bar", orientation="h", x=values, y=list(range(len(values))))
    return dict(bars, marker=dict(color=colour, line=dict(width=0))) | look


def tiles(z: Any, **look: Any) -> Trace:
    """A heat map. Its colours must be pale enough for dark type."""
    usual = dict(type="heatmap", z=z, xgap=2, ygap=2, showscale=False, textfont=dict(color=INK))
    return usual | look
