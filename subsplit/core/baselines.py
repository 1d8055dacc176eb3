"""The models that a comparison holds. Code knows one by its key, and people by its name."""

from dataclasses import dataclass

from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from subsplit.core.c50.estimator import TRIALS, C50Classifier
from subsplit.core.classifier import SubclassClassifier, without_subclasses
from subsplit.core.learners import LEARNERS, boosted_tree, make_learner


@dataclass(frozen=True)
class Entry:
    """A line of the comparison."""

    name: str
    """For people. A released name stays valid in `Comparison`."""
    role: str
    """"scheme", "baseline" or "control"."""
    model: SubclassClassifier
    rule: str = "soft"
    key: str = ""
    article: str = "the "
    learner: str = ""
    """A scheme's key in `LEARNERS`."""

    @property
    def phrase(self) -> str:
        """The name inside a sentence."""
        return self.article + self.name


def plain_entry() -> Entry:
    return Entry("plain tree", "baseline", without_subclasses(C50Classifier()), key="plain")


def boosted_entry() -> Entry:
    return Entry("boosted tree", "baseline", without_subclasses(boosted_tree()), key="boosted")


def alone_entry(learner: str) -> Entry:
    """A learner without subclasses."""
    if learner == "tree":
        return plain_entry()
    if learner == "boosted":
        return boosted_entry()
    model = without_subclasses(make_learner(learner))
    return Entry(f"{LEARNERS[learner].label} alone", "baseline", model, key="alone", article="")


def many_trees_entry(n_versions: int) -> Entry:
    """Boosting with as many trees as the boosted versions hold together."""
    trees = TRIALS * n_versions
    model = without_subclasses(C50Classifier(trees))
    return Entry(f"boosting with {trees} trees", "control", model, key="trees", article="")


def majority_entry() -> Entry:
    """Always answering the commonest class."""
    return Entry("majority class", "control", without_subclasses(DummyClassifier()), key="majority")


def scheme_entry(learner: str, rule: str, model: SubclassClassifier) -> Entry:
    name = f"{LEARNERS[learner].label}, {rule} vote"
    return Entry(name, "scheme", model, rule, key=f"{learner} {rule}", learner=learner)


def paper_schemes(template: SubclassClassifier) -> list[Entry]:
    """The paper's four schemes, with the template's way of splitting."""
    schemes = []
    for learner in ("tree", "boosted"):
        model = clone(template).set_params(estimator=make_learner(learner))
        schemes += [scheme_entry(learner, rule, model) for rule in ("unweighted", "weighted")]
    return schemes
