"""Classifying new rows with a model that learned from all of the known ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import pairwise_distances_argmin

from subsplit.core.classifier import SubclassClassifier
from subsplit.core.encoding import Space
from subsplit.core.sampling import stratified_rows
from subsplit.groups.split import Split
from subsplit.study.base import BaseStudy
from subsplit.study.export import NAME_COLUMN, beside, in_place, subclass_name, vote_columns
from subsplit.study.tasks import task
from subsplit.tables.dataset import Dataset
from subsplit.tables.matching import Matched, match
from subsplit.tables.table import RawTable

MOST_IDS = 3
COMPARED_ROWS = 10_000
LEAST_COMPARED = 20
"""Rows of each subclass, however small its share of a big table."""


def predictions(fitted: SubclassClassifier, X: pd.DataFrame) -> pd.DataFrame:
    """Give each row its class, subclass, votes and certainty, and nothing of the row itself.

    The subclass is the one named by the most certain version that backs the winning class.
    """
    ballots = fitted.vote(X)
    classes = fitted.classes_
    rows = np.arange(len(X))
    tally = ballots.tally(fitted.voting)
    winners = tally.argmax(axis=1)
    backing = np.where(ballots.votes == winners[:, None], ballots.certainties, -1)
    surest = backing.argmax(axis=1)
    subclasses = map(subclass_name, classes[winners], ballots.subclasses[rows, surest])
    results = {
        "predicted class": classes[winners],
        "certainty": (tally.max(axis=1) / tally.sum(axis=1)).round(4),
        "subclass": np.where(backing.max(axis=1) >= 0, list(subclasses), ""),
        "subclass from version": surest + 1,
        **vote_columns(ballots, fitted.voting, classes, ""),
    }
    return pd.DataFrame(results, index=X.index)


@dataclass(frozen=True, eq=False)
class Classified:
    """A file's rows with their classes. It holds the file's own text, so it is never shared."""

    matched: Matched
    results: pd.DataFrame

    def table(self) -> pd.DataFrame:
        """The file's columns, with the results after them. All but the features are as typed."""
        new = self.matched.new
        own = pd.concat([self._others(), self.matched.X], axis=1)[list(new.frame)]
        return in_place(beside(own, dict(self.results.items())), new.file_rows)

    def summary(self, n_rows: int) -> pd.DataFrame:
        """The first rows' results, after their ids."""
        ids = self._others().iloc[:n_rows, :MOST_IDS]
        shown = self.results[["predicted class", "certainty", NAME_COLUMN]]
        return beside(ids, dict(shown.head(n_rows).items()))

    def _others(self) -> pd.DataFrame:
        new = self.matched.new
        return new.as_typed([name for name in new.frame if name not in self.matched.X])


@task("Naming")
def nearest_subclasses(
    space: Space, split: Split, cluster_on: Sequence[str], X: pd.DataFrame, classes: pd.Series
) -> np.ndarray:
    """Give each new row the subclass of the nearest known row of its class."""
    points = _as_points(space, cluster_on, X)
    known = stratified_rows(split.subclasses, COMPARED_ROWS, LEAST_COMPARED)
    found = np.empty(len(X), dtype=np.int64)
    for code, name in enumerate(space.classes):
        new = (classes == name).to_numpy()
        own = known[space.codes[known] == code]
        if new.any():
            nearest = pairwise_distances_argmin(points[new], space.points[own])
            found[new] = split.subclasses[own[nearest]]
    return found


def _as_points(space: Space, cluster_on: Sequence[str], X: pd.DataFrame) -> np.ndarray:
    """Shift and stretch each column of the new rows as that of the known rows was."""
    columns = space.encoder.made_from(cluster_on) if cluster_on else slice(None)
    known = space.encoded[:, columns]
    new = space.encoder.encode(X)[:, columns]
    before = np.ptp(known, axis=0)
    after = np.ptp(space.points, axis=0)
    stretch = np.divide(after, before, out=np.zeros_like(after), where=before > 0)
    return space.points[0] + (new - known[0]) * stretch


@task("Training")
def _fit(data: Dataset, model: SubclassClassifier) -> SubclassClassifier:
    return clone(model).fit(data.X, data.y)


@task("Classifying")
def _classify(data: Dataset, fitted: SubclassClassifier, X: pd.DataFrame) -> pd.DataFrame:
    """With the training data in its key, the result is forgotten when that table is."""
    return predictions(fitted, X)


def fitted_model(study: BaseStudy) -> SubclassClassifier:
    return study.judging.on_all_rows(_fit(study.data, study.judging.model))


def classify(study: BaseStudy, new: RawTable) -> Classified:
    """Fit on all rows, and classify new ones. Only what follows from their features is shared."""
    matched = match(study.data, new)
    results = study.runner.get(_classify(study.data, fitted_model(study), matched.X))
    split = study.split()
    classes = results["predicted class"]
    job = nearest_subclasses(study.space(), split, study.data.cluster_on, matched.X, classes)
    names = np.array(split.names)[study.runner.get(job)]  # Names are never shared.
    return Classified(matched, results.assign(**{NAME_COLUMN: names}))
