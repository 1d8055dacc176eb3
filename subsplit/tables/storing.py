"""A Dataset as plain values and tables, for a saved study, and back."""

import json
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from subsplit.core import limits
from subsplit.core.encoding import check_encodable
from subsplit.tables.column_format import ColumnFormat
from subsplit.tables.columns import TYPES
from subsplit.tables.dataset import Dataset
from subsplit.tables.patterns import distinct_names

Tables = dict[str, pd.DataFrame]
ROLES: tuple[str, ...] = ("predictions", "text", "clustering", "image", "cluster_on", "embedding")
ROLES += ("outcome", "outcome_value", "map_columns")
"""Fields of `Dataset` that hold a name or a tuple. One that a file lacks keeps its default."""
PLAIN_OBJECTS = ("string", "boolean", "integer", "floating", "empty")
"""What a column of Python objects may hold, for Parquet to take it as it is."""


def take_apart(data: Dataset) -> tuple[dict[str, Any], Tables]:
    about = {name: getattr(data, name) for name in ("name", "notes", *ROLES)} | {
        "aside": list(data.extra),
        "features": list(data.X),
        "label": data.y.name,
        "group": None if data.groups is None else data.groups.name,
        "types": data.types and dict(data.types),
        "formats": {name: vars(format) for name, format in (data.formats or {}).items()},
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
    labels = data.y.index if data.left_out is None else data.y.index.append(data.left_out.index)
    about["json_index"] = labels.nlevels == 1 and labels.inferred_type.startswith("mixed")
    if about["json_index"]:  # Parquet wants one type in a column.
        tables = _relabelled(tables, _as_json)
    return about, tables


def _as_json(label: object) -> str:
    return json.dumps(label if isinstance(label, Real) else str(label), default=int)


def _relabelled(tables: Tables, change: Callable[[Any], Any]) -> Tables:
    indexed = [name for name in ("table", "groups", "left_out") if name in tables]
    return tables | {name: tables[name].rename(index=change) for name in indexed}


def put_together(about: Mapping[str, Any], tables: Tables) -> Dataset:
    """Undo `take_apart`. Parts that do not fit raise a ValueError, LookupError or TypeError."""
    if about.get("json_index"):
        tables = _relabelled(tables, json.loads)
    names = distinct_names(map(str, [*about["aside"], *about["features"]]))
    table = tables["table"]
    n_aside = len(about["aside"])
    X = table[names[n_aside:]].set_axis(about["features"], axis=1)
    [label] = table.columns.difference(names)
    y = table[label].rename(about["label"])
    groups = tables.get("groups")
    places = tables.get("places")
    data = Dataset(
        X,
        y,
        [str(note) for note in about["notes"]],
        table[names[:n_aside]].set_axis(about["aside"], axis=1),
        str(about["name"]),
        groups=None if groups is None else groups["group"].set_axis(y.index).rename(about["group"]),
        types=about["types"],
        formats={name: ColumnFormat(**each) for name, each in about.get("formats", {}).items()},
        left_out=tables.get("left_out"),
        places=None if places is None else places["place"].to_numpy(np.int64),
        former_classes=dict(about["former_classes"]) or None,
        **{role: frozen(about[role]) for role in ROLES if role in about},
    )
    _check(data)
    return data


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def _check(data: Dataset) -> None:
    limits.check("classes", len(data.classes))
    check_encodable(data.X)
    roles = {data.predictions, data.text, data.clustering, data.outcome, *data.map_columns} - {None}
    faults = {
        "the classes": data.y.hasnans or (data.clustering and data.has_classes),
        "the features": data.X.columns.empty
        or not {*data.cluster_on, *data.embedding} <= set(data.X),
        "the roles": not roles <= set(data.extra) or len(data.map_columns) not in (0, 2),
        "the types": not set((data.types or {}).values()) <= set(TYPES),
        "the formats": any(each.kind not in TYPES for each in (data.formats or {}).values()),
        "the picture": data.image and data.image[0] * data.image[1] != data.X.shape[1],
    }
    for part, is_wrong in faults.items():
        if is_wrong:
            raise ValueError(part)
    if data.places is not None:
        limits.check("rows", data.places[data.records().index].max())


def to_parquet(table: pd.DataFrame) -> bytes:
    """Parquet wants distinct text for names, and one type in a column. Mixtures become text."""
    table = table.set_axis(distinct_names(map(str, table.columns)), axis=1)
    for name, dtype in table.dtypes.items():
        if dtype == np.dtype(object) and infer_dtype(table[name]) not in PLAIN_OBJECTS:
            table[name] = table[name].astype("str")
    return table.to_parquet(compression="zstd", use_dictionary=False)
