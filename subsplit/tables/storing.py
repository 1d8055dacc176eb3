"""A Dataset as plain values and tables, for a saved study, and back."""

import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from subsplit.core import limits
from subsplit.core.encoding import check_encodable
from subsplit.tables.columns import TYPES
from subsplit.tables.dataset import Dataset, unused_name

Tables = dict[str, pd.DataFrame]
PLAIN_OBJECTS = ("string", "boolean", "integer", "floating", "empty")
"""What a column of Python objects may hold, for Parquet to take it as it is."""


def take_apart(data: Dataset) -> tuple[dict[str, Any], Tables]:
    about = {
        "name": data.name,
        "notes": data.notes,
        "aside": list(data.extra),
        "features": list(data.X),
        "label": data.y.name,
        "group": None if data.groups is None else data.groups.name,
        "predictions": data.predictions,
        "text": data.text,
        "image": data.image,
        "cluster_on": data.cluster_on,
        "types": data.types and dict(data.types),
        "former_classes": list((data.former_classes or {}).items()),
    }
    aside = [data.extra] if data.extra.shape[1] else []
    tables = {"table": pd.concat([*aside, data.X, data.y], axis=1)}
    if data.groups is not None:
        tables["groups"] = data.groups.to_frame("group")
    if data.left_out is not None:
        tables["left_out"] = data.left_out
    if data.places is not None:
        tables["places"] = pd.DataFrame({"place": data.places})
    return about, tables


def put_together(about: Mapping[str, Any], tables: Tables) -> Dataset:
    """Undo `take_apart`. Parts that do not fit raise a ValueError, LookupError or TypeError."""
    table = tables["table"]
    n_aside = len(about["aside"])
    X = table.iloc[:, n_aside:-1].set_axis(about["features"], axis=1)
    y = table.iloc[:, -1].rename(about["label"])
    groups = tables.get("groups")
    places = tables.get("places")
    data = Dataset(
        X,
        y,
        [str(note) for note in about["notes"]],
        table.iloc[:, :n_aside].set_axis(about["aside"], axis=1),
        str(about["name"]),
        groups=None if groups is None else groups["group"].set_axis(y.index).rename(about["group"]),
        image=about["image"] and tuple(about["image"]),
        predictions=about["predictions"],
        text=about["text"],
        cluster_on=tuple(about["cluster_on"]),
        types=about["types"],
        left_out=tables.get("left_out"),
        places=None if places is None else places["place"].to_numpy(np.int64),
        former_classes=dict(about["former_classes"]) or None,
    )
    _check(data)
    return data


def _check(data: Dataset) -> None:
    limits.check("classes", len(data.classes))
    check_encodable(data.X)
    roles = {data.predictions, data.text} - {None}
    faults = {
        "the classes": data.y.hasnans or len(data.classes) < 2,
        "the features": data.X.columns.empty or not set(data.cluster_on) <= set(data.X),
        "the roles": not roles <= set(data.extra),
        "the types": not set((data.types or {}).values()) <= set(TYPES),
        "the picture": data.image and data.image[0] * data.image[1] != data.X.shape[1],
    }
    for part, is_wrong in faults.items():
        if is_wrong:
            raise ValueError(part)
    if data.places is not None:
        limits.check("rows", data.places[data.records().index].max())


def as_if_read(data: Dataset) -> Dataset:
    """Give a Dataset that was made by hand what pages count on: named columns, numbered rows."""
    X = data.X.rename(columns=str)
    extra = data.extra.rename(columns=str)
    y = data.y.rename(unused_name(str("class" if data.y.name is None else data.y.name), X))
    groups = data.groups
    index = y.index
    if groups is not None and groups.name not in extra:
        groups = groups.rename(unused_name("group", [*X, *extra, y.name]))
        extra = extra.assign(**{groups.name: groups.to_numpy()})
    if index.dtype.kind != "i" or not index.is_unique or index.min() < 0:
        name = unused_name("index", [*X, *extra, y.name])
        extra = extra.assign(**{name: list(map(str, index))})
        X, y, extra = (part.reset_index(drop=True) for part in (X, y, extra))
        groups = None if groups is None else groups.reset_index(drop=True)
        data = replace(data, left_out=None, places=None)
    return replace(data, X=X, y=y, extra=extra, groups=groups)


def to_parquet(table: pd.DataFrame) -> bytes:
    """Parquet wants distinct text for names, and one type in a column. Mixtures become text."""
    names: dict[str, None] = {}
    for name in table.columns:
        names[unused_name(str(name), names)] = None
    table = table.set_axis(list(names), axis=1)
    for name, dtype in table.dtypes.items():
        if dtype == np.dtype(object) and infer_dtype(table[name]) not in PLAIN_OBJECTS:
            table[name] = table[name].astype("str")
    file = io.BytesIO()
    table.to_parquet(file)
    return file.getvalue()
