"""Compiling with numba. Its cache on disk saves time, and a fault in it costs nothing but time."""

import atexit
import inspect
import os
import pickle
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs


@cache
def prepare_cache(source: Path) -> None:
    """Call this before any of a folder's functions is defined with `cache=True`.

    numba raises an error if it has no folder to write to, or if a file in it is damaged.
    """
    if not _is_writable(Path(numba.config.CACHE_DIR or source / "__pycache__")):
        folder = os.path.join(platformdirs.user_cache_dir("subsplit"), "numba")
        if not _is_writable(Path(folder)):
            folder = tempfile.mkdtemp()
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
        os.environ["NUMBA_CACHE_DIR"] = folder
        numba.config.reload_config()
    for path in Path(numba.config.CACHE_DIR or source).rglob("*.nb[ci]"):
        with suppress(OSError):
            if not _is_whole(path):
                path.unlink()


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            return file.write(b"A full disk still takes an empty file.") > 0
    return False


def _is_whole(path: Path) -> bool:
    """numba's files are pickles, and a crash leaves them without their last byte."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 1, 0))
        return file.read() == pickle.STOP


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """numba's `njit`, cached on disk and free of the GIL."""

    def decorate(function: Callable[..., Any]) -> Any:
        prepare_cache(Path(inspect.getfile(function)).parent)
        return numba.njit(cache=True, nogil=True, **options)(function)

    return decorate
