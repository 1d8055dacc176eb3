"""Getting a map: a shipped layout, or PCA now and UMAP when its worker has finished."""

import time
from functools import cache

import streamlit as st

from state import session
from subsplit.core.progress import Progress
from subsplit.groups import projection
from subsplit.groups.projection import Layout
from subsplit.study import layouts, warm_up
from subsplit.study.study import Study
from subsplit.study.tasks import Task
from work.jobs import AT_ONCE, Job
from work.waiting import AWAITED_MAP, JOBS, PATIENCE
from work.worker import RESTARTED, Worker

WORKER = Worker("subsplit.public")
COMPILED_AFTER = 30.0
"""A warm-up that takes more CPU seconds than this has compiled, and not just read the cache."""


@cache
def warm_up_umap() -> None:
    """Get the server ready for any table, once, before anybody needs it."""
    JOBS.request(Task("compile UMAP", _compile_umap, reports=True), "server", 3600, AT_ONCE)


def _compile_umap(progress: Progress) -> None:
    for rows in (warm_up.SMALL_MAP, projection.MAP_ROWS):
        time.sleep(0.1)  # A map that somebody waits for goes first.
        WORKER.call(warm_up.compile_umap, rows, progress=progress)
    if WORKER.call(time.process_time) > COMPILED_AFTER:
        WORKER.stop()  # The next one is without the compiler's hundreds of megabytes.


def layout(study: Study) -> Layout:
    """Return the best map that is ready now."""
    settings = session.settings()
    width = study.space().encoded.shape[1]
    if settings.map == "umap" and study.data.map_columns:
        return layouts.given_layout(study)
    if settings.map == "features" or (settings.map == "umap" and width == 2):
        return layouts.feature_layout(study, min(settings.x, width) - 1, min(settings.y, width) - 1)
    if settings.map == "umap":
        if shipped := layouts.shipped_layout(study, settings.neighbours, settings.gap):
            return shipped
        job = _umap_job(study)
        if job and job.done.is_set() and not job.error:
            return Layout(layouts.drawn_rows(study), job.value, "UMAP")
    return layouts.pca_layout(study)


def _umap_job(study: Study) -> Job | None:
    if not layouts.can_umap(study):
        return None
    visitor = session.visitor()
    options = visitor.settings.neighbours, visitor.settings.gap
    points = study.space().points[layouts.drawn_rows(study)]
    key = "umap", study.data.digest, study.setup.scale, options
    task = Task(key, WORKER.call, (projection.umap, points, *options), reports=True)
    return JOBS.request(task, visitor.id, PATIENCE, AT_ONCE)


def caption(study: Study, drawn: Layout) -> None:
    """Say what kind of map this is and, while UMAP is on its way, watch for it."""
    n_rows = len(study.data.y)
    words = {
        "UMAP": "UMAP map. Near points are alike; gaps and distances can mislead.",
        "PCA": "PCA view: the two directions of greatest spread.",
        "features": "Two original features, as measured.",
        "given": "Your own map. It is only drawn, and no check or model sees it.",
    }[drawn.kind]
    if n_rows > projection.MAP_ROWS:
        words += f" A sample of {len(drawn.rows):,} of {n_rows:,} rows."
    elif len(drawn.rows) < n_rows:
        words += f" Only {len(drawn.rows):,} of {n_rows:,} rows have a place on it."
    if drawn.kind != "PCA" or session.settings().map != "umap":
        st.caption(words)
    elif (job := _umap_job(study)) is None:
        st.caption(f"{words} UMAP needs at least five distinct rows.")
    elif job.error:
        st.caption(f"{words} UMAP failed on this table.")
        st.button("Try UMAP again", on_click=JOBS.forget, args=[job.key])
    else:
        AWAITED_MAP.set(job)
        _watch(study, words)


@st.fragment(run_every=1)
def _watch(study: Study, words: str) -> None:
    job = _umap_job(study)
    if job is None or job.done.is_set():
        st.rerun()
    compiling = JOBS.find("compile UMAP")
    if job.value is RESTARTED or (compiling and compiling.value is RESTARTED):
        words += " The UMAP worker stopped, and has been restarted."
    elif compiling and not compiling.done.is_set():
        words += " On a new install, UMAP first compiles for a minute or two."
    st.caption(f":material/hourglass_top: {words} The UMAP map will replace it by itself.")
