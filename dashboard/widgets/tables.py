"""Tables on a page."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from state import session
from state.navigation import HOME
from subsplit import Dataset
from subsplit.core.errors import counted
from subsplit.plots.groups import row_pictures
from subsplit.plots.style import ACCENT
from subsplit.study.export import GUARD, guard_note, to_csv
from widgets.text import plain

MOST_ROWS = 200
MOST_COLUMNS = 100
HEADER_HEIGHT = 38
ROW_HEIGHT = 35
MOST_HEIGHT = 250
MOST_PICTURES = 12
MOST_SEARCHED = 200_000


def height_for(n_rows: int) -> int:
    return min(MOST_HEIGHT, HEADER_HEIGHT + ROW_HEIGHT * n_rows)


def rows_table(data: Dataset, rows: np.ndarray) -> None:
    part = data.take(rows[:MOST_ROWS])
    label = [part.y] if data.has_classes else []
    text_first = part.extra[sorted(part.extra, key=lambda name: name != data.text)]
    table = pd.concat([*label, text_first, part.readable], axis=1).iloc[:, :MOST_COLUMNS]
    table = table.set_axis(part.row_numbers.to_numpy())
    st.dataframe(table, height=height_for(len(rows)), alt="Rows of the table", placeholder="?")
    if len(rows) > MOST_ROWS or table.shape[1] == MOST_COLUMNS:
        st.caption(f"The first {len(table):,} of {len(rows):,} rows, and {table.shape[1]} columns.")


def text_table(table: pd.DataFrame, alt: str, **options: Any) -> None:
    """Show a table whose words wrap, where a data frame would cut them off. Floats are shares."""
    shares = table.select_dtypes("float").map("{:.1%}".format, na_action="ignore").fillna("–")
    counts = table.select_dtypes("int").map("{:,}".format)
    st.table(table.assign(**shares, **counts).map(plain).rename(index=plain), alt=alt, **options)


def ring_button(data: Dataset, rows: np.ndarray, key: str = "") -> None:
    visitor = session.visitor()
    if len(rows) and np.array_equal(visitor.selection(data), np.sort(rows)):
        label = f"{counted(len(rows), 'row')} ringed. See the map"
        st.button(
            label, f"ring {key}", icon=":material/check:", on_click=session.go_to, args=[HOME]
        )
    else:
        ring = partial(visitor.select, data, rows.tolist())
        st.button("Ring them on the maps", f"ring {key}", on_click=ring, disabled=not len(rows))


def row_images(data: Dataset, rows: np.ndarray, colour: str = ACCENT, width: int = 64) -> None:
    """Draw nothing if the data has no picture's shape."""
    rows = rows[:MOST_PICTURES]
    if pictures := row_pictures(data, rows, colour):
        captions = [f"row {number}" for number in data.row_numbers.iloc[rows]]
        st.image(pictures, captions, width=width, alt=[f"Picture of {each}" for each in captions])


def download(label: str, name: str, content: Callable[[], pd.DataFrame], n_cells: int = 0) -> None:
    """Offer a table as a CSV file, and say which cells the guard against formulas changes.

    With many `n_cells`, the table is made only at the click, so the caption names none.
    """
    icon = ":material/download:"
    st.download_button(label, lambda: to_csv(content()), name, on_click="ignore", icon=icon)
    if note := f"{GUARD}." if n_cells > MOST_SEARCHED else guard_note(content()):
        st.caption(plain(note))
