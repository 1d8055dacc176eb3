"""A study at a glance: what the map shows, the scores, and a line for each subclass."""

import numpy as np
import pandas as pd

from subsplit.core.errors import counted, quoted
from subsplit.groups.profiles import Profile, flag_gaps, unmeasured_cells
from subsplit.study import texts, views
from subsplit.study.base import BaseStudy
from subsplit.study.checking import Check
from subsplit.study.tasks import task
from subsplit.study.verdicts import Verdict
from subsplit.tables.dataset import Dataset
from subsplit.tables.vectors import vector_names

SHORT_TITLES = 40
MOST_IDS = 2
MOST_COLUMNS = 8


def held_out_accuracy(study: BaseStudy) -> np.ndarray:
    """The chosen scheme's accuracy in each subclass, or NaN where no row was cross-validated.

    The subclasses only sort the results. No model was trained on them.
    """
    split = study.split()
    chosen = study.judging.models.chosen
    right = study.judging.compare([chosen]).right(chosen.name).mean(axis=0)
    labels = split.subclasses[study.judging.rows]
    return pd.Series(right).groupby(labels).mean().reindex(range(len(split.names))).to_numpy()


def worst(accuracy: np.ndarray) -> int | None:
    """The subclass with the lowest accuracy, unless all are equal."""
    if np.nanmin(accuracy) == np.nanmax(accuracy):
        return None
    return int(np.nanargmin(accuracy))


def subclass_table(study: BaseStudy) -> pd.DataFrame:
    """A line for each subclass, and one without a rule for noise. It needs no classifier."""
    split = study.split()
    profiles = {at: study.profile(at) for at in split.clusters.tolist()}
    columns = {"class": study.space().classes[split.parents], "rows": split.sizes}
    for name, of_noise in (("rule", ""), ("coverage", np.nan), ("precision", np.nan)):
        columns[name] = [
            getattr(profiles.get(at), name, of_noise) for at in range(len(split.names))
        ]
    if study.data.text is not None:
        columns["keywords"] = texts.keywords(study)
    return pd.DataFrame(columns, index=pd.Index(split.names, name="subclass"))


def checked_clusters(study: BaseStudy, check: Check) -> pd.DataFrame:
    """A line for each cluster, as a reader sees it. Nothing in it needs resampling."""
    split = study.split()
    keywords = texts.keywords(study)
    lines = {}
    for at in split.clusters.tolist():
        pair = check.closest_pair(at)
        lines[split.names[at]] = {
            "rows": f"{split.sizes[at]:,}",
            "closest": split.names[pair.first + pair.second - at] if pair else "",
            "valley to it": pair.valley if pair else "",
            "rule": keywords[at] or study.profile(at).rule,
            "advice": check.advice_on(at),
        }
    table = pd.DataFrame(lines.values(), pd.Index(lines, name=check.noun)).replace("", "–")
    if check.outcomes:
        table.insert(1, check.outcomes.title, check.outcomes.in_words())
    return table


def columns_used(data: Dataset) -> str:
    """Say which columns the clusters are made from, and checked in."""
    used = vector_names(list(map(str, data.cluster_on or data.embedding or data.X)))
    return f"The check used {counted(len(used), 'column')}: {quoted(used, MOST_COLUMNS)}."


def typical_rows(study: BaseStudy, profile: Profile, n_features: int) -> pd.DataFrame:
    """A profile's typical rows, with their text, their ids and the features that matter most."""
    data = study.data
    columns = {str(feature): feature.column for feature in study.space().encoder.features}
    telling = {columns[feature] for feature in profile.distinct_effects["feature"].head(n_features)}
    part = data.take(profile.typical)
    own_words = sorted(part.extra, key=lambda name: name != data.text)[:MOST_IDS]
    features = [name for name in part.X if str(name) in telling]
    table = pd.concat([part.extra[own_words], part.X[features]], axis=1).astype(object)
    names = [f"row {number}" for number in data.row_numbers.iloc[profile.typical]]
    return table.where(table.notna(), "?").set_axis(names)


def opening(study: BaseStudy, pictures: bool = True) -> Verdict:
    """Say what the map shows. `pictures` says whether to explain those of a table of pixels."""
    titles = study.data.class_titles
    n_subclasses = len(study.split().clusters)
    headline = f"{study.data.name}: {len(titles)} classes, split into {n_subclasses} subclasses."
    if n_subclasses == len(titles):
        headline = f"{study.data.name}: {len(titles)} classes, each left whole."
    labels = f"The labels name only {len(titles)} classes."
    if len(titles) == 2 and len("".join(titles)) <= SHORT_TITLES:
        labels = f"The labels say only “{titles[0]}” or “{titles[1]}”."
    maker = "k-means" if study.view == views.BEST else "A search for real groups"
    if isinstance(study.view, int):
        maker = f"Version {study.view}'s {views.CLUSTERER_NAMES[study.setup.clusterer]}"
    if study.view == views.GUESS:
        return _opening_of_a_guess(study)
    if not study.data.has_classes:
        return _opening_without_classes(study, maker)
    how = f"{maker} looked inside each class"
    if study.view == views.SECOND and study.found().runner_up is not None:
        headline = f"{headline[:-1]}, by the second answer."
    shown = "each point is a row"
    if pictures and study.data.image:
        shown = "each picture is a subclass's average"
    return Verdict("unclear", headline, f"{labels} {how}, and {shown}.")


def _opening_of_a_guess(study: BaseStudy) -> Verdict:
    data = study.data
    parts = counted(len(study.split().clusters), data.noun)
    grades = zip(data.class_titles, study.found().grades.values(), strict=True)
    guessed = [title for title, grade in grades if grade == "none"]
    detail = "Every class shows groups, so these are the found groups."
    if guessed:
        where = f" in {quoted(guessed, 3)}" if data.has_classes else ""
        detail = f"There is no sign of groups{where}, so these may be slices of one cloud."
    return Verdict("unclear", f"{data.name}: a best guess at {parts}.", detail)


def _opening_without_classes(study: BaseStudy, maker: str) -> Verdict:
    data = study.data
    split = study.split()
    groups = counted(len(split.clusters), "cluster")
    headline = f"{data.name}: {counted(len(data.y), 'row')}, in {groups}."
    how = f"No label is used. {maker} looked at all the rows"
    if study.view == views.CLUSTERING:
        how = f"They come from “{data.clustering}”"
    return Verdict("unclear", headline, f"{how}, and each point is a row.")


@task()
def _unmeasured(data: Dataset) -> dict[str, tuple[str, np.ndarray]]:
    return unmeasured_cells(data.X)


def gap_flags(study: BaseStudy) -> dict[int, str]:
    return flag_gaps(study.runner.get(_unmeasured(study.data)), study.space(), study.split())
