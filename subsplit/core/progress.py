"""Running many fits with a progress report."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from joblib import Parallel, delayed

Progress = Callable[[float, Any], None]
"""Called with the share of the work done, and a partial result or None. It may raise to cancel."""


def silent(share: float, partial: Any) -> None:
    """The default report: none."""


def part_of(progress: Progress, step: int, n_steps: int) -> Progress:
    """Report one of several equal steps as a share of the whole, without its partial result."""
    return lambda share, partial: progress((step + share) / n_steps, None)


def in_parallel(
    function: Callable[..., Any],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    progress: Progress = silent,
) -> Iterator[Any]:
    """Yield `function` of each task's arguments, from threads or joblib's active back end."""
    progress(0.0, None)
    parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
    for n_done, result in enumerate(parallel(delayed(function)(*task) for task in tasks), 1):
        progress(n_done / len(tasks), None)
        yield result
