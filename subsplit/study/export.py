"""Tables to take away: results beside the rows of the user's own file."""

import csv
from collections.abc import Mapping

import numpy as np
import pandas as pd

from subsplit.core.comparison import Comparison
from subsplit.core.errors import counted, quoted
from subsplit.core.voting import Ballots
from subsplit.groups.projection import Layout
from subsplit.study.base import BaseStudy
from subsplit.study.own_rows import own_rows
from subsplit.tables.cells import with_room_for_gaps
from subsplit.tables.clusters import NOISE
from subsplit.tables.dataset import Dataset
from subsplit.tables.patterns import unused_name

FORMULA = "[\x00- \x85\xa0\u2000-\u200a\u202f\u3000]*[-+=@]"
"""A sign, after any kind of space."""
SIGNED_NUMBER = r"\s*[-+][$€£¥₹]?[\d., ]*\d\.?(?:[eE][-+]?\d+)? ?[%$€£¥₹]?\s*"
"""Begins like a formula, but is none."""
GUARD = (
    "Text that begins like a formula gets an apostrophe in front, so that no spreadsheet runs it"
)
NAME_COLUMN = "subclass name"


def subclass_name(of_class: object, number: int) -> str:
    """The released spelling, which downloads keep. Pages use `subclass_title`."""
    return f"{of_class} · {number}"


def to_csv(table: pd.DataFrame, separator: str = ",") -> bytes:
    """Write a CSV for a spreadsheet. Text that begins like a formula gets an apostrophe first."""
    names = pd.Series(table.columns, dtype="str")
    guarded = table.set_axis(names.mask(_are_formulas(names), "'" + names), axis=1)
    for at, (_, column) in enumerate(table.items()):
        if (formulas := _are_formulas(column)).any():
            guarded.isetitem(at, column.astype(object).mask(formulas, "'" + column.astype("str")))
    text = guarded.to_csv(sep=separator, index=False, quoting=csv.QUOTE_NONNUMERIC)
    return text.encode("utf-8-sig")


def _are_formulas(column: pd.Series) -> np.ndarray:
    if column.dtype.kind != "O":
        return np.zeros(len(column), dtype=bool)
    text = column.astype("str")
    return (text.str.match(FORMULA) & ~text.str.fullmatch(SIGNED_NUMBER)).to_numpy()


def guard_note(table: pd.DataFrame) -> str:
    """Say which cells `to_csv` changes, if any."""
    columns = [pd.Series(table.columns, name="the header"), *(each for _, each in table.items())]
    counts = {column.name: _are_formulas(column).sum() for column in columns}
    changed = [name for name, count in counts.items() if count]
    where = f"{counted(sum(counts.values()), 'cell')}, in {quoted(changed, 3)}"
    return f"{GUARD}: {where}." if changed else ""


def beside(own: pd.DataFrame, results: dict[str, object], numbers: np.ndarray) -> pd.DataFrame:
    """Put the user's columns, which keep their names, between the rows' numbers and results."""
    table = own.copy(deep=False)
    table.insert(0, unused_name("row", list(table)), numbers)
    added = {unused_name(name, list(table)): values for name, values in results.items()}
    return pd.concat([table, pd.DataFrame(added, index=own.index)], axis=1)


def vote_columns(
    ballots: Ballots, rule: str, classes: np.ndarray, prefix: str
) -> dict[str, np.ndarray]:
    columns = {}
    choices = ballots.choices(rule)
    certainties = ballots.shares.max(axis=2) if rule == "soft" else ballots.certainties
    for at in range(choices.shape[1]):
        columns[f"{prefix}vote {at + 1}"] = classes[choices[:, at]]
        columns[f"{prefix}certainty {at + 1}"] = certainties[:, at].round(4)
    return columns


def rows_table(study: BaseStudy, layout: Layout) -> pd.DataFrame:
    """Every record in its original order. Held-out columns are from the first repeat.

    Rows that were not judged, or not drawn, are blank in those columns.
    """
    if not study.data.has_classes:
        return clusters_table(study)
    index = study.data.y.index
    result = study.judging.compare()
    scheme = study.judging.models.chosen
    results = dict[str, object]()
    for at, version in enumerate(study.versions()[0]):
        names = list(map(subclass_name, result.classes[version.parents], version.numbers))
        results[f"subclass in version {at + 1}"] = np.array(names)[version.subclasses]
    held = {"fold": result.folds.fold_of[0] + 1}
    held |= vote_columns(result.ballots[scheme.name][0], scheme.rule, result.classes, "held-out ")
    held["held-out class"] = result.classes[result.winners(scheme.name)[0]]
    for column, values in held.items():
        results[column] = pd.Series(values, index[study.judging.rows]).convert_dtypes()
    for axis, values in zip("xy", layout.xy.T, strict=True):
        results[f"map {axis} ({layout.kind})"] = pd.Series(values.round(4), index[layout.rows])
    results[NAME_COLUMN] = np.array(study.split().names)[study.split().subclasses]
    return every_record(study.data, pd.DataFrame(results, index=index))


def clusters_table(study: BaseStudy) -> pd.DataFrame:
    """Every record with its cluster after the edits. Noise is −1 again, as it came in."""
    data = study.data
    split = study.split()
    names = np.where(split.numbers > 0, split.names, str(NOISE))
    title = "group" if data.clustering is None else f"{data.clustering} corrected"
    return every_record(data, pd.DataFrame({title: names[split.subclasses]}, data.y.index))


def every_record(data: Dataset, results: pd.DataFrame) -> pd.DataFrame:
    """Put the rows' results beside the whole file, so that they can be pasted next to it.

    A record that was left out has no results, and a row that was skipped is all blank.
    """
    records = own_rows(data)
    results = with_room_for_gaps(results).reindex(records.index)
    numbers = data.numbers_of(records.index)
    table = beside(records, dict(results.items()), numbers)
    return table if data.places is None else in_place(table, numbers - 1)


def in_place(table: pd.DataFrame, file_rows: np.ndarray) -> pd.DataFrame:
    """Leave a blank row wherever the file has a row that is no record."""
    if file_rows[-1] < len(file_rows):
        return table
    return with_room_for_gaps(table).set_axis(file_rows).reindex(range(file_rows[-1] + 1))


def comparison_table(result: Comparison, pairs: Mapping[str, str], metric: str) -> pd.DataFrame:
    """A line for each model. A scheme's has its gain over its own rival in `pairs`."""
    tables = {rival: result.table(rival, metric) for rival in pairs.values()}
    table = next(iter(tables.values())).copy()
    for scheme, rival in pairs.items():
        table.loc[scheme] = tables[rival].loc[scheme]
    return table.assign(against=pd.Series(pairs), gain_in=metric)
