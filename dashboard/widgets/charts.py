"""Plotly figures on a page."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from state import session
from state.room import cookie_script
from subsplit.groups.projection import Layout
from subsplit.plots.canvas import TYPE_SIZE, Canvas, canvas_for
from subsplit.plots.chart import Chart
from subsplit.study.study import Study

# Heights in pixels, on a screen of 1280×720.
MAIN_CHART = 440
LARGER_TYPE = 40
LESSON_IN_PLACE_OF_ANSWER = 10
PRESENTATION_TYPE = 19
LARGER_MARKS = 1.35
MAP_WIDTH = 690
WITHOUT_SIDEBAR = 1.3
"""How much wider a page is in Presentation: 1280 pixels against 980."""
HERE = Path(__file__).parent


def main_height() -> int:
    """A main chart's height, so that it is whole on the first screen, under a lesson too."""
    settings = session.settings()
    height = MAIN_CHART
    if settings.present:
        height -= LARGER_TYPE
    if settings.lesson:
        height -= LESSON_IN_PLACE_OF_ANSWER
    return height


def type_size() -> int:
    return PRESENTATION_TYPE if session.settings().present else TYPE_SIZE


class Unchecked(go.Figure):
    """Streamlit has Plotly check a dictionary, but takes a `Figure`'s own as it is.

    The tests check each chart instead.
    """

    def __init__(self, figure: Chart) -> None:
        self._chart = figure  # Even an empty `Figure` is slow to set up, and none of it is read.

    def to_dict(self) -> dict[str, Any]:
        return dict(data=self._chart.traces, layout=_theme() | self._chart.layout)


@cache
def _theme() -> dict[str, Any]:
    """An empty figure's layout holds Streamlit's template."""
    return go.Figure().to_dict()["layout"]


def chart(figure: Chart, alt: str, tools: bool = False, **options: Any) -> None:
    """`alt` is also the title of the saved picture."""
    figure = figure.with_type_size(type_size())
    if session.settings().present:
        figure = figure.with_larger_marks(LARGER_MARKS)
    config: dict[str, Any] = {"displayModeBar": tools, "displaylogo": False, "scrollZoom": False}
    if tools:
        config["modeBarButtons"] = [["lasso2d", "select2d", "pan2d", "zoom2d", "resetScale2d"]]
    height = figure.layout["height"]
    st.plotly_chart(Unchecked(figure), config=config, alt=alt, height=height, **options)


def clickable(
    figure: Chart, alt: str, key: str, act: Callable[[list[int]], None], tools: bool = False
) -> None:
    """Draw a chart that hands over the `customdata` of whatever is clicked or lassoed."""

    def on_select() -> None:
        points = st.session_state[key]["selection"]["points"]
        if chosen := [point["customdata"] for point in points if "customdata" in point]:
            act(chosen)

    has_lasso = tools or figure.layout["dragmode"] == "lasso"
    modes = ("points", "box", "lasso") if has_lasso else "points"
    chart(figure, alt, tools, key=key, on_select=on_select, selection_mode=modes)


def canvas(study: Study, layout: Layout, height: int, width: int = MAP_WIDTH) -> Canvas:
    """`width` is about what the map gets on a screen of 1280 pixels."""
    selected = session.visitor().selection(study.data)
    if session.settings().present:
        width = round(width * WITHOUT_SIDEBAR)
    return canvas_for(study, layout, height, selected, width=width, type_size=type_size())


def equip() -> None:
    """Give the page its style sheet and its script."""
    style = (HERE / "page.css").read_text(encoding="utf-8")
    if session.settings().present:
        style += "html {font-size: 20px !important}"
    script = cookie_script(session.desk()) + (HERE / "charts.js").read_text(encoding="utf-8")
    st.html(f"<style>{style}</style>")
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def map_chart(study: Study, figure: Chart, alt: str, small: str = "", tools: bool = False) -> None:
    """Draw a map that can be lassoed. `small` names one of several."""
    select = partial(session.visitor().select, study.data)
    clickable(figure, alt, f"map chart{small}", select, tools or not small)
