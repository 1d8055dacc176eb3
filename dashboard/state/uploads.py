"""A visitor's own table, with the choices that made it, so that they can be changed or scripted."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import pandas as pd

from state.samples import Renames, regrouped, regrouping_code
from subsplit import Dataset
from subsplit.study import saved
from subsplit.study.study import Study
from subsplit.tables.columns import CATEGORIES
from subsplit.tables.formats.files import is_study, list_members, open_table
from subsplit.tables.formats.frames import read_frame
from subsplit.tables.patterns import expand
from subsplit.tables.reading import Choices, to_dataset
from subsplit.tables.results import clustering_columns, other_clusterings
from subsplit.tables.table import RawTable, Typed

LEAST_FAMILY = 3


@dataclass(frozen=True, eq=False)
class Upload:
    """A file as it arrived. It is only ever bytes: its name is never opened as a path."""

    name: str
    content: bytes
    names: tuple[str, bytes] | None = None
    member: str | None = None
    header: bool | None = None
    is_ours: bool = False
    """Whether the dashboard wrote it, so that the visitor has no copy."""

    @cached_property
    def is_study(self) -> bool:
        return self.name.lower().endswith(saved.SUFFIX) or is_study(self.content)

    @cached_property
    def members(self) -> list[str]:
        """Its sheets, or the tables of its zip."""
        return [] if self.is_study else list_members(self.content)

    def open(self, features: frozenset[str] | None = None) -> RawTable:
        """For new rows, the `features` tell which row is the header."""
        names = self.names[1] if self.names else None
        header = features or self.header
        table = open_table(self.content, member=self.member, names=names, header=header)
        return replace(table, name=self.name)


@dataclass(frozen=True, eq=False)
class OwnTable:
    origin: Upload | str
    """The file, or the name that was asked of UCI."""
    table: RawTable
    choices: Choices
    data: Dataset
    classes: list[Hashable]
    """Before any was left out or merged."""
    renames: Renames = field(default_factory=dict)
    stored: Study | None = None
    """The saved study that the table came in."""
    typed: Typed | None = None
    """The cells to hand back, if `table` was made from values that had been read already."""
    former_label: tuple[str, Renames] | None = None
    """The label that was last given up, with what had been done to its classes."""

    @classmethod
    def read(cls, origin: Upload | str, table: RawTable, **chosen: Any) -> Self:
        choices = Choices(**chosen)
        data = to_dataset(table, choices)
        return cls(origin, table, choices, data, data.classes)

    @classmethod
    def of_study(cls, origin: Upload, study: Study) -> Self:
        data = study.data
        records = study.data.original_records()
        choices = choices_of(data, records)
        every_class = records.get(data.y.name, data.y).dropna().unique().tolist()
        former = data.former_classes or {name: name for name in data.classes}
        now = {str(first): str(name) for first, name in former.items()}
        renames = {old: now.get(old) for old in map(str, every_class) if now.get(old) != old}
        table = table_of(data, records)
        typed = data.typed and data.typed.renumbered(records.index[table.typed.rows])
        return cls(origin, table, choices, data, every_class, renames, study, typed)

    @property
    def member(self) -> str | None:
        """The sheet in use, be it chosen or guessed."""
        if isinstance(self.origin, str):
            return None
        guessed = (name for name in self.origin.members if name not in self.table.other_sheets)
        return self.origin.member or next(guessed, None)

    @property
    def label(self) -> str | Literal[False]:
        return self.data.has_classes and str(self.data.y.name)

    @property
    def opened(self) -> tuple[str, Study] | None:
        """The file's name and the study in it, if the table came in one."""
        if self.stored is None or isinstance(self.origin, str):
            return None
        return self.origin.name, self.stored

    @cached_property
    def n_cells(self) -> int:
        """In the features, once each category is a column."""
        X = self.data.X
        categories = X.select_dtypes("str")
        return len(X) * (X.shape[1] - categories.shape[1] + int(categories.nunique().sum()))

    @property
    def aside(self) -> list[str]:
        """The table's columns that are neither the label nor features."""
        return [name for name in self.data.extra if name in self.table.frame]

    def regroup(self, renames: Renames) -> Self:
        return replace(self, renames=renames).choose()

    def choose(self, **changes: Any) -> Self:
        """Read the table again with other choices. Pixels and clustering keep what still fits."""
        choices = replace(self.choices, **changes)
        if "ignore" in changes and choices.embedding:
            aside = set(changes["ignore"])
            choices = replace(choices, embedding=[x for x in choices.embedding if x not in aside])
        whole = to_dataset(self.table, replace(choices, image=None, cluster_on=()))
        if "image" not in changes and not whole.X.columns.equals(self.data.X.columns):
            choices = replace(choices, image=None)
        if "cluster_on" not in changes:
            still_there = [name for name in self.data.cluster_on if name in whole.X]
            choices = replace(choices, cluster_on=still_there)
        whole = whole.with_roles(image=choices.image, cluster_on=choices.cluster_on)
        data = regrouped(replace(whole, typed=self.typed or whole.typed), self.renames)
        return replace(self, choices=choices, data=data, classes=whole.classes)

    def relabel(self, label: str) -> Self:
        """Name the label, or "" for none. The former one and other targets would give it away."""
        aside = dict.fromkeys([*self.aside, self.label, *self.table.labels])
        if not label:
            aside |= dict.fromkeys(clustering_columns(self.table.frame))
        freed = dict.fromkeys(("group", "text", "predictions", "outcome"))
        freed = {role: none for role, none in freed.items() if getattr(self.choices, role) == label}
        freed |= {"clustering": None} if label else {"predictions": None}
        ignore = [name for name in aside if name and name != label]
        freed |= {"outcome_value": None} if "outcome" in freed else {}
        name, renames = self.former_label or ("", {})
        former = (self.label, self.renames) if self.label else self.former_label
        table = replace(self, renames=renames if name == label else {}, former_label=former)
        return table.choose(label=label or False, ignore=ignore, **freed)

    def give_role(self, role: str, column: str) -> Self:
        """Name the column for a role, or "" for none. The former one stays aside."""
        if role == "clustering" and column:
            unlabelled = self.relabel("")
            others = other_clusterings(self.table.frame, column)
            ignore = list(dict.fromkeys(unlabelled.aside + others))
            return unlabelled.choose(clustering=column, ignore=ignore)
        nothing = None if role in ("clustering", "outcome") else False
        changes: dict[str, Any] = {"label": self.label, role: column or nothing}
        if role == "outcome":
            changes["outcome_value"] = None
        elif role == "predictions" or isinstance(getattr(self.choices, role), str):
            changes["ignore"] = self.aside
        return self.choose(**changes)

    def draw_on(self, columns: Sequence[str]) -> Self:
        """Name the columns of the user's map, or none. The former ones stay aside."""
        return self.choose(label=self.label, ignore=self.aside, map_columns=columns or False)

    def embed(self, pattern: str) -> Self:
        """Name the embedding: a column of vectors, a pattern, or "" for none."""
        if not pattern:
            return self.choose(label=self.label, ignore=self.aside, embedding=False)
        columns = expand(pattern, list(self.table.frame))
        ignore = [name for name in [*self.aside, *self.table.vectors] if name not in columns]
        return self.choose(label=self.label, ignore=ignore, embedding=columns, cluster_on=())

    def give_type(self, column: str, kind: str) -> Self:
        types = {**(self.choices.types or {}), column: kind}
        if kind == self.table.types[column]:
            del types[column]
        return self.choose(label=self.label, types=types)

    def loading_code(self) -> str:
        """The Python that gives `data`."""
        file = self.origin
        keywords = vars(self.choices) | {
            "label": self.label,
            "ignore": self.aside,
            "types": self.choices.types or None,
            "map_columns": self.data.map_columns or self.choices.map_columns,
            "cluster_on": shorten(self.data.cluster_on, list(self.data.X)) or None,
            "embedding": self.choices.embedding
            and shorten(self.choices.embedding, list(self.table.frame)),
        }
        if isinstance(file, str):
            opening = f"load_uci({file!r}"
        elif self.stored is None:
            opening = f"read_table({file.name!r}"
            names = file.names[0] if file.names else None
            keywords |= {"member": file.member, "names": names, "header": file.header}
        elif self.data is self.stored.data:
            return f"subsplit.open_study({file.name!r}).data"
        else:
            opening = f"read_table(subsplit.open_study({file.name!r}).data.original_records()"
        given = [f", {name}={value!r}" for name, value in keywords.items() if value is not None]
        return f"subsplit.{opening}{''.join(given)})" + regrouping_code(self.classes, self.renames)


@dataclass(frozen=True, eq=False)
class Question:
    """Why a table could not be taken, with what is needed to try it another way."""

    message: str
    """Empty if only the label is unclear."""
    origin: Upload | str | None = None
    table: RawTable | None = None
    labels: list[str] = field(default_factory=list)
    """The table's columns that could be its label, the likeliest first."""
    replacement: OwnTable | None = None
    """A table that is ready, but would replace one whose edits are not saved."""
    sample: str | None = None
    """The sample that can stand in for a UCI set that did not come."""


def table_of(data: Dataset, records: pd.DataFrame) -> RawTable:
    """Some data's records as a table again, with their formats and their places in the file."""
    table = read_frame(records)
    formats = {n: f for n, f in (data.formats or {}).items() if f.kind not in CATEGORIES}
    if data.places is not None:
        table = replace(table, file_rows=data.numbers_of(records.index)[table.file_rows] - 1)
    return replace(table, name=data.name, formats=table.formats | formats)


def choices_of(data: Dataset, records: pd.DataFrame) -> Choices:
    """The choices that make some data from its records."""
    return Choices(
        label=data.has_classes and str(data.y.name),
        ignore=[name for name in data.extra if name in records],
        group=False if data.groups is None else str(data.groups.name),
        types={name: kind for name, kind in (data.types or {}).items() if kind in CATEGORIES},
        predictions=data.predictions or False,
        text=data.text or False,
        image=data.image,
        cluster_on=data.cluster_on,
        embedding=data.embedding or None,
        clustering=data.clustering,
        outcome=data.outcome,
        outcome_value=data.outcome_value,
        map_columns=data.map_columns or False,
    )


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
