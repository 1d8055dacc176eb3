"""Compiling with numba. Its cache on disk is never stale, and a fault in it costs only time."""

import atexit
import hashlib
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
from numba.extending import register_jitable

Decorator = Callable[[Callable[..., Any]], Any]
OPTIONS = dict(nogil=True, error_model="numpy")
"""numba compiles each of NumPy's functions again for each set of options, so all share these."""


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


@cache
def fingerprint(folder: Path) -> str:
    """A digest of all that can be compiled into a folder's kernels: its own files, and this one."""
    paths = [*sorted(folder.glob("*.py")), Path(__file__)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def kernel(**options: Any) -> Decorator:
    """numba's `njit`, cached on disk and free of the GIL.

    numba watches only the function's own file, though it also compiles in what that calls or reads
    from others. It names its files after the function, so the name carries the fingerprint.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        source = Path(inspect.getfile(function))
        prepare_cache(source.parent)
        current = fingerprint(source.parent)
        function.__qualname__ += f"_{current}"
        compiled = numba.njit(cache=True, **OPTIONS, **options)(function)
        for path in Path(compiled.stats.cache_path).glob(f"{source.stem}.*.nb[ci]"):
            if current not in path.name:
                with suppress(OSError):
                    path.unlink()
        return compiled

    return decorate


def subroutine(**options: Any) -> Decorator:
    """A function that is compiled only as a part of the kernels that call it, which saves time.

    Called from Python, it runs as Python.
    """
    return register_jitable(**OPTIONS, **options)


def inlined(function: Callable[..., Any]) -> Any:
    """A subroutine that is pasted into its only caller.

    numba optimises a function's code again in every caller above it, so this saves one round.
    """
    return numba.njit(inline="always", **OPTIONS)(function)
