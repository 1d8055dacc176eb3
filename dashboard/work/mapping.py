"""Getting a map: a shipped layout, or PCA now and UMAP when its worker has finished."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from state import session
from subsplit.groups import projection
from subsplit.groups.projection import Layout
from subsplit.study import layouts, warm_up
from subsplit.study.study import Study
from work.jobs import Job
from work.waiting import JOBS
from work.worker import Worker, WorkerLost

WORKER = Worker("UMAP")
TURN = threading.Lock()
ATTEMPTS = 3
RESTARTED = "restarted"
SMALL_MAP = 300
COMPILED_AFTER = 30.0
"""A warm-up that takes more CPU seconds than this has compiled, and not just read the cache."""


@cache
def warm_up_umap() -> None:
    """Get the server ready for any table, once, before anybody needs it."""
    JOBS.request("compile UMAP", _compile_everything, "server", 3600)


def _compile_everything(job: Job) -> None:
    _in_worker(job, warm_up.compile_trees)
    for rows in (SMALL_MAP, projection.MAP_ROWS):
        time.sleep(0.1)  # A map that somebody waits for goes first.
        _in_worker(job, warm_up.compile_umap, rows)
    if _in_worker(job, time.process_time) > COMPILED_AFTER:
        with TURN:
            WORKER.stop()  # The next one is without the compiler's hundreds of megabytes.


def _in_worker(job: Job, function: Callable[..., Any], *args: Any) -> Any:
    with TURN:
        for _ in range(ATTEMPTS - 1):
            job.report(0.0, job.partial)
            try:
                return WORKER.call(function, *args)
            except WorkerLost:
                job.partial = RESTARTED
        return WORKER.call(function, *args)


def layout(study: Study) -> Layout:
    """Return the best map that is ready now."""
    settings = session.settings()
    width = study.space().encoded.shape[1]
    if settings.map == "features" or (settings.map == "umap" and width == 2):
        return layouts.feature_layout(study, min(settings.x, width) - 1, min(settings.y, width) - 1)
    if settings.map == "umap":
        if shipped := layouts.shipped_layout(study, settings.neighbours, settings.gap):
            return shipped
        job = _umap_job(study)
        if job and job.done.is_set() and not job.error:
            return Layout(layouts.drawn_rows(study), job.value, "UMAP")
    return layouts.pca_layout(study)


def _umap_key(study: Study) -> Hashable:
    settings = session.settings()
    return "umap", study.data.digest, study.setup.scale, settings.neighbours, settings.gap


def _umap_job(study: Study) -> Job | None:
    if not layouts.can_umap(study):
        return None
    visitor = session.visitor()
    points = study.space().points
    rows = layouts.drawn_rows(study)
    settings = visitor.settings

    def work(job: Job) -> np.ndarray:
        return _in_worker(job, projection.umap, points[rows], settings.neighbours, settings.gap)

    return JOBS.request(_umap_key(study), work, visitor.id, 3.0)


def caption(study: Study, drawn: Layout) -> None:
    """Say what kind of map this is and, while UMAP is on its way, watch for it."""
    n_rows = len(study.data.y)
    words = {
        "UMAP": "UMAP map. Near points are alike; gaps and distances can mislead.",
        "PCA": "PCA view: the two directions of greatest spread.",
        "features": "Two original features, as measured.",
    }[drawn.kind]
    if n_rows > projection.MAP_ROWS:
        words += f" A stratified sample of {len(drawn.rows):,} of {n_rows:,} rows."
    if drawn.kind != "PCA" or session.settings().map != "umap":
        st.caption(words)
    elif (job := _umap_job(study)) is None:
        st.caption(f"{words} UMAP needs at least five distinct rows.")
    elif job.error:
        st.caption(f"{words} UMAP failed on this table.")
        st.button("Try UMAP again", on_click=JOBS.forget, args=[_umap_key(study)])
    else:
        _watch(study, words)


@st.fragment(run_every=1)
def _watch(study: Study, words: str) -> None:
    job = _umap_job(study)
    if job is None or job.done.is_set():
        st.rerun()
    compiling = JOBS.find("compile UMAP")
    if RESTARTED in (job.partial, compiling and compiling.partial):
        words += " The UMAP worker stopped, and has been restarted."
    elif compiling and not compiling.done.is_set():
        words += " On a new install, UMAP first compiles for a minute or two."
    st.caption(f":material/hourglass_top: {words} The UMAP map will replace it by itself.")
