"""C4.5's pair of files: a .names file declares the columns of a .data file."""

import re
from dataclasses import replace

from subsplit.tables.formats.delimited import read_delimited
from subsplit.tables.formats.separators import without_c45_endings
from subsplit.tables.table import Heading, RawTable

DECLARATION = r"continuous|discrete|ignore|label|date|time|.*,|\S+$"
"""What may follow a column's name and its colon."""


def read_c45(text: str, names_text: str, header: bool | None) -> RawTable:
    """Read a .data file with its .names, unless that is prose, as most of UCI's are."""
    if heading := _declared(names_text):
        rows = without_c45_endings(text) if "," in text else text
        table = read_delimited(rows, header)
        if not table.named and _n_columns(table, heading) == len(heading.names or []):
            return read_delimited(rows, None, heading)
    table = read_delimited(text, header)
    note = "The .names file does not list these columns in C4.5's way, so it was not used."
    return replace(table, notes=[*table.notes, note])


def _n_columns(table: RawTable, heading: Heading) -> int:
    """Count the columns. Empty ones at the end count only as far as they are declared."""
    last_filled = max(table.positions[name] for name in table.frame)
    return max(last_filled + 1, min(len(table.positions), len(heading.names or [])))


def _declared(names_text: str) -> Heading | None:
    lines = [line.strip() for line in without_c45_endings(names_text).split("\n")]
    first, *entries = [line for line in lines if line] or [""]
    declared = [entry.split(":", 1) for entry in entries if ":" in entry]
    names = [name.strip() for name, _ in declared]
    kinds = [kind.strip() for _, kind in declared]
    if not declared or not all(re.match(DECLARATION, kind) for kind in kinds):
        return None
    if first in names:  # C5.0 may name the class column. C4.5 lists the classes, and has them last.
        label = names.index(first)
    else:
        label = len(names)
        names = [*names, "class"]
        kinds = [*kinds, first]
    return Heading(
        0,
        names,
        ["The column names come from the .names file."],
        labels=[label],
        ignored=[at for at, kind in enumerate(kinds) if kind in ("ignore", "label")],
        types={at: "exact" for at, kind in enumerate(kinds) if "," in kind or "discrete" in kind},
    )
