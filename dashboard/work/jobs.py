"""Work shared by all visitors: done once, remembered within a budget, dropped when unwanted."""

import logging
import pickle
import threading
import time
import warnings
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

from subsplit import DataError

BUDGET = 400 * 2**20
"""Bytes of results to keep."""
MOST_RESULTS = 3_000
IN_USE = 5.0
"""Seconds for which a result that was asked for stays, even over budget."""

# joblib warns of the fits that it drops when their job is no longer wanted.
warnings.filterwarnings("ignore", ".*adjusting the input task iterator", module="joblib")


class Unwanted(Exception):
    """Raised inside a job that nobody waits for any longer."""


class Job:
    def __init__(self) -> None:
        self.share = 0.0
        self.size = 0
        self.partial: Any = None
        self.behind = ""
        """What it waits for, if it has not begun."""
        self.value: Any = None
        self.error: Exception | None = None
        self.done = threading.Event()
        self.started = self.used = time.monotonic()
        self.leases: dict[Hashable, float] = {}
        self.interrupt: Callable[[], None] = lambda: None

    def want(self, visitor: Hashable, seconds: float) -> None:
        """Keep the job going for this visitor, for so long from now."""
        self.used = time.monotonic()
        self.leases[visitor] = self.used + seconds

    @property
    def wanted(self) -> bool:
        return max(list(self.leases.values()), default=0) > time.monotonic()

    def cancel(self, visitor: Hashable) -> None:
        """Stop at once, unless another visitor waits for the same result."""
        self.leases.pop(visitor, None)
        if not self.wanted:
            self.interrupt()

    def abandon(self) -> None:
        self.leases = {}
        self.interrupt()

    def report(self, share: float, partial: Any) -> None:
        """The job's `Progress`, and its chance to stop."""
        self.share = share
        self.partial = partial
        if not self.wanted:
            raise Unwanted


Work = Callable[[Job], Any]


class Jobs:
    def __init__(self, budget: int = BUDGET) -> None:
        self._jobs: OrderedDict[Hashable, Job] = OrderedDict()
        self._lock = threading.Lock()
        self._budget = budget
        self._held = 0
        self.n_running = 0

    def find(self, key: Hashable) -> Job | None:
        with self._lock:
            return self._jobs.get(key)

    def request(self, key: Hashable, work: Work, visitor: Hashable, patience: float) -> Job:
        """Return the job for this key, and start it in a thread if it is new."""
        with self._lock:
            fresh = key not in self._jobs
            if fresh:
                self._jobs[key] = Job()
                self.n_running += 1
            job = self._jobs[key]
            self._jobs.move_to_end(key)
            job.want(visitor, patience)
        if fresh:
            threading.Thread(target=self._run, args=(key, job, work), daemon=True).start()
        return job

    def forget(self, key: Hashable) -> None:
        with self._lock:
            if job := self._jobs.pop(key, None):
                self._held -= job.size

    def forget_about(self, digests: set[str]) -> None:
        """Drop the finished results of some data, whose keys hold its digest."""
        with self._lock:
            finished = [key for key, job in self._jobs.items() if job.done.is_set()]
        for key in finished:
            if any(digest in repr(key) for digest in digests):
                self.forget(key)

    def _run(self, key: Hashable, job: Job, work: Work) -> None:
        size = 0
        try:
            job.value = work(job)
            size = _size(job.value)
        except Exception as error:
            if isinstance(error, Unwanted) or not job.wanted:
                self.forget(key)
                return
            if not isinstance(error, DataError):
                logging.getLogger(__name__).exception("A job failed")
            job.error = error.with_traceback(None)
        finally:
            with self._lock:
                self.n_running -= 1
        with self._lock:
            job.size = size
            job.partial = None
            job.used = time.monotonic()
            job.leases = {}
            job.interrupt = lambda: None
            job.done.set()
            self._held += size
            self._evict()

    def _evict(self) -> None:
        if not self._over():
            return
        for key, job in list(self._jobs.items()):
            if job.done.is_set() and time.monotonic() - job.used > IN_USE:
                self._held -= self._jobs.pop(key).size
            if not self._over():
                return

    def _over(self) -> bool:
        return self._held > self._budget or len(self._jobs) > MOST_RESULTS


def _size(value: Any) -> int:
    """Measure a result without copying its arrays."""
    arrays: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    return len(rest) + sum(memoryview(array).nbytes for array in arrays)
