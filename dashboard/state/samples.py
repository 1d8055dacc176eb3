"""The samples, shapes and served tables that settings name, with what the Data page changed."""

import csv
import io
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from state import served
from state.settings import UNTOUCHED, Settings
from subsplit import DataError, Dataset, load_sample, make_shape
from subsplit.tables.shapes import SHAPES

Renames = dict[str, str | None]
"""The new name of each original class that has one, or None if it is left out."""

MYSTERY = "A mystery"
_sample = cache(load_sample)
_shape = lru_cache(maxsize=48)(make_shape)


def untouched(settings: Settings) -> Dataset:
    if settings.data in SHAPES:
        return _shape(settings.data, settings.size, settings.noise, settings.seed)
    if served.is_served(settings.data):
        return served.load(settings.data)
    return _sample(settings.data)


def built_in(settings: Settings) -> Dataset:
    """The sample, with what the Data page did to it. If that does not fit it, the whole sample."""
    data = changed(settings) if can_change(settings) else untouched(settings)
    return _unnamed(data) if settings.mystery else data


@lru_cache(maxsize=8)
def _unnamed(data: Dataset) -> Dataset:
    return replace(data, name=MYSTERY)


def can_change(settings: Settings) -> bool:
    try:
        changed(settings)
    except DataError:
        return False
    return True


def changed(settings: Settings) -> Dataset:
    changes = {name: getattr(settings, name) for name in UNTOUCHED}
    return untouched(settings) if changes == UNTOUCHED else _changed(untouched(settings), **changes)


@lru_cache(maxsize=64)
def _changed(
    whole: Dataset,
    classes: str,
    aside: tuple[int, ...],
    on: tuple[int, ...],
    label: str,
    outcome: str,
    rate_of: str,
) -> Dataset:
    data = whole.set_aside(features_at(whole, aside)).with_roles(cluster_on=features_at(whole, on))
    data = regrouped(data, read_renames(whole, classes))
    if label == "clustering":
        data = data.with_roles(clustering=str(data.y.name))
    data = data.without_label() if label == "none" else data
    return data.with_roles(outcome=outcome, outcome_value=rate_of or None) if outcome else data


def features_at(whole: Dataset, positions: Sequence[int]) -> list[str]:
    if max(positions, default=0) > whole.X.shape[1]:
        raise DataError(f"{whole.name} has no feature {max(positions)}.")
    return [whole.X.columns[position - 1] for position in positions]


def positions_of(whole: Dataset, features: Sequence[str]) -> tuple[int, ...]:
    return tuple(position for position, name in enumerate(whole.X, 1) if name in features)


def read_renames(whole: Dataset, classes: str) -> Renames:
    """A link lists each class's new name, as a line of CSV. A class without one is left out."""
    if not classes:
        return {}
    old = list(map(str, whole.classes))
    new = next(csv.reader([classes]))
    if len(new) != len(old):
        raise DataError(f"{whole.name} has {len(old)} classes.")
    return {name: now or None for name, now in zip(old, new, strict=True) if now != name}


def spell_renames(whole: Dataset, renames: Renames) -> str:
    if not renames:
        return ""
    names = [renames.get(str(name), str(name)) or "" for name in whole.classes]
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def loading_code(settings: Settings) -> str:
    """The Python that gives the same data as `built_in`."""
    whole = untouched(settings)
    code = f"subsplit.load_sample({settings.data!r})"
    if settings.data in SHAPES:
        arguments = f"size={settings.size}, noise={settings.noise}, seed={settings.seed}"
        code = f"subsplit.make_shape({settings.data!r}, {arguments})"
    if served.is_served(settings.data):
        code = served.loading_code(settings.data)
    if built_in(settings) is whole:
        return code
    if settings.aside:
        code += f"\ndata = data.set_aside({features_at(whole, settings.aside)!r})"
    if settings.on:
        code += f"\ndata = data.with_roles(cluster_on={features_at(whole, settings.on)!r})"
    code += regrouping_code(whole.classes, read_renames(whole, settings.classes))
    if settings.label == "clustering":
        code += f"\ndata = data.with_roles(clustering={whole.y.name!r})"
    elif settings.label == "none":
        code += "\ndata = data.without_label()"
    if settings.outcome:
        value = f", outcome_value={settings.rate_of!r}" if settings.rate_of else ""
        code += f"\ndata = data.with_roles(outcome={settings.outcome!r}{value})"
    return code


def regrouped(whole: Dataset, renames: Renames) -> Dataset:
    names = _by_class(whole.classes, renames)
    return whole.regroup(names) if names else whole


def regrouping_code(classes: Sequence[Hashable], renames: Renames) -> str:
    names = _by_class(classes, renames)
    return f"\ndata = data.regroup({names!r})" if names else ""


def _by_class(classes: Sequence[Hashable], renames: Renames) -> dict[Hashable, str | None]:
    now = {name: renames.get(str(name), str(name)) for name in classes}
    return {name: new for name, new in now.items() if new != str(name)}
