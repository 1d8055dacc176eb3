"""The headers in which Orange declares its columns."""

import re

from subsplit.tables.table import Heading

DISCRETE = {"d", "discrete"}
STRING = {"s", "string", "text"}
TYPES = {"c", "continuous", "t", "time"} | DISCRETE | STRING
CLASS_FLAGS = {"class", "c"}
ASIDE_FLAGS = {"meta", "m", "ignore", "i", "weight", "w"}
FLAGGED = re.compile(r"([cmiw][CDTS]?|[CDTS][cmiw]?)#(.+)")


def three_row_header(rows: list[list[str]], at: int) -> Heading | None:
    """Read the rows of names, types (or lists of values) and flags that start `at`."""
    if len(rows) < at + 3:
        return None
    names, types, flags = rows[at : at + 3]
    if not _are_types(types) or not _are_flags(flags, len(names)):
        return None
    roles = [set(flag.split()) for flag in flags]
    texts = [column for column, kind in enumerate(types) if kind in STRING]
    return Heading(
        at + 3,
        names,
        ["Read Orange's three-row header."],
        labels=[column for column, role in enumerate(roles) if role & CLASS_FLAGS],
        ignored=[at for at, role in enumerate(roles) if role & ASIDE_FLAGS or at in texts],
        types={at: "exact" for at, kind in enumerate(types) if kind in DISCRETE or _is_list(kind)},
    )


def flagged_names(start: int, cells: list[str], notes: list[str]) -> Heading | None:
    """Read names with flags before them, as in cD#kind: c is the class, and D is discrete."""
    matches = [FLAGGED.fullmatch(cell) for cell in cells]
    flags = [set(match[1]) if match else set() for match in matches]
    has_a_role = any(letters & set("cmiw") for letters in flags)
    if not has_a_role and not all(flags):
        return None
    return Heading(
        start,
        [match[2] if match else cell for match, cell in zip(matches, cells, strict=True)],
        [*notes, "Read Orange's flags in the header."],
        labels=[at for at, letters in enumerate(flags) if "c" in letters],
        ignored=[at for at, letters in enumerate(flags) if letters & set("miwS")],
        types={at: "exact" for at, letters in enumerate(flags) if "D" in letters},
    )


def _is_list(kind: str) -> bool:
    return " " in kind


def _are_types(row: list[str]) -> bool:
    given = [kind for kind in row if kind and not _is_list(kind)]
    return bool(given) and TYPES.issuperset(given)


def _are_flags(row: list[str], n_names: int) -> bool:
    words = [word for cell in row for word in cell.split() if "=" not in word]
    some_column_has_none = "" in row or len(row) < n_names
    return some_column_has_none and (CLASS_FLAGS | ASIDE_FLAGS).issuperset(words)
