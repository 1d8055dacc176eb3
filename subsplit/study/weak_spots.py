"""Where the user's own model fails: its accuracy in each subclass in view, and each found group.

The predictions are the user's own text, so nothing here is a task, which visitors would share.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from subsplit.audit.slices import accuracy_in_slices
from subsplit.core.errors import DataError, counted
from subsplit.core.kmeans import overlaps
from subsplit.study import summary, texts, views
from subsplit.study.base import BaseStudy
from subsplit.study.edits import Edited
from subsplit.study.outcomes import case_codes, interval_notes
from subsplit.study.verdicts import Verdict, share
from subsplit.tables.cells import with_counts
from subsplit.tables.dataset import Dataset


def _with_found(study: BaseStudy) -> list[BaseStudy]:
    """The study, and its view of the found groups: a model often fails on one of those."""
    found = replace(study, view=views.FOUND)
    names = tuple(f"{name} (found group)" for name in found.split().names)
    renamed = Edited(replace(found.split(), names=names))
    return [study, replace(found, kept={found.origin: renamed})]


def hints(study: BaseStudy) -> dict[str, str]:
    """The keywords to show beside each name in `accuracy_table`."""
    in_view, found = _with_found(study)
    names = in_view.split().names + found.split().names
    return dict(zip(names, texts.hints(in_view) + texts.hints(found), strict=True))


def _locate(study: BaseStudy, name: str) -> tuple[BaseStudy, int]:
    """Find a line of `accuracy_table`: the view that has it, and its position there."""
    view = next(each for each in _with_found(study) if name in each.split().names)
    return view, view.split().position(name)


def accuracy_table(study: BaseStudy) -> pd.DataFrame:
    """A line for each subclass in view, and for each found group that is not `in view`."""
    data = study.data
    outcomes = mistakes(data)
    answered = (outcomes >= 0) & np.isin(np.arange(len(outcomes)), study.judging.real)
    if not answered.any():
        raise DataError(f"“{data.predictions}” has no prediction for any of these rows.")
    answers = data.predicted().to_numpy()[answered]
    right = outcomes[answered] == 0
    cases = case_codes(study)
    in_view, found = (view.split() for view in _with_found(study))
    shared = overlaps(found.subclasses, in_view.subclasses)
    is_in_view = ((shared == found.sizes[:, None]) & (shared == in_view.sizes)).any(axis=1)
    is_new = ~is_in_view & (np.bincount(found.parents)[found.parents] > 1)
    n_tried = len(np.unique(in_view.subclasses[answered])) + int(is_new.sum())
    tables = []
    for split in (in_view, found):
        subclasses = split.subclasses[answered]
        part = accuracy_in_slices(right, subclasses, split.parents, cases[answered], n_tried)
        part = part.reindex(range(len(split.names)))
        part[["rows", "wrong"]] = part[["rows", "wrong"]].fillna(0).astype(int)
        part["clearly worse"] = part["clearly worse"].eq(True)
        part.insert(0, "class", study.space().classes[split.parents])
        errors = pd.Series(answers[~right], dtype=object).astype(str).groupby(subclasses[~right])
        part["usual mistake"] = errors.agg(lambda said: said.value_counts().idxmax())
        part["usual mistake"] = part["usual mistake"].astype(object).fillna("")
        part["in view"] = split is in_view
        tables.append(part.set_axis(pd.Index(split.names, name="subclass")))
    both = pd.concat([tables[0], tables[1][is_new]])
    return both.sort_values(["accuracy", "high"], kind="stable")


def table(study: BaseStudy) -> pd.DataFrame:
    """The lines of `accuracy_table`, with what describes each."""
    figures = accuracy_table(study)
    listed = [study] if figures["in view"].all() else _with_found(study)
    described = pd.concat(map(summary.subclass_table, listed))
    return figures.join(described.drop(columns=["class", "rows"]))


def overall(found: pd.DataFrame) -> float:
    """The accuracy on all rows that have a prediction."""
    found = found[found["in view"]]
    return float(1 - found["wrong"].sum() / found["rows"].sum())


def mistakes(data: Dataset) -> np.ndarray:
    """For each row, 1 if the model is wrong, 0 if it is right, and -1 if it has no prediction."""
    predicted = data.predicted().to_numpy()
    answered = pd.notna(predicted)
    outcomes = np.full(len(predicted), -1)
    outcomes[answered] = predicted[answered] != data.y.to_numpy(dtype=object)[answered]
    return outcomes


def wrong_rows(study: BaseStudy, name: str) -> np.ndarray:
    """The positions of the rows of one subclass that the model got wrong."""
    view, at = _locate(study, name)
    return np.flatnonzero((view.split().subclasses == at) & (mistakes(study.data) == 1))


def verdict(study: BaseStudy) -> Verdict:
    """Name the worst subclass that is clearly worse than the rest, or say that there is none."""
    found = accuracy_table(study)
    found = found[found["rows"] > 0]
    model = f"“{study.data.predictions}”"
    n_rows = int(found.loc[found["in view"], "rows"].sum())
    if not found["wrong"].any():
        return Verdict("good", f"{model} is right on all {n_rows:,} rows that it predicts.")
    in_all = f"{model} is right on {overall(found):.1%} of {counted(n_rows, 'row')}."
    if len(found) == 1:
        return Verdict("unclear", in_all, f"They are all in “{found.index[0]}”.")

    weak = found[found["clearly worse"]]
    line = (weak if len(weak) else found).iloc[0]
    of_class = found["class"] == line["class"]
    is_whole = line["rows"] == found.loc[found["in view"] & of_class, "rows"].sum()
    rest = f"{share(line['rest'])} on {'the other rows' if is_whole else 'the rest of its class'}"
    interval = (
        f"95% interval {share(line['low'])} to {share(line['high'])}, "
        f"allowing for the worst of {len(found)}"
    )
    if weak.empty:
        detail = (
            f"{in_all} Its lowest is {share(line['accuracy'])}, on “{line.name}” ({interval}), "
            f"against {rest}."
        )
        headline = "No subclass is clearly harder for your model than the rest of its class."
        return Verdict("unclear", headline, detail)

    view, at = _locate(study, line.name)
    weakest = texts.title(f"“{line.name}”", texts.hints(view)[at])
    headline = f"Your model is right on {share(line['accuracy'])} of {weakest}, against {rest}."
    details = [f"That is {line['rows'] - line['wrong']:,} of {line['rows']:,} rows ({interval})."]
    profile = view.profile(at)
    if profile.rule:
        fit = f"coverage {share(profile.coverage)}, precision {share(profile.precision)}"
        details.append(f"Their rule: {profile.rule} ({fit}).")
    if len(weak) > 1:
        details.append(f"It is clearly weak on {counted(len(weak) - 1, 'other subclass')} too.")
    if line.name != found.index[0]:
        details.append(f"“{found.index[0]}” is no better, but that could be luck.")
    return Verdict("bad", headline, " ".join([*details, in_all]))


def notes(study: BaseStudy) -> list[str]:
    """What was left out, what was counted as wrong, and what the intervals assume."""
    data = study.data
    lines = []
    predicted = data.predicted()
    if n_gaps := int(predicted.isna().sum()):
        lines.append(f"Left out for having no prediction: {counted(n_gaps, 'row')}.")
    if len(strangers := predicted[~predicted.isin(data.classes)].dropna()):
        lines.append(f"Counted as wrong for being no class: {with_counts(strangers)}.")
    return lines + interval_notes(study, "being wrong")
