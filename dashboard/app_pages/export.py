"""What can I take away?"""

import streamlit as st

import compute
import mapping
import report
import session
import views
from script import script
from subsplit import DataError
from subsplit.export import rows_table, to_csv
from subsplit.verdicts import Verdict
from text import plain
from uploads import Upload

scene = session.scene()
s = scene.settings
detail = (
    "Everything here follows the sidebar. To share the scene itself, copy the address of any page."
)
views.answer(Verdict("unclear", f"Take the results for {scene.data.name} with you.", detail))
downloads = st.container()

st.header("Classify new rows", anchor=False)
if file := st.file_uploader("A file with the same feature columns, by name"):
    try:
        if session.state.get("new_rows", ("",))[0] != file.file_id:
            session.state.new_rows = file.file_id, Upload(file.name, file.getvalue()).open()
        new = session.state.new_rows[1]
        if (answers := compute.classified(scene, new)) is not None:
            st.dataframe(
                answers.head(views.MOST_ROWS).iloc[
                    :, [0, *range(new.frame.shape[1] + 1, answers.shape[1])]
                ],
                hide_index=True,
                alt="The new rows' classes",
            )
            st.download_button(
                "Download the predictions",
                lambda: to_csv(answers),
                "predictions.csv",
                "text/csv",
                on_click="ignore",
            )
    except DataError as error:
        st.error(plain(error))

st.header("Show the code", anchor=False)
code = script(scene, session.own())
st.code(code)
st.download_button(
    "Download the script", code, "run_subsplit.py", "text/x-python", on_click="ignore"
)

with downloads:
    if result := compute.comparison(scene, scene.all_entries()):
        found, layout, judged = (
            compute.description(scene),
            mapping.layout(scene),
            compute.judged(scene).rows,
        )
        findings = report.Findings(
            scene, found, layout, compute.evidence(scene), compute.firmness(scene), result, judged
        )
        files = {
            "Report": (
                "report.html",
                lambda: report.render(findings),
                "The verdicts and figures, in one page that opens offline.",
            ),
            "Every row": (
                "rows.csv",
                lambda: to_csv(rows_table(scene.data, found, layout, result, scene.scheme, judged)),
                "Each row's subclasses, held-out votes and place on the map.",
            ),
            "Comparison": (
                "comparison.csv",
                lambda: to_csv(
                    result.table(scene.rivals[s.against], s.metric)
                    .assign(against=scene.rivals[s.against])
                    .reset_index()
                ),
                "Each model's accuracy, and each scheme's gain and interval.",
            ),
        }
        for column, (label, (name, make, words)) in zip(
            st.columns(3, border=True), files.items(), strict=True
        ):
            kind = "text/html" if name.endswith("html") else "text/csv"
            column.download_button(
                label,
                make,
                name,
                kind,
                icon=":material/download:",
                on_click="ignore",
                type="primary",
            )
            column.caption(words)
        if layout.kind == "PCA":
            mapping.caption(scene, layout)
