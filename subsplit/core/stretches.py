"""Cutting readings in time into stretches, so that no row is judged by its neighbours in time.

This is blocked cross-validation (Roberts and others, 2017). The constants were set on
autoregressive series, with up to 30 sensors in turn, and against dates that order nothing.
"""

import re
from typing import Any

import numpy as np
import pandas as pd

TIME_NAMES = r"(?i)(?:.*[ _])?(?:(?:date|unix)?[ _]?time(?:[ _]?stamp)?|date|epoch|ts?)(?:[ _].*)?"
LEAST_TIMES = 10
PROBES = 400
MOST_COLUMNS = 50
CALENDAR = 12
"""A column with no more values, such as the month, may only repeat the date."""
TREND = 0.9
"""So may one that follows time this closely, such as an age beside a date of birth."""
TURNS = (1, 4, 16, 64)
"""Where sensors take turns, a row's own neighbour is the nearest among the next few rows."""
ALIKE = 0.75
FORGOTTEN = 0.9
"""Neighbours' distance, as a share of the distance by chance."""
SURE = 5
"""Standard errors."""
SHORTEST_RUN = 3
LEAST_STRETCHES = 10
MEMORIES = 8
"""A stretch is this many times as long as rows stay alike, so that few lie near its edges."""


def is_time(name: object, dtype: Any) -> bool:
    """A column of dates, or of numbers that is named like a time."""
    return dtype.kind == "M" or (dtype.kind in "iuf" and bool(re.fullmatch(TIME_NAMES, str(name))))


def cases_or_stretches(X: pd.DataFrame, y: pd.Series, cases: Any) -> tuple[Any, list[str]]:
    """Return the given cases, none for False, and for None any stretches of time with a note."""
    if cases is not None:
        return None if cases is False else cases, []
    for at, (name, dtype) in enumerate(X.dtypes.items()):
        if is_time(name, dtype) and (found := find_stretches(X.iloc[:, at], X, y)) is not None:
            return found, [f"{stretches_note(name)} Each counts as one case, unless groups=False."]
    return None, []


def find_stretches(
    times: pd.Series, X: pd.DataFrame, y: pd.Series, ids: pd.Series | None = None
) -> pd.Series | None:
    """Number the stretches from 1, if neighbours in time are far more alike than chance.

    The rows may come in any order. Those without a time share the stretch 0. Where `ids` group the
    rows already, stretches win only for series that run side by side and share their classes.
    """
    moments = pd.factorize(times, sort=True)[0]
    if moments.max() + 1 < LEAST_TIMES:
        return None
    rows = np.random.default_rng(0).permutation(np.flatnonzero(moments >= 0))
    order = rows[
        np.argsort(moments[rows], kind="stable")
    ]  # Ties say nothing, even in a sorted file.
    classes = pd.factorize(y)[0][order]
    run = _run_length(classes, 2 * y.nunique())
    memory = max(_memory(X, order, classes), run or _run_in_a_series(X, order, classes))
    if not memory:
        return None
    # Cuts that cannot fall between the classes' runs must be fewer.
    least = LEAST_STRETCHES if run else LEAST_STRETCHES // 2
    starts = moments[order[_cuts(classes, max(least, len(order) // (MEMORIES * memory)))]]
    stretches = pd.Series(np.searchsorted(np.union1d(0, starts), moments, side="right"), y.index)
    if ids is None:
        return stretches
    are_side_by_side = stretches.groupby(ids).nunique().median() > stretches.nunique() / 2
    return stretches if are_side_by_side and _run_length(classes) else None


def stretches_note(name: object) -> str:
    return f"Neighbours in “{name}” are far more alike than chance, so time is cut into stretches."


def _run_length(classes: np.ndarray, too_few: int = 0) -> int:
    """How long a class usually lasts, or 0 if it does not. `too_few` runs may be a true trend."""
    runs = np.diff(np.r_[0, _changes(classes), len(classes)])
    lasts = len(runs) > too_few and np.quantile(runs, 0.25) >= SHORTEST_RUN
    return int(np.median(runs)) if lasts else 0


def _run_in_a_series(X: pd.DataFrame, order: np.ndarray, classes: np.ndarray) -> int:
    """The same within each value of a category, such as the sensor, in rows of the whole table."""
    for _, column in X.select_dtypes(exclude="float").iloc[order, :MOST_COLUMNS].items():
        series, names = pd.factorize(column)
        in_turn = classes[np.argsort(series, kind="stable")]
        if run := _run_length(in_turn, len(names) * (classes.max() + 1)):
            return run * len(names)
    return 0


def _changes(classes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(classes)) + 1


def _memory(X: pd.DataFrame, order: np.ndarray, classes: np.ndarray) -> int:
    """After how many rows the features are no more alike than chance. 0 if they never are."""
    rng = np.random.default_rng(0)
    ranks = _detrended_ranks(X, order, classes)
    if not ranks.size:
        return 0
    probes = rng.permutation(len(ranks))[:PROBES, None]

    def nearest(steps: np.ndarray) -> np.ndarray:
        others = ranks[(probes + steps) % len(ranks)]
        return np.linalg.norm(others - ranks[probes], axis=2).min(axis=1)

    for turn in (turn for turn in TURNS if LEAST_STRETCHES * turn < len(ranks)):
        by_chance = nearest(rng.integers(1, len(ranks), (len(probes), turn)))
        window = np.arange(turn)
        gain = by_chance - nearest(window + 1)
        needed = max((1 - ALIKE) * by_chance.mean(), SURE * gain.std() / np.sqrt(len(gain)))
        if gain.mean() > needed:
            lag = turn
            while lag < len(ranks) and nearest(window + lag).mean() < FORGOTTEN * by_chance.mean():
                lag *= 2
            return lag
    return 0


def _detrended_ranks(X: pd.DataFrame, order: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The features in time's order, without what the class or a steady trend explains."""
    numbers = X.select_dtypes("number")
    numbers = numbers.iloc[:, :: numbers.shape[1] // MOST_COLUMNS + 1].iloc[order].astype(float)
    numbers = numbers.loc[:, numbers.nunique() > CALENDAR]
    numbers.insert(0, "time", np.arange(len(order)), allow_duplicates=True)
    ranks = (numbers.groupby(classes).rank(pct=True) - 0.5).fillna(0).to_numpy()
    time = ranks[:, :1]
    slopes = (time * ranks).sum(axis=0) / (time * time).sum()
    return (ranks - slopes * time)[:, np.abs(slopes) < TREND]


def _cuts(classes: np.ndarray, n_stretches: int) -> np.ndarray:
    """Where stretches start: evenly, but where the class changes, so that a run stays whole."""
    even = np.arange(n_stretches) * len(classes) // n_stretches
    changes = np.r_[0, _changes(classes)]
    cuts = np.unique(changes[np.searchsorted((changes[1:] + changes[:-1]) / 2, even)])
    stretches = pd.Series(np.searchsorted(cuts, np.arange(len(classes)), side="right"))
    for _, own in stretches.groupby(classes):
        if own.nunique() == 1:  # Held out whole, this class would never be learned.
            n_parts = max(LEAST_STRETCHES // 2, n_stretches * len(own) // len(classes))
            cuts = np.union1d(cuts, own.index[np.arange(n_parts) * len(own) // n_parts])
    return cuts
