"""Naming and correcting subclasses by hand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from subsplit.core.errors import DataError, counted, quoted
from subsplit.groups.split import Split
from subsplit.tables.patterns import unused_name

LONGEST_NAME = 80


@dataclass(frozen=True)
class Rename:
    old: str
    new: str

    def __str__(self) -> str:
        return f"renamed “{self.old}” to “{self.new}”"

    def apply(self, split: Split) -> Split:
        names = list(split.names)
        at = split.position(self.old)
        _check_new_name(self.new, taken=names[:at] + names[at + 1 :])
        names[at] = self.new
        return replace(split, names=tuple(names))


@dataclass(frozen=True)
class Merge:
    names: tuple[str, ...]
    """The first one takes in the others, and keeps its name."""

    def __str__(self) -> str:
        return f"merged {quoted(self.names[1:])} into “{self.names[0]}”"

    def apply(self, split: Split) -> Split:
        parts = [split.position(name) for name in self.names]
        if len(set(parts)) < 2:
            raise DataError("A merge needs at least two different subclasses.")
        if len(set(split.parents[parts])) > 1:
            raise DataError(f"{quoted(self.names)} are of different classes, so they cannot merge.")
        rows = np.flatnonzero(np.isin(split.subclasses, parts))
        return _moved(split, rows, parts[0])


@dataclass(frozen=True)
class Assign:
    rows: tuple[int, ...]
    """Positions in the table."""
    name: str
    """An old subclass, or a new one."""

    def __str__(self) -> str:
        return f"moved {counted(len(self.rows), 'row')} to “{self.name}”"

    def apply(self, split: Split) -> Split:
        if not self.rows:
            raise DataError(f"There are no rows to move to “{self.name}”.")
        rows = np.array(self.rows)
        classes = split.parents[split.subclasses[rows]]
        code = int(np.bincount(classes).argmax())
        if strangers := int((classes != code).sum()):
            raise DataError(
                f"A subclass lies inside one class, and “{self.name}” would get "
                f"{counted(strangers, 'row')} of another. Move the rows of one class at a time."
            )
        if self.name not in split.names:
            split = _with_empty_subclass(split, code, self.name)
        target = split.position(self.name)
        if split.parents[target] != code:
            raise DataError(
                f"“{self.name}” is a subclass of another class, and a row stays in its own. "
                "Choose one of its own class's subclasses, or a new name."
            )
        return _moved(split, rows, target)


@dataclass(frozen=True)
class Divide:
    """Several moves out of one subclass, which one Undo takes back."""

    name: str
    parts: tuple[tuple[int, ...], ...]
    """The rows of each new subclass. The others stay."""
    new_names: tuple[str, ...]

    @classmethod
    def of(cls, split: Split, name: str, parts: Sequence[np.ndarray]) -> Self:
        names = list(split.names)
        for _ in parts:
            stem = name[: LONGEST_NAME - len(" (100)")]
            names.append(unused_name(stem, names))
        rows = tuple(tuple(part.tolist()) for part in parts)
        return cls(name, rows, tuple(names[len(split.names) :]))

    def __str__(self) -> str:
        return f"split {quoted(self.new_names)} from “{self.name}”"

    @property
    def moves(self) -> list[Assign]:
        return list(map(Assign, self.parts, self.new_names))

    def apply(self, split: Split) -> Split:
        for move in self.moves:
            split = move.apply(split)
        return split


@dataclass(frozen=True)
class Advice:
    """All the splits and merges that a check advises, which one Undo takes back."""

    steps: tuple[Divide | Merge, ...]

    def __str__(self) -> str:
        return f"took all the advice ({'; '.join(map(str, self.steps))})"

    def apply(self, split: Split) -> Split:
        for step in self.steps:
            split = step.apply(split)
        return split


Edit = Rename | Merge | Assign | Divide | Advice


@dataclass(frozen=True, eq=False)
class Edited:
    """Subclasses as they were found, and what was then done to them."""

    original: Split
    edits: tuple[Edit, ...] = ()

    @cached_property
    def split(self) -> Split:
        split = self.original
        for edit in self.edits:
            split = edit.apply(split)
        return split

    def then(self, edit: Edit) -> Self:
        """Refuse a bad edit now, and leave out one that changes nothing."""
        after = edit.apply(self.split)
        if not len(after.clusters):
            raise DataError("That would leave only noise. Keep at least one cluster.")
        if after.names == self.split.names and after.digest == self.split.digest:
            return self
        return replace(self, edits=(*self.edits, edit))

    def undone(self) -> Self:
        return replace(self, edits=self.edits[:-1])


def _check_new_name(name: str, taken: list[str]) -> None:
    if not isinstance(name, str) or not name.strip():
        raise DataError("A subclass's name must be some text.")
    if len(name) > LONGEST_NAME:
        raise DataError(f"A name can have {LONGEST_NAME} characters, and this has {len(name):,}.")
    if name in taken:
        raise DataError(f"Another subclass is called “{name}”. Merge them, or choose another name.")


def _with_empty_subclass(split: Split, code: int, name: str) -> Split:
    """Add a subclass after the others of its class."""
    _check_new_name(name, list(split.names))
    at = int(split.parents.searchsorted(code, side="right"))
    return Split(
        split.subclasses + (split.subclasses >= at),
        np.insert(split.parents, at, code),
        np.insert(split.numbers, at, split.numbers[at - 1] + 1),
        (*split.names[:at], name, *split.names[at:]),
    )


def _moved(split: Split, rows: np.ndarray, target: int) -> Split:
    """Move rows into a subclass, and drop any subclass that this empties."""
    subclasses = split.subclasses.copy()
    subclasses[rows] = target
    left, renumbered = np.unique(subclasses, return_inverse=True)
    names = tuple(split.names[at] for at in left)
    return Split(renumbered, split.parents[left], split.numbers[left], names)
