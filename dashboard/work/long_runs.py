"""Long runs take turns: a few at once, one for each visitor, each in a process of its own."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from subsplit.study.tasks import Task
from work.jobs import Job, Work
from work.worker import Worker

AT_ONCE = 3
NICENESS = 19
OWN_UNSEEN = 1.5
OTHERS_UNSEEN = 10.0
"""A page asks for its runs every second. A run that has gone unasked for so many seconds longer
than a waiting one gives way to it: soon if it is the same visitor's, later if it is another's."""
BEHIND_OWN = "Waiting for your other run"
BEHIND_OTHERS = "Waiting for other visitors' runs"


class Line:
    """A visitor's runs go in the order in which they were asked for."""

    def __init__(self, at_once: int = AT_ONCE) -> None:
        self._at_once = at_once
        self._waiting: list[Job] = []
        self._running: list[Job] = []
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, job: Job) -> Iterator[None]:
        """Wait for a place. Meanwhile `job.behind` says what for."""
        with self._lock:
            self._waiting.append(job)
        try:
            while True:
                time.sleep(0.1)  # Runs that were asked for together all join the line first.
                job.report(0.0, None)
                if self._enter(job):
                    break
            yield
        finally:
            with self._lock:
                (self._running if job in self._running else self._waiting).remove(job)

    def _enter(self, job: Job) -> bool:
        with self._lock:
            earlier = [other for other in self._waiting if other.started < job.started]
            ahead = _still_wanted([*self._running, *earlier], job)
            busy = {visitor for other in ahead for visitor in list(other.leases)}
            if busy.issuperset(list(job.leases)):
                job.behind = BEHIND_OWN
            elif not self._make_room(job):
                job.behind = BEHIND_OTHERS
            else:
                job.behind = ""
                self._waiting.remove(job)
                self._running.append(job)
            return not job.behind

    def _make_room(self, waiting: Job) -> bool:
        running = [job for job in self._running if job.wanted]
        if len(running) < self._at_once:
            return True
        least_seen = min(running, key=lambda job: job.used)
        if least_seen.used < waiting.used - OTHERS_UNSEEN:
            least_seen.abandon()
        return not least_seen.wanted


def _still_wanted(ahead: list[Job], waiting: Job) -> list[Job]:
    """Stop the runs that the waiting one's visitors have left, unless others want them."""
    for job in ahead:
        for visitor, until in list(waiting.leases.items()):
            if job.leases.get(visitor, until) < until - OWN_UNSEEN:
                job.cancel(visitor)
        if not job.wanted:
            job.abandon()
    return [job for job in ahead if job.wanted]


LINE = Line()


def in_process(task: Task) -> Work:
    """Run at low priority, so that others hardly notice."""

    def work(job: Job) -> Any:
        with LINE.turn(job):
            worker = Worker("long run", NICENESS)
            job.interrupt = worker.stop
            try:
                job.report(0.0, None)
                return worker.run(task, job.report)
            finally:
                worker.stop()

    return work
