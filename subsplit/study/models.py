"""Which models a set-up is compared with."""

from dataclasses import dataclass
from typing import Self

from subsplit.core import baselines
from subsplit.core.baselines import Entry
from subsplit.core.classifier import SubclassClassifier
from subsplit.study.setup import Setup


@dataclass(frozen=True)
class Models:
    against: str
    chosen: Entry
    """The set-up's own scheme."""
    schemes: list[Entry]
    """The paper's four, and the chosen one if it is not among them."""
    same_learner: Entry
    plain: Entry
    boosted: Entry
    many_trees: Entry
    majority: Entry

    @classmethod
    def of(cls, setup: Setup, model: SubclassClassifier) -> Self:
        chosen = baselines.scheme_entry(setup.learner, setup.vote, model)
        schemes = _distinct([*baselines.paper_schemes(model), chosen])
        trees = [
            baselines.plain_entry(),
            baselines.boosted_entry(),
            baselines.many_trees_entry(setup.n_versions),
        ]
        others = [baselines.alone_entry(setup.learner), *trees, baselines.majority_entry()]
        return cls(setup.against, chosen, schemes, *others)

    @property
    def rivals(self) -> dict[str, Entry]:
        """By the values of `Setup.against`."""
        others = [self.plain, self.boosted, self.many_trees, self.majority]
        return {"like": self.same_learner} | {entry.key: entry for entry in others}

    @property
    def rival(self) -> Entry:
        return self.rivals[self.against]

    @property
    def pairs(self) -> dict[str, str]:
        """Each scheme's rival, by their names. With "like", each meets its own learner."""
        if self.against == "like":
            return {
                scheme.name: baselines.alone_entry(scheme.learner).name for scheme in self.schemes
            }
        return {scheme.name: self.rival.name for scheme in self.schemes}

    @property
    def baselines(self) -> list[Entry]:
        return _distinct([self.plain, self.boosted, self.same_learner])

    @property
    def main(self) -> list[Entry]:
        """The few that most pages need."""
        return [self.chosen, *self.baselines, self.majority]

    @property
    def everything(self) -> list[Entry]:
        return [*self.schemes, *self.baselines, self.many_trees, self.majority]

    @property
    def n_schemes(self) -> int:
        """Every test is adjusted for all the schemes, whether a page shows them or not."""
        return len(self.schemes)


def _distinct(entries: list[Entry]) -> list[Entry]:
    return list({entry.key: entry for entry in entries}.values())
