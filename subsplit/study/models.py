"""Which models a set-up is compared with."""

from subsplit.core import baselines
from subsplit.core.baselines import Entry
from subsplit.core.classifier import SubclassClassifier
from subsplit.study.setup import Setup


class Models:
    """The set-up's own scheme is `chosen`. `schemes` adds those of the paper."""

    def __init__(self, setup: Setup, model: SubclassClassifier) -> None:
        self.chosen = baselines.scheme_entry(setup.learner, setup.vote, model)
        self.schemes = _distinct([*baselines.paper_schemes(model), self.chosen])
        self.n_schemes = len(self.schemes)
        """Every test is adjusted for all the schemes, whether a page shows them or not."""
        self.same_learner = baselines.alone_entry(setup.learner)
        self.plain = baselines.plain_entry()
        self.boosted = baselines.boosted_entry()
        self.many_trees = baselines.many_trees_entry(setup.n_versions)
        self.majority = baselines.majority_entry()

        unsplit = _distinct([self.plain, self.boosted, self.same_learner])
        self.main = [self.chosen, *unsplit, self.majority]
        """The few that most pages need."""
        self.everything = [*self.schemes, *unsplit, self.many_trees, self.majority]

        others = [self.plain, self.boosted, self.many_trees, self.majority]
        self.rivals = {"like": self.same_learner} | {entry.key: entry for entry in others}
        """By the values of `Setup.against`."""
        self.rival = self.rivals[setup.against]
        self.pairs = {scheme.name: self.rival.name for scheme in self.schemes}
        """Each scheme's rival, by their names. With "like", each meets its own learner."""
        if setup.against == "like":
            for scheme in self.schemes:
                self.pairs[scheme.name] = baselines.alone_entry(scheme.learner).name


def _distinct(entries: list[Entry]) -> list[Entry]:
    return list({entry.key: entry for entry in entries}.values())
