"""The label: guessing which column it is, and reading its classes. Thresholds are guesses."""

from collections.abc import Container

import pandas as pd
from pandas.api.types import is_numeric_dtype

from subsplit.core.errors import DataError, quoted
from subsplit.core.limits import LIMITS
from subsplit.tables.cells import are_gaps, counterparts, trimmed
from subsplit.tables.columns import CATEGORIES
from subsplit.tables.patterns import LIKELY_NAMES, SURE_NAMES, words
from subsplit.tables.roles import FEW, is_whole
from subsplit.tables.survey import survey
from subsplit.tables.table import RawTable

OR_NONE = "Or say that there is none (label=False, or --no-label)."
PREDICTION_WORDS = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "yhat"}
FEW_NAMED_CLASSES = 30
MOST_NUMBERED = 20
"""A column with more numbers than this is never taken for the label without asking."""
MOST_DISTINCT = 0.7
"""Classes repeat: a label has at most this many values for each row."""
MOST_UNLABELLED = 0.01
ROWS_PER_FRACTION = 3
"""Fractions such as 1.1 and 1.2 may be classes only if each comes this often."""
NO_CLASS = r"(?i)#?n/a|n\.a\.?|#[a-z/0]+[!?]"
"""“NA” and “None” may be classes: North America, or no disease."""
PLAIN_WHOLE = r"0|-?[1-9]\d{0,8}"
WRITTEN_WHOLE = r"[-+]?(?:0|[1-9]\d{0,14})(?:[.,]0*|[.,]\d+[eE][-+]?\d+)?"
"""+1, 2.0 and 3.0e+00 are whole numbers. 01 is a code, and stays one."""


class UnclearLabel(DataError):
    """Its words are for Python and the shell. A page asks in its own, from the `candidates`."""


def guess_label(table: RawTable, aside: Container[str | None]) -> tuple[str, str]:
    """Return the label column and a note on why, or raise with every column that could be it."""
    if len(table.labels) == 1:
        return table.labels[0], f"The label is “{table.labels[0]}”, as the file marks it."
    frame = table.frame[[name for name in table.frame if name not in aside]]
    possible = possible_labels(frame)
    fitting = list(survey(frame[possible]).query("not fractional").index)
    # A sure name stands even if its values do not fit, so that the error can say why.
    likely_named = _called(fitting, LIKELY_NAMES)
    named = table.labels or _called(list(frame), SURE_NAMES) or likely_named
    if len(named) == 1:
        note = f"The label is “{named[0]}”, going by its name."
        return named[0], note + _also_possible(likely_named, named[0])
    if not named and not possible:
        raise UnclearLabel(
            "No column looks like a label: each is continuous, holds one class only, or has a "
            f"value for nearly every row or more than {LIMITS['classes']} classes. "
            f"Add or name the class column. {OR_NONE}"
        )
    if named or not fitting:
        raise _unclear(named, possible)
    return _by_position(frame, fitting, possible)


def named_labels(table: RawTable) -> list[str]:
    """The columns that are called a label, and hold classes."""
    called = table.frame[_called(list(table.frame), SURE_NAMES | LIKELY_NAMES)]
    return [name for name in called if _is_likely(called[name])]


def is_called_prediction(name: str) -> bool:
    return not PREDICTION_WORDS.isdisjoint([*words(name), "".join(words(name))])


def guess_predictions(
    table: RawTable, label: str | None, taken: Container[str | None]
) -> list[str]:
    """Find the columns that are named like a model's predictions, and mostly hold classes."""
    called = [name for name in table.frame if is_called_prediction(name) and name not in taken]
    if label is None or not called:
        return []
    typed = table.typed.cells([label, *called])
    columns = {name: trimmed(column).dropna() for name, column in typed.items()}
    classes = columns.pop(label).unique().tolist()
    meant = {name: list(counterparts(columns[name].unique().tolist(), classes)) for name in columns}
    return [name for name, answers in columns.items() if answers.isin(meant[name]).mean() > 0.5]


def possible_labels(frame: pd.DataFrame) -> list[str]:
    """Every column whose values repeat as classes do."""
    counts = survey(frame.select_dtypes(exclude="datetime"))
    most = (counts["filled"] * MOST_DISTINCT).clip(2, LIMITS["classes"])
    most = most.mask(counts["fractional"], (counts["filled"] / ROWS_PER_FRACTION).clip(upper=FEW))
    return list(counts.index[counts["distinct"].between(2, most)])


def _also_possible(columns: list[str], label: str) -> str:
    others = [name for name in columns if name != label]
    return f" {quoted(others, 4)} could also be the label." if others else ""


def _called(columns: list[str], names: set[str]) -> list[str]:
    return [column for column in columns if " ".join(words(column)) in names]


def _is_likely(column: pd.Series) -> bool:
    """A label has few values, and next to no gaps."""
    if not is_numeric_dtype(column):
        return column.isna().mean() <= MOST_UNLABELLED and column.nunique() <= FEW_NAMED_CLASSES
    return not column.hasnans and column.nunique() <= FEW


def _by_position(frame: pd.DataFrame, fitting: list[str], possible: list[str]) -> tuple[str, str]:
    """Take the last column, or else the only one with few values, unless it has a rival."""
    likely = [name for name in fitting if _is_likely(frame[name])]
    texts = [name for name in likely if not is_numeric_dtype(frame[name])]
    if frame.columns[-1] in fitting:
        choice = frame.columns[-1]
        rivals = _rivals_of_last(frame, likely, texts)
    elif texts:
        choice = texts[0]
        rivals = texts
    elif (likely or fitting)[0] == frame.columns[0]:
        choice = frame.columns[0]
        rivals = []
    else:  # Numbers in the middle of a table are seldom its label.
        raise _unclear(likely, possible)
    column = frame[choice]
    contenders = {choice, *rivals}
    if len(contenders) > 1 or (is_numeric_dtype(column) and column.nunique() > MOST_NUMBERED):
        raise _unclear([name for name in frame if name in contenders], possible)
    note = f"The label is taken to be “{choice}”, from its place and its few values."
    return choice, note + _also_possible(likely, choice)


def _rivals_of_last(frame: pd.DataFrame, likely: list[str], texts: list[str]) -> list[str]:
    """The columns that are as likely to be the label as the last one is."""
    last = frame.columns[-1]
    usual_columns = [frame.columns[0], *frame.columns[-2:-1]]
    rivals = [name for name in usual_columns if name in texts]
    if not is_numeric_dtype(frame[last]):
        return texts if len(texts) == 2 else rivals
    if len(texts) == 1:
        rivals += texts
    if last not in likely:
        rivals += likely
    as_few = max(3, frame[last].nunique())
    likely_there = [name for name in usual_columns if name in likely]
    return rivals + [name for name in likely_there if frame[name].nunique() <= as_few]


def _unclear(likeliest: list[str], possible: list[str]) -> DataError:
    candidates = list(dict.fromkeys(likeliest + possible))
    message = f"It is not clear which column is the label. Name it: {quoted(candidates, 20)}."
    if len(candidates) == 1:
        message = f"No column is clearly the label. If it is {quoted(candidates)}, name it."
    return UnclearLabel(f"{message} {OR_NONE}", candidates)


def read_classes(table: RawTable, label: str) -> tuple[pd.Series, list[str]]:
    """Return each record's class, or a gap, with notes. Classes are spelled as in the file."""
    column = table.frame[label]
    is_fractional = is_numeric_dtype(column) and not is_whole(column)
    if is_fractional and column.nunique() > min(FEW, len(column) / 2):
        raise DataError(
            f"“{label}” is continuous, and subsplit needs classes. "
            "Choose another label, or group its values into classes first."
        )
    is_text = table.types[label] in CATEGORIES
    table = table if is_text else table.retype({label: "category"})
    text = table.frame[label]
    notes = list(table.column_notes[label])
    gaps = text.notna() & (text.str.fullmatch(NO_CLASS) if is_text else are_gaps(text))
    if table.types[label] != "exact" and gaps.any() and (not is_text or text[~gaps].nunique() > 1):
        notes.append(f"“{label}”: read {quoted(text[gaps].unique(), 4)} as missing.")
        text = text.mask(gaps)
    spellings = text.dropna().drop_duplicates()
    if is_text:
        return text.astype("Int64") if spellings.str.fullmatch(PLAIN_WHOLE).all() else text, notes
    if not is_whole(column) or not spellings.str.fullmatch(WRITTEN_WHOLE).all():
        return text, notes
    if column.nunique() < len(spellings):
        notes.append("Merged labels that are the same whole number, as 1 and 1.0 are.")
    return column.astype("Int64"), notes
