"""Schemes, baselines and controls on the same folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from subsplit.core import baselines
from subsplit.core.baselines import Entry
from subsplit.core.classifier import SubclassClassifier, without_subclasses
from subsplit.core.cross_validation import HeldOut, hold_out, is_boosted, sources
from subsplit.core.encoding import as_table, check_encodable, encode_labels, take
from subsplit.core.errors import DataError, require_choice
from subsplit.core.folds import Folds, encode_cases
from subsplit.core.leaks import cautions, fold_cases, real_rows
from subsplit.core.progress import Progress, part_of, silent
from subsplit.core.significance import Difference, margin, paired_difference, supported_by_rows
from subsplit.core.stretches import cases_or_stretches
from subsplit.core.subclasses import count_versions
from subsplit.core.voting import Ballots

BOOSTED = baselines.boosted_entry().name
METRICS = ("accuracy", "balanced")


@dataclass(frozen=True)
class Comparison:
    """Every held-out vote of several models on the same folds. Nothing here refits."""

    folds: Folds
    entries: Mapping[str, Entry]
    ballots: Mapping[str, Sequence[Ballots]]
    """For each entry's name, the ballots of each repeat."""
    tried: int | None = None
    """How many comparisons were tried, where that is not the number of schemes here."""

    @classmethod
    def of(cls, folds: Folds, entries: Sequence[Entry], runs: Sequence[HeldOut]) -> Self:
        """Each entry's run is that of its own model or, for a plain tree, of the boosted one."""
        ballots = {}
        for entry, run in zip(entries, runs, strict=True):
            is_first_tree = run.unboosted and not is_boosted(entry.model)
            ballots[entry.name] = run.unboosted if is_first_tree else run.ballots
        return cls(folds, {entry.name: entry for entry in entries}, ballots)

    @property
    def n_schemes(self) -> int:
        """The number of schemes that were tried, which every test is adjusted for."""
        return self.tried or max(1, sum(each.role == "scheme" for each in self.entries.values()))

    def find(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries.values() if entry.key == key), None)

    @property
    def classes(self) -> np.ndarray:
        return self.folds.classes

    @property
    def notes(self) -> tuple[str, ...]:
        return self.folds.notes

    def winners(self, name: str, voting: str | None = None) -> np.ndarray:
        """Repeats × rows: the predicted class's position in `classes`."""
        require_choice("name", name, self.entries)
        rule = voting or self.entries[name].rule
        if (name, rule) not in self._counted:
            self._counted[name, rule] = [ballots.winners(rule) for ballots in self.ballots[name]]
        return np.array(self._counted[name, rule])

    @cached_property
    def _counted(self) -> dict[tuple[str, str], list[np.ndarray]]:
        """A table of scores asks for the same winners dozens of times."""
        return {}

    def right(self, name: str, voting: str | None = None) -> np.ndarray:
        return self.winners(name, voting) == self.folds.codes

    def score(self, name: str, metric: str = "accuracy", voting: str | None = None) -> float:
        """The score over all held-out rows: "accuracy", or "balanced" accuracy."""
        everything = np.zeros_like(self.folds.fold_of)
        return float(self._scores(self.right(name, voting), everything, metric)[0])

    def fold_scores(
        self, name: str, metric: str = "accuracy", voting: str | None = None
    ) -> np.ndarray:
        """One score for each fold of each repeat."""
        fold_of = self.folds.fold_of
        runs = fold_of + self.folds.n_folds * np.arange(len(fold_of))[:, None]
        return self._scores(self.right(name, voting), runs, metric)

    def _scores(self, right: np.ndarray, runs: np.ndarray, metric: str) -> np.ndarray:
        require_choice("metric", metric, METRICS)
        width = len(self.classes)
        cells = (runs * width + self.folds.codes).ravel()
        size = (runs.max() + 1) * width
        rows = np.bincount(cells, minlength=size).reshape(-1, width)
        hits = np.bincount(cells, right.ravel(), minlength=size).reshape(-1, width)
        if metric == "accuracy":
            return hits.sum(axis=1) / rows.sum(axis=1)
        return (hits / np.maximum(rows, 1)).sum(axis=1) / (rows > 0).sum(axis=1)

    def interval(self, name: str, metric: str = "accuracy") -> tuple[float, float]:
        score = self.score(name, metric)
        half = margin(self.fold_scores(name, metric), self.folds.n_folds)
        return max(0.0, score - half), min(1.0, score + half)

    def difference(
        self,
        name: str,
        against: str = BOOSTED,
        metric: str = "accuracy",
        *,
        n_schemes: int | None = None,
    ) -> Difference:
        """Test one entry against another, adjusted for the schemes here unless told how many."""
        by_folds = paired_difference(
            self.score(name, metric) - self.score(against, metric),
            self.fold_scores(name, metric) - self.fold_scores(against, metric),
            self.folds.n_folds,
            n_schemes or self.n_schemes,
        )
        return supported_by_rows(by_folds, self._shares_of_gain(name, against, metric))

    def _shares_of_gain(self, name: str, against: str, metric: str) -> np.ndarray:
        """Repeats × rows, or whole cases: what each adds to the gain."""
        codes = self.folds.codes
        cases = self.folds.groups
        weights = np.full(len(codes), 1 / len(codes))
        if metric == "balanced":
            weights = 1 / (np.bincount(codes)[codes] * len(self.classes))
        shares = weights * self.right(name) - weights * self.right(against)
        if cases is None:
            return shares
        return np.array([np.bincount(cases, repeat) for repeat in shares])

    def confusion(self, name: str, repeat: int = 0) -> np.ndarray:
        """True classes × predicted classes."""
        width = len(self.classes)
        cells = self.folds.codes * width + self.winners(name)[repeat]
        return np.bincount(cells, minlength=width * width).reshape(width, width)

    def changes(self, name: str, against: str, repeat: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The rows that one entry fixes, and those it breaks, against another."""
        ours = self.right(name)[repeat]
        theirs = self.right(against)[repeat]
        return np.flatnonzero(ours & ~theirs), np.flatnonzero(theirs & ~ours)

    def table(self, against: str = BOOSTED, metric: str = "accuracy") -> pd.DataFrame:
        """One line for each entry. Schemes also carry their difference from `against`."""
        lines = {}
        for name, entry in self.entries.items():
            line: dict[str, Any] = {
                "role": entry.role,
                "accuracy": self.score(name),
                "balanced_accuracy": self.score(name, "balanced"),
            }
            if entry.role == "scheme":
                line |= vars(self.difference(name, against, metric))
                del line["n_schemes"]
            lines[name] = line
        return pd.DataFrame(list(lines.values()), index=pd.Index(lines, name="model"))


def judge(
    entries: Sequence[Entry], folds: Folds, n_jobs: int | None = None, progress: Progress = silent
) -> Comparison:
    """Cross-validate the entries. Those whose votes come from one model share its fits."""
    models = sources([entry.model for entry in entries])
    distinct = list(dict.fromkeys(models))
    runs = {
        model: hold_out(model, folds, n_jobs, part_of(progress, at, len(distinct)))
        for at, model in enumerate(distinct)
    }
    return Comparison.of(folds, entries, [runs[model] for model in models])


def _deal(X: Any, y: Any, cases: Any, copies_apart: bool, *dealing: Any) -> Folds:
    """Deal the real rows into folds, and keep together those that are not independent."""
    table = as_table(X)
    classes, codes = encode_labels(table, y)
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table).add_prefix("x")
    check_encodable(frame)
    labels = pd.Series(codes)
    cases, in_time = cases_or_stretches(frame, labels, cases)
    cases = None if cases is None else pd.Series(encode_cases(cases, len(codes)))
    joined, copied = fold_cases(frame, labels, cases, "apart" if copies_apart else "auto")
    rows, made = real_rows(frame, labels, copies_apart)
    joined = None if joined is None else joined.iloc[rows]
    dealt = Folds.deal(take(table, rows), classes[codes[rows]], *dealing, cases=joined)
    warnings = map(str, cautions(frame, labels, cases, copies_apart))
    return replace(dealt, rows=rows, notes=(*dealt.notes, *in_time, *copied, *made, *warnings))


def compare(
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    n_subclusters: Any = 3,
    n_versions: int = 5,
    scale: bool = True,
    clusterer: str = "kmeans",
    models: Mapping[str, BaseEstimator] | None = None,
    folds: int = 10,
    repeats: int = 1,
    copies_apart: bool = False,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Cross-validate the paper's four schemes, two baselines and two controls on paired folds.

    Rows with the same value in `groups`, such as one patient's visits, share a fold. So do copies
    of a row that chance cannot explain, and rows made by SMOTE are left out, unless `copies_apart`
    is set. Without `groups`, readings in time go in stretches, unless `groups` is False.

    From `n_subclusters` to `clusterer`, the options are those of `SubclassClassifier`. A list of k
    sets `n_versions` itself. `models` adds classifiers by name: a `SubclassClassifier` counts as a
    scheme, and any other as a control. Read the result's `notes`: they say what was left out, and
    when the accuracy may be too good.

    Examples
    --------
    >>> from subsplit import load_sample
    >>> wine = load_sample("wine")
    >>> result = compare(wine.X, wine.y, folds=5)
    >>> result.score("boosted, weighted vote") > result.score("majority class")
    True
    """
    n_versions = count_versions(n_subclusters, n_versions, default=5)
    dealt = _deal(X, y, groups, copies_apart, folds, repeats, random_state)
    template = SubclassClassifier(None, n_subclusters, n_versions, scale=scale, clusterer=clusterer)
    entries = [
        *baselines.paper_schemes(template),
        baselines.plain_entry(),
        baselines.boosted_entry(),
    ]
    entries += [baselines.many_trees_entry(n_versions), baselines.majority_entry()]
    for name, model in (models or {}).items():
        if any(name == entry.name for entry in entries):
            raise DataError(f"The comparison already has a “{name}”. Give your model another name.")
        if isinstance(model, SubclassClassifier):
            entries.append(Entry(name, "scheme", model, model.voting))
        else:
            entries.append(Entry(name, "control", without_subclasses(model)))
    return judge(entries, dealt, n_jobs, progress)
