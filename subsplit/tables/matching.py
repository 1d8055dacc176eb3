"""Reading new rows the way that the training table was read."""

from dataclasses import dataclass, replace

import pandas as pd
from pandas.api.types import is_numeric_dtype

from subsplit.core.encoding import is_date
from subsplit.core.errors import DataError, counted, quoted
from subsplit.tables import cells
from subsplit.tables.cells import TRUTHS, counterparts, with_counts
from subsplit.tables.columns import ORDERS
from subsplit.tables.dataset import Dataset
from subsplit.tables.table import MOST_COLUMN_NOTES, RawTable


@dataclass(frozen=True, eq=False)
class Matched:
    X: pd.DataFrame
    """The new rows' features, in the training table's order and spelling."""
    notes: list[str]
    new: RawTable
    """The file, with its features named as in the training table."""


def match(data: Dataset, new: RawTable) -> Matched:
    """Find the training table's features among the new columns, by name."""
    trained = data.X
    new = _renamed(new, list(trained))
    if missing := [name for name in trained if name not in new.frame]:
        hint = "" if new.named else " It has no header, and columns match by name."
        if new.other_sheets:
            hint += f" The other sheets are {quoted(new.other_sheets)}."
        raise DataError(f"The new rows lack {quoted(missing)}.{hint}", new.other_sheets)
    kinds = {}
    for name, column in trained.items():
        kind = "number" if is_numeric_dtype(column) else "category"
        kinds[name] = (data.types or {}).get(name, "date") if is_date(column) else kind
    by_value = [name for name in kinds if kinds[name] == "category" or _is_flag(trained, new, name)]
    by_type = {name: kinds[name] for name in trained.columns.difference(by_value, sort=False)}
    new = new.retype({name: kind for name, kind in by_type.items() if _differs(new, name, kind)})

    X = new.frame[list(trained)]
    value_notes = []
    for name, typed in new.spelled(by_value).items():
        X[name], notes = _as_known(cells.trim(typed), trained[name], new.decimal_comma)
        value_notes += notes
    notes = new.notes + new.notes_on(list(by_type)) + value_notes[: 2 * MOST_COLUMN_NOTES]
    if more := value_notes[2 * MOST_COLUMN_NOTES :]:
        notes.append(f"There are {counted(len(more), 'more note')} like these.")
    if n_gaps := int(X.isna().to_numpy().sum()):
        notes.append(f"Missing, and filled in from the training rows: {counted(n_gaps, 'cell')}.")
    return Matched(X, notes, new)


def _renamed(new: RawTable, features: list[str]) -> RawTable:
    """Respell the columns whose names differ from a feature's only in case or spaces."""
    lacking = pd.Series([name for name in features if name not in new.frame], dtype="str")
    if lacking.empty:
        return new
    spare = new.frame.columns.difference(features).to_series()
    names = {old: str(name) for old, name in counterparts(spare, lacking).items()}
    if not names or len(set(names.values())) < len(names):
        return new
    note = f"Took the columns {quoted(names, 4)} for {quoted(names.values(), 4)}."
    return replace(new.rename(names), notes=[*new.notes, note])


def _differs(new: RawTable, name: str, kind: str) -> bool:
    """01/02/2024 follows the training table's order, but 25/02/2024 can be read only one way."""
    if kind == "number" or not is_date(new.frame[name]):
        return True
    if kind not in ORDERS:
        return False
    try:
        return new.retype({name: kind}).frame[name].count() >= new.frame[name].count()
    except DataError:
        return False


def _is_flag(trained: pd.DataFrame, new: RawTable, name: str) -> bool:
    """TRUE and FALSE, where the training table has 1 and 0."""
    if new.types[name] == "number" or not is_numeric_dtype(trained[name]):
        return False
    spelled_out = new.frame[name].astype("str").str.lower().isin(list(TRUTHS)).any()
    return bool(spelled_out and trained[name].dropna().isin([0, 1]).all())


def _as_known(
    text: pd.Series, trained: pd.Series, decimal_comma: bool
) -> tuple[pd.Series, list[str]]:
    """Give each value the training table's spelling, and name those that it never had."""
    name = trained.name
    known = trained.dropna().drop_duplicates()
    spellings = text.dropna().drop_duplicates()
    found = counterparts(spellings, known, decimal_comma)
    respelled = [old for old, value in found.items() if old != str(value)]
    strangers = spellings[~spellings.isin(list(found))]
    is_lost = cells.are_gaps(strangers) | is_numeric_dtype(trained)
    lost = strangers[is_lost]
    unseen = strangers[~is_lost]

    notes = []
    if respelled:
        targets = quoted((found[old] for old in respelled), 4)
        notes.append(f"“{name}”: read {quoted(respelled, 4)} as {targets}.")
    if len(lost):
        notes.append(f"“{name}”: read {quoted(lost, 4)} as missing.")
    if len(unseen):
        counts = with_counts(text[text.isin(unseen)])
        notes.append(f"“{name}”: not seen in training, so matching no category: {counts}.")
    if is_numeric_dtype(trained):
        return text.map(found).astype(float), notes
    same = {value: value for value in unseen}
    return text.map({old: str(value) for old, value in found.items()} | same).astype("str"), notes
