"""One reader for each kind of file. Each gives a `RawTable`."""

from collections.abc import Iterator
from contextlib import contextmanager

from subsplit.core.errors import DataError


@contextmanager
def or_refuse(message: str, but: type[DataError] = DataError) -> Iterator[None]:
    """A library meets a damaged file with nearly any error. Give the user this message for it."""
    try:
        yield
    except (but, MemoryError):
        raise
    except Exception as error:
        raise DataError(message) from error
