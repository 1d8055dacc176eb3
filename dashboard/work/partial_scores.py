"""The scores of a cross-validation that is still running."""

import numpy as np

from subsplit.core.comparison import Comparison
from subsplit.core.folds import Folds


class PartialScores:
    """The folds that every entry has finished, so that all are scored on the same rows."""

    def __init__(self, so_far: tuple[Comparison, int], folds: Folds) -> None:
        result, self.n_done = so_far
        self.n_folds = len(folds.runs)
        run_of = folds.fold_of + folds.n_folds * np.arange(len(folds.fold_of))[:, None]
        voted = run_of < self.n_done
        self.n_rows = int(voted.sum())
        self.wrong = {name: int((~result.right(name))[voted].sum()) for name in result.entries}

    def score(self, name: str) -> float:
        return 1 - self.wrong[name] / self.n_rows

    def __str__(self) -> str:
        return f"Partial: {self.n_done} of {self.n_folds} folds so far, with {self.n_rows:,} rows."
