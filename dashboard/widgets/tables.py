"""Tables on a page."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from subsplit import Dataset
from subsplit.plots.groups import row_pictures
from subsplit.plots.style import ACCENT
from subsplit.tables.columns import TYPES

MOST_ROWS = 200
MOST_COLUMNS = 100
HEADER_HEIGHT = 38
ROW_HEIGHT = 35
MOST_HEIGHT = 250
MOST_PICTURES = 12


def height_for(n_rows: int) -> int:
    return min(MOST_HEIGHT, HEADER_HEIGHT + ROW_HEIGHT * n_rows)


def rows_table(data: Dataset, rows: np.ndarray, **options: Any) -> None:
    part = data.take(rows[:MOST_ROWS])
    text_first = part.extra[sorted(part.extra, key=lambda name: name != data.text)]
    table = pd.concat([part.y, text_first, part.X], axis=1).iloc[:, :MOST_COLUMNS]
    st.dataframe(
        table.set_axis(part.y.index + 1), alt="Rows of the table", placeholder="?", **options
    )
    if len(rows) > MOST_ROWS or table.shape[1] == MOST_COLUMNS:
        st.caption(f"The first {len(table):,} of {len(rows):,} rows, and {table.shape[1]} columns.")


def percent_table(table: pd.DataFrame, alt: str, **options: Any) -> None:
    """Show a table whose fractional columns are shares."""
    shares = table.select_dtypes("float")
    formats = {name: st.column_config.NumberColumn(format="%.1f%%") for name in shares}
    st.dataframe(table.assign(**(100 * shares)), column_config=formats, alt=alt, **options)


def column_table(data: Dataset) -> pd.DataFrame:
    """The label, the columns that are set aside, and the features.

    >>> from subsplit import load_sample
    >>> column_table(load_sample("digits"))["role"].head(3).tolist()
    ['label', 'set aside', 'feature']
    """
    special = {column: role for role, column in data.role_columns.items()}
    clustered = set(data.cluster_on)
    rows = [(str(data.y.name), "label", "", 0)]
    for name, n_missing in data.extra.isna().sum().items():
        rows.append((name, special.get(name, "set aside"), "", n_missing))
    for (name, dtype), n_missing in zip(data.X.dtypes.items(), data.X.isna().sum(), strict=True):
        role = "clustered on" if name in clustered else "feature"
        kind = (data.types or {}).get(name) or ("number" if dtype.kind in "iuf" else "category")
        rows.append((name, role, TYPES[kind], n_missing))
    return pd.DataFrame(rows, columns=["column", "role", "read as", "missing"])


def row_images(data: Dataset, rows: np.ndarray, colour: str = ACCENT, width: int = 64) -> None:
    """Draw nothing if the data has no picture's shape."""
    rows = rows[:MOST_PICTURES]
    if pictures := row_pictures(data, rows, colour):
        captions = [f"row {number}" for number in data.y.index[rows] + 1]
        st.image(pictures, captions, width=width, alt=[f"Picture of {each}" for each in captions])
