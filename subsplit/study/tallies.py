"""How the versions agreed and disagreed on held-out rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subsplit.core.voting import Ballots

UNDECIDED = -1


@dataclass(frozen=True)
class Count:
    """The count after some versions have voted."""

    choices: np.ndarray
    """Rows × versions counted: the class that each backed."""
    tally: np.ndarray
    winners: np.ndarray
    """A tie is UNDECIDED until all versions have voted, and then goes to the first class."""
    tied: np.ndarray
    right: np.ndarray
    heads: np.ndarray
    """Rows × classes: the versions behind each, most first."""

    @property
    def unanimous(self) -> np.ndarray:
        return self.heads[:, 0] == self.choices.shape[1]

    @property
    def undecided(self) -> np.ndarray:
        return self.winners == UNDECIDED

    @property
    def most_contested(self) -> np.ndarray:
        """Rows in order: fewest versions behind the leader first, then the narrowest tally."""
        second, first = np.sort(self.tally, axis=1)[:, -2:].T
        return np.lexsort((first - second, self.heads[:, 0]))

    def outvoted(self) -> pd.DataFrame:
        """For each `version`, the share of rows on which it was `outvoted`."""
        lost = (self.choices != self.winners[:, None]) & ~self.undecided[:, None]
        return pd.DataFrame({"version": np.arange(lost.shape[1]) + 1, "outvoted": lost.mean(0)})

    def margins(self) -> pd.DataFrame:
        """For each kind of `vote` ("5–0", "4–1"...): the `rows`, and the share `right`.

        That share is of the decided rows. Any others are counted as `undecided`.
        """
        kinds, which = np.unique(self.heads, axis=0, return_inverse=True)
        names = []
        for kind in kinds:
            classes_named = max(2, np.count_nonzero(kind))
            names.append("–".join(map(str, kind[:classes_named])))
        table = pd.DataFrame({"vote": names, "rows": np.bincount(which)})
        undecided = np.bincount(which, self.undecided).astype(int)
        if undecided.any():
            table["undecided"] = undecided
        table["right"] = np.bincount(which, self.right) / (table["rows"] - undecided)
        return table[::-1].reset_index(drop=True)


def count(ballots: Ballots, rule: str, truth: np.ndarray, n_versions: int | None = None) -> Count:
    choices = ballots.choices(rule)[:, :n_versions]
    tally = ballots.tally(rule, n_versions)
    tied = (tally == tally.max(axis=1, keepdims=True)).sum(axis=1) > 1
    winners = tally.argmax(axis=1)
    if choices.shape != ballots.votes.shape:  # Some versions have yet to vote.
        winners[tied] = UNDECIDED
    heads = (choices[:, :, None] == np.arange(tally.shape[1])).sum(axis=1)
    return Count(choices, tally, winners, tied, winners == truth, -np.sort(-heads, axis=1))
