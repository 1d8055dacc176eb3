"""Giving back the memory of finished work, and of visitors who have left."""

import ctypes
import gc
import platform
import threading
import time
from functools import cache

import pyarrow

from state.room import ROOM
from work.waiting import JOBS

PAUSE = 10.0


@cache
def start() -> None:
    gc.freeze()  # Or Python often searches the libraries for garbage, while every page waits.
    threading.Thread(target=_keep_tidy, name="tidying", daemon=True).start()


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
