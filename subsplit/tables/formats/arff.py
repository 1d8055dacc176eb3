"""ARFF as Weka reads it, and KEEL's variant."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subsplit.core import limits
from subsplit.core.errors import DataError
from subsplit.tables.formats.delimited import read_cells, read_delimited
from subsplit.tables.table import Heading, RawTable, build_table

ARFF = re.compile(r"(?i)(?:\s|%[^\n]*+)*+@(relation|attribute)\b")
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({QUOTED}|[^\s{{]+)[ \t]*(.*)$")
KEEL = re.compile(r"(?im)^@(inputs?|outputs?)\b|^@attribute.*\b(real|integer)\s*\[")
TOKEN = re.compile(rf"{QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
"""To Weka, commas, spaces and tabs all only stand between values, and % starts a comment."""
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
WEIGHTED = "The rows' weights are not used: every row counts once."
MISMATCH = "Line {} of the ARFF file does not match the declared attributes. Is the file cut off?"
Cells = dict[int, str]
"""A row's values by position. A sparse row has only some."""


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str | None
    """What to read it as. None leaves a string to the usual guess."""
    values: list[str]
    """Those that a nominal attribute lists."""
    omitted: str
    """What a sparse row means by leaving it out."""


def read_arff(text: str) -> RawTable:
    marker = re.search(r"(?im)^[ \t]*@data\b.*\n?", text)
    if marker is None:
        raise DataError("The file has no @data line after its attributes. Is it cut off?")
    head = text[: marker.start()]
    body = text[marker.end() :]
    attributes = [_attribute(*found) for found in ATTRIBUTE.findall(head)]
    if not attributes:
        raise DataError("The ARFF file declares no attributes.")
    limits.check_shape(body.count("\n") - body.count("\n\n"), len(attributes))
    names = [each.name for each in attributes]
    types = {at: each.kind for at, each in enumerate(attributes) if each.kind}
    if KEEL.search(head):
        return _read_keel(head, body, Heading(0, names, ["Read as KEEL."], types=types))

    called_class = [at for at, name in enumerate(names) if name.lower() == "class"]
    last = [len(names) - 1] if attributes[-1].values else []  # Weka's convention.
    heading = Heading(0, names, ["Read as ARFF."], called_class or last, types=types)
    rows = _rows(body, attributes, text.count("\n", 0, marker.end()) + 1, heading.notes)
    if re.search(r"(?m)^[ \t]*\{", body):
        return build_table(_spread(list(rows), attributes), heading)
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows(row.values() for row in rows)
    return read_cells(written.getvalue(), ",", len(names), len(names), heading)


def _spread(rows: list[Cells], attributes: list[Attribute]) -> pd.DataFrame:
    """Fill in what sparse rows leave out, without writing it down as text."""
    given: list[Cells] = [{} for _ in attributes]
    for number, row in enumerate(rows):
        for at, cell in row.items():
            given[at][number] = cell
    columns = {}
    for at, attribute in enumerate(attributes):
        values = np.array([attribute.omitted, *given[at].values()], dtype=object)
        with suppress(ValueError):  # A stray word is dealt with as in any column.
            values = pd.to_numeric(values) if attribute.kind == "number" else values
        if values.dtype.kind == "i" and np.array_equal(values, values.astype(np.int32)):
            values = values.astype(np.int32)  # Counts, as most are, then take half the memory.
        columns[at] = np.full(len(rows), values[0], values.dtype)
        columns[at][list(given[at])] = values[1:]
    return pd.DataFrame(columns, copy=False)


def _attribute(name: str, declared: str) -> Attribute:
    word, *rest = _tokens(declared) or [""]
    name = _unquoted(name)
    values = [_unquoted(token) for token in rest if token != "}"]
    if word == "{":
        return Attribute(name, "exact", values, omitted=values[0] if values else "?")
    if word.lower().startswith(("numeric", "real", "integer")):
        return Attribute(name, "number", [], omitted="0")
    if word.lower() not in ("date", "string"):
        raise DataError(f"The ARFF attribute {name} has the type “{word}”, which cannot be read.")
    order = {"d": "dmy", "M": "mdy"}.get("".join(values)[:1])  # A date may give its pattern.
    return Attribute(name, order, [], omitted="?")


def _tokens(line: str) -> list[str]:
    tokens = TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _unquoted(token: str) -> str:
    if token[:1] not in ("'", '"'):
        return token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _rows(body: str, attributes: list[Attribute], start: int, notes: list[str]) -> Iterator[Cells]:
    """Read the rows, from line number `start`, and add to `notes` if any has a weight."""
    allowed = {at: {*each.values, "?"} for at, each in enumerate(attributes) if each.values}
    for number, line in enumerate(body.split("\n"), start):
        if not (tokens := _tokens(line)):
            continue
        if len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}"):
            tokens = tokens[:-3]
            if WEIGHTED not in notes:
                notes.append(WEIGHTED)
        if (row := _cells(line, tokens, len(attributes))) is None:
            raise DataError(MISMATCH.format(number))
        for at in allowed.keys() & row.keys():
            if row[at] not in allowed[at]:
                raise DataError(
                    f"Line {number} of the ARFF file holds “{row[at]}”, a value that "
                    f"“{attributes[at].name}” does not list."
                )
        yield row


def _cells(line: str, tokens: list[str], width: int) -> Cells | None:
    """Read one row, or return None if it does not fit."""
    if tokens[0] == "{":
        positions = tokens[1:-1:2]
        values = tokens[2:-1:2]
        closed = tokens[-1] == "}" and len(positions) == len(values)
        if not closed or not all(at.isdecimal() and int(at) < width for at in positions):
            return None
        return dict(zip(map(int, positions), map(_unquoted, values), strict=True))
    if len(tokens) < width and line.count(",") == width - 1:  # Nothing between two commas.
        tokens = [(_tokens(cell) or ["?"])[0] for cell in line.split(",")]
    if "'" in line or '"' in line:
        tokens = [_unquoted(token) for token in tokens]
    return dict(enumerate(tokens)) if len(tokens) == width else None


def _read_keel(head: str, body: str, heading: Heading) -> RawTable:
    names = heading.names or []

    def listed(word: str) -> list[int]:
        line = re.search(rf"(?im)^@{word}s?\s+(.*)$", head)
        given = {name.strip().strip("'\"") for name in line[1].split(",")} if line else set()
        return [at for at, name in enumerate(names) if name in given]

    labels = listed("output") or [len(names) - 1]
    used = {*labels, *(listed("input") or range(len(names)))}
    unused = [at for at in range(len(names)) if at not in used]
    heading = replace(heading, labels=labels, ignored=unused)
    return read_delimited(body.replace("<null>", "?"), None, heading)
