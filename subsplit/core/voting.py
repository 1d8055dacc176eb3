"""The paper's last step: map subclasses back to classes, and count the versions' votes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from subsplit.core.errors import require_choice

RULES = ("unweighted", "weighted", "soft")


@dataclass(frozen=True)
class Ballots:
    """What each version said about each row. Arrays are rows × versions; classes are positions."""

    votes: np.ndarray
    """The class of the predicted subclass."""
    subclasses: np.ndarray
    """The predicted subclass's number within that class, from 1."""
    certainties: np.ndarray
    """The predicted subclass's probability."""
    shares: np.ndarray
    """Rows × versions × classes: each class's subclass probabilities, added up."""

    @classmethod
    def blank(cls, n_rows: int, n_versions: int, n_classes: int) -> Self:
        shape = (n_rows, n_versions)
        votes = np.zeros(shape, np.int16)
        return cls(votes, np.zeros(shape, np.int32), np.zeros(shape), np.zeros((*shape, n_classes)))

    def fill(self, rows: np.ndarray, part: Self) -> None:
        for name, values in vars(part).items():
            getattr(self, name)[rows] = values

    def choices(self, rule: str) -> np.ndarray:
        """The class that each version backs most under a rule."""
        return self.shares.argmax(axis=2) if rule == "soft" else self.votes

    def contributions(self, rule: str) -> np.ndarray:
        """Rows × versions × classes: what each version adds to each class's tally."""
        require_choice("voting", rule, RULES)
        if rule == "soft":
            return self.shares
        backed = self.votes[:, :, None] == np.arange(self.shares.shape[2])
        return backed * (self.certainties[:, :, None] if rule == "weighted" else 1.0)

    def tally(self, rule: str, n_versions: int | None = None) -> np.ndarray:
        """Rows × classes, from the first `n_versions`. Rounded, so that equal sums really tie.

        For two classes, the second's tally less the first's is the paper's sum of ±1 or ±certainty.
        """
        return self.contributions(rule)[:, :n_versions].sum(axis=1).round(12)

    def winners(self, rule: str) -> np.ndarray:
        """A tie goes to the first class: the paper's "negative otherwise"."""
        return self.tally(rule).argmax(axis=1)


def cast(probabilities: list[np.ndarray], parents: list[np.ndarray], n_classes: int) -> Ballots:
    """Fill in the ballots from each version's rows × subclasses probabilities."""
    ballots = Ballots.blank(len(probabilities[0]), len(probabilities), n_classes)
    for version, (chances, parent) in enumerate(zip(probabilities, parents, strict=True)):
        best = chances.argmax(axis=1)
        firsts = parent.searchsorted(np.arange(n_classes))
        ballots.votes[:, version] = parent[best]
        ballots.subclasses[:, version] = best - firsts[parent[best]] + 1
        ballots.certainties[:, version] = chances.max(axis=1)
        ballots.shares[:, version] = np.add.reduceat(chances, firsts, axis=1)
    return ballots
