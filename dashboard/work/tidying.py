"""Giving back the memory of finished work, of old pages and of visitors who have left."""

import ctypes
import gc
import platform
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any

import pyarrow
from streamlit.runtime.scriptrunner import get_script_run_ctx

from state import session
from state.room import ROOM
from work.waiting import JOBS

PAUSE = 10.0


@cache
def start() -> None:
    gc.freeze()  # Or Python often searches the libraries for garbage, while every page waits.
    threading.Thread(target=_keep_tidy, name="tidying", daemon=True).start()


def forget_old_widgets() -> None:
    """Call this at the end of a run. It drops the widgets that the last few runs have not drawn.

    Streamlit keeps every widget's callback for as long as the session, and each changed chart is a
    new widget. A callback holds its whole run, with the table and the results. Streamlit has no
    public way to drop one, so a test watches that this still works.
    """
    recent = session.visitor().recent_widgets
    context: Any = get_script_run_ctx()
    with suppress(AttributeError):
        recent.append(context.shared.widget_ids_this_run.snapshot())
        known = context.session_state._state._new_widget_state.widget_metadata
        for widget in set(known).difference(*recent):
            known.pop(widget, None)


def _keep_tidy() -> None:
    while True:
        time.sleep(PAUSE)
        if digests := ROOM.tidy():
            JOBS.forget_about(digests)
            time.sleep(1)  # The server closes their sessions in its own thread.
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        _give_back()


def _give_back() -> None:
    """Arrow and Linux's C library keep freed memory for themselves, until they are asked."""
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
