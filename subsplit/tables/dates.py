"""Dates, which are numbers to a model and dates to people."""

import pandas as pd

from subsplit.core.encoding import STORED, plain_dates

TIME = r"(?:[ T]\d{1,2}:\d\d.*)?"
YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{TIME}|(?:19|20)\d\d-\d\d"
YEAR_LAST = rf"(?:\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d){TIME}"
MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
WEEKDAY = "(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
DAY_AND_MONTH = rf"(?:{WEEKDAY})?(?:\d\d?[- ]{MONTH}|{MONTH} \d\d?)"
NAMED_MONTH = rf"{DAY_AND_MONTH},?[- ]\d\d(?:\d\d)?{TIME}|{MONTH}[- ]\d{{4}}"
DATE = f"{YEAR_FIRST}|{YEAR_LAST}|{NAMED_MONTH}"
ORDERS = {"dmy": "day first", "mdy": "month first"}
DAY_FORMATS = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "named": ("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y", "%b %Y", "%B %Y"),
}
TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def read_dates(text: pd.Series, order: str) -> pd.Series:
    """Read dates, with `order` for those such as 01/02/2024. Anything else becomes missing."""
    dates = pd.Series(pd.NaT, index=text.index, dtype=STORED)
    iso = text[text.str.fullmatch(YEAR_FIRST)]
    dates[iso.index] = plain_dates(pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True))
    for shape, formats in ((YEAR_LAST, DAY_FORMATS[order]), (NAMED_MONTH, DAY_FORMATS["named"])):
        parts = text[text.str.fullmatch(shape)].str.replace(WEEKDAY, "", regex=True)
        parts = parts.str.replace(r"[-/., ]+", " ", regex=True)
        for pattern in (day + time for time in TIME_FORMATS for day in formats):
            if parts.empty:
                break
            found = pd.to_datetime(parts, format=pattern, errors="coerce").dropna()
            dates[found.index] = plain_dates(found)
            parts = parts.drop(found.index)
    return dates


def likely_orders(text: pd.Series) -> list[str]:
    """The orders that read the most dates, the usual one first: 1/2/2024 is American."""
    orders = ["mdy", "dmy"] if text.str.contains("/").any() else ["dmy", "mdy"]
    n_read = {order: read_dates(text, order).count() for order in orders}
    return [order for order in orders if n_read[order] == max(n_read.values())]
