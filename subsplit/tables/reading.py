"""From a file to a Dataset: the one way in for the API, the dashboard and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from subsplit.core import limits
from subsplit.core.encoding import as_names, check_encodable
from subsplit.core.errors import DataError, counted, quoted
from subsplit.core.leaks import giveaways
from subsplit.core.stretches import stretches_note
from subsplit.tables.dataset import Dataset, one_class
from subsplit.tables.formats.files import Source, open_table
from subsplit.tables.labels import (
    guess_label,
    guess_predictions,
    is_called_prediction,
    named_labels,
    read_classes,
)
from subsplit.tables.patterns import unused_name
from subsplit.tables.results import (
    FOLLOWS,
    clustering_columns,
    followers,
    guess_maps,
    is_called_map,
    other_clusterings,
)
from subsplit.tables.roles import (
    guess_group,
    guess_ids,
    guess_stretches,
    guess_text,
    read_ids,
)
from subsplit.tables.survey import feature_notes, giveaway_note, group_note
from subsplit.tables.table import Column, RawTable
from subsplit.tables.vectors import ADD_VECTORS, LEAST_NUMBERED_AXES

MOST_GIVEAWAYS = 4
NO_GROUP = "If its rows are unrelated, choose no group."
Guessed: TypeAlias = Column | Literal[False] | None
"""A column, None for a guess, or False for no column at all."""


@dataclass(frozen=True)
class Choices:
    """`read_table` describes each field."""

    label: Guessed = None
    ignore: Sequence[Column] | None = None
    group: Guessed = None
    types: Mapping[Column, str] | None = None
    predictions: Guessed = None
    text: Guessed = None
    image: tuple[int, int] | None = None
    cluster_on: Sequence[str] = ()
    clustering: Column | None = None
    embedding: Sequence[str] | Literal[False] | None = None
    outcome: Column | None = None
    outcome_value: object = None
    map_columns: Sequence[Column] | Literal[False] | None = None


def read_table(
    source: Source | pd.DataFrame,
    *,
    label: Guessed = None,
    ignore: Sequence[Column] | None = None,
    member: str | None = None,
    names: Source | None = None,
    header: bool | None = None,
    group: Guessed = None,
    types: Mapping[Column, str] | None = None,
    predictions: Guessed = None,
    text: Guessed = None,
    image: tuple[int, int] | None = None,
    cluster_on: Sequence[str] = (),
    clustering: Column | None = None,
    embedding: Sequence[str] | Literal[False] | None = None,
    outcome: Column | None = None,
    outcome_value: object = None,
    map_columns: Sequence[Column] | Literal[False] | None = None,
) -> Dataset:
    """Read a table. Whatever is guessed is listed in the result's `notes`.

    Parameters
    ----------
    source : a path, bytes, an open file or a DataFrame. A file's content decides its format.
    label : the class column's name, or its position from 0. None guesses, or raises a DataError
        that lists the candidates. False says that there is none, so the table is one class.
    ignore : the columns to set aside in `extra`. None guesses the ids.
    member : which file of a zip, or which sheet of a workbook.
    names : a C4.5 .names file. One that lies beside a .data path is found by itself.
    header : whether there is a row of column names. None guesses.
    group : the column, such as a patient's id, whose rows must share a fold. It is set aside.
        None takes an id whose values repeat, or stretches of time, and False says there is none.
    types : for some columns, what to read them as: "number", "category", "exact" (categories
        whose spellings are never merged), "date", or "dmy" or "mdy" for a date's order.
    predictions : the column with the classes that your own model predicted. It is set aside.
        None takes a column named like “prediction”, and False says that there is none.
    text : the column that shows a person what each row is. It is set aside. None takes a column
        of free text, and False says that there is none.
    image : the height and width of a picture, if the features are its pixels, row by row.
    cluster_on : the features to cluster and map on, each a name, "prefix*" or "first:last".
    clustering : the column with your own clusters, in which -1 is noise. The table is then one
        class. Its label, if it has one, is set aside as known groups.
    embedding : a column of vectors, or numbered columns as in `cluster_on`. Rows are clustered and
        mapped by the angles between their vectors. None takes the longest vectors, and False none.
    outcome : a column to show for each cluster or subclass, as a mean or a rate. It is set aside.
    outcome_value : the value whose rate is shown. None takes the second commonest, or a mean.
    map_columns : the two columns of your own map, which are drawn and set aside. None takes those
        named like a UMAP or a t-SNE, and False says that there are none.

    Examples
    --------
    >>> data = read_table(b"id;weight;kind\\n7;1,5;cat\\n8;2,5;cat\\n9;9,0;dog\\n10;8,5;dog\\n")
    >>> data.X["weight"].tolist(), data.y.name, list(data.extra)
    ([1.5, 2.5, 9.0, 8.5], 'kind', ['id'])
    """
    table = open_table(source, member=member, names=names, header=header)
    choices = Choices(
        label, ignore, group, types, predictions, text, image, cluster_on, clustering, embedding
    )
    choices = replace(
        choices, outcome=outcome, outcome_value=outcome_value, map_columns=map_columns
    )
    data = to_dataset(table, choices)
    if isinstance(source, pd.DataFrame):
        return _with_index(data, source.index[table.file_rows])
    return data


def _with_index(data: Dataset, index: pd.Index) -> Dataset:
    """Give the rows a DataFrame's own labels, so that results line up with it."""
    if index.nlevels > 1 or not index.is_unique or index.hasnans:
        note = "The index has repeats, gaps or several levels, so results are indexed by position."
        return replace(data, notes=[*data.notes, note])

    def relabel(table: Any) -> Any:
        return None if table is None else table.set_axis(index.rename(None)[table.index])

    data = replace(data.with_tables(relabel), left_out=relabel(data.left_out), places=None)
    return replace(data, typed=data.typed and data.typed.with_rows(relabel))


def to_dataset(table: RawTable, choices: Choices) -> Dataset:
    """Give a table's columns their roles. If that fails, the fault may be the guessed sheet."""
    try:
        return _to_dataset(table, choices)
    except DataError as error:
        if not table.other_sheets:
            raise
        message = f"{table.notes[0]} {error} Or choose another sheet: {quoted(table.other_sheets)}."
        raise type(error)(message, error.candidates or table.other_sheets) from error


def _to_dataset(table: RawTable, choices: Choices) -> Dataset:
    types = {table.column(column): kind for column, kind in (choices.types or {}).items()}
    table = table.retype(types)
    # Whoever gives a column a type wants it used, unless the file itself says otherwise.
    ids = [name for name in guess_ids(table) if name not in types or name in table.ignored]
    named = {}
    for role in ("group", "predictions", "text", "clustering", "outcome"):
        if (column := getattr(choices, role)) is not None and column is not False:
            named[role] = _filled(table, column, role)
    given = [choices.ignore] if isinstance(choices.ignore, Column) else choices.ignore
    ignore = [table.column(column) for column in given or []]
    embedding = _embedding(table, choices, ignore)
    if embedding:  # Other vectors would show in rules, where they say nothing.
        ids += [name for name in table.vectors if name not in embedding]
    if embedding and choices.text is None and choices.label != "text" and "text" in table.frame:
        named["text"] = "text"  # However short its cells are, or often they repeat.
    label, aside, notes = _label_and_aside(table, choices, ids if given is None else ignore, named)
    predicting = guess_predictions(table, label, taken={label, *types, *named.values()})
    if predicting and choices.predictions is None:
        named["predictions"] = predicting[0]
        aside += predicting if choices.ignore is None else []
        notes.append(f"“{predicting[0]}” is taken as your model's predictions, by its name.")
    drawn, other_maps = _maps(table, choices, {label, *aside, *named.values()}, notes)
    not_features = {label, *aside, *named.values(), *drawn, *other_maps}
    features = [name for name in table.frame if name not in not_features]
    if not features:
        message = "No feature is left" + (f" beside the label “{label}”." if label else ".")
        if text := named.get("text") or guess_text(table, aside):
            message = ADD_VECTORS.format(f"“{text}”")
        raise DataError(message)
    extra = [name for name in table.frame if name in not_features and name != label]
    measured = [name for name in extra if name in (*drawn, named.get("outcome"))]
    data = _labelled(table, label, features, extra, table.notes + notes + table.notes_on(measured))
    data = replace(data, extra=data.extra.assign(**table.frame.loc[data.y.index, measured]))

    text = named.get("text")
    group = named.get("group")
    if choices.text is None and (text := text or guess_text(table, extra)):
        data.notes.append(f"“{text}” is free text, so it is shown with each row.")
    for name in [name for name in table.vectors if name in embedding]:
        axes = f"{table.vectors[name]:,} axes"
        data.notes.append(f"“{name}” is an embedding of {axes}: rows are compared by angle.")
    if text is not None and not embedding and data.X.shape[1] < LEAST_NUMBERED_AXES:
        data.notes.append(ADD_VECTORS.format(f"“{text}”"))
    if choices.group is None:
        other_roles = (text, *named.values())
        group = guess_group(table, [name for name in ids if name not in other_roles], label)
    if choices.group is None and (stretches := guess_stretches(table, data, group)) is not None:
        data = _in_stretches(data, stretches, choices)
    elif group is not None:
        data = _grouped(data, table, group, guessed=choices.group is None)
    if label is not None:
        for name in giveaways(data.X, data.y, data.groups)[:MOST_GIVEAWAYS]:
            data.notes.append(giveaway_note(name, label))
    offered = [name for name in clustering_columns(table.frame) if name != choices.label]
    if offered and choices.clustering is None:
        data.notes.append(
            f"If {quoted(offered, 3)} holds clusters of your own, name it as your clustering, "
            "and subsplit checks them."
        )
    if "clustering" in named and (close := followers(data.X, table.frame[named["clustering"]])):
        data.notes.append(FOLLOWS.format(quoted(close, 3)))
    return data.with_roles(
        predictions=named.get("predictions"),
        text=text,
        image=choices.image,
        cluster_on=choices.cluster_on,
        clustering=named.get("clustering"),
        embedding=embedding,
        outcome=named.get("outcome"),
        outcome_value=choices.outcome_value,
        map_columns=drawn,
    )


def _maps(
    table: RawTable, choices: Choices, taken: set[str | None], notes: list[str]
) -> tuple[list[str], list[str]]:
    """Return the columns to draw, and those of further maps. Add notes on what was guessed."""
    if choices.map_columns is False:
        return [], []
    given = np.array(() if choices.map_columns is None else choices.map_columns, object, ndmin=1)
    drawn = [_filled(table, column, "map") for column in given]
    maps = guess_maps(table.frame)
    axes = [name for each in maps for name in each]
    wanted = [*as_names(choices.cluster_on), *as_names(choices.embedding or ())]
    if any(map(is_called_map, wanted)) or taken.union(axes) >= set(table.frame):
        return drawn, []  # They are what is to be clustered.
    if maps and not drawn:
        drawn = maps[0][:2]
        notes.append(f"{quoted(drawn)} are taken as your map, by name: drawn, and no features.")
    others = [name for name in axes if name not in {*drawn, *taken} and choices.ignore is None]
    if others:
        notes.append(f"Set aside as positions on other maps: {quoted(others)}.")
    return drawn, others


def _label_and_aside(
    table: RawTable, choices: Choices, aside: list[str], named: dict[str, str]
) -> tuple[str | None, list[str], list[str]]:
    """Return the label, the columns to set aside, and notes on what was guessed."""
    notes = []
    given = choices.label
    has_more = not {*aside, *named.values()} >= set(table.frame)
    if given is None and "clustering" not in named and has_more:
        may_predict = table.frame if choices.predictions is None else []
        predicting = filter(is_called_prediction, may_predict)
        given, why = guess_label(table, {*aside, *named.values(), *table.vectors, *predicting})
        notes.append(why)
    label = None if given is None or given is False else _filled(table, given, "label")
    for role, name in named.items():
        if name == label and not (role == "outcome" and "clustering" in named):
            raise DataError(f"“{label}” is the label, so it cannot also be the {role}.")
    if choices.ignore is None:
        aside = aside + table.labels
        if "clustering" in named and given is None:
            aside += named_labels(table)
        in_use = (label, named.get("clustering"), named.get("outcome"))
        aside = [name for name in dict.fromkeys(aside) if name not in in_use]
        if aside:
            notes.append(f"Set aside as ids or not features: {quoted(aside)}.")
        if "clustering" in named or label is None:  # As features, they would make false groups.
            left = table.frame.columns.difference([*aside, *filter(None, in_use)], sort=False)
            others = left.intersection(other_clusterings(table.frame, named.get("clustering")))
            if 0 < len(others) < len(left):
                aside += list(others)
                notes.append(f"Set aside as clusterings, and so no features: {quoted(others)}.")
    if "clustering" in named and label is not None:
        return None, [*aside, label], notes
    return label, aside, notes


def _embedding(table: RawTable, choices: Choices, ignored: list[str]) -> list[str]:
    """The columns or patterns that were named, or else the longest vectors that are in use."""
    if isinstance(choices.embedding, str):
        return [choices.embedding]
    if choices.embedding is True:
        raise DataError("embedding needs the names of columns, or else None for a guess.")
    if choices.embedding is not None:
        return [] if choices.embedding is False else list(choices.embedding)
    lengths = {name: n for name, n in table.vectors.items() if n > 2 and name not in ignored}
    return [max(lengths, key=lengths.__getitem__)] if lengths else []  # A pair is a position.


def _filled(table: RawTable, column: Column, role: str) -> str:
    name = table.column(column)
    if name not in table.frame or table.frame[name].isna().all():
        raise DataError(f"“{name}” is empty, so it cannot be the {role}.")
    if name in table.vectors:
        raise DataError(f"“{name}” holds vectors, so it cannot be the {role}.")
    return name


def _labelled(
    table: RawTable, label: str | None, features: list[str], aside: list[str], notes: list[str]
) -> Dataset:
    """Keep the records that have a class."""
    classes = one_class(table.frame)
    if label is not None:
        classes, class_notes = read_classes(table, label)
        notes = notes + class_notes
    notes = notes + table.notes_on(features)
    X = table.features(features)
    extra = table.aside(aside)
    left_out = None
    if (unlabelled := classes.isna()).any():
        notes.append(f"Left out {counted(int(unlabelled.sum()), 'row')} without a label.")
        left_out = pd.concat([extra[unlabelled], X[unlabelled]], axis=1)
        X = X[~unlabelled]
        extra = extra[~unlabelled]
        classes = classes[~unlabelled]
    y = classes.astype(np.int64) if classes.dtype == "Int64" else classes
    if label is not None and y.nunique() < 2:
        only = quoted(y.unique())
        raise DataError(f"“{label}” holds only one class, {only}. At least two are needed.")
    limits.check("classes", y.nunique(), f"“{label}” has {y.nunique():,}: choose another label.")
    check_encodable(X)
    rows_were_skipped = table.file_rows[-1] >= len(table.file_rows)
    return Dataset(
        X,
        y,
        notes + feature_notes(X),
        extra,
        table.name,
        types={name: table.types[name] for name in features if name not in table.vectors},
        formats={name: table.formats[name] for name in features if name not in table.vectors},
        left_out=left_out,
        typed=table.typed,
        places=table.file_rows if rows_were_skipped else None,
    )


def _grouped(data: Dataset, table: RawTable, name: str, guessed: bool) -> Dataset:
    """A row whose group is missing is a group of its own."""
    groups = read_ids(table, [name])[name][data.y.index]
    alone = groups.index[groups.isna()]
    groups[alone] = [f"(row {number})" for number in data.row_numbers[alone]]
    note = group_note(groups)
    if guessed:
        note += f" It is taken as the group because it is an id that repeats. {NO_GROUP}"
    return replace(data, groups=groups, notes=[*data.notes, note])


def _in_stretches(data: Dataset, stretches: pd.Series, choices: Choices) -> Dataset:
    """The time is no feature, unless the user chose those: it would only tell rows' neighbours."""
    time = str(stretches.name)
    groups = stretches.rename(unused_name(f"stretch of {time}", [*data.X, *data.extra]))
    note = f"{stretches_note(time)} {group_note(groups)} {NO_GROUP}"
    extra = pd.concat([data.extra, groups], axis=1)
    data = replace(data, groups=groups, extra=extra, notes=[*data.notes, note])
    is_free = choices.ignore is None and not choices.cluster_on and data.X.shape[1] > 1
    return data.set_aside([time]) if is_free else data
