"""What is in the table, and what was assumed?"""

import numpy as np
import streamlit as st

from state import session
from subsplit.core.errors import counted
from subsplit.tables.samples import catalogue, credit
from widgets import answers, intake, roles, saving, tables
from widgets.text import plain

visitor = session.visitor()
if (question := visitor.desk.question) and question.table is not None:
    intake.ask_about_label(question, question.table)
    intake.draw()
    st.stop()
if visitor.awaits_file:
    answers.opening(
        "Open the file that this link was made on.",
        "The link's settings will apply to it. A saved study brings its own.",
    )
    intake.draw()
    st.stop()

data = visitor.data
own = visitor.table_in_use
about = {} if visitor.settings.mystery else catalogue().get(visitor.settings.data, {})
size = f"{counted(len(data.y), 'row')}, {counted(data.X.shape[1], 'feature')}"
headline = f"{data.name}: {size}, no label."
detail = f"Missing cells: {data.X.isna().to_numpy().sum():,}."
if data.has_classes:
    headline = f"{data.name}: {size}, {counted(len(data.classes), 'class')}."
    detail = f"The label is “{data.y.name}”. {detail}"
answers.opening(headline, f"{about.get('description', '')} {detail}".strip())
if about:
    st.markdown(f"**What to look for.** {plain(about['look_for'])}")
intake.draw()

with st.container():  # What varies stays in here, so the fold below stays open.
    if own:
        roles.label_and_aside(own)
        roles.offer_embedding(data)
roles.folded(data, own)
answers.assumed(data.notes)
tables.rows_table(data, np.arange(len(data.y)))

left, right = st.columns(2)
if data.has_classes:
    with left:
        st.header("Classes", anchor=False)
        roles.classes(data)
with right if data.has_classes else left:
    st.header("Columns", anchor=False)
    st.dataframe(roles.column_table(data), hide_index=True, height=250, alt="Each column's role")
if about:
    answers.note(credit(visitor.settings.data))
if own and visitor.has_unsaved_edits:
    with st.popover("Close this table"):
        st.markdown("Its edits are not saved.")
        saving.button()
        st.button("Close it, and discard them", on_click=session.close_table)
elif own:
    hint = "Removes it from the server's memory. Your file is not touched."
    st.button("Close this table", help=hint, on_click=session.close_table)
