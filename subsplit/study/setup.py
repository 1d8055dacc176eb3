"""How to split, learn, vote and judge. Models, links, flags, scripts and reports derive from it.

A field's name, default and flag are promises. Its upper limit holds for links and controls only.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from subsplit.core.classifier import SubclassClassifier
from subsplit.core.clusterers import CLUSTERERS
from subsplit.core.comparison import METRICS
from subsplit.core.errors import DataError, quoted
from subsplit.core.learners import LEAF_MODELS, LEARNERS, make_learner
from subsplit.core.limits import LIMITS
from subsplit.core.voting import RULES
from subsplit.study.fields import choice, number, several_k, specs, switch
from subsplit.subspace.cuts import MEASURES
from subsplit.subspace.tree import SubspaceTreeClassifier

MOST_VERSIONS = 9
RIVALS = ("like", "plain", "boosted", "trees", "majority")
"""What a scheme can be set against. "like" is its own learner without subclasses."""
AUTO: tuple[int, ...] = ()
"""The value of `k` that lets each fit choose it."""
JUDGED_ROWS = 5_000
"""A bigger table is cross-validated on a sample of this size, unless `full` is set."""


@dataclass(frozen=True)
class Setup:
    # Splitting. `k` has one number for all classes or one for each; `mix` has one for each version.
    k: tuple[int, ...] = several_k((3,), LIMITS["classes"])
    mix: tuple[int, ...] = several_k((), MOST_VERSIONS)
    versions: int = number(5, 1, MOST_VERSIONS, least=1, label="Versions", flag="--versions")
    clusterer: str = choice("kmeans", CLUSTERERS, label="Clusterer")
    scale: bool = switch(True, label="Standardised for clustering", flag="--no-scale")
    seed: int = number(0, 0, 999_999, label="Seed", flag="--seed")
    # Learning and voting
    learner: str = choice("boosted", LEARNERS, label="Learner")
    vote: str = choice("weighted", RULES, label="Vote", flag="--voting")
    # Judging
    folds: int = number(10, 2, 20, least=2, label="Folds", flag="--folds", step="judging")
    repeats: int = number(1, 1, 10, least=1, label="Repeats", flag="--repeats", step="judging")
    copies_together: bool = switch(
        False, label="All copies kept in one fold", flag="--copies-together", step="judging"
    )
    copies_apart: bool = switch(
        False, label="Copies dealt like other rows", flag="--copies-apart", step="judging"
    )
    full: bool = switch(False)
    metric: str = choice("accuracy", METRICS, label="Measure", step="judging")
    against: str = choice("like", RIVALS)
    # The subspace tree
    w: float = number(0.5, 0.0, 1.0)
    depth: int = number(2, 1, 3)
    leaf: str = choice("logistic", LEAF_MODELS)
    measure: str = choice("valley", MEASURES)
    floors: bool = switch(False)
    region: int = number(20, 5, 200, least=1)

    def __post_init__(self) -> None:
        for name, spec in specs(Setup).items():
            object.__setattr__(self, name, spec.checked(name, getattr(self, name)))

    @property
    def n_versions(self) -> int:
        return len(self.mix) or self.versions

    @property
    def copies(self) -> str:
        """By default, copies share a fold if chance cannot explain them."""
        if self.copies_together:
            return "together"
        return "apart" if self.copies_apart else "auto"

    def check_copies(self) -> None:
        """Only a saved study may have both, since it must open. There `copies_together` wins."""
        if self.copies_together and self.copies_apart:
            raise DataError("Copies cannot be kept both together and apart. Choose one of the two.")

    def k_of_classes(self, n_classes: int) -> tuple[int, ...]:
        return self.k if len(self.k) == n_classes else self.k[:1] * n_classes

    def check_k(self, classes: Sequence[Hashable]) -> None:
        if self.k != AUTO and len(self.k) not in (1, len(classes)):
            raise DataError(f"k needs one number, or one for each of {quoted(classes)}.")

    def n_subclusters(self, classes: Sequence[Hashable]) -> Any:
        if self.mix:
            return list(self.mix)
        if self.k == AUTO:
            return "auto"
        return dict(zip(classes, self.k_of_classes(len(classes)), strict=True))

    def model(self, classes: Sequence[Hashable]) -> SubclassClassifier:
        return SubclassClassifier(
            make_learner(self.learner),
            n_subclusters=self.n_subclusters(classes),
            n_versions=self.n_versions,
            voting=self.vote,
            scale=self.scale,
            random_state=self.seed,
            clusterer=self.clusterer,
        )

    def subspace_tree(self) -> SubspaceTreeClassifier:
        return SubspaceTreeClassifier(
            make_learner(self.leaf),
            structure_weight=self.w,
            max_depth=self.depth,
            inhomogeneity=self.measure,
            valleys_only=self.floors,
            min_region_size=self.region,
            random_state=self.seed,
        )

    def in_words(self, classes: Sequence[Hashable]) -> dict[str, str]:
        """Each setting's label and value, for a reader."""
        words = {"Subclasses": self._k_in_words(classes)}
        for name, spec in specs(Setup).items():
            value = self.n_versions if name == "versions" else getattr(self, name)
            if isinstance(value, bool):
                value = "yes" if value else "no"
            if spec.label:
                words[spec.label] = str(value)
        return words

    def _k_in_words(self, classes: Sequence[Hashable]) -> str:
        if self.mix:
            return f"{', '.join(map(str, self.mix))}, by version"
        if self.k == AUTO:
            return "chosen by each fit, from its own rows"
        return ", ".join(f"{k} in “{name}”" for name, k in self.n_subclusters(classes).items())
