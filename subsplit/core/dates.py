"""Dates as numbers of days since 1970, and back."""

import numpy as np
import pandas as pd

STORED = "datetime64[us]"
EPOCH = np.datetime64("1970-01-01", "us")
DAY = np.timedelta64(1, "D")
LAST_YEARS = sorted(range(2000, 2080), key=lambda year: abs(year - 2035))
"""Where the hundred years that two digits stand for may end, the likeliest first."""


def is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def plain_dates(column: pd.Series) -> pd.Series:
    """Dates in one precision. Those with a time zone become UTC."""
    if column.dt.tz is not None:
        column = column.dt.tz_convert(None)
    return column.astype(STORED)


def in_one_century(dates: pd.Series, is_short: pd.Series, others: pd.Series | None) -> pd.Series:
    """Put two-digit years where they keep their column, with any `others` of it, closest."""
    if not is_short.any():
        return dates
    short = dates[is_short].dt.year
    full = pd.concat([dates[~is_short], others]).dt.year.dropna().unique()
    distinct = short.unique()
    last = min(LAST_YEARS, key=lambda last: np.ptp([*full, *(last - (last - distinct) % 100)]))
    shifts = last - (last - short) % 100 - short
    dates = dates.copy()
    for shift in shifts.unique().tolist():
        dates[shifts.index[shifts == shift]] += pd.DateOffset(years=shift)
    return dates


def to_days(column: pd.Series) -> np.ndarray:
    """Days since 1970."""
    return (plain_dates(pd.to_datetime(column)).to_numpy() - EPOCH) / DAY


def from_days(days: float, with_time: bool) -> str:
    """Write a number of days since 1970 as a date.

    >>> from_days(19783.5, with_time=False), from_days(19783.5, with_time=True)
    ('2024-03-01', '2024-03-01 12:00')
    """
    moment = EPOCH + np.timedelta64(round(days * 24 * 60 * 60), "s")
    return str(np.datetime_as_string(moment, unit="m" if with_time else "D")).replace("T", " ")
