"""The names of columns: many at once, by a prefix or a range, and each one distinct."""

import re
from collections.abc import Container, Iterable, Sequence

from subsplit.core.errors import DataError, quoted


def expand(patterns: Iterable[str], columns: Sequence[str]) -> tuple[str, ...]:
    """Find the columns that names, `prefix*` and `first:last` stand for, in the table's order.

    >>> expand(["e*", "age:sex"], ["age", "bmi", "sex", "town", "e0", "e1"])
    ('age', 'bmi', 'sex', 'e0', 'e1')
    """
    positions = {name: at for at, name in enumerate(columns)}
    chosen: set[str] = set()
    for pattern in map(str, [patterns] if isinstance(patterns, str) else patterns):
        if not (found := _matches(pattern, positions)):
            raise DataError(f"“{pattern}” names no feature. They are {quoted(columns)}.")
        chosen.update(found)
    return tuple(name for name in columns if name in chosen)


def _matches(pattern: str, positions: dict[str, int]) -> list[str]:
    if pattern in positions:
        return [pattern]
    if f"{pattern}[0]" in positions:  # It was a column of vectors.
        pattern += "[*"
    if pattern.endswith("*"):
        return [name for name in positions if name.startswith(pattern[:-1])]
    for colon in re.finditer(":", pattern):  # A name may hold one too.
        ends = pattern[: colon.start()].strip(), pattern[colon.end() :].strip()
        if all(end in positions for end in ends):
            first, last = sorted(positions[end] for end in ends)
            return list(positions)[first : last + 1]
    return []


def unused_name(name: str, taken: Container[str]) -> str:
    """Number a column's name, if need be, so that it is new."""
    fresh = name
    number = 1
    while fresh in taken:
        number += 1
        fresh = f"{name} ({number})"
    return fresh


def distinct_names(given: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for name in given:
        names[unused_name(name, names)] = None
    return list(names)
