"""The rows that are worth a second look, worst first.

The tasks give only numbers and positions, which visitors may share. Ids are joined afterwards.
"""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from subsplit.audit import label_noise, outliers
from subsplit.core.encoding import Space
from subsplit.core.errors import counted, quoted
from subsplit.core.progress import Progress, silent
from subsplit.study.base import BaseStudy
from subsplit.study.tasks import task
from subsplit.study.verdicts import Verdict
from subsplit.tables.dataset import Dataset
from subsplit.tables.patterns import ID_WORDS, words

MISLABELLED = "probably mislabelled"
FAR = "far from every subclass"
COPY = "copy with another label"
FAR_SCORES = "A far row scores 0.5 at twice the usual distance from a subclass, 0.9 at ten times."
N_NEAREST = 3
WITH_NEAREST = 2_000
"""Only so many suspects get their nearest rows, since each is compared with every row."""
MOST_VOTES = 5_000_000
"""Rows × classes. A bigger table is voted on in a sample."""
MOST_SHOWN = 500
"""On a page or a map."""
MUDDLED = 0.15
"""If the vote goes against this share of the labels, most of those rows are hard, not wrong."""
_remoteness = task("Looking for stray rows")(outliers.remoteness)
_nearest_rows = task("Finding the nearest rows")(outliers.nearest_rows)


def table(study: BaseStudy) -> pd.DataFrame:
    data = study.data
    space = study.space()
    n_rows = len(data.y)
    own_share = np.full(n_rows, np.nan)
    winners = space.codes.copy()
    if data.has_classes:
        votes = held_out_votes(study)
        own_share[votes.rows] = votes.own_share
        winners[votes.rows] = votes.winners
    outvoted = (winners != space.codes) & _speaks_against(own_share, space.codes)
    remoteness = study.runner.get(_remoteness(space, study.split()))
    clashes = study.runner.get(_clashes(data, space))
    far = remoteness > outliers.FAR
    copied = np.isin(np.arange(n_rows), list(clashes))

    scores = np.where(outvoted | copied, np.nan_to_num(1 - own_share), 0.0)
    scores[far] = np.maximum(scores[far], 1 - 1 / remoteness[far])
    rows = np.flatnonzero(outvoted | far | copied)
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    columns = {
        "reason": np.select([copied[rows], far[rows]], [COPY, FAR], MISLABELLED),
        "score": scores[rows],
        "id": _ids(data).iloc[rows].array,
        "class": space.classes[space.codes[rows]],
        "voted": np.where(np.isnan(own_share[rows]), None, space.classes[winners[rows]]),
        "nearest": _nearest(study, rows, clashes),
    }
    return pd.DataFrame(columns, index=data.X.index[rows])


def _speaks_against(own_share: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Whether a row's features halve the odds of its label. Being rare is no reason."""
    common = np.bincount(codes)[codes] / len(codes)
    return own_share * (1 - common) < common * (1 - own_share) / 2


def positions(data: Dataset, labels: Iterable[Hashable]) -> np.ndarray:
    return data.X.index.get_indexer(list(labels))


def id_column(data: Dataset) -> str | None:
    """The column set aside that names the rows: one with no value twice, or one called an id."""
    other_roles = (data.predictions, data.text, data.clustering, data.outcome)
    names = [name for name in data.extra if name not in other_roles]
    like_ids = [name for name in names if ID_WORDS.intersection(words(str(name)))]
    names = like_ids + [name for name in names if data.extra[name].dtype.kind in "iuO"]
    for name in names:
        filled = data.extra[name].dropna()
        if filled.is_unique and len(filled) > len(data.y) / 2:
            return name
    if data.groups is not None and data.groups.name in names:
        return data.groups.name
    return next((name for name in names if "id" in words(str(name))), None)


def _ids(data: Dataset) -> pd.Series:
    """Each row's id, or without one its row number, from 1."""
    if (name := id_column(data)) is not None:
        return data.extra[name]
    return data.row_numbers if data.X.index.dtype.kind in "iu" else data.X.index.to_series()


def held_out_votes(study: BaseStudy) -> label_noise.Opinion:
    data = study.data
    n_rows, width = study.space().encoded.shape
    n_jobs = study.runner.jobs_for(min(n_rows, label_noise.TRAINING_ROWS) * width)
    rows = study.judging.sample(MOST_VOTES // len(data.classes))
    job = _vote(data, rows, study.judging.cases, study.setup.seed, n_jobs)
    seconds = partial(label_noise.seconds, n_rows, width, len(data.classes))
    return study.runner.get(job.with_hints(seconds=seconds, cells=n_rows * width))


@task("Checking every label")
def _vote(
    data: Dataset,
    rows: np.ndarray,
    cases: np.ndarray | None,
    seed: int,
    n_jobs: int | None,
    progress: Progress = silent,
) -> label_noise.Opinion:
    if len(rows) < len(data.y):
        data = data.take(rows)
    cases = None if cases is None else cases[rows]
    opinion = label_noise.second_opinion(data.X, data.y, cases, seed, n_jobs, progress)
    return replace(opinion, rows=rows)


@task("Looking for copies")
def _clashes(data: Dataset, space: Space) -> dict[int, int]:
    return outliers.clashes(data.X, space.codes)


def _nearest(study: BaseStudy, rows: np.ndarray, copies: dict[int, int]) -> np.ndarray:
    """Each suspect's nearest rows, as a tuple of index labels. A clashing copy comes first."""
    first = np.sort(rows[:WITH_NEAREST])
    found = study.runner.get(_nearest_rows(study.space(), first, N_NEAREST))
    neighbours = dict(zip(first.tolist(), found.tolist(), strict=True))
    labels = study.data.X.index.tolist()
    nearest = np.empty(len(rows), dtype=object)
    for at, row in enumerate(rows.tolist()):
        others = neighbours.get(row, [])
        if row in copies:
            others = list(dict.fromkeys([copies[row], *others]))[:N_NEAREST]
        nearest[at] = tuple(labels[other] for other in others)
    return nearest


def for_people(data: Dataset, found: pd.DataFrame) -> pd.DataFrame:
    """Some suspects as a page or a file shows them: rows count from 1, and neighbours are words."""
    near = pd.Index([label for labels in found["nearest"] for label in labels]).unique()
    described = data.row_numbers.loc[near].astype(str)
    shown = found[["id", "class", "voted", "score", "reason"]].round({"score": 4})
    if data.has_classes:
        described += " (" + data.y.loc[near].astype(str) + ")"
    else:
        shown = shown.drop(columns=["class", "voted"])
    shown["nearest rows"] = [
        ", ".join(described.loc[at] for at in labels) for labels in found["nearest"]
    ]
    if id_column(data) is None:
        shown = shown.drop(columns="id")
    if data.text is not None:
        shown["text"] = data.extra.loc[found.index, data.text]
    shown.insert(0, "row", data.row_numbers.loc[found.index].to_numpy())
    return shown.reset_index(drop=True)


def verdict(study: BaseStudy, found: pd.DataFrame) -> Verdict:
    n_rows = len(study.data.y)
    if found.empty:
        return Verdict("unclear", f"None of the {n_rows:,} rows stands out.", _trust(study))
    counts = found["reason"].value_counts()
    parts = [f"{counts[reason]:,} {reason}" for reason in (MISLABELLED, FAR) if reason in counts]
    if COPY in counts:
        copied = "copy" if counts[COPY] == 1 else "copies"
        parts.append(f"{counts[COPY]:,} {copied} with another label")
    are = "is" if len(found) == 1 else "are"
    headline = f"{len(found):,} of {n_rows:,} rows {are} worth a second look."
    return Verdict("unclear", headline, f"By reason: {', '.join(parts)}. {_trust(study)}")


def _trust(study: BaseStudy) -> str:
    """Say how far the vote can be believed on this table."""
    if not study.data.has_classes:
        return ""
    votes = held_out_votes(study)
    space = study.space()
    voted = ~np.isnan(votes.own_share)
    codes = space.codes[votes.rows][voted]
    missed = pd.Series(votes.winners[voted] != codes)
    if missed.mean() > MUDDLED:
        return (
            f"The held-out vote disagrees with {missed.mean():.0%} of all labels, so it cannot "
            "always tell a wrong label from a row that is hard to classify."
        )
    agrees = f"The held-out vote agrees with {1 - missed.mean():.1%} of all labels"
    by_class = missed.groupby(codes).mean()
    if len(hard := space.classes[by_class.index[by_class > 0.5]]):
        return f"{agrees}, but misses most of {quoted(hard, 3)}, whose rows may only be hard."
    return f"{agrees}."


def notes(study: BaseStudy, found: pd.DataFrame) -> list[str]:
    """How the list was made, and what it leaves out."""
    data = study.data
    if not data.has_classes:
        return [FAR_SCORES]
    votes = held_out_votes(study)
    lines = [
        "The score is the share of the vote against the label, from several learners that never "
        f"saw the row ({votes.n_folds} folds). {FAR_SCORES} A rightly labelled row that "
        "resembles another class is listed too, so look before you relabel."
    ]
    if data.groups is not None:
        lines.append(f"Rows with the same “{data.groups.name or 'group'}” share a fold.")
    lines += study.judging.copies_notes + study.judging.synthetic_notes
    if len(votes.rows) < len(study.judging.real):
        lines.append(f"Only a sample of {counted(len(votes.rows), 'row')} was voted on.")
    alone = data.y.iloc[votes.rows[np.isnan(votes.own_share)]].unique()
    if len(alone):
        lines.append(f"Too rare to be both learned and held out, so not voted on: {quoted(alone)}.")
    if len(found) > WITH_NEAREST:
        lines.append(f"Nearest rows are given for the first {WITH_NEAREST:,}.")
    return lines
