"""A process for compiling and for UMAP. Two threads in UMAP could abort the server.

The executor is loky's, because the standard one would import Streamlit's `__main__` again.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor
from tqdm import tqdm

from subsplit.core.progress import Progress, silent

ATTEMPTS = 3
NICENESS = 3
"""Pages go first, but a busy server leaves UMAP a third of a core. At 10 a map took minutes."""
RESTARTED = "restarted"
"""A call's partial result, once its process has been lost."""


class Worker:
    """Starts its process when it is needed, and again after it is lost. One call at a time."""

    def __init__(self, preload: str = "subsplit") -> None:
        """loky ends a process that grows by 300 MB, but what is loaded first does not count."""
        self._preload = preload
        self._turn = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None

    def call(self, function: Callable[..., Any], *args: Any, progress: Progress = silent) -> Any:
        with self._turn:
            for attempt in range(ATTEMPTS):
                progress(0.0, RESTARTED if attempt else None)
                with suppress(BrokenProcessPool):
                    return self._submit(function, *args).result()
                self._pool = None
        raise RuntimeError("The UMAP process stopped before it finished.")

    def stop(self) -> None:
        with self._turn:
            self._pool = None  # An executor ends its process when it is collected.

    def _submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        try:
            return (self._pool or self._start()).submit(function, *args)
        except BrokenProcessPool:
            raise
        except RuntimeError as error:  # An executor takes no work once Python is shutting down.
            raise CancelledError from error

    def _start(self) -> ProcessPoolExecutor:
        far_end, self._lifeline = multiprocessing.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(
            1, initializer=_settle_in, initargs=[far_end, self._preload]
        )
        self._pool.submit(os.getpid)
        # At exit an executor waits for its call. Only this hook, once that one is set, runs sooner.
        threading._register_atexit(self._lifeline.close)  # type: ignore[attr-defined]
        return self._pool


def start_compiling() -> threading.Thread:
    """Have a worker put the trees' machine code in numba's cache, for the server to read."""

    def wait() -> None:
        with suppress(CancelledError):
            Worker().call(_compile_trees)

    thread = threading.Thread(target=wait, daemon=True)
    thread.start()
    return thread


def _compile_trees() -> None:
    gc.disable()  # A tenth of the time would go on searching for garbage.
    from subsplit.study import warm_up

    warm_up.compile_trees()
    gc.enable()


def _settle_in(lifeline: Connection, preload: str) -> None:
    def end_with_the_server() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    threading.Thread(target=end_with_the_server, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server.
    tqdm.set_lock(threading.RLock())  # UMAP's bar would leave a semaphore behind, with a warning.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    import_module(preload)
