"""What one browser keeps on the server. It outlasts a reload, and all of its tabs share it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from state.settings import Settings
from state.uploads import OwnTable, Question, Upload
from subsplit.study.edits import Edit, Edited
from subsplit.study.views import Origin
from subsplit.tables.table import RawTable

Kept = Mapping[Origin, Edited]


@dataclass
class Desk:
    key: str
    """The browser's secret. It travels in a cookie, and never in the address."""
    tables: dict[str, OwnTable] = field(default_factory=dict)
    """By their ids, with the latest last."""
    kept: dict[str, Kept] = field(default_factory=dict)
    """The edits of each table or sample. Here every origin has the digest that it was `made_on`."""
    saved: dict[str, dict[Origin, tuple[Edit, ...]]] = field(default_factory=dict)
    """The edits as they were last saved or opened."""
    question: Question | None = None
    new_rows: tuple[Upload, RawTable | None, str] | None = None
    """The file to classify, its table once it has been read, and the training table's digest."""
    own_lesson: bytes | None = None
    scenes: dict[str, Settings] = field(default_factory=dict)
    """`Visitor.scenes`, of the tab that ran last."""

    def id_of(self, name: str) -> str:
        """What the address calls a table. It hides the name, and finds nothing on another desk."""
        return hashlib.sha256(f"{self.key} {name}".encode()).hexdigest()[:8]

    def edits(self, table: str) -> dict[Origin, tuple[Edit, ...]]:
        return {at: each.edits for at, each in self.kept.get(table, {}).items() if each.edits}

    def has_unsaved_edits(self, table: str) -> bool:
        return self.edits(table) not in ({}, self.saved.get(table))


def restamped(kept: Kept, old: str, new: str) -> Kept:
    """Change a `made_on`. A study spells its own data's digest as ""."""
    return {
        replace(origin, made_on=new) if origin.made_on == old else origin: edited
        for origin, edited in kept.items()
    }
