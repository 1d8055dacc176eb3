"""Navigation and the shared sidebar. Start it with `streamlit run dashboard/app.py`."""

import os

# Library threads slow small fits, and fight between visitors. This must come before numpy loads.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

import streamlit as st  # noqa: E402

import lesson_bar  # noqa: E402
import mapping  # noqa: E402
import session  # noqa: E402
import sidebar  # noqa: E402
from navigation import menu, page_path  # noqa: E402
from subsplit import DataError  # noqa: E402
from text import plain  # noqa: E402

st.set_page_config("subsplit", "🧩", layout="wide")
session.start()
page = st.navigation(menu(), position="top")
session.state.progress_slot = st.bottom.empty()
if destination := session.state.pop("go_to", None):
    st.switch_page(page_path(destination))
session.write_link()
with st.sidebar, st.container(gap="xsmall"):
    sidebar.draw(playground=page.title == "Playground")

top = st.container()
try:
    if session.settings().present:
        top.html(
            "<style>html { font-size: 18px !important; }</style>"
        )  # No theme option can switch.
    if session.state.link_note:
        top.warning(plain(session.state.link_note), icon=":material/link_off:")
    if session.settings().lesson and page.title != "Lessons":
        with top:
            lesson_bar.draw()
    if session.awaits_file() and page.title not in ("Data", "Playground", "Lessons", "Paper"):
        st.info("This link was made on somebody's own table, which a link cannot carry.")
        st.button(
            "Open that file",
            type="primary",
            on_click=session.state.update,
            args=[{"go_to": "data"}],
        )
    else:
        page.run()
except DataError as error:
    st.error(plain(error), icon=":material/error:")
mapping.warm_up_umap()
