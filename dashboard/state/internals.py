"""All that the dashboard needs of Streamlit's private parts, which any release may move.

They only give memory back. So where one is missing, the log says so and the app goes on.
"""

import logging
from collections.abc import Callable, MutableSequence
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _if_missing(
    answer: Result,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            try:
                return function(*args, **kwargs)
            except (ImportError, AttributeError, TypeError) as error:
                _log_once(function.__name__, str(error))
                return answer

        return guarded

    return decorate


@cache
def _log_once(name: str, cause: str) -> None:
    logging.getLogger(__name__).warning(
        "%s does not work with this release of Streamlit, so memory may grow: %s", name, cause
    )


def _context() -> Any:
    """The run of the page that this thread is in, or None."""
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx(suppress_warning=True)


def _server() -> Any:
    from streamlit import runtime

    return runtime.get_instance() if runtime.exists() else None


@_if_missing("")
def own_session() -> str:
    context = _context()
    return context.session_id if context else ""


@_if_missing(True)
def is_connected(session: str) -> bool:
    """In doubt it is, so that nobody's tables are taken away while they work."""
    server = _server()
    return not session or server is None or server.is_active_session(session)


@_if_missing(None)
def close(session: str) -> None:
    """Streamlit's widgets and downloads hold on to tables too, until their session is closed."""
    if server := _server():
        server.stopped.get_loop().call_soon_threadsafe(server.close_session, session)


@_if_missing(None)
def forget_uploads(files: list[Any]) -> None:
    """Streamlit would keep every file for as long as the session, outside the room's budget."""
    context = _context()
    for file in files:
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


@_if_missing(None)
def forget_old_widgets(recent: MutableSequence[Any]) -> None:
    """Call this at the end of a run. It drops the widgets that the `recent` runs have not drawn.

    Streamlit keeps every widget's callback for as long as the session, and each changed chart is a
    new widget. A callback holds its whole run, with the table and the results.
    """
    context = _context()
    recent.append(context.shared.widget_ids_this_run.snapshot())
    known = context.session_state._state._new_widget_state.widget_metadata
    for widget in set(known).difference(*recent):
        known.pop(widget, None)
