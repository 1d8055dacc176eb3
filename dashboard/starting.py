"""A server's first visit. Three waits overlap: for the libraries, for numba and for Plotly."""

import gc
import math
import sys
import threading
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
import streamlit as st

LOADING = threading.Lock()
"""Later visitors wait for the first. Plotly would meet a pandas that is half imported."""


def begin() -> None:
    """Call this before importing the rest of the dashboard."""
    slot = st.empty()  # In every run, so that the page's other parts keep their places.
    with LOADING:
        if "subsplit.public" not in sys.modules:
            _start(slot)
            slot.empty()


def _start(slot: Any) -> None:
    gc.disable()  # Loading makes no garbage, but sets off many searches for it.
    try:
        from work import worker

        compiling = worker.start_compiling()
        with slot.container():
            st.caption("Starting subsplit…")
            _fetch_plotly()
        _load_libraries(compiling)
    finally:
        gc.freeze()
        gc.enable()


def _fetch_plotly() -> None:
    """The browser loads Plotly, which takes seconds, when it meets a chart. This one is blank."""
    blank = go.Figure(layout=dict(xaxis_visible=False, yaxis_visible=False))
    st.plotly_chart(blank, height=10, config={"staticPlot": True}, alt="A blank chart")


def _load_libraries(compiling: threading.Thread) -> None:
    """Pages that need the trees wait for the worker, and then read what it has compiled."""
    import subsplit.public  # noqa: F401
    from subsplit.study.judging import COMPILE
    from work.jobs import AT_ONCE
    from work.waiting import JOBS

    def read_trees() -> None:
        compiling.join()
        COMPILE.function()

    JOBS.request(replace(COMPILE, function=read_trees), "server", math.inf, AT_ONCE)
