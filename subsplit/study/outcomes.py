"""Whether the subclasses in view differ in an outcome, such as churn.

The outcome is not in the data's digest, so nothing here is a task, which visitors would share.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subsplit.audit.slices import means_in_slices
from subsplit.core.errors import DataError, counted
from subsplit.study.base import BaseStudy
from subsplit.study.edits import Assign
from subsplit.study.verdicts import Verdict, share
from subsplit.tables.outcome import read_outcome


@dataclass(frozen=True, eq=False)
class Outcomes:
    column: str
    counted_value: str | None
    """None for a mean."""
    table: pd.DataFrame
    """By each cluster's name: its `rows` that have an outcome, their `value`, `low` and `high`."""
    overall: float
    notes: list[str]

    @property
    def title(self) -> str:
        if self.counted_value is None:
            return f"mean {self.column}"
        return f"{self.column} = {self.counted_value}"

    @property
    def _subject(self) -> str:
        is_mean = self.counted_value is None
        return f"mean of “{self.column}”" if is_mean else f"rate of “{self.title}”"

    def word(self, value: float) -> str:
        """Write a value with the digits that its interval can bear."""
        width = (self.table["high"] - self.table["low"]).median()
        decimals = int(np.clip(1 - np.floor(np.log10(width)), 0, 9)) if width > 0 else 2
        if pd.isna(value):
            return "–"
        if self.counted_value is None:
            return f"{value:,.{decimals}f}"
        return share(value) if width > 0.03 else f"{value:.{max(1, decimals - 2)}%}"

    def in_words(self) -> pd.Series:
        words = self.table[["value", "low", "high"]].map(self.word)
        return words["value"] + " (" + words["low"] + " to " + words["high"] + ")"

    def contrast(self, names: Sequence[str]) -> str:
        """Name the two of some clusters that differ most clearly, if any intervals are apart."""
        lines = self.table.loc[list(names)].dropna()
        if not lines["low"].max() > lines["high"].min():
            return ""
        ends = lines["low"].idxmax(), lines["high"].idxmin()
        above, below = (f"{self.word(lines.at[name, 'value'])} in “{name}”" for name in ends)
        return f"The {self._subject} is {above}, against {below}."

    def verdict(self) -> Verdict:
        overall = f"Over all of them, the {self._subject} is {self.word(self.overall)}."
        if contrast := self.contrast(self.table.index):
            return Verdict("good", f"They differ clearly in “{self.column}”.", contrast)
        return Verdict("unclear", f"No two differ clearly in “{self.column}”.", overall)


def outcomes(study: BaseStudy) -> Outcomes:
    data = study.data
    if data.outcome is None:
        raise DataError("No column is marked as the outcome. Name one with outcome=.")
    split = study.split()
    values, value = read_outcome(data.extra[data.outcome], data.outcome_value)
    rows = study.judging.real
    rows = rows[~split.is_noise[rows] & ~np.isnan(values[rows])]
    if not len(rows):
        raise DataError(f"“{data.outcome}” is empty in every row that is in a cluster.")
    cases = case_codes(study)[rows]
    table = means_in_slices(values[rows], split.subclasses[rows], cases, value is not None)
    notes = [f"The intervals are 95%, allowing for {counted(len(table), data.noun)}."]
    if n_gaps := int(np.isnan(values).sum()):
        notes.append(f"Left out for having no “{data.outcome}”: {counted(n_gaps, 'row')}.")
    notes += interval_notes(study, "their outcome")
    table = table.reindex(split.clusters).fillna({"rows": 0}).astype({"rows": int})
    table.index = pd.Index([split.names[at] for at in split.clusters], name="subclass")
    return Outcomes(data.outcome, value, table, values[rows].mean(), notes)


def case_codes(study: BaseStudy) -> np.ndarray:
    """Rows with the same code, such as one patient's, count as one case."""
    cases = study.judging.cases
    return np.arange(len(study.data.y)) if cases is None else cases


def interval_notes(study: BaseStudy, reason: str) -> list[str]:
    """What the intervals assume. `reason` is why a user might have moved rows."""
    data = study.data
    lines = []
    if data.groups is not None:
        same = data.groups.name or "group"
        lines.append(f"In the intervals, rows with the same “{same}” count as one case.")
    if study.judging.copies_notes:
        lines.append("In the intervals, copies count as one case.")
    if n_made := len(data.y) - len(study.judging.real):
        lines.append(f"Left out as made by oversampling: {counted(n_made, 'row')}.")
    if any(isinstance(edit, Assign) for edit in study.edited.edits):
        lines.append(f"The intervals do not allow for rows that were moved by hand for {reason}.")
    return lines
