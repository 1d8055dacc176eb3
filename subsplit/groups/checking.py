"""`check_clustering`, and what its findings come to: a grade, advice and a verdict."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core.encoding import Space
from subsplit.core.errors import DataError, counted, quoted
from subsplit.core.folds import encode_groups
from subsplit.core.sampling import draw_seed
from subsplit.groups.examining import Findings, Pair, examine, joined
from subsplit.groups.grading import Grade
from subsplit.groups.sample import LEAST_ROWS
from subsplit.groups.split import Split
from subsplit.groups.stability import Stability, measure_stability
from subsplit.tables.clusters import NOISE, read_clusters

MOST_NAMED = 3
"""The verdict spells out so many pieces of advice."""


@dataclass(frozen=True, repr=False)
class Check:
    """The result of `check_clustering`."""

    names: list[Any]
    """By position in the split."""
    split: Split
    findings: Findings
    stability: Stability

    def __repr__(self) -> str:
        return f"<Check: {self.verdict()}>"

    @property
    def grade(self) -> Grade:
        """It is "none" if merging as advised would leave one cluster."""
        pairs = self.findings.pairs
        judged = [at for pair in pairs for at in (pair.first, pair.second)]
        if len(set(self._clouds[judged])) < 2:
            return "none"
        return "separate" if all(pair.grade == "separate" for pair in pairs) else "overlapping"

    @property
    def merges(self) -> list[tuple[Any, Any]]:
        """Pairs of clusters with no boundary between them, the surest first."""
        return [(self.names[pair.first], self.names[pair.second]) for pair in self.cuts]

    @property
    def splits(self) -> list[Any]:
        """Clusters that hold separate groups, the surest first."""
        return [self.names[division.cluster] for division in self.findings.divisions]

    @property
    def n_noise(self) -> int:
        return int((self.split.cluster_labels == NOISE).sum())

    @property
    def clusters(self) -> pd.DataFrame:
        """Each cluster's `rows`, mean `silhouette`, `stability`, `nearest` cluster and `advice`."""
        lines = {}
        for at in self.split.clusters:
            rows = self.split.rows_of(at)
            rivals = self.stability.rivals[rows]
            lines[self.names[at]] = {
                "rows": len(rows),
                "silhouette": self.stability.silhouettes[rows].mean(),
                "stability": self.stability.jaccard[at],
                "nearest": self.names[np.bincount(rivals).argmax()] if rivals[0] >= 0 else None,
                "advice": self._advice(at),
            }
        return pd.DataFrame(lines.values(), pd.Index(list(lines), name="cluster"))

    def verdict(self) -> str:
        return f"{self.headline} {self.detail}"

    @property
    def cuts(self) -> list[Pair]:
        return [pair for pair in self.findings.pairs if pair.grade == "none"]

    @property
    def headline(self) -> str:
        n_clusters = len(self.split.clusters)
        if not self.findings.pairs:
            return "No boundary can be judged: that takes two clusters of some size."
        if self.grade == "none":
            return f"No boundary parts your {n_clusters} clusters."
        n_separate = sum(self._grades_around(at) == {"separate"} for at in self.split.clusters)
        if n_separate == n_clusters:
            return f"Your {n_clusters} clusters are separate groups."
        if n_separate == 0:
            return f"Your {n_clusters} clusters follow real groups, but none stands apart."
        are = "is a separate group" if n_separate == 1 else "are separate groups"
        return f"{n_separate} of your {n_clusters} clusters {are}."

    @property
    def detail(self) -> str:
        advice = []
        for cloud in dict.fromkeys(self._clouds[pair.first] for pair in self.cuts):
            *others, last = (self.names[at] for at in np.flatnonzero(self._clouds == cloud))
            pieces = "two" if len(others) == 1 else len(others) + 1
            advice.append(f"{quoted(others, 5)} and “{last}” are one cloud cut in {pieces}.")
        for division in self.findings.divisions:
            advice.append(f"“{self.names[division.cluster]}” holds {len(division.parts)} groups.")
        words = advice[:MOST_NAMED] or ["There is nothing to merge or split."]
        if advice[MOST_NAMED:]:
            words.append(f"There is advice on {len(advice[MOST_NAMED:])} more.")
        if self.grade == "overlapping" and not self.cuts:
            words.append("Some run into each other, so the rows between them could go either way.")
        if self.n_noise:
            words.append(f"Noise, in no cluster: {counted(self.n_noise, 'row')}.")
        return " ".join(words)

    @cached_property
    def _clouds(self) -> np.ndarray:
        return joined(len(self.names), self.cuts)

    def _grades_around(self, at: int) -> set[Grade]:
        return {pair.grade for pair in self.findings.pairs if at in (pair.first, pair.second)}

    def _advice(self, at: int) -> str:
        """Empty where there is nothing to change."""
        was_passed_over = self.findings.pairs and not self._grades_around(at)
        if was_passed_over or self.split.sizes[at] < LEAST_ROWS:
            return "too few rows to judge"
        ends = [(pair.first, pair.second) for pair in self.cuts if at in (pair.first, pair.second)]
        partners = [self.names[second if first == at else first] for first, second in ends]
        advice = [f"merge with {quoted(partners, MOST_NAMED)}"] if partners else []
        for division in self.findings.divisions:
            if division.cluster == at:
                advice.append(f"split in {len(division.parts)}")
        return "; ".join(advice)


def check_clustering(
    X: Any, labels: Any, *, scale: bool = True, groups: Any = None, random_state: Any = None
) -> Check:
    """Grade a clustering, and say which clusters to merge and which to split.

    `labels` has each row's cluster. A label of -1, or a missing one, is noise. Rows with the same
    value in `groups`, such as a patient's visits, count once.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(300, 2))
    >>> X[:100] += 10
    >>> labels = np.select([X[:, 0] > 5, X[:, 0] > 0], ["A", "B"], "C")
    >>> print(check_clustering(X, labels, random_state=0).verdict())
    1 of your 3 clusters is a separate group. “B” and “C” are one cloud cut in two.
    """
    space = Space.learn(X, None, scale)
    clusters, codes = read_clusters(labels)
    if len(codes) != len(space.codes):
        n_rows = counted(len(space.codes), "row")
        raise DataError(f"There are {n_rows} but {counted(len(codes), 'label')}.")
    split = Split.of_clustering(pd.Series(codes))
    names = [NOISE, *clusters] if NOISE in codes else clusters
    seed = draw_seed(random_state)
    if groups is not None:
        groups = encode_groups(groups, len(codes))
    findings = examine(space, split, groups, seed)
    return Check(names, split, findings, measure_stability(space, split, None, seed))
