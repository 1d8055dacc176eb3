"""The sample data sets, which work offline."""

import tomllib
from functools import cache
from typing import Any

import pandas as pd

from subsplit.core.errors import DataError, quoted
from subsplit.locations import shipped
from subsplit.tables.dataset import Dataset
from subsplit.tables.shapes import SHAPES, make_shape


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    """Each sample's entry in sample_data/catalogue.toml, by name."""
    return tomllib.loads((shipped("sample_data") / "catalogue.toml").read_text(encoding="utf-8"))


def credit(name: str) -> str:
    """Who made a sample, and on what terms it is given."""
    entry = catalogue()[name]
    return f"Credit: {entry['credit']}. By way of {entry['source']}. {entry['licence']}"


def sample_titles() -> dict[str, str]:
    return {name: entry["title"] for name, entry in catalogue().items()} | SHAPES


def sample_for_uci(query: str) -> str | None:
    """The sample that is a copy of the UCI data set with this name or number.

    >>> sample_for_uci("53"), sample_for_uci("Heart disease"), sample_for_uci("Yeast")
    ('iris', 'heart', None)
    """
    for name, entry in catalogue().items():
        if query.strip().casefold() in map(str.casefold, [name, *entry["uci"]]):
            return name
    return None


def load_sample(name: str) -> Dataset:
    """Load a sample, or a generated shape at its default size.

    >>> load_sample("sonar").X.shape
    (208, 60)
    """
    key = str(name).lower()
    if key in SHAPES:
        return make_shape(key)
    if key not in catalogue():
        raise DataError(f"No sample is called “{name}”. There are {quoted(sample_titles(), 99)}.")
    entry = catalogue()[key]
    table = pd.read_csv(shipped("sample_data") / f"{key}.csv")
    y = table.pop(table.columns[-1])
    aside = [entry[role] for role in ("text", "known_groups") if role in entry]
    notes = [entry["note"]] if "note" in entry else []
    image = tuple(entry["image"]) if "image" in entry else None
    X = table.drop(columns=aside)
    return Dataset(X, y, notes, table[aside], entry["title"], image=image, text=entry.get("text"))
