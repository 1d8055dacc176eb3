"""The rows worth a second look: a list and a map that share the visitor's selection."""

from functools import partial

import joblib
import numpy as np
import pandas as pd
import streamlit as st

from state import session
from subsplit.groups.projection import with_rows
from subsplit.plots.audit import reasons_map
from subsplit.study import suspects
from subsplit.study.study import Study
from subsplit.study.suspects import MOST_SHOWN, positions
from widgets import answers, charts, tables
from work import mapping

TITLE = "Suspect rows"
HEIGHT = 390
MAP_WIDTH = 330
LINES_THAT_FIT = 10
COLUMNS = {
    "row": st.column_config.NumberColumn(format="%d"),
    "score": st.column_config.NumberColumn(format="%.3f", help="From 0 to 1. Higher is worse."),
    "voted": st.column_config.Column(help="The class that learners chose without seeing the row."),
    "nearest rows": st.column_config.Column(help="Each with its class, nearest first."),
}


def draw(study: Study) -> None:
    """Raises `Pending` while a long run is asked for or under way."""
    found = study.suspects
    answers.sentence(suspects.verdict(study, found))
    notes = suspects.notes(study, found)
    if len(found):
        shown = found.head(MOST_SHOWN)
        rows = positions(study.data, shown.index)
        ticked = np.flatnonzero(np.isin(rows, session.visitor().selection(study.data))).tolist()
        left, right = st.columns([2, 1])
        with left:
            _list(study, shown, rows, ticked)
        with right:
            layout = with_rows(mapping.layout(study), study.space(), rows)
            figure = reasons_map(study, charts.canvas(study, layout, HEIGHT, MAP_WIDTH), shown)
            charts.map_chart(study, figure, f"{study.data.name}: the suspect rows", "suspects")
        _beside_its_neighbours(study, shown.iloc[ticked])
        table = partial(suspects.for_people, study.data, found)
        tables.download("Download the suspects", "suspects.csv", table)
        if len(shown) < len(found):
            notes.insert(0, f"These are the worst {len(shown)}; the download has them all.")
    answers.notes(notes)


def _list(study: Study, shown: pd.DataFrame, rows: np.ndarray, ticked: list[int]) -> None:
    key = f"suspects {joblib.hash(rows)}"

    def on_select() -> None:
        session.visitor().select(study.data, rows[st.session_state[key]["selection"]["rows"]])

    if key not in st.session_state or sorted(st.session_state[key]["selection"]["rows"]) != ticked:
        st.session_state[key] = {"selection": {"rows": ticked}}
    st.dataframe(
        suspects.for_people(study.data, shown),
        key=key,
        on_select=on_select,
        selection_mode="multi-row",
        hide_index=True,
        column_config=COLUMNS,
        height=HEIGHT if len(shown) > LINES_THAT_FIT else "content",
        placeholder="–",
        alt="The suspect rows, worst first. Tick one to select it on the maps.",
    )


def _beside_its_neighbours(study: Study, ticked: pd.DataFrame) -> None:
    if ticked.empty:
        st.caption("Tick a suspect, or lasso it on the map, to see it beside its nearest rows.")
        return
    label = ticked.index[0]
    rows = positions(study.data, [label, *ticked["nearest"].iloc[0]])
    st.markdown(f"**Row {study.data.row_numbers[label]}**, then its nearest rows:")
    tables.row_images(study.data, rows)
    tables.rows_table(study.data, rows)
