"""In a crowd, short jobs go to helper processes, and pages have the server to themselves.

Python runs one thread at a time, so a job in a thread waits behind every page, and they behind it.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from state.room import is_connected
from subsplit.study.tasks import Task
from work.jobs import Job
from work.long_runs import BEHIND_OTHERS
from work.worker import Worker, WorkerLost

CROWD = 4
LATELY = 120.0
"""So many open pages that were used within so many seconds are a crowd."""
MOST_CELLS = 1_000_000
"""A larger table is not worth sending."""
CELLS_A_SECOND = 10_000
"""A job stands back for one second for each so many cells."""
NICENESS = 5


class Helpers:
    def __init__(self, count: int) -> None:
        self._idle = [Worker("helper", NICENESS) for _ in range(count)]
        self._waiting: dict[Job, int] = {}
        """Each job's cells."""
        self._seen: dict[str, float] = {}
        self._changed = threading.Condition()

    def notice(self, session: str) -> None:
        """Count a click. The helpers start as a crowd gathers, before it needs them."""
        with self._changed:
            self._seen[session] = time.monotonic()
            if self.in_crowd():
                for worker in self._idle:
                    worker.start()

    def in_crowd(self) -> bool:
        with self._changed:
            since = time.monotonic() - LATELY
            self._seen = {session: at for session, at in self._seen.items() if at > since}
            return sum(map(is_connected, self._seen)) >= CROWD

    def dismiss_if_quiet(self) -> None:
        """Give their memory back. Each starts again when it is next needed."""
        with self._changed:
            if not self.in_crowd():
                for worker in self._idle:
                    worker.stop()

    def run(self, task: Task, job: Job) -> Any:
        """Run a task where it disturbs least: here, unless there is a crowd."""
        if task.cells is None or task.cells > MOST_CELLS or not self.in_crowd():
            return task.call(job.report)
        with self._turn(job, task.cells) as worker:
            try:
                return worker.run(task, job.report)
            except WorkerLost:  # A new process gets one more try.
                return worker.run(task, job.report)

    def _due(self, job: Job) -> float:
        """Jobs go in order of arrival, but a large one that few wait for lets others pass."""
        n_visitors = max(1, len(job.leases))
        return job.started + self._waiting[job] / n_visitors / CELLS_A_SECOND

    @contextmanager
    def _turn(self, job: Job, cells: int) -> Iterator[Worker]:
        with self._changed:
            self._waiting[job] = cells
            try:
                while not self._idle or job is not min(self._waiting, key=self._due):
                    job.behind = BEHIND_OTHERS
                    self._changed.wait(0.5)
                    job.report(0.0, None)
            finally:
                del self._waiting[job]
                self._changed.notify_all()
            job.behind = ""
            worker = self._idle.pop()
        try:
            yield worker
        finally:
            with self._changed:
                self._idle.append(worker)
                self._changed.notify_all()
