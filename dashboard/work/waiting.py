"""How a page waits for a job: with progress, with a way out, and with an estimate if it is long."""

import threading
import time
from collections.abc import Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any

import streamlit as st

from state import session
from subsplit import DataError
from subsplit.study.tasks import Runner, Show, Task
from work.jobs import AT_ONCE, CORES, IDLE, LONG_RUN, SHORT, Job, Jobs

LONG = 15.0
"""A run estimated at more seconds than this asks first, and goes last in the queue."""
PATIENCE = 5.0
LONG_PATIENCE = 120.0
"""Seconds for which a job, or a long run, goes on after its visitor last asked for it."""
MOVING = 0.3
"""A slider whose steps come within so many seconds is moving. Heavy work waits for it to rest."""
DRAWING = 0.2
"""After a single step it waits this long, so that the browser has a core to draw the map."""
BAR_AFTER = 0.6
MOST_CELLS_IN_THREADS = 1_000_000
JOBS = Jobs()
AWAITED_MAP: ContextVar[Job | None] = ContextVar("awaited map", default=None)
"""The map that this run of the page has drawn a stand-in for. It never outlasts the run, since a
callback that was cut short to show it would lose its edit."""


class Pending(Exception):
    """A long run's Start button or progress bar has been drawn in place of its result."""


class SharedRunner(Runner):
    """Runs each task once for all visitors. It draws nothing, so a download can use it."""

    def jobs_for(self, n_cells: int) -> int | None:
        """Use the spare cores, unless other fits need them or each fit takes much memory."""
        busy = sum(job.priority != IDLE for job in JOBS.queue()) >= CORES
        return None if busy or n_cells > MOST_CELLS_IN_THREADS else CORES

    def has(self, task: Task) -> bool:
        job = JOBS.find(task.key)
        return job is not None and job.done.is_set()

    def get_all(self, tasks: Sequence[Task], show: Show | None = None) -> list[Any]:
        while True:
            jobs = _request(tasks, ticket=threading.get_ident())
            if all(job.done.wait(1.0) for job in jobs):
                return _values(jobs)


class PageRunner(SharedRunner):
    """Shows progress, gives way to the next click, and asks before a long run.

    Call it inside `st.empty()` if `show` is given, and let `show` draw where it is called: that
    may be in a long run's fragment, which cannot fill a place outside it.
    """

    def get_all(self, tasks: Sequence[Task], show: Show | None = None) -> list[Any]:
        label = tasks[0].label
        _values([JOBS.find(task.key) for task in tasks])  # What has failed is not offered again.
        started = session.visitor().started
        heavy = [task for task in tasks if task.seconds and not self.has(task)]
        if not heavy:
            started.difference_update(task.key for task in tasks)
            return _wait(tasks, label, show)
        if not all(JOBS.find(task.key) for task in heavy):  # Or they are under way already.
            _let_settle()
        estimates = {task.key: task.seconds() for task in heavy if task.seconds}
        seconds = sum(estimates.values())
        keys = set(estimates)
        if seconds <= LONG and not any(task.ask for task in heavy) and not keys & started:
            return _wait(tasks, f"{label}, {duration(seconds)}" if seconds > 3 else label, show)
        if keys <= started:
            heavy.sort(key=lambda task: estimates[task.key])  # Partial scores need the baselines.
            _watch(tasks, heavy, show)
        else:
            row = st.container(horizontal=True, vertical_alignment="center")
            row.caption(f"{label} takes {duration(seconds)}. You can cancel it.", width="content")
            start = partial(started.update, keys)
            row.button("Start", key=f"start {label}", type="primary", on_click=start)
        raise Pending


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(5, 5 * round(seconds / 5))} seconds"
    if seconds < 5400:
        return f"about {seconds / 60:.0f} minutes"
    return f"about {seconds / 3600:.0f} hours"


def _let_settle() -> None:
    before, last = session.visitor().slid_at
    pause = MOVING if last - before < MOVING else DRAWING
    while time.monotonic() < last + pause:
        time.sleep(0.01)
        session.give_way()


def _request(tasks: Sequence[Task], ticket: object) -> list[Job]:
    return [
        JOBS.request(task, ticket, PATIENCE, SHORT if task.seconds or task.cells else AT_ONCE)
        for task in tasks
    ]


def _wait(tasks: Sequence[Task], label: str, show: Show | None) -> list[Any]:
    """Hold the page until the tasks are done. The next click ends the wait, and then the work."""
    visitor = session.visitor()
    began = time.monotonic()
    ticket = (visitor.id, threading.get_ident())  # The page's next run may already be waiting too.
    jobs: list[Job] = []
    shown = None
    try:
        while True:
            jobs = _request(tasks, ticket)
            pending = [job for job in jobs if not job.done.is_set()]
            if not pending:
                break
            if pending[0].done.wait(0.05):
                continue
            session.give_way()
            if (awaited := AWAITED_MAP.get()) and awaited.done.is_set():
                jobs = []  # They keep their full leases, since the next run asks for them again.
                st.rerun()
            state = _progress(jobs, label)
            if time.monotonic() - began > BAR_AFTER and state != shown:
                shown = state
                visitor.progress_slot.progress(*state)
                if show:
                    show(_values(jobs))
    finally:
        for job in jobs:
            if not job.done.is_set():  # Work well under way outlasts a click that still needs it.
                job.want(ticket, min(3.0, (time.monotonic() - job.started) / 3))
    if shown is not None:
        visitor.progress_slot.empty()
    return _values(jobs)


def _progress(jobs: Sequence[Job], label: str) -> tuple[float, str]:
    """The share that is done, and the label or else what the jobs wait for."""
    share = sum(1.0 if job.done.is_set() else job.share for job in jobs) / len(jobs)
    behind = [job.behind for job in jobs if not job.done.is_set()]
    return share, f"{behind[0] if behind and all(behind) else label}…"


def _values(jobs: Sequence[Job | None]) -> list[Any]:
    """Each job's result so far, or None. A job's error is raised here."""
    for job in filter(None, jobs):
        if isinstance(job.error, DataError):
            raise DataError(str(job.error))
        if job.error:
            JOBS.forget(job.key)
            raise DataError(f"That could not be computed. {job.error}") from job.error
    return [job and job.value for job in jobs]


@st.fragment(run_every=1)
def _watch(tasks: Sequence[Task], heavy: Sequence[Task], show: Show | None) -> None:
    visitor = session.visitor()
    keys = {task.key for task in heavy}
    label = tasks[0].label
    if not keys <= visitor.started:
        st.rerun()
    jobs = [JOBS.request(task, visitor.id, LONG_PATIENCE, LONG_RUN) for task in heavy]

    def cancel() -> None:
        visitor.started -= keys
        for job in jobs:
            job.leases.pop(visitor.id, None)

    if all(job.done.is_set() for job in jobs) or any(job.error for job in jobs):
        cancel()
        st.rerun()
    spent = time.monotonic() - min(job.started for job in jobs)
    share, doing = _progress(jobs, label)
    st.progress(share, f"{doing} {spent:.0f} s so far")
    st.button("Cancel", key=f"cancel {label}", on_click=cancel)
    if show:
        show(_values([JOBS.find(task.key) for task in tasks]))
