"""A study as one file: a zip of JSON and Parquet. docs/study-file.md describes the format."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from subsplit.core import limits
from subsplit.core.errors import DataError
from subsplit.groups.projection import Layout, StoredMap
from subsplit.groups.split import Split
from subsplit.study import layouts, own_rows, views
from subsplit.study.base import BaseStudy
from subsplit.study.edits import Advice, Assign, Divide, Edit, Edited, Merge, Rename
from subsplit.study.fields import specs
from subsplit.study.setup import Setup
from subsplit.tables import storing
from subsplit.tables.dataset import Dataset
from subsplit.tables.formats import or_refuse
from subsplit.tables.formats.files import (
    STUDY_PART,
    Source,
    is_study,
    open_zip,
    read_bytes,
)
from subsplit.tables.formats.frames import check_parquet, parquet_frame
from subsplit.writing import destination, write_file

FORMAT = 3
SLACK = 3
"""A study may be this many times a table's size, as it holds both the cells and their values."""
KIND = "subsplit study"
SUFFIX = ".subsplit"
TABLES = ("table", "typed", "groups", "left_out", "places", "subclasses", "map")
EDITS = {"rename": Rename, "merge": Merge, "assign": Assign, "divide": Divide, "advice": Advice}
FOREIGN = "This file is not a saved study. Open a table with read_table, or on the Data page."
DAMAGED = "The saved study is damaged or cut off. Copy or save it again."


def save(study: BaseStudy, path: str | os.PathLike[str]) -> None:
    write_file(destination(path), to_bytes(study, layouts.map_to_store(study)))


def to_bytes(study: BaseStudy, shown: StoredMap) -> bytes:
    kept = {origin: edited for origin, edited in study.kept.items() if not origin.made_on}
    kept[study.origin] = study.edited
    earlier = [(origin, edited) for origin, edited in study.kept.items() if origin.made_on]
    layout = shown.layout
    data, tables = storing.take_apart(study.data)
    if typed := study.data.typed:
        data["typed"] = list(typed.positions)
        tables["typed"] = own_rows.to_store(study.data, typed)
    tables["subclasses"] = pd.DataFrame(
        {str(at): edited.original.subclasses for at, edited in enumerate(kept.values())}
    )
    tables["map"] = pd.DataFrame({"row": layout.rows, "x": layout.xy[:, 0], "y": layout.xy[:, 1]})
    about = {
        "kind": KIND,
        "format": FORMAT,
        "tables": list(tables),
        "data": data,
        "setup": asdict(study.setup),
        "view": study.view,
        "subclasses": [_kept_as_json(origin, edited) for origin, edited in kept.items()],
        "earlier": [_kept_as_json(origin, edited) for origin, edited in earlier if edited.edits],
        "map": {
            "kind": layout.kind,
            "axes": layout.axes,
            "columns": layout.columns,
            "scale": shown.scale,
            "neighbours": shown.neighbours,
            "min_distance": shown.min_distance,
        },
    }
    parts = {STUDY_PART: json.dumps(about, ensure_ascii=False, default=_plain).encode()}
    parts |= {f"{name}.parquet": storing.to_parquet(table) for name, table in tables.items()}
    try:
        limits.check_bytes(sum(map(len, parts.values())) // SLACK)
        for name in tables:
            check_parquet(parts[f"{name}.parquet"], SLACK)
    except DataError as error:
        raise DataError(f"The study would be too big to open again. {error}") from error
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _kept_as_json(origin: views.Origin, edited: Edited) -> dict[str, Any]:
    stored = {
        "view": origin.view,
        "settings": dict(origin.settings),
        "names": edited.original.names,
        "numbers": edited.original.numbers,
        "edits": list(map(_edit_as_json, edited.edits)),
    }
    if origin.made_on:  # Its rows and classes need not be the table's.
        stored |= dict(made_on=origin.made_on, parents=edited.original.parents)
        stored["rows"] = edited.original.subclasses
    return stored


def _edit_as_json(edit: Edit) -> dict[str, Any]:
    verb = next(verb for verb, kind in EDITS.items() if isinstance(edit, kind))
    if isinstance(edit, Advice):
        return {"edit": verb, "steps": list(map(_edit_as_json, edit.steps))}
    return {"edit": verb, **vars(edit)}


def read(path: Source) -> dict[str, Any]:
    """Return the fields of the study in a file."""
    content = read_bytes(path, SLACK)[0]
    if not is_study(content):
        raise DataError(FOREIGN)
    with or_refuse(DAMAGED, but=limits.PastLimit):
        archive = open_zip(content, SLACK)
        about = json.loads(archive.read(STUDY_PART))
    if not isinstance(about, dict) or about.get("kind") != KIND:
        raise DataError(FOREIGN)
    if isinstance(number := about.get("format"), int) and number > FORMAT:
        raise DataError(
            f"A newer subsplit saved this study, in format {number}. This one reads format "
            f"{FORMAT}: upgrade subsplit to open it."
        )
    with or_refuse(DAMAGED, but=limits.PastLimit):
        _require(number in range(1, FORMAT + 1))
        present = [name for name in TABLES if name in about["tables"]]
        tables = {name: parquet_frame(archive.read(f"{name}.parquet"), SLACK) for name in present}
        return _study(about, tables)


def _study(about: Mapping[str, Any], tables: storing.Tables) -> dict[str, Any]:
    data = storing.put_together(about["data"], tables)
    if "typed" in about["data"]:
        data = replace(data, typed=own_rows.restored(data, about["data"]["typed"], tables["typed"]))
    setup = Setup(**_settings(about["setup"]))
    setup.check_k(data.classes)
    views.check(about["view"], setup, data)
    kept = {}
    for at, stored in enumerate([*about["subclasses"], *about.get("earlier", [])]):
        if made_on := str(stored.get("made_on", "")):
            subclasses = np.array(stored["rows"], dtype=np.int64)
            codes = np.array(stored["parents"], dtype=np.int64)[subclasses]
        else:
            subclasses = tables["subclasses"][str(at)].to_numpy(np.int64)
            codes = pd.factorize(data.y, sort=True)[0]
        n_classes = len(np.unique(codes))
        made_under = replace(setup, **_settings(stored["settings"]))
        origin = replace(views.Origin.of(stored["view"], made_under, n_classes), made_on=made_on)
        original = _split(codes, subclasses, stored)
        kept[origin] = Edited(original, tuple(_edit(**edit) for edit in stored["edits"]))
        _require(len(kept[origin].split.names) >= n_classes)  # This tries every edit.
    shown = _map(about["map"], tables["map"], data)
    _require(views.Origin.of(about["view"], setup, len(data.classes)) in kept)
    return dict(data=data, setup=setup, view=about["view"], kept=kept, stored_map=shown)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("The parts of the file do not agree.")


def _settings(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Some stored settings were never checked: any true value was on, and a number may be 0."""
    settings = dict(stored)
    for name, value in stored.items():
        spec = specs(Setup)[name]
        if isinstance(spec.default, bool):
            settings[name] = bool(value)
        elif isinstance(spec.default, int):
            settings[name] = int(max(value, spec.least))
        elif isinstance(spec.default, float):
            settings[name] = min(value, 1)
    return settings


def _split(codes: np.ndarray, subclasses: np.ndarray, stored: Mapping[str, Any]) -> Split:
    names = tuple(map(str, stored["names"]))
    numbers = np.array(stored["numbers"], dtype=np.int64)
    _require(np.array_equal(np.unique(subclasses), np.arange(len(set(names)))))
    _require(numbers.shape == (len(names),) == (len(set(names)),) and numbers[0] >= 0)
    _require((numbers[1:] >= 1).all())
    split = Split.of(subclasses, codes, [""] * len(np.unique(codes)))
    _require(np.array_equal(split.parents[subclasses], codes))
    _require((np.diff(split.parents) >= 0).all())
    return replace(split, names=names, numbers=numbers)


def _edit(edit: str, **fields: Any) -> Edit:
    if "steps" in fields:
        fields["steps"] = [_edit(**step) for step in fields["steps"]]
    return EDITS[edit](**{name: storing.frozen(value) for name, value in fields.items()})


def _map(about: Mapping[str, Any], table: pd.DataFrame, data: Dataset) -> StoredMap:
    rows = table["row"].to_numpy(np.int64)
    xy = table[["x", "y"]].to_numpy(np.float64)
    _require(rows.min() >= 0 and rows.max() < len(data.y) and np.isfinite(xy).all())
    _require(about["kind"] in ("UMAP", "PCA", "features", "given"))
    across, up = map(str, about["axes"])
    layout = Layout(rows, xy, about["kind"], (across, up), tuple(map(int, about["columns"])))
    neighbours = int(about["neighbours"])
    min_distance = float(about["min_distance"])
    return StoredMap(layout, bool(about["scale"]), neighbours, min_distance)
