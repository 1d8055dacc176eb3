"""Naming many columns at once, by a prefix or a range."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from subsplit.core.errors import DataError, quoted

LEAST_FAMILY = 3


def expand(patterns: Iterable[str], columns: Sequence[str]) -> tuple[str, ...]:
    """Find the columns that names, `prefix*` and `first:last` stand for, in the table's order.

    >>> expand(["e*", "age:sex"], ["age", "bmi", "sex", "town", "e0", "e1"])
    ('age', 'bmi', 'sex', 'e0', 'e1')
    """
    places = {name: at for at, name in enumerate(columns)}
    chosen: set[str] = set()
    for pattern in map(str, patterns):
        if not (found := _matches(pattern, places)):
            raise DataError(f"“{pattern}” names no feature. They are {quoted(columns)}.")
        chosen.update(found)
    return tuple(name for name in columns if name in chosen)


def _matches(pattern: str, places: dict[str, int]) -> list[str]:
    if pattern in places:
        return [pattern]
    if pattern.endswith("*"):
        return [name for name in places if name.startswith(pattern[:-1])]
    for colon in re.finditer(":", pattern):  # A name may hold one too.
        ends = pattern[: colon.start()].strip(), pattern[colon.end() :].strip()
        if all(end in places for end in ends):
            first, last = sorted(places[end] for end in ends)
            return list(places)[first : last + 1]
    return []


def families(columns: Sequence[str]) -> list[str]:
    """Offer a pattern for each run of numbered columns.

    >>> families(["age", "e0", "e1", "e2"])
    ['e*']
    """
    numbered = [name for name in columns if name[-1:].isdecimal()]
    stems = Counter(re.sub(r"\d+$", "", name) for name in numbered)
    patterns = []
    for stem, size in stems.most_common(20):
        if size < LEAST_FAMILY:
            break
        members = [name for name in numbered if re.sub(r"\d+$", "", name) == stem]
        catches_others = sum(name.startswith(stem) for name in columns) > size
        patterns.append(f"{members[0]}:{members[-1]}" if catches_others else f"{stem}*")
    return patterns


def shorten(chosen: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Write long runs of columns as ranges, which `expand` reads.

    >>> shorten(["a", "c", "d", "e", "f"], ["a", "b", "c", "d", "e", "f"])
    ['a', 'c:f']
    """
    wanted = set(chosen)
    runs = [list[str]()]
    for name in columns:
        if name in wanted:
            runs[-1].append(name)
        elif runs[-1]:
            runs.append([])
    patterns = []
    for run in runs:
        patterns += [f"{run[0]}:{run[-1]}"] if len(run) > LEAST_FAMILY else run
    return patterns
