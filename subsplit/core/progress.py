"""Running many fits with a progress report."""

from collections.abc import Callable, Sequence
from typing import Any

from joblib import Parallel, delayed

Progress = Callable[[float, Any], None]
"""Called with the share of the work done, and a partial result or None. It may raise to cancel."""


def silent(share: float, partial: Any) -> None:
    """The default report: none."""


def run_all(
    function: Callable[..., Any],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    progress: Progress,
) -> list[Any]:
    """Call `function` with each task's arguments, in threads or on joblib's active back end.

    The partial result is the list of results so far.
    """
    results: list[Any] = []
    progress(0.0, None)
    parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
    for result in parallel(delayed(function)(*task) for task in tasks):
        results.append(result)
        progress(len(results) / len(tasks), results)
    return results


def share_only(progress: Progress) -> Progress:
    """Report without the partial result."""
    if progress is silent:
        return silent
    return lambda share, partial: progress(share, None)
