"""How a page waits for a job: with progress, with a way out, and with an estimate if it is long."""

import threading
import time
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import joblib
import streamlit as st

from state import session
from subsplit import DataError
from subsplit.study.tasks import Runner, Show, Task
from work.helpers import Helpers
from work.jobs import Job, Jobs, Work
from work.long_runs import in_process
from work.worker import WorkerLost

LONG = 15.0
"""A run estimated at more seconds than this asks first, and gets a process of its own."""
PATIENCE = 5.0
LONG_PATIENCE = 120.0
"""Seconds for which a job, or a long run, goes on after its visitor last asked for it."""
MOVING = 0.3
"""A slider whose steps come within so many seconds is moving. Heavy work waits for it to rest."""
DRAWING = 0.2
"""After a single step it waits this long, so that the browser has a core to draw the map."""
PROCESS_START = 3.0
"""A long run's parts that take fewer seconds than it takes to start a process get none."""
BAR_AFTER = 0.6
LOST = "The run's process was stopped before it finished, perhaps for want of memory."
CORES = min(4, joblib.cpu_count())
MOST_CELLS_IN_THREADS = 1_000_000
JOBS = Jobs()
HELPERS = Helpers(CORES)


class Pending(Exception):
    """A long run's Start button or progress bar has been drawn in place of its result."""


class SharedRunner(Runner):
    """Runs each task once for all visitors. It draws nothing, so a download can use it."""

    def jobs_for(self, n_cells: int) -> int | None:
        """Use the spare cores, unless other fits need them or each fit takes much memory."""
        if HELPERS.in_crowd() or JOBS.n_running > CORES or n_cells > MOST_CELLS_IN_THREADS:
            return None
        return CORES

    def has(self, task: Task) -> bool:
        job = JOBS.find(task.key)
        return job is not None and job.done.is_set() and not _lost(task)

    def get_all(self, tasks: Sequence[Task], show: Show | None = None) -> list[Any]:
        while True:
            jobs = _request(tasks, ticket=threading.get_ident())
            if all(job.done.wait(1.0) for job in jobs):
                return _values(tasks, jobs)


class PageRunner(SharedRunner):
    """Shows progress, gives way to the next click, and asks before a long run.

    Call it inside `st.empty()` if `show` is given, and let `show` draw where it is called: that
    may be in a long run's fragment, which cannot fill a place outside it.
    """

    def get_all(self, tasks: Sequence[Task], show: Show | None = None) -> list[Any]:
        label = tasks[0].label
        for task in filter(self.has, tasks):
            _raise_error(task, JOBS.find(task.key))
        heavy = [task for task in tasks if task.seconds and not self.has(task)]
        if not heavy:
            session.visitor().started.difference_update(task.key for task in tasks)
            return _wait(tasks, label, show)
        _let_settle()
        estimates = {task.key: task.seconds() for task in heavy if task.seconds}
        seconds = sum(estimates.values())
        started = session.visitor().started
        keys = {task.key for task in heavy}
        is_long = seconds > LONG or any(task.ask for task in heavy) or bool(keys & started)
        lost = [task for task in heavy if _lost(task)]
        if not is_long and not lost:
            return _wait(tasks, f"{label}, {duration(seconds)}" if seconds > 3 else label, show)
        if keys <= started and not lost:
            heavy.sort(key=lambda task: estimates[task.key])  # Partial scores need the baselines.
            _watch(tasks, {task.key: _long_work(task, estimates[task.key]) for task in heavy}, show)
        else:
            _offer(heavy, seconds, bool(lost))
        raise Pending


def _offer(tasks: Sequence[Task], seconds: float, lost: bool) -> None:
    label = tasks[0].label
    with st.container(horizontal=True, vertical_alignment="center"):
        if lost:
            st.warning(LOST, icon=":material/error:")
        st.caption(f"{label} takes {duration(seconds)}. You can cancel it.", width="content")
        st.button("Start", key=f"start {label}", type="primary", on_click=_start, args=[tasks])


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


def _lost(task: Task) -> bool:
    job = JOBS.find(task.key)
    return job is not None and isinstance(job.error, WorkerLost)


def _start(tasks: Sequence[Task]) -> None:
    for task in tasks:
        if _lost(task):
            JOBS.forget(task.key)
        session.visitor().started.add(task.key)


def _so_far(tasks: Sequence[Task]) -> list[Any]:
    """Each task's result, or else its partial result, or else None."""
    jobs = [JOBS.find(task.key) for task in tasks]
    return [job and (job.value if job.done.is_set() else job.partial) for job in jobs]


def _request(tasks: Sequence[Task], ticket: object) -> list[Job]:
    return [JOBS.request(task.key, _short_work(task), ticket, PATIENCE) for task in tasks]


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
            state = _share(jobs), f"{_doing(pending, label)}…"
            if time.monotonic() - began > BAR_AFTER and state != shown:
                shown = state
                visitor.progress_slot.progress(*state)
                if show:
                    show(_so_far(tasks))
    finally:
        for job in jobs:
            if not job.done.is_set():  # Work well under way outlasts a click that still needs it.
                job.want(ticket, min(3.0, (time.monotonic() - job.started) / 3))
    if shown is not None:
        visitor.progress_slot.empty()
    return _values(tasks, jobs)


def _share(jobs: Sequence[Job]) -> float:
    return sum(1.0 if job.done.is_set() else job.share for job in jobs) / len(jobs)


def _doing(unfinished: Sequence[Job], label: str) -> str:
    return unfinished[0].behind if all(job.behind for job in unfinished) else label


def _values(tasks: Sequence[Task], jobs: Sequence[Job]) -> list[Any]:
    for task, job in zip(tasks, jobs, strict=True):
        _raise_error(task, job)
    return [job.value for job in jobs]


def _raise_error(task: Task, job: Job | None) -> None:
    if job is None or job.error is None:
        return
    if isinstance(job.error, DataError):
        raise DataError(str(job.error))
    JOBS.forget(task.key)
    raise DataError(f"That could not be computed. {job.error}") from job.error


@st.fragment(run_every=1)
def _watch(tasks: Sequence[Task], works: dict[Hashable, Work], show: Show | None) -> None:
    visitor = session.visitor()
    keys = set(works)
    label = tasks[0].label
    if not keys <= visitor.started:
        st.rerun()
    jobs = [JOBS.request(key, work, visitor.id, LONG_PATIENCE) for key, work in works.items()]

    def cancel() -> None:
        visitor.started -= keys
        for job in reversed(jobs):
            job.cancel(visitor.id)

    unfinished = [job for job in jobs if not job.done.is_set()]
    if not unfinished or any(job.error for job in jobs):
        cancel()
        st.rerun()
    spent = time.monotonic() - min(job.started for job in jobs)
    st.progress(_share(jobs), f"{_doing(unfinished, label)}… {spent:.0f} s so far")
    st.button("Cancel", key=f"cancel {label}", on_click=cancel)
    if show:
        show(_so_far(tasks))


def _long_work(task: Task, seconds: float) -> Work:
    return in_process(task) if task.ask or seconds > PROCESS_START else _short_work(task)


def _short_work(task: Task) -> Work:
    return partial(HELPERS.run, task)
