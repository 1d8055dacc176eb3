"""What a user has said about a table's columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from subsplit.tables.table import Column

Guessed: TypeAlias = Column | Literal[False] | None
"""A column, None for a guess, or False for no column at all."""


@dataclass(frozen=True)
class Choices:
    """`read_table` describes each field."""

    label: Column | None = None
    ignore: Sequence[Column] | None = None
    group: Guessed = None
    types: Mapping[Column, str] | None = None
    predictions: Column | None = None
    text: Guessed = None
    image: tuple[int, int] | None = None
    cluster_on: Sequence[str] = ()
