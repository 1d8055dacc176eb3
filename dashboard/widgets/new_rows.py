"""Classifying the rows of a second file."""

import streamlit as st

from state import session
from state.room import ROOM
from state.uploads import Upload
from subsplit import DataError
from subsplit.study.export import to_csv
from subsplit.study.new_rows import classify
from subsplit.study.study import Study
from subsplit.tables.table import RawTable
from widgets import answers, intake
from widgets.tables import MOST_ROWS
from widgets.text import plain
from work.waiting import Pending

CERTAINTY = {
    "unweighted": "the share of the versions that back the predicted class",
    "weighted": "the predicted class's share of the votes, each counted by its own certainty",
    "soft": "the predicted class's probability, averaged over the versions",
}


def draw(study: Study) -> None:
    visitor = session.visitor()
    key = f"new rows {visitor.n_uploads}"
    label = "A file with the same feature columns, by name"
    st.file_uploader(label, key=key, on_change=_uploaded, args=[key])
    if visitor.new_rows is None:
        return
    file = visitor.new_rows[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(file.name)}**", width="content")
        st.button("Close", on_click=_use, args=[None], type="tertiary", icon=":material/close:")
    intake.sheet_choice(file, "new rows", _use)
    try:
        classified = classify(study, _opened(file))
    except DataError as error:
        st.error(plain(error))
        return
    except Pending:
        return
    st.dataframe(classified.summary(MOST_ROWS), hide_index=True, alt="The new rows' classes")
    answers.notes(
        [
            f"Certainty is {CERTAINTY[study.setup.vote]}. It is not the chance of being right.",
            "The subclass is that of the nearest known row of the predicted class.",
        ]
    )
    answers.assumed(classified.matched.notes)
    st.download_button(
        "Download the predictions",
        lambda: to_csv(classified.table()),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
    )


def _uploaded(key: str) -> None:
    if (file := st.session_state[key]) is not None:
        _use(Upload(file.name, file.getvalue()))
        session.visitor().n_uploads += 1
        intake.release(file)


def _use(file: Upload | None) -> None:
    visitor = session.visitor()
    new_rows = file and (file, None)
    try:
        ROOM.admit(visitor, new_rows=new_rows)
    except DataError as error:
        session.say(str(error))


def _opened(file: Upload) -> RawTable:
    """Read the file once."""
    visitor = session.visitor()
    table = visitor.new_rows[1] if visitor.new_rows else None
    if table is None:
        table = file.open()
        ROOM.admit(visitor, new_rows=(file, table))
    return table
