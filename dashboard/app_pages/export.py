"""What can I take away?"""

from contextlib import suppress
from functools import partial

import streamlit as st

from state import session
from state.room import ROOM
from state.session import or_say_why
from state.uploads import Upload
from subsplit import DataError
from subsplit.core.errors import counted, plural
from subsplit.plots import report
from subsplit.study import suspects
from subsplit.study.export import comparison_table, rows_table
from subsplit.study.new_rows import classify, trust
from subsplit.study.study import Study
from widgets import answers, intake, saving, tables
from widgets.script import script
from widgets.text import plain
from work import mapping, studies
from work.waiting import Pending

CERTAINTY = {
    "unweighted": "the share of the versions that back the predicted class",
    "weighted": "the predicted class's share of the votes, each counted by its own certainty",
    "soft": "the predicted class's probability, averaged over the versions",
}

download = partial(st.download_button, icon=":material/download:", on_click="ignore")


def classify_new_rows(study: Study) -> None:
    visitor = session.visitor()
    if not study.data.has_classes:
        with suppress(Pending):
            st.markdown(
                f"Each gets one of your clusters, as you named and corrected them. {trust(study)}"
            )
    intake.uploader("A file with the same feature columns, by name", _use)
    if visitor.desk.new_rows is None:
        return
    file, table, digest = visitor.desk.new_rows
    if digest != study.data.digest:  # They were meant for another table.
        _use(None)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(file.name)}**", width="content")
        st.button("Close", on_click=_use, args=[None], type="tertiary", icon=":material/close:")
    intake.sheet_choice(file, "new rows", _use)
    try:
        if table is None:
            table = file.open(frozenset(map(str, study.data.X)))
            ROOM.admit(visitor.desk, new_rows=(file, table, digest))
        classified = classify(study, table)
    except DataError as error:
        st.error(plain(error))
        return
    except Pending:
        return
    fits = classified.results["fits"]
    misfits = f"Far from every {study.data.noun}, or empty: {(~fits).sum():,}."
    st.markdown(f"**{counted(len(fits), 'new row')}.** {misfits}")
    st.dataframe(classified.summary(tables.MOST_ROWS), hide_index=True, alt="The new rows' results")
    meaning = "Certainty is near 1 well inside a cluster, and about 0.5 on a border."
    if study.data.has_classes:
        meaning = (
            f"Certainty is {CERTAINTY[study.setup.vote]}. It is not the chance of being right. "
            "The subclass is that of the nearest known row of the predicted class."
        )
    st.caption(f"{meaning} For a row that does not fit, it only says which is least far.")
    answers.assumed(classified.matched.notes)
    n_cells = classified.matched.X.size
    tables.download("Download the predictions", "predictions.csv", classified.table, n_cells)


@or_say_why()
def _use(file: Upload | None) -> None:
    ROOM.admit(session.desk(), new_rows=file and (file, None, session.visitor().data.digest))


study = studies.current()
settings = session.settings()
answers.opening(
    f"Take the results for {study.data.name} with you.",
    "Everything here follows your settings. To share what you see, copy the address of any page.",
)
with st.container(border=True, horizontal=True, vertical_alignment="center"):
    saving.button()
    st.caption(
        "The table, settings, map and all your edits, in one file. Open it on the Data page.",
        width="stretch",
    )
    if session.visitor().has_unsaved_edits:
        st.badge("Unsaved edits", color="orange")
downloads = st.container()

st.header("Classify new rows" if study.data.has_classes else "Place new rows", anchor=False)
classify_new_rows(study)

st.header("Show the code", anchor=False)
new = ""
if new_rows := session.desk().new_rows:
    file = new_rows[0]
    new = repr(file.name) + (f", member={file.member!r}" if file.member else "")
code = script(study, session.visitor().loading_code, session.visitor().opened, new)
st.code(code, wrap_lines=True)
download("Download the script", code, "run_subsplit.py", "text/x-python")
origin = getattr(session.visitor().table_in_use, "origin", None)
if isinstance(origin, Upload) and origin.is_ours:
    download("Download the table that it reads", origin.content, origin.name)

with downloads:
    if has_classes := study.data.has_classes:
        models = study.judging.models
        result = study.judging.compare(models.everything)  # Before a long run, the page asks.
        suspects.held_out_votes(study)
    layout = mapping.layout(study)
    finished = studies.for_download(study)
    left, middle, *right = st.columns(3 if has_classes else 2, border=True)
    with left:
        page = partial(report.render, finished, layout, settings.shown_repeat)
        download("Report", page, "report.html", "text/html")
        st.caption("Verdicts and figures, in a page that opens offline.")
    with middle:
        rows = partial(rows_table, finished, layout)
        tables.download("Every row", "rows.csv", rows, study.data.X.size)
        judged = ", held-out votes and map positions" if has_classes else ", after your edits"
        st.caption(f"Named {plural(study.data.noun)}{judged}.")
    if has_classes:
        with right[0]:
            table = comparison_table(result, models.pairs, settings.metric)
            tables.download("Comparison", "comparison.csv", table.reset_index)
            st.caption("Accuracies, gains and intervals.")
    if layout.kind == "PCA":
        mapping.caption(study, layout)
