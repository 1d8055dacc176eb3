"""Classifying new rows with a model that learned from all of the known ones."""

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
from subsplit.study.own_rows import own_cells
from subsplit.study.suspects import id_column
from subsplit.study.tasks import task
from subsplit.tables.cells import folded, with_room_for_gaps
from subsplit.tables.dataset import Dataset
from subsplit.tables.matching import Matched, match
from subsplit.tables.roles import guess_ids
from subsplit.tables.table import RawTable

MOST_IDS = 3
COMPARED_ROWS = 10_000
LEAST_COMPARED = 20
"""Rows of each subclass, however small its share of a big table."""


@dataclass(frozen=True, eq=False)
class Classified:
    """A file's rows with their classes. It holds the file's own text, so it is never shared."""

    matched: Matched
    results: pd.DataFrame
    id_column: str | None
    """That of the training table."""

    def table(self) -> pd.DataFrame:
        """The file's columns as typed, with the results after them."""
        new = self.matched.new
        own = own_cells(new.typed)
        return in_place(beside(own, dict(self.results.items()), new.file_rows + 1), new.file_rows)

    def summary(self, n_rows: int) -> pd.DataFrame:
        """The first rows' results, after their ids."""
        new = self.matched.new
        features = set(map(folded, map(str, self.matched.X)))
        others = [x for x in new.frame if folded(x) not in features and x not in new.vectors]
        likeliest = [str(x) for x in (self.id_column, *guess_ids(new), *others) if x in others]
        names = list(dict.fromkeys(likeliest))[:MOST_IDS]
        ids = new.aside(names)[names].head(n_rows)
        shown = self.results[["predicted class", "certainty", NAME_COLUMN]]
        return beside(ids, dict(shown.head(n_rows).items()), new.file_rows[:n_rows] + 1)


@task("Naming")
def nearest_subclasses(
    space: Space, split: Split, X: pd.DataFrame, classes: pd.Series
) -> np.ndarray:
    """Give each new row the subclass of the nearest known row of its class."""
    points = _as_points(space, X)
    known = stratified_rows(split.subclasses, COMPARED_ROWS, LEAST_COMPARED)
    found = np.empty(len(X), dtype=np.int64)
    for code, name in enumerate(space.classes):
        new = (classes == name).to_numpy()
        own = known[space.codes[known] == code]
        if new.any():
            nearest = pairwise_distances_argmin(points[new], space.points[own])
            found[new] = split.subclasses[own[nearest]]
    return found


def _as_points(space: Space, X: pd.DataFrame) -> np.ndarray:
    """Shift and stretch each column of the new rows as that of the known rows was."""
    known = space.unscaled_points(space.encoded)
    new = space.unscaled_points(space.encoder.encode(X))
    before = np.ptp(known, axis=0)
    after = np.ptp(space.points, axis=0)
    stretch = np.divide(after, before, out=np.zeros_like(after), where=before > 0)
    return space.points[0] + (new - known[0]) * stretch


@task("Training")
def _fit(data: Dataset, model: SubclassClassifier) -> SubclassClassifier:
    return clone(model).fit(data.X, data.y, groups=data.groups)


@task("Classifying")
def _classify(data: Dataset, fitted: SubclassClassifier, X: pd.DataFrame) -> pd.DataFrame:
    """Give each row its class, certainty and votes, and nothing of the row itself.

    With the training data in its key, the result is forgotten when that table is.
    """
    ballots = fitted.vote(X)
    tally = ballots.tally(fitted.voting)
    results = {
        "predicted class": fitted.classes_[tally.argmax(axis=1)],
        "certainty": (tally.max(axis=1) / tally.sum(axis=1)).round(4),
        **vote_columns(ballots, fitted.voting, fitted.classes_, ""),
    }
    return pd.DataFrame(results, index=X.index)


def fitted_model(study: BaseStudy) -> SubclassClassifier:
    return study.judging.on_all_rows(_fit(study.data, study.judging.model))


def classify(study: BaseStudy, new: RawTable) -> Classified:
    """Fit on all rows, and classify new ones. Only what follows from their features is shared."""
    matched = match(study.data, new)
    results = study.runner.get(_classify(study.data, fitted_model(study), matched.X))
    split = study.split()
    classes = results["predicted class"]
    job = nearest_subclasses(study.space(), split, matched.X, classes)
    nearest = study.runner.get(job)
    results = results.assign(**{NAME_COLUMN: np.array(split.names)[nearest]})  # Never shared.
    results.insert(2, "subclass", list(map(subclass_name, classes, split.numbers[nearest])))
    results.insert(3, "subclass from version", study.view if isinstance(study.view, int) else None)
    if matched.is_blank.any():
        results = with_room_for_gaps(results[~matched.is_blank]).reindex(results.index)
        results["why no class"] = matched.is_blank.map({True: "every feature is missing"})
    return Classified(matched, results, id_column(study.data))
