"""Reading new rows the way that the training table was read."""

from dataclasses import dataclass, replace

import pandas as pd
from pandas.api.types import is_numeric_dtype

from subsplit.core.dates import is_date
from subsplit.core.errors import DataError, counted, quoted
from subsplit.tables import cells
from subsplit.tables.cells import TRUTHS, counterparts, with_counts
from subsplit.tables.column_format import ColumnFormat
from subsplit.tables.columns import CATEGORIES, read_column
from subsplit.tables.dataset import Dataset
from subsplit.tables.table import RawTable
from subsplit.tables.vectors import vector_names


@dataclass(frozen=True, eq=False)
class Matched:
    X: pd.DataFrame
    """The new rows' features, in the training table's order and spelling."""
    notes: list[str]
    new: RawTable
    is_blank: pd.Series
    """Marks the rows in which every feature is missing."""


def match(data: Dataset, new: RawTable) -> Matched:
    """Find the training table's features among the new columns by name, and read them alike."""
    axes = _axes(list(data.X), new)
    trained = data.X.drop(columns=axes.columns)
    names = _names(new, list(trained))
    if missing := [name for name in trained if name not in names]:
        hint = "" if new.named else " It has no header, and columns match by name."
        if new.other_sheets:
            hint += f" The other sheets are {quoted(new.other_sheets)}."
        raise DataError(
            f"The new rows lack {quoted(vector_names(missing))}.{hint}", new.other_sheets
        )
    if repeated := [name for name in trained if names[name] in new.repeated]:
        raise DataError(
            f"Several columns of the new rows are called {quoted(repeated)}, so it is not clear "
            f"which is which. Name them as the features are named: {quoted(trained, 20)}."
        )
    notes = list(new.notes)
    if other := {name: own for name, own in names.items() if own != name}:
        notes.append(f"Took the columns {quoted(other.values(), 4)} for {quoted(other, 4)}.")
    features = {own: name for name, own in names.items()}
    X = pd.concat([new.frame[list(features)].rename(columns=features), axes], axis=1)[list(data.X)]
    formats = {own: _format(data, trained[name]) for own, name in features.items()}
    unlike = [x for x in features if not _is_alike(new, x, trained[features[x]], formats[x])]
    column_notes = dict(new.column_notes)
    for own, typed in new.typed.cells(unlike).items():
        known = trained[features[own]]
        if formats[own].kind in CATEGORIES:
            X[known.name], column_notes[own] = _as_known(typed, known)
        else:
            if typed.dtype.kind in "bO" and known.dropna().isin([0, 1]).all():
                typed = cells.trimmed(typed).map(lambda cell: TRUTHS.get(str(cell).lower(), cell))
            reading = read_column(typed, own, formats[own], new.decimal, known)
            X[known.name], column_notes[own] = reading.values, reading.notes
    notes += replace(new, column_notes=column_notes).notes_on(list(features))
    is_blank = X.isna().all(axis=1)
    if n_gaps := int(X.isna().sum(axis=1)[~is_blank].sum()):
        notes.append(f"Missing, and filled in from the training rows: {counted(n_gaps, 'cell')}.")
    if n_blank := int(is_blank.sum()):
        none = "No class" if data.has_classes else "No cluster"
        notes.append(f"{none} for {counted(n_blank, 'row')} in which every feature is missing.")
    return Matched(X, notes, new, is_blank)


def _axes(features: list[str], new: RawTable) -> pd.DataFrame:
    """The features that come in columns of vectors. Each must be as long as in training."""
    lengths = {}
    for name in new.vectors:
        if length := sum(str(feature).startswith(f"{name}[") for feature in features):
            lengths[name] = length
    return replace(new, vectors=lengths).features(list(lengths))


def _format(data: Dataset, column: pd.Series) -> ColumnFormat:
    """A sample or an old study has no formats. Whole numbers never showed a decimal point."""
    kind = "number" if is_numeric_dtype(column) else "category"
    if is_date(column):
        kind = (data.types or {}).get(column.name, "date")
    known = (data.formats or {}).get(column.name, ColumnFormat(kind))
    is_open = column.dtype.kind == "i" and known.decimal == "."
    return replace(known, decimal="") if is_open else known


def _is_alike(new: RawTable, name: str, trained: pd.Series, known: ColumnFormat) -> bool:
    """Plain numbers of the usual size, as most are, need no second reading."""
    own = new.formats[name]
    if (own.kind, own.unit) != ("number", "") or known.kind != "number" or new.column_notes[name]:
        return False
    is_usual = new.frame[name].between(trained.min(), trained.max()).mean() > 0.5
    return is_usual and known.decimal in ("", own.decimal)


def _names(new: RawTable, features: list[str]) -> dict[str, str]:
    """Each feature's column. Its name may differ in case or spaces."""
    lacking = [name for name in features if name not in new.frame]
    found = counterparts([*map(str, lacking)], new.frame.columns.difference(features), cells.folded)
    found = found if len(set(found.values())) == len(found) else {}
    return {x: str(found.get(x, x)) for x in features if x in found or x in new.frame}


def _as_known(typed: pd.Series, trained: pd.Series) -> tuple[pd.Series, list[str]]:
    """Give each value the training table's spelling, and name those that it never had."""
    name = trained.name
    text = cells.trimmed(typed)
    spellings = text.dropna().drop_duplicates()
    found = counterparts(spellings.tolist(), trained.dropna().unique().tolist())
    respelled = [old for old, value in found.items() if old != str(value)]
    strangers = spellings[~spellings.isin(list(found))]
    lost = strangers[cells.are_gaps(strangers)]
    unseen = strangers.drop(lost.index)

    notes = []
    if respelled:
        targets = quoted((found[old] for old in respelled), 4)
        notes.append(f"“{name}”: read {quoted(respelled, 4)} as {targets}.")
    if len(lost):
        notes.append(f"“{name}”: read {quoted(lost, 4)} as missing.")
    if len(unseen):
        counts = with_counts(text[text.isin(unseen)])
        notes.append(f"“{name}”: not seen in training, so matching no category: {counts}.")
    same = {value: value for value in unseen}
    return text.map({old: str(value) for old, value in found.items()} | same).astype("str"), notes
