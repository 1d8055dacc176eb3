"""Where the visitor's own model fails, if a column is marked as its predictions."""

import streamlit as st

from state import session
from subsplit.core.errors import counted
from subsplit.plots.audit import intervals_chart
from subsplit.study import weak_spots
from subsplit.study.export import to_csv
from subsplit.study.study import Study
from widgets import answers, charts, controls, tables

READING = (
    "Bars are 95% intervals that hold for all the subclasses at once; the dotted line is the "
    "accuracy on all rows. Predictions for rows that your model was trained on look too good."
)
TITLES = {"low": "from", "high": "to", "rest": "on the rest"}


def draw(study: Study) -> None:
    if study.data.predictions is None:
        return
    opening = st.container()
    controls.view_choice()
    with opening:
        answers.answer(weak_spots.verdict(study), icon=True)
    charts.chart(intervals_chart(study), "Your model's accuracy in each subclass, worst first")
    answers.notes([READING, *weak_spots.notes(study)])
    with st.expander("Each subclass's rule, and your model's mistakes", on_change="rerun") as more:
        if more.open:
            _details(study)
    st.divider()


def _details(study: Study) -> None:
    found = study.weak_spots
    shown = found[["rows", "wrong", "accuracy", "low", "high", "rest", "usual mistake", "rule"]]
    tables.percent_table(shown.rename(columns=TITLES), "Your model's accuracy in each subclass")
    st.download_button(
        "Download the table",
        lambda: to_csv(found.reset_index()),
        "weak_spots.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )
    with_mistakes = list(found.index[found["wrong"] > 0])
    if not with_mistakes:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Its mistakes in", with_mistakes, width=360)
        rows = weak_spots.wrong_rows(study, name)
        st.button(
            f"Ring {counted(len(rows), 'row')} on the maps",
            on_click=session.visitor().select,
            args=[study.data, rows],
        )
    tables.rows_table(study.data, rows, height=tables.height_for(len(rows)))
