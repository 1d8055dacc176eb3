"""What can I take away?"""

from functools import partial

import streamlit as st

from state import session
from subsplit.plots import report
from subsplit.study import suspects
from widgets import answers, new_rows, saving
from widgets.saving import comparison_csv, rows_csv
from widgets.script import script
from work import mapping, studies

study = studies.current()
settings = session.settings()
answers.opening(
    f"Take the results for {study.data.name} with you.",
    "Everything here follows the sidebar. To share the scene itself, copy the address of any page.",
)
with st.container(border=True, horizontal=True, vertical_alignment="center"):
    saving.button(study)
    st.caption(
        "The table, the settings, the map and your names, in one file. Open it on the Data page.",
        width="stretch",
    )
    if saving.has_unsaved_edits(study):
        st.badge("Unsaved edits", color="orange")
downloads = st.container()

st.header("Classify new rows", anchor=False)
new_rows.draw(study)

st.header("Show the code", anchor=False)
own = session.visitor().table_in_use
code = script(study, session.visitor().loading_code, own.opened if own else None)
st.code(code)
st.download_button(
    "Download the script", code, "run_subsplit.py", "text/x-python", on_click="ignore"
)

with downloads:
    study.judging.compare(
        study.judging.models.everything
    )  # If this is a long run, the page asks first.
    suspects.held_out_votes(study)
    layout = mapping.layout(study)
    finished = studies.for_download(study)
    download = partial(st.download_button, icon=":material/download:", on_click="ignore")
    left, middle, right = st.columns(3, border=True)
    with left:
        page = partial(report.render, finished, layout, settings.shown_repeat)
        download("Report", page, "report.html", "text/html")
        st.caption("Verdicts and figures, in a page that opens offline.")
    with middle:
        download("Every row", partial(rows_csv, finished, layout), "rows.csv", "text/csv")
        st.caption("Named subclasses, held-out votes and map positions.")
    with right:
        download("Comparison", partial(comparison_csv, finished), "comparison.csv", "text/csv")
        st.caption("Accuracies, gains and intervals.")
    if layout.kind == "PCA":
        mapping.caption(study, layout)
