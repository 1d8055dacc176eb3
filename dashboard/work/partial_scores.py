"""The scores of a cross-validation that is still running."""

from collections.abc import Mapping, Sequence

from subsplit.core.baselines import Entry
from subsplit.core.cross_validation import Hits
from subsplit.core.folds import Folds


class PartialScores:
    """The folds that every entry has finished, so that all are scored on the same rows."""

    def __init__(self, hits: Mapping[Entry, Sequence[Hits]], folds: Folds) -> None:
        self.n_done = min(map(len, hits.values()))
        self.n_folds = len(folds.runs)
        done = folds.runs[: self.n_done]
        self.n_rows = sum(int((folds.fold_of[repeat] == fold).sum()) for repeat, fold in done)
        self.wrong = {
            entry.name: self.n_rows - sum(fold[entry.rule] for fold in own[: self.n_done])
            for entry, own in hits.items()
        }

    def score(self, name: str) -> float:
        return 1 - self.wrong[name] / self.n_rows

    def __str__(self) -> str:
        return f"Partial: {self.n_done} of {self.n_folds} folds so far, with {self.n_rows:,} rows."
