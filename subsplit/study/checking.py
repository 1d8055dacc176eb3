"""Whether some clusters are real and what to change, as values and in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core.errors import counted, quoted
from subsplit.groups.examining import JUDGED_ROWS, Division, Findings, Pair, Valley, joined
from subsplit.groups.grading import Grade
from subsplit.groups.split import Split
from subsplit.groups.stability import Stability
from subsplit.study.base import BaseStudy
from subsplit.study.edits import Advice, Divide, Merge
from subsplit.study.group_verdicts import LONGEST_HEADLINE, TONES
from subsplit.study.outcomes import Outcomes
from subsplit.study.verdicts import Verdict, capital

MOST_NAMED = 3
"""The verdict spells out so many pieces of advice."""
SLICES = "slices of a cloud, which may still be useful."
VALLEY_WORDS: dict[Valley, str] = {
    "clear": "A clear valley parts {}.",
    "shallow": "A shallow valley parts {}.",
    "none": "No valley parts {}.",
    "too few rows": "There are too few rows to say what parts {}.",
}


@dataclass(frozen=True, repr=False)
class Check:
    """The result of `check_clustering`, or of `Study.check`."""

    names: list[Any]
    """By position in the split."""
    split: Split
    findings: Findings
    study: BaseStudy | None = None
    """What was checked. A pickle leaves it out, since it holds the whole table."""
    given: np.ndarray | None = None
    """Each row's label as it was given, if that is not its subclass's name."""
    class_titles: tuple[str, ...] = ()
    """Empty for a table without classes."""
    notes: tuple[str, ...] = ()
    outcomes: Outcomes | None = None

    def __repr__(self) -> str:
        return f"<Check: {self.verdict()}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"stability": self.stability, "study": None}

    @property
    def grade(self) -> Grade:
        """It is "none" where no boundary parts any two clusters, whatever is advised."""
        return self.findings.grade

    @property
    def pairs(self) -> pd.DataFrame:
        """The neighbours, the closest first: `first`, `second`, and the `valley` between them."""
        lines = [(*self._ends(pair), pair.valley) for pair in self.findings.pairs]
        return pd.DataFrame(lines, columns=["first", "second", "valley"])

    @property
    def merges(self) -> list[tuple[Any, Any]]:
        """The pairs that the advice merges, the surest first."""
        return [self._ends(pair) for pair in self.findings.merges]

    @property
    def splits(self) -> list[Any]:
        """The clusters that the advice splits, the surest first."""
        return [self.names[division.cluster] for division in self.findings.divisions]

    @property
    def advised(self) -> np.ndarray:
        """Each row's cluster once all advice is taken. Noise stays as it was given.

        Merged clusters take the first one's label. New parts count on, if the labels are numbers.
        """
        split = self.advised_split
        labels = dict(zip(self.split.names, self.names, strict=True))
        clusters = [self.names[at] for at in self.split.clusters]
        are_numbers = all(isinstance(name, Real) for name in clusters)
        new_names = [name for name in split.names if name not in labels]
        for step, name in enumerate(new_names, start=1):
            labels[name] = max(clusters) + step if are_numbers else name
        advised = np.array([labels[name] for name in split.names], dtype=object)[split.subclasses]
        if self.given is not None:
            advised[split.is_noise] = self.given[split.is_noise]
        return pd.Series(advised).infer_objects().to_numpy(copy=True)

    @property
    def advised_k(self) -> int:
        """How many clusters that leaves, without noise."""
        return len(self.advised_split.clusters)

    @property
    def n_noise(self) -> int:
        return int(self.split.is_noise.sum())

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
                "advice": self.advice_on(at),
            }
        return pd.DataFrame(lines.values(), pd.Index(list(lines), name="cluster"))

    def verdict(self) -> str:
        """What to change, and whether the clusters are real."""
        return str(self.in_words)

    @cached_property
    def stability(self) -> Stability:
        """Resampling takes longer than all the rest, so it waits until it is asked for."""
        assert self.study is not None
        return self.study.stability()

    @cached_property
    def advice(self) -> Advice:
        """The whole plan, as one edit."""
        steps: list[Merge | Divide] = []
        split = self.split
        for division in self.findings.divisions:
            steps.append(Divide.of(split, self.split.names[division.cluster], division.parts[1:]))
            split = steps[-1].apply(split)
        steps += [Merge(tuple(self.split.names[at] for at in each)) for each in self._merged]
        return Advice(tuple(steps))

    @cached_property
    def advised_split(self) -> Split:
        return self.advice.apply(self.split)

    @property
    def noun(self) -> str:
        return "subclass" if self.class_titles else "cluster"

    @property
    def in_words(self) -> Verdict:
        """The headline is what to change or, with nothing to change, how real the clusters are."""
        remarks = [*self._remarks(), *self.notes]
        if not self.advice.steps:
            is_judged = any(pair.boundary for pair in self.findings.pairs)
            are_useful_slices = self.grade == "none" and self._contrast
            tone = TONES[self.grade] if is_judged and not are_useful_slices else "unclear"
            return Verdict(tone, self.how_real, " ".join(remarks))
        reasons = [
            f"{self._listed(each)} are one group cut in {len(each)}." for each in self._merged
        ]
        reasons += map(self.holding, self.findings.divisions)
        reasons = reasons if len(reasons) <= MOST_NAMED else []
        words = filter(None, [self.how_real, *reasons, self.against_advice, *remarks])
        return Verdict("unclear", self._what_to_change(), " ".join(words))

    @property
    def how_real(self) -> str:
        pairs = self.findings.pairs
        divided = {at for pair in pairs for at in pair.ends}
        clusters = counted(len(divided), self.noun)
        n_apart = sum(self._valleys_around(at, self._scattered) == {"clear"} for at in divided)
        if not pairs and len(self.split.clusters) == max(1, len(self.class_titles)):
            return "Each class is left whole." if self.class_titles else "There is one cluster."
        if all(pair.valley == "too few rows" for pair in pairs):
            return (
                f"No boundary can be judged: that takes {JUDGED_ROWS} distinct rows on each side."
            )
        if self.grade == "none" and self.outcomes and self._contrast:
            return f"No boundary parts the {clusters}, but they differ in “{self.outcomes.column}”."
        if self.grade == "none":
            return f"No boundary parts the {clusters}."
        if n_apart == len(divided):
            holds_more = bool(self.splits)
            return f"The {clusters} {'stand apart' if holds_more else 'are separate groups'}."
        if n_apart:
            stand = "stands" if n_apart == 1 else "stand"
            return f"{n_apart} of the {clusters} {stand} apart from the rest."
        if all(pair.valley != "none" for pair in pairs):
            return f"The {clusters} follow real groups, which run into each other."
        return f"Valleys part some of the {clusters}, but none stands wholly apart."

    def finding(self, pair: Pair) -> str:
        return VALLEY_WORDS[pair.valley].format(self._listed(pair.ends))

    def against_merging(self, clusters: Sequence[int]) -> str:
        """Empty unless some of these clusters differ clearly in the outcome."""
        contrast = self._contrast_among(clusters)
        return contrast and f"But merging would hide a clear difference. {contrast}"

    @property
    def against_advice(self) -> str:
        return next(filter(None, map(self.against_merging, self._merged)), "")

    def holding(self, division: Division) -> str:
        return f"“{self.names[division.cluster]}” holds {len(division.parts)} separate groups."

    def closest_pair(self, at: int) -> Pair | None:
        return next((pair for pair in self.findings.pairs if at in pair.ends), None)

    def advice_on(self, at: int) -> str:
        """Empty where there is nothing to change."""
        for division in self.findings.divisions:
            if division.cluster == at:
                return f"split in {len(division.parts)}"
        for members in self._merged:
            if at in members:
                partners = [self.names[other] for other in members if other != at]
                caveat = ", but the outcome differs" if self._contrast_among(members) else ""
                return f"merge with {quoted(partners, MOST_NAMED)}{caveat}"
        if self.closest_pair(at) and not self._valleys_around(at):
            return "too few rows to judge"
        return "scattered among the others" if at in self._scattered else ""

    def _what_to_change(self) -> str:
        steps = [f"merge {self._listed(each)}" for each in self._merged]
        if divided := [division.cluster for division in self.findings.divisions]:
            steps.append(f"split {self._listed(divided)}")
        words = f"{', '.join(steps)}, to make {counted(self.advised_k, self.noun)}."
        if len(words) > LONGEST_HEADLINE:
            counts = {"merge": sum(map(len, self._merged)), "split": len(self.splits)}
            steps = [f"{verb} {number}" for verb, number in counts.items() if number]
            clusters = counted(len(self.split.clusters), self.noun)
            words = f"{' and '.join(steps)} of the {clusters}, to make {self.advised_k}."
        return capital(words)

    def _remarks(self) -> list[str]:
        remarks = []
        if self._contrast and not self.against_advice:
            worth = " So they are useful, even without a boundary." if self.grade == "none" else ""
            remarks.append(self._contrast + worth)
        slices = self.findings.slices
        if 0 < len(slices) < len(self.class_titles):
            titles = quoted([self.class_titles[code] for code in slices], MOST_NAMED)
            remarks.append(f"The search finds no groups in {titles}: there they are {SLICES}")
        elif slices:
            remarks.append(f"The search finds no groups either, so they are {SLICES}")
        others = [
            pair for pair in self.findings.pairs if self.split.parents[pair.first] not in slices
        ]
        if not self.advice.steps and (others or not slices):
            remarks.append("Nothing shows that any should be merged or split.")
            if any(pair.valley == "none" for pair in others):
                remarks.append("Two with no valley between them can still be different groups.")
        if scattered := [self.names[at] for at in self._scattered]:
            remarks.append(
                f"Scattered among the others, and perhaps noise: {quoted(scattered, 3)}."
            )
        if self.n_noise:
            remarks.append(f"Noise, in no cluster: {counted(self.n_noise, 'row')}.")
        return remarks

    def _contrast_among(self, clusters: Iterable[int]) -> str:
        names = [self.split.names[at] for at in clusters]
        return self.outcomes.contrast(names) if self.outcomes else ""

    @cached_property
    def _contrast(self) -> str:
        """A clear difference in the outcome, within one class."""
        classes = map(self.split.clusters_of, np.unique(self.split.parents))
        return next(filter(None, map(self._contrast_among, classes)), "")

    @cached_property
    def _merged(self) -> list[list[int]]:
        """The clusters that end up together, the surest first."""
        homes = joined(len(self.names), self.findings.merges)
        in_order = dict.fromkeys(homes[pair.first] for pair in self.findings.merges)
        return [np.flatnonzero(homes == home).tolist() for home in in_order]

    @cached_property
    def _scattered(self) -> list[int]:
        """Those that also run into several others. A ring round another cluster does not."""
        divided = [division.cluster for division in self.findings.divisions]
        unparted = [at for pair in self.findings.pairs if pair.valley == "none" for at in pair.ends]
        return [
            at for at in self.findings.scattered if unparted.count(at) > 1 and at not in divided
        ]

    def _valleys_around(self, at: int, ignored: Sequence[int] = ()) -> set[Valley]:
        pairs = [pair for pair in self.findings.pairs if at in pair.ends]
        return {pair.valley for pair in pairs if set(pair.ends).isdisjoint(ignored)} - {
            "too few rows"
        }

    def _ends(self, pair: Pair) -> tuple[Any, Any]:
        return self.names[pair.first], self.names[pair.second]

    def _listed(self, clusters: Sequence[int]) -> str:
        *others, last = (self.names[at] for at in clusters)
        if not 0 < len(others) <= MOST_NAMED:
            return quoted([*others, last], MOST_NAMED)
        return f"{quoted(others)} and “{last}”"
