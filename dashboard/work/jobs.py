"""Work shared by all visitors: done once, in order of priority, and dropped when unwanted.

Each job has a thread. Between two folds it stops if nobody wants it, and pauses if the cores are
needed by jobs that are ahead of it in the queue.
"""

import logging
import threading
import time
import warnings
from collections import ChainMap
from collections.abc import Hashable
from concurrent.futures import CancelledError
from typing import Any

import joblib
from cachetools import LRUCache
from joblib.parallel import ThreadingBackend

from state.room import size_of
from subsplit import DataError
from subsplit.core.limits import MEGABYTE
from subsplit.study.tasks import Task
from work import disk

CORES = min(4, joblib.cpu_count())
BUDGET = 400 * MEGABYTE
JOB_BYTES = 10_000
"""Added to each result's size, so that tiny results do not pile up without end."""
MOST_LARGE = 6
"""Results of over a quarter of the budget are kept apart: as many as one page can need."""
AT_ONCE, SHORT, LONG_RUN, IDLE = range(4)
"""Priorities, the most urgent first. The small steps of drawing a page do not queue at all."""
CELLS_A_SECOND = 10_000
"""A short job lets later ones pass for one second for each so many cells of its table."""
UNSEEN = 3.0
"""A page asks for its jobs every second. After so many seconds, a job is on nobody's screen."""
QUIET = 0.25
"""The server is idle when no page has asked for anything for so many seconds."""
WORTH_SAVING = 0.02
"""Seconds. A quicker job is simply done again."""

# joblib warns of the fits that it drops when their job is no longer wanted.
warnings.filterwarnings("ignore", ".*adjusting the input task iterator", module="joblib")


class Job:
    def __init__(self, key: Hashable, priority: int = AT_ONCE, cells: int = 0) -> None:
        self.key = key
        self.cells = cells
        self.priority = priority
        self.share = 0.0
        self.behind = ""
        """What it waits for, while it is paused."""
        self.value: Any = None
        """Its partial result, and at the end its result."""
        self.error: Exception | None = None
        self.size = JOB_BYTES
        self.done = threading.Event()
        self.started = self.asked = time.monotonic()
        self.leases: dict[Hashable, float] = {}

    def want(self, visitor: Hashable, seconds: float) -> None:
        """Keep the job going for this visitor, for so long from now."""
        self.asked = time.monotonic()
        self.leases[visitor] = self.asked + seconds

    def visitors(self) -> frozenset[Hashable]:
        now = time.monotonic()
        return frozenset(visitor for visitor, until in self.leases.copy().items() if until > now)

    def place(self) -> tuple[int, bool, float]:
        """Its place in the queue. A large job that few wait for lets others pass."""
        unseen = time.monotonic() - self.asked > UNSEEN
        delay = self.cells / max(1, len(self.visitors())) / CELLS_A_SECOND
        return self.priority, unseen, self.started + (delay if self.priority == SHORT else 0)


class Jobs:
    def __init__(self, budget: int = BUDGET, cores: int = CORES) -> None:
        self.saves = False
        """Whether results go to disk too, as they do in a rehearsal."""
        self._cores = cores
        self._asked = 0.0
        self._running: dict[Hashable, Job] = {}
        self._results: LRUCache[Hashable, Job] = LRUCache(budget, lambda job: job.size)
        self._large: LRUCache[Hashable, Job] = LRUCache(MOST_LARGE)
        self._all = ChainMap(self._running, self._results, self._large)
        self._changed = threading.Condition()

    def find(self, key: Hashable) -> Job | None:
        with self._changed:
            if key not in self._all and (value := disk.load(key)) is not None:
                job = Job(key)
                job.value = value
                job.size += size_of(value)
                self._keep(job)
                job.done.set()
            return self._all.get(key)

    def queue(self) -> list[Job]:
        with self._changed:
            queued = [job for job in self._running.values() if job.priority != AT_ONCE]
        return sorted(filter(Job.visitors, queued), key=Job.place)

    def request(self, task: Task, visitor: Hashable, patience: float, priority: int) -> Job:
        """Return the task's job, and start it if it is new."""
        with self._changed:
            self._asked = time.monotonic()
            job = self.find(task.key)
            if job is None:
                job = self._running[task.key] = Job(task.key, priority, task.cells or 0)
                threading.Thread(target=self._run, args=(task, job), daemon=True).start()
            if not job.done.is_set():
                job.want(visitor, patience)
                job.priority = min(job.priority, priority)
            return job

    def forget(self, key: Hashable) -> None:
        with self._changed:
            for store in self._all.maps:
                store.pop(key, None)

    def forget_about(self, digests: set[str]) -> None:
        """Drop the jobs on some data, whose keys hold its digest."""
        with self._changed:
            for key in list(self._all):
                if any(digest in repr(key) for digest in digests):
                    self.forget(key)

    def wait_for_turn(self, job: Job) -> None:
        with self._changed:
            while behind := self._what_is_ahead(job):
                job.behind = behind
                self._changed.wait(0.25)  # Leases run out with no notice.
            job.behind = ""

    def _what_is_ahead(self, job: Job) -> str:
        """One page's jobs count as one, and a visitor has one long run at a time."""
        queue = self.queue()
        if job not in queue:
            return ""
        ahead = {other.visitors() for other in queue[: queue.index(job)]}
        if job.priority == IDLE and (ahead or time.monotonic() - self._asked < QUIET):
            return "Waiting for a quiet moment"
        if job.priority == LONG_RUN and job.visitors() in ahead:
            return "Waiting for your other run"
        if len(ahead - {job.visitors()}) >= self._cores:
            return "Waiting for other visitors' runs"
        return ""

    def _run(self, task: Task, job: Job) -> None:
        def report(share: float, partial: Any) -> None:
            job.share = share
            job.value = partial
            self.wait_for_turn(job)
            if not job.visitors():
                raise CancelledError

        try:
            report(0.0, None)
            with joblib.parallel_config(PausingThreads(self, job)):
                job.value = task.call(report)
            job.size += size_of(job.value)
            if self.saves and time.monotonic() - job.started > WORTH_SAVING:
                disk.save(task.key, job.value)
        except CancelledError:
            self.forget(task.key)
            return
        except Exception as error:
            if not isinstance(error, DataError):
                logging.getLogger(__name__).exception("A job failed")
            job.error = error.with_traceback(None)
        with self._changed:
            if self._running.get(task.key) is job:  # Or else it was forgotten meanwhile.
                self._keep(self._running.pop(task.key))
            job.done.set()
            self._changed.notify_all()

    def _keep(self, job: Job) -> None:
        store = self._large if job.size > self._results.maxsize / 4 else self._results
        store[job.key] = job


class PausingThreads(ThreadingBackend):
    """joblib's own threads would go on to the next folds while their job is paused."""

    def __init__(self, jobs: Jobs, job: Job) -> None:
        super().__init__(nesting_level=0)
        self._jobs = jobs
        self._job = job

    def batch_completed(self, batch_size: int, duration: float) -> None:
        self._jobs.wait_for_turn(self._job)
