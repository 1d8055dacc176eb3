"""Tables to take away: results beside the rows of the user's own file."""

import csv
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from subsplit.core.comparison import Comparison
from subsplit.core.voting import Ballots
from subsplit.groups.projection import Layout
from subsplit.study.study import Study
from subsplit.tables.cells import with_room_for_gaps
from subsplit.tables.clusters import NOISE
from subsplit.tables.dataset import Dataset
from subsplit.tables.patterns import unused_name

SIGNED_NUMBER = r"[-+]\d*[.,]?\d+"
"""Begins like a formula, but is none."""
NAME_COLUMN = "subclass name"


def subclass_name(of_class: object, number: int) -> str:
    """The released spelling, which downloads keep. Pages use `subclass_title`."""
    return f"{of_class} · {number}"


def to_csv(table: pd.DataFrame) -> bytes:
    """Write a CSV for a spreadsheet. Text that begins like a formula gets an apostrophe first."""

    def safe(cell: object) -> object:
        formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if formula and not re.fullmatch(SIGNED_NUMBER, str(cell)) else cell

    guarded = table.copy(deep=False)
    for at, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            guarded.isetitem(at, table.iloc[:, at].astype(object).map(safe).astype(object))
    text = guarded.rename(columns=safe).to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC)
    return text.encode("utf-8-sig")


def beside(own: pd.DataFrame, results: dict[str, object], numbers: np.ndarray) -> pd.DataFrame:
    """Put the user's columns, which keep their names, between the rows' numbers and results."""
    table = own.copy()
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


def rows_csv(study: Study, layout: Layout) -> bytes:
    """Every record in its original order. Held-out columns are from the first repeat.

    Rows that were not judged, or not drawn, are blank in those columns.
    """
    if not study.data.has_classes:
        return to_csv(clusters_table(study))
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
    results[NAME_COLUMN] = study.labels
    return to_csv(every_record(study.data, pd.DataFrame(results, index=index)))


def clusters_table(study: Study) -> pd.DataFrame:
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
    records = data.records()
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
