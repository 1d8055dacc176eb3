"""A study names its work as tasks. A runner decides where they run, and remembers the results."""

import hashlib
import inspect
import pickle
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial, wraps
from pkgutil import resolve_name
from typing import Any, Generic, ParamSpec, Self, TypeVar

from sklearn.base import BaseEstimator

from subsplit.core.progress import Progress, silent

ALL_CORES = -1
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Show = Callable[[Any], None]
"""Called with a partial result. For several tasks, it is a list, with None for one not begun."""


@dataclass(frozen=True)
class Task(Generic[Result]):
    """A call that has yet to be made. Tasks with the same key have the same result."""

    key: Hashable
    function: Callable[..., Result]
    args: tuple[Any, ...] = ()
    label: str = "Working"
    reports: bool = False
    """Whether the function takes `progress`."""
    seconds: Callable[[], float] | None = None
    """For work that can be long: estimates its time."""
    ask: bool = False
    """Whether a page asks before it starts this, however short it is."""
    cells: int | None = None
    """For work that is worth sending to another process: its table's size."""

    def with_hints(self, **hints: Any) -> Self:
        """Set the `label`, `seconds`, `ask` or `cells`."""
        return replace(self, **hints)

    def call(self, progress: Progress) -> Result:
        options = {"progress": progress} if self.reports else {}
        result = self.function(*self.args, **options)
        if is_dataclass(result) and not hasattr(type(result), "digest"):
            vars(result).setdefault("digest", self.key)  # So later tasks need not hash its arrays.
        return result


def task(
    label: str = "Working",
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Task[Result]]]:
    """Make a module's function return a `Task`, keyed on its name and on all of its arguments.

    Only `n_jobs` and `progress` stay out of the key, since they never change a result.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Task[Result]]:
        name = f"{function.__module__}:{function.__qualname__}"
        signature = inspect.signature(function)

        @wraps(function)
        def make(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Task[Result]:
            given = signature.bind(*args, **kwargs).arguments
            inputs = {key: given[key] for key in given if key not in ("n_jobs", "progress")}
            call = partial(_call_by_name, name, *args, **kwargs)
            reports = "progress" in signature.parameters
            return Task(f"{name} {digest_of(inputs)}", call, label=label, reports=reports)

        return make

    return decorate


def _call_by_name(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """A name can be sent to another process, which a decorated function cannot."""
    return inspect.unwrap(resolve_name(name))(*args, **kwargs)


def digest_of(value: Any) -> str:
    """Text that differs between any two values that differ. It uses a cached `digest` if it can.

    >>> digest_of({"k": [2, 3], "scale": True})
    "{'k': [2, 3], 'scale': True}"
    """
    if value is None or isinstance(value, str | int | float):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(digest_of, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {digest_of(each)}" for key, each in value.items()) + "}"
    kind = f"{type(value).__module__}.{type(value).__name__}"
    if isinstance(value, BaseEstimator) and not any(name.endswith("_") for name in vars(value)):
        return kind + digest_of(sorted(vars(value).items()))  # Unfitted, it has only parameters.
    if isinstance(value, partial):
        return digest_of([value.func, value.args, value.keywords])
    if is_dataclass(value):
        cached = getattr(value, "digest", None)
        return cached or kind + digest_of([getattr(value, each.name) for each in fields(value)])
    return hashlib.sha256(pickle.dumps(value)).hexdigest()


class Runner:
    """Runs tasks here and now. The dashboard's runners share them between visitors instead."""

    def __init__(self, n_jobs: int | None = None, progress: Progress = silent) -> None:
        self.n_jobs = n_jobs
        self._progress = progress
        self._results: dict[Hashable, Any] = {}

    def jobs_for(self, n_cells: int) -> int | None:
        """How many fits to run at once, on a table of this size."""
        return self.n_jobs

    def has(self, task: Task) -> bool:
        return task.key in self._results

    def get(self, task: Task[Result], show: Show | None = None) -> Result:
        def show_only(so_far: list[Any]) -> None:
            if show and so_far[0] is not None:
                show(so_far[0])

        return self.get_all([task], show_only)[0]

    def get_all(self, tasks: Sequence[Task], show: Show | None = None) -> list[Any]:
        for done, task in enumerate(tasks):

            def report(share: float, partial: Any, done: int = done) -> None:
                self._progress((done + share) / len(tasks), partial)

            if not self.has(task):
                self._results[task.key] = task.call(report)
        return [self._results[task.key] for task in tasks]
