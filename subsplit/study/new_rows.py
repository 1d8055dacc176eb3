"""Giving new rows a class or a cluster, by a model that learned from the known ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import pairwise_distances_argmin

from subsplit.audit import outliers
from subsplit.core.classifier import SubclassClassifier
from subsplit.core.encoding import Space
from subsplit.core.errors import DataError
from subsplit.core.sampling import stratified_rows
from subsplit.groups.placing import Placer, best_placer
from subsplit.groups.split import Split
from subsplit.study.base import BaseStudy
from subsplit.study.export import NAME_COLUMN, beside, in_place, subclass_name, vote_columns
from subsplit.study.outcomes import case_codes
from subsplit.study.own_rows import own_cells
from subsplit.study.suspects import id_column
from subsplit.study.tasks import task
from subsplit.study.verdicts import share
from subsplit.tables.cells import folded, with_room_for_gaps
from subsplit.tables.dataset import Dataset
from subsplit.tables.formats.files import Source, open_table
from subsplit.tables.matching import Matched, match
from subsplit.tables.roles import guess_ids
from subsplit.tables.table import RawTable

MOST_IDS = 3
COMPARED_ROWS = 10_000
LEAST_COMPARED = 20
"""Rows of each subclass, however small its share of a big table."""


@dataclass(frozen=True, eq=False)
class Classified:
    """A file's rows with their results. It holds the file's own text, so it is never shared."""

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
        shown = self.results.filter(["predicted class", NAME_COLUMN, "certainty", "fits"])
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
    first = space.unscaled_points(space.encoded[:1])
    new = space.unscaled_points(space.encoder.encode(X))
    return space.points[0] + (new - first) / _units(space)


def _units(space: Space) -> np.ndarray:
    """How far each column moves as measured, when its point moves by 1."""
    before = np.ptp(space.unscaled_points(space.encoded), axis=0)
    after = np.ptp(space.points, axis=0)
    return np.divide(before, after, out=np.full_like(after, np.inf), where=after > 0)


@task("Looking for stray rows")
def _fits(space: Space, split: Split, X: pd.DataFrame) -> np.ndarray:
    return outliers.remoteness(space, split, _as_points(space, X)) <= outliers.FAR


@task("Learning the clusters")
def _learn(space: Space, made: Split, split: Split, cases: np.ndarray) -> tuple[Placer, float]:
    """Noise is no cluster. Rows that were moved out of it count as one that was made."""
    rows = np.flatnonzero(~split.is_noise)
    now = split.subclasses
    first = np.where(made.is_noise, len(made.names) + now, made.subclasses)
    units = np.nan_to_num(_units(space), posinf=0)
    return best_placer(space.points[rows], units, first[rows], now[rows], cases[rows])


def placer(study: BaseStudy) -> tuple[Placer, float]:
    """What puts new rows into the clusters in view, and its held-out agreement with them."""
    if study.data.has_classes:
        raise DataError("This table has classes, so its held-out accuracy is in `scores`.")
    if not len(study.split().clusters):
        raise DataError("Every row is noise, so there is no cluster to put new rows into.")
    job = _learn(study.space(), study.edited.original, study.split(), case_codes(study))
    return study.runner.get(job)


def trust(study: BaseStudy) -> str:
    agreement = share(placer(study)[1])
    return f"Held out as if they were new, {agreement} of your rows get their own cluster back."


@task("Placing")
def _place(space: Space, learned: Placer, X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return learned.place(_as_points(space, X))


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
    results = (_classes if study.data.has_classes else _clusters)(study, matched.X)
    fits = study.runner.get(_fits(study.space(), study.split(), matched.X))
    if matched.is_blank.any():
        results = with_room_for_gaps(results[~matched.is_blank]).reindex(results.index)
        if study.data.has_classes:
            results["why no class"] = matched.is_blank.map({True: "every feature is missing"})
    return Classified(matched, results.assign(fits=fits & ~matched.is_blank), id_column(study.data))


def _classes(study: BaseStudy, X: pd.DataFrame) -> pd.DataFrame:
    results = study.runner.get(_classify(study.data, fitted_model(study), X))
    split = study.split()
    classes = results["predicted class"]
    nearest = study.runner.get(nearest_subclasses(study.space(), split, X, classes))
    results = results.assign(**{NAME_COLUMN: np.array(split.names)[nearest]})  # Never shared.
    results.insert(2, "subclass", list(map(subclass_name, classes, split.numbers[nearest])))
    results.insert(3, "subclass from version", study.view if isinstance(study.view, int) else None)
    return results


def _clusters(study: BaseStudy, X: pd.DataFrame) -> pd.DataFrame:
    clusters, certainty = study.runner.get(_place(study.space(), placer(study)[0], X))
    names = np.array(study.split().names)[clusters]
    return pd.DataFrame({NAME_COLUMN: names, "certainty": certainty.round(4)}, X.index)


def read_and_classify(
    study: BaseStudy, new: Source | pd.DataFrame, member: str | None
) -> Classified:
    features = frozenset(map(str, study.data.X))
    return classify(study, open_table(new, member=member, header=features))


def predict(study: BaseStudy, new: Source | pd.DataFrame, member: str | None) -> pd.DataFrame:
    """The command's table, but a DataFrame keeps its own values and index."""
    classified = read_and_classify(study, new, member)
    if isinstance(new, pd.DataFrame):
        results = classified.results.set_axis(classified.matched.new.file_rows)
        if len(results) < len(new):
            results = with_room_for_gaps(results).reindex(range(len(new)))
        columns: dict[str, object] = {name: each.array for name, each in results.items()}
        table = beside(new, columns, np.arange(len(new)) + 1)
    else:
        table = classified.table()
    if not study.data.has_classes:
        table = table.iloc[:, 1:]
    table.attrs["notes"] = classified.matched.notes
    return table
