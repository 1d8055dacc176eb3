"""A separate process for work that must not stall or crash its caller, and can be stopped.

It is a plain subprocess, because multiprocessing would import Streamlit's `__main__` again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

import subsplit
from subsplit.core.errors import DataError
from subsplit.core.progress import Progress, silent
from subsplit.study.tasks import Task

ON_WINDOWS = 0
if sys.platform == "win32":
    ON_WINDOWS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP


class WorkerLost(RuntimeError):
    """The process ended before it answered."""


def _import_path() -> str:
    """Let the process import this very copy of subsplit."""
    folders = [str(Path(subsplit.__file__).resolve().parents[1]), os.environ.get("PYTHONPATH")]
    return os.pathsep.join(filter(None, folders))


class Worker:
    """Starts its process when it is needed, and again after it is lost. One call at a time."""

    def __init__(self, name: str, niceness: int = 10) -> None:
        self.name = name
        self._niceness = niceness
        self._owes_answer = False
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            self._process = subprocess.Popen(
                [sys.executable, "-m", "work.worker", self.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=Path(__file__).resolve().parents[1],
                env=os.environ | {"PYTHONPATH": _import_path()},
                # Ctrl+C is for the caller, whose end ends the worker. A new session would do that
                # too, but Linux gives each session an equal share, whatever its priority.
                process_group=0,
                creationflags=ON_WINDOWS,
            )
            if hasattr(os, "setpriority"):
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, self._process.pid, self._niceness)
        return self._process

    def run(self, task: Task, progress: Progress) -> Any:
        return self.call(task.function, *task.args, progress=progress if task.reports else None)

    def call(
        self, function: Callable[..., Any], *args: Any, progress: Progress | None = None
    ) -> Any:
        """Run an importable function. Given `progress`, it must take that keyword too.

        If `progress` raises an error, the work gives way to the next call.
        """
        process = self.start()
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, args, progress is not None), process.stdin)
            process.stdin.flush()
            if self._owes_answer:
                _answer(process.stdout, silent)
            self._owes_answer = True
            message = _answer(process.stdout, progress or silent)
            self._owes_answer = False
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self.stop()
            raise WorkerLost(f"The {self.name} process stopped before it finished.") from error
        if message[0] == "error":
            raise message[1]
        return message[1]

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            self._owes_answer = False
            process.kill()
            with suppress(OSError), process:  # Leaving the block closes the pipes, and waits.
                pass


def _answer(pipe: IO[bytes], progress: Progress) -> tuple[str, Any]:
    while (message := pickle.load(pipe))[0] == "progress":
        progress(*message[1])
    return message


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not reach the pipe.
    requests: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)  # The caller is gone, so stop even in mid-work.

    def send(kind: str, content: Any) -> None:
        answers.write(pickle.dumps((kind, content)))
        answers.flush()

    def report(share: float, partial: Any) -> None:
        if not requests.empty():
            raise InterruptedError("The caller has moved on.")
        send("progress", (share, partial))

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, args, reports = requests.get()
        options = {"progress": report} if reports else {}
        try:
            send("result", function(*args, **options))
        except Exception as error:
            send("error", error if isinstance(error, DataError) else RuntimeError(str(error)))


if __name__ == "__main__":
    serve()
