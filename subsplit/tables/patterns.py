"""The names of columns: what they suggest, many at once by a pattern, and each one distinct."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import chain, count

from subsplit.core.errors import DataError, quoted

ID_WORDS = {"id", "ids", "uid", "uuid", "#", "no", "nr", "code", "key", "index", "name", "number"}
ID_NAMES = {"row", "case", "patient", "subject", "sample", "record", "serial", "instance"}
SUBJECTS = {"patient", "subject", "subj", "participant", "person", "individual", "respondent"}
SUBJECTS |= {"animal", "mouse", "donor", "speaker", "writer", "user", "customer", "student"}
SUBJECT = rf"(?:{'|'.join(sorted(SUBJECTS))})(?P<id>{'|'.join(sorted(ID_WORDS))}|nbr|num)?"
THINGS = {"account", "order", "invoice", "ticket", "policy", "loan", "claim", "phone", "code"}
THINGS |= {"employee", "member", "client", "hospital", "item", "part", "reference", "test", "run"}
THINGS |= {"ref", "product", "card", "tracking", "transaction", "tel", *ID_NAMES, *SUBJECTS}
PLAINLY_IDS = {"uid", "uuid", "pid", "eid", "mrn", "usubjid", "sample", "specimen", "case"}
PLAINLY_IDS |= {"barcode", "ean", "gtin", "upc", "isbn", "sku", "imei"}
"""Whole names that stand for an id, even where its values repeat."""
CODE_WORD = rf"(?:{'|'.join(THINGS | PLAINLY_IDS | ID_WORDS)})(?:{'|'.join(ID_WORDS)}|nbr|num)?"
SURE_NAMES = {"class", "classes", "label", "labels", "target", "classification"}
LIKELY_NAMES = {"y", "outcome", "diagnosis", "species", "variety", "survived", "result", "response"}
"""What a label is called."""
TIME_WORDS = {"time", "timestamp", "datetime", "date", "epoch", "at", "t", "ts", "ms", "ns"}


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def may_name_codes(name: str) -> bool:
    """As “account”, “card no” and “orderid” do, but not “account balance”."""
    parts = words(name) or [""]
    return "id" in parts or any(re.fullmatch(CODE_WORD, x) for x in (parts[-1], "".join(parts)))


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
    numbered = (f"{name} ({number})" for number in count(2))
    return next(fresh for fresh in chain([name], numbered) if fresh not in taken)


def distinct_names(given: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for name in given:
        names[unused_name(name, names)] = None
    return list(names)
