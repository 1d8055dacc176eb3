"""The stated limits, and the refusals past them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from subsplit.core.errors import DataError

MEGABYTE = 2**20
LIMITS = {
    "MB": 200,
    "rows": 1_000_000,
    "columns": 50_000,
    "columns of categories": 5_000,
    "cells": 50_000_000,
    "classes": 100,
}
LARGEST_VALUE = 1e30
"""Squares and sums of values up to this size fit the floats that the libraries use."""
WORK_BYTES = 24
"""For each cell, describing takes an encoded copy, a scaled one, and about one more in passing."""
HELD_BYTES = 12
"""For each cell, a table holds its value, and a short spelling of it."""
_room: ContextVar[float] = ContextVar("room", default=float("inf"))


class PastLimit(DataError):
    """The data is sound, but too big."""


def check(what: str, amount: float, advice: str = "") -> None:
    if amount > LIMITS[what]:
        raise PastLimit(f"The data is past the limit of {LIMITS[what]:,} {what}. {advice}".strip())


def check_bytes(size: int, advice: str = "Save fewer rows or columns.") -> None:
    check("MB", size / MEGABYTE, advice)


def check_shape(rows: int, columns: int) -> None:
    check("rows", rows, "Save a sample of the rows.")
    check("columns", columns, "Save fewer columns.")
    check("cells", rows * columns, "Save fewer rows or columns.")
    check_room(rows * columns * (HELD_BYTES + WORK_BYTES), _room.get())


def check_room(size: float, free: float) -> None:
    if size > free:
        raise PastLimit(
            f"There is no room for this. Your tables and the work on them would take "
            f"{size / MEGABYTE:,.0f} MB, and {free / MEGABYTE:,.0f} MB is free of the memory that "
            "all visitors share. Close a table on the Data page, use fewer rows or columns, or run "
            "subsplit yourself."
        )


@contextmanager
def within(free: float) -> Iterator[None]:
    """Refuse a table that would take more bytes, as soon as its shape is known."""
    token = _room.set(free)
    try:
        yield
    finally:
        _room.reset(token)


def check_encoded(rows: int, n_numeric: int, n_categories: Mapping[str, int]) -> None:
    """Check the size that one-hot encoding would give, before it is made."""
    columns = n_numeric + sum(n_categories.values())
    advice = "Use fewer rows or columns."
    if n_categories:
        widest = max(n_categories, key=n_categories.__getitem__)
        advice = (
            f"Each category becomes a column, and “{widest}” has {n_categories[widest]:,}: "
            "set that column aside."
        )
    check("columns of categories", columns - n_numeric, advice)
    check("columns", columns, advice)
    check("cells", rows * columns, advice)
