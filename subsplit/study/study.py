"""A study, as a notebook meets it: the ways to make one, and what the manual shows of it."""

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from subsplit.core.encoding import as_table
from subsplit.core.errors import DataError, counted, quoted, require_choice, require_whole
from subsplit.core.folds import encode_cases
from subsplit.core.sampling import draw_seed
from subsplit.core.stretches import cases_or_stretches
from subsplit.core.subclasses import count_versions
from subsplit.core.voting import RULES
from subsplit.study import new_rows, saved, summary, suspects, views, weak_spots
from subsplit.study.base import BaseStudy
from subsplit.study.checking import Check
from subsplit.study.edits import Assign, Merge, Rename
from subsplit.study.fields import specs
from subsplit.study.outcomes import outcomes
from subsplit.study.setup import AUTO, Setup
from subsplit.study.tasks import Runner
from subsplit.study.verdicts import Verdict
from subsplit.tables.clusters import read_clusters
from subsplit.tables.dataset import Dataset, one_class
from subsplit.tables.formats.files import Source
from subsplit.tables.patterns import unused_name

OTHER_NAMES = {"versions": "n_versions", "vote": "voting", "seed": "random_state"}
"""The settings that `explore` calls as `SubclassClassifier` does. `k` and `mix` are one there."""


class _DefaultK(int):
    """As an object of its own, it tells a k that was left out from the same k given."""


class _DefaultView(str):
    """Likewise for the view."""


DEFAULT_K = _DefaultK(3)
DEFAULT_VIEW = _DefaultView(views.BEST)


class Study(BaseStudy):
    """A data set under a set-up. Each result is worked out when it is first asked for, and kept.

    Make one with `explore` or `open_study`. An edit returns a new study, and leaves this one as
    it was. `data` and the members that are defined here stay compatible; the others are internal.
    """

    def __repr__(self) -> str:
        return f"<Study of {self.data.name}: {len(self.data.y):,} rows, {views.title(self.view)}>"

    @property
    def labels(self) -> pd.Series:
        """Each row's subclass, by name."""
        split = self.split()
        return pd.Series(
            np.array(split.names)[split.subclasses], self.data.y.index, name="subclass"
        )

    def rename(self, old: str, new: str) -> Self:
        return self.edit(Rename(old, new))

    def merge(self, names: Sequence[str]) -> Self:
        """Merge subclasses of one class. The result has the first name."""
        return self.edit(Merge((names,) if isinstance(names, str) else tuple(names)))

    def assign(self, rows: Any, name: str) -> Self:
        """Move rows of one class, given by their index labels, into an old or a new subclass."""
        index = self.data.y.index
        wanted = pd.Index(list(rows) if is_list_like(rows) else [rows])
        if wanted.dtype == bool:
            raise DataError("rows must be index labels. For a mask, pass data.X.index[mask].")
        if len(strangers := wanted.difference(index)):
            raise DataError(f"No row has the index label {quoted(strangers)}.")
        return self.edit(Assign(tuple(np.flatnonzero(index.isin(wanted)).tolist()), name))

    def check(self) -> Check:
        """Whether the subclasses in view are real, and what to merge or split within each class."""
        split = self.split()
        titles = tuple(self.data.class_titles) if self.data.has_classes else ()
        notes = tuple(self.view_notes()) if self.view == views.CLUSTERING else ()
        found = None if self.data.outcome is None else outcomes(self)
        return Check(list(split.names), split, self.findings(), self, None, titles, notes, found)

    @property
    def outcomes(self) -> pd.DataFrame:
        """The data's `outcome` in each subclass: `rows`, and a mean or rate with its interval."""
        return outcomes(self).table

    def predict(self, new: Source | pd.DataFrame, *, member: str | None = None) -> pd.DataFrame:
        """Give each new row a `subclass name`, a `certainty`, and whether it `fits` any subclass.

        `new` and `member` are as in `read_table`. With classes, the columns of `subsplit predict`
        come too. What was assumed in reading the rows is in the result's `attrs["notes"]`.
        """
        return new_rows.predict(self, new, member)

    @property
    def agreement(self) -> float:
        """Without classes: how often `predict` gives a held-out row its own cluster."""
        return new_rows.placer(self)[1]

    def undo(self) -> Self:
        """Take back the last edit of this view."""
        return replace(self, kept={**self.kept, self.origin: self.edited.undone()})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table, the set-up, the subclasses and the map to a file for `open_study`."""
        saved.save(self, path)

    def verdict(self) -> Verdict:
        """Whether the chosen scheme beats its rival: by default, its own learner alone."""
        return self.judging.verdict()

    @property
    def scores(self) -> pd.Series:
        """The held-out score of the chosen scheme and its rivals, by the set-up's measure."""
        models = self.judging.models
        result = self.judging.compare([*models.main, models.rival])
        scores = {name: result.score(name, self.setup.metric) for name in result.entries}
        return pd.Series(scores, name=self.setup.metric)

    @property
    def cautions(self) -> list[str]:
        """Why the scores may be too good: a column that gives the label away, or copied rows.

        It also says if rows made by SMOTE were left out of them.
        """
        return [*map(str, self.judging.cautions()), *self.judging.synthetic_notes]

    def describe(self) -> pd.DataFrame:
        """Each subclass's class, rows, rule and, with texts, keywords, by name. No tree grows."""
        return summary.subclass_table(self)

    @property
    def subclasses(self) -> pd.DataFrame:
        """The table of `describe` and, with a label, each subclass's held-out accuracy."""
        if not self.data.has_classes:
            return self.describe()
        return self.describe().assign(accuracy=summary.held_out_accuracy(self))

    @property
    def suspects(self) -> pd.DataFrame:
        """The rows worth a second look, worst first: `reason`, `score`, `id`, `nearest`..."""
        return suspects.table(self)

    @property
    def weak_spots(self) -> pd.DataFrame:
        """The accuracy of the data's `predictions` in subclasses and found groups, worst first."""
        return weak_spots.table(self)


def open_study(path: Source) -> Study:
    """Open a file from `Study.save`, or from the dashboard. It may also be given as bytes.

    The subclasses and the map are used as they were stored. Accuracy is measured afresh.
    """
    return Study(**saved.read(path))


def explore(
    data: Dataset,
    *,
    n_subclusters: Any = DEFAULT_K,
    n_versions: int = 5,
    voting: str = "weighted",
    random_state: Any = 0,
    view: str | int = DEFAULT_VIEW,
    n_jobs: int | None = None,
    **settings: Any,
) -> Study:
    """Return a study of the data. Each part of it is computed when it is first asked for.

    `n_subclusters` is one k, `{class: k}`, "auto", or a list with one k for each version. `view` is
    "best" (the tightest of many k-means starts), "found", "second", "guess", or a version from 1.
    If no view is given, data with the user's own clusters opens on "clustering", and data with an
    embedding opens on "guess", unless `n_subclusters` is given.
    `settings` are named as in the dashboard's links: `scale`, `learner`, `folds`, `metric`...

    Examples
    --------
    >>> from subsplit import load_sample
    >>> study = explore(load_sample("haberman"), n_subclusters=2)
    >>> study.labels.nunique()
    4
    """
    if not isinstance(data, Dataset):
        raise DataError("explore needs a Dataset. Make one with read_table(table, label=...).")
    n_versions = count_versions(n_subclusters, n_versions, default=5)
    require_choice("voting", voting, RULES)
    known = [name for name in specs(Setup) if name not in ("k", "mix", *OTHER_NAMES)]
    if unknown := [name for name in settings if name not in known]:
        raise DataError(f"explore has no setting “{unknown[0]}”. It has {quoted(known, 99)}.")
    if view is DEFAULT_VIEW:
        view = views.usual(data, k_was_chosen=n_subclusters is not DEFAULT_K)
    splitting = _k_or_mix(n_subclusters, data.classes)
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise DataError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}.")
    seed = draw_seed(random_state)
    setup = Setup(versions=n_versions, vote=voting, seed=seed, **splitting, **settings)
    setup.check_copies()
    view = int(view) if isinstance(view, Integral) else view
    views.check(view, setup, data)
    return Study(data, setup, view, Runner(n_jobs))


def check_clustering(
    X: Any, labels: Any, *, scale: bool = True, groups: Any = None, random_state: Any = None
) -> Check:
    """Grade a clustering, and say which clusters to merge and which to split.

    `labels` has each row's cluster. A label of -1, or a missing one, is noise. `groups` says which
    rows count once, as in `find_subclasses`.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(300, 2))
    >>> X[:100] += 10
    >>> labels = np.select([X[:, 0] > 5, X[:, 0] > 0], ["A", "B"], "C")
    >>> check = check_clustering(X, labels, random_state=0)
    >>> check.merges, check.advised_k
    ([('B', 'C')], 2)
    """
    table = pd.DataFrame(as_table(X)).reset_index(drop=True)
    if len(read_clusters(labels)[1]) != len(table):
        n_rows = counted(len(table), "row")
        raise DataError(f"There are {n_rows} but {counted(len(labels), 'label')}.")
    given = pd.Series(labels).to_numpy(object)
    name = unused_name("cluster", list(table))
    y = one_class(table)
    cases, _ = cases_or_stretches(table, y, groups)
    cases = None if cases is None else pd.Series(encode_cases(cases, len(table)))
    data = Dataset(table, y, extra=pd.DataFrame({name: given}), groups=cases, clustering=name)
    setup = Setup(scale=bool(scale), seed=draw_seed(random_state), copies_apart=groups is False)
    check = Study(data, setup, views.CLUSTERING).check()
    first_rows = np.unique(check.split.subclasses, return_index=True)[1]
    return replace(check, names=given[first_rows].tolist(), given=given)


def _k_or_mix(n_subclusters: Any, classes: Sequence[Hashable]) -> dict[str, Any]:
    if isinstance(n_subclusters, str) and n_subclusters == "auto":
        return {"k": AUTO}
    field = "k"
    ks = [n_subclusters]
    if isinstance(n_subclusters, list | tuple):
        field = "mix"
        ks = list(n_subclusters)
    elif isinstance(n_subclusters, Mapping):
        if strangers := [name for name in n_subclusters if name not in classes]:
            raise DataError(
                f"n_subclusters names {quoted(strangers)}, but the classes are {quoted(classes)}."
            )
        ks = [n_subclusters.get(name, 1) for name in classes]
    for k in ks:
        require_whole("n_subclusters", k, 1)
    return {field: tuple(map(int, ks))}
