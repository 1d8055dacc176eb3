"""Where the user's own model fails: its accuracy in each subclass in view.

The predictions are the user's own text, so nothing here is a task, which visitors would share.
"""

import numpy as np
import pandas as pd

from subsplit.audit.slices import accuracy_in_slices
from subsplit.core.errors import DataError, counted
from subsplit.study.base import BaseStudy
from subsplit.study.edits import Assign
from subsplit.study.judging import cases
from subsplit.study.verdicts import Verdict, share
from subsplit.tables.cells import with_counts


def accuracy_table(study: BaseStudy) -> pd.DataFrame:
    """The figures of `table`, without the rules, which take longer."""
    data = study.data
    split = study.split()
    predicted = data.predicted()
    answered = predicted.notna().to_numpy()
    if not answered.any():
        raise DataError(f"“{data.predictions}” has no prediction for any of these rows.")
    answers = predicted.to_numpy()[answered]
    subclasses = split.subclasses[answered]
    right = answers == data.y.to_numpy(dtype=object)[answered]
    found = accuracy_in_slices(right, subclasses, split.parents, _cases(study)[answered])

    found = found.reindex(range(len(split.names)))
    found[["rows", "wrong"]] = found[["rows", "wrong"]].fillna(0).astype(int)
    found["clearly worse"] = found["clearly worse"].eq(True)
    found.insert(0, "class", study.space().classes[split.parents])
    mistakes = pd.Series(answers[~right], dtype=object).astype(str).groupby(subclasses[~right])
    found["usual mistake"] = mistakes.agg(lambda said: said.value_counts().idxmax())
    found["usual mistake"] = found["usual mistake"].astype(object).fillna("")
    found.index = pd.Index(split.names, name="subclass")
    return found.sort_values(["accuracy", "high"], kind="stable")


def table(study: BaseStudy) -> pd.DataFrame:
    found = accuracy_table(study)
    profiles = [study.profile(study.split().position(name)) for name in found.index]
    for column in ("rule", "coverage", "precision"):
        found[column] = [getattr(profile, column) for profile in profiles]
    return found


def overall(found: pd.DataFrame) -> float:
    """The accuracy on all rows that have a prediction."""
    return float(1 - found["wrong"].sum() / found["rows"].sum())


def wrong_rows(study: BaseStudy, name: str) -> np.ndarray:
    """The positions of the rows of one subclass that the model got wrong."""
    rows = study.split().rows_of(study.split().position(name))
    predicted = study.data.predicted().iloc[rows].to_numpy()
    answered = pd.notna(predicted)
    truth = study.data.y.iloc[rows].to_numpy(dtype=object)
    return rows[answered][predicted[answered] != truth[answered]]


def verdict(study: BaseStudy) -> Verdict:
    """Name the worst subclass that is clearly worse than the rest, or say that there is none."""
    found = accuracy_table(study)
    found = found[found["rows"] > 0]
    model = f"“{study.data.predictions}”"
    n_rows = int(found["rows"].sum())
    if not found["wrong"].any():
        return Verdict("good", f"{model} is right on all {n_rows:,} rows that it predicts.")
    in_all = f"{model} is right on {overall(found):.1%} of {counted(n_rows, 'row')}."
    if len(found) == 1:
        return Verdict("unclear", in_all, f"They are all in “{found.index[0]}”.")

    weak = found[found["clearly worse"]]
    line = (weak if len(weak) else found).iloc[0]
    is_whole = (found["class"] == line["class"]).sum() == 1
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

    headline = f"Your model is right on {share(line['accuracy'])} of “{line.name}”, against {rest}."
    details = [f"That is {line['rows'] - line['wrong']:,} of {line['rows']:,} rows ({interval})."]
    profile = study.profile(study.split().position(line.name))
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
    if data.groups is not None:
        same = data.groups.name or "group"
        lines.append(f"In the intervals, rows with the same “{same}” count as one case.")
    if study.setup.copies_together:
        lines.append("In the intervals, copies count as one case.")
    if any(isinstance(edit, Assign) for edit in study.edited.edits):
        lines.append("The intervals do not allow for rows that were moved by hand for being wrong.")
    return lines


def _cases(study: BaseStudy) -> np.ndarray:
    """A code for each row. Rows that share one are no independent evidence."""
    groups = cases(study.data, study.setup.copies_together)
    if groups is None:
        return np.arange(len(study.data.y))
    return pd.factorize(groups, use_na_sentinel=False)[0]
