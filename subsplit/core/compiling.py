"""Compiling with numba. Its cache on disk saves time, and a fault in it costs nothing but time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from numba import njit
from numba.core import caching, dispatcher


class ForgivingCache(caching.FunctionCache):
    """numba's own cache raises an error for a damaged file, or one that it may not write."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise any kind.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def _cache_for(function: Callable[..., Any]) -> Any:
    try:
        return ForgivingCache(function)
    except RuntimeError:  # There is no folder that numba may write to.
        return caching.NullCache()


@contextmanager
def forgiving_caches() -> Iterator[None]:
    """Give that cache to the functions that are defined meanwhile, as by importing UMAP."""
    dispatcher.FunctionCache = _cache_for
    try:
        yield
    finally:
        dispatcher.FunctionCache = caching.FunctionCache


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """numba's `njit`, cached on disk and free of the GIL."""

    def decorate(function: Callable[..., Any]) -> Any:
        with forgiving_caches():
            return njit(cache=True, nogil=True, **options)(function)

    return decorate
