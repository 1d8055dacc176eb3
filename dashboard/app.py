"""Navigation and the shared sidebar. Start it with `streamlit run dashboard/app.py`."""

# ruff: noqa: E402  (two steps must come before the imports)

import os
from functools import partial

# Library threads slow small fits, and fight between visitors. This must come before numpy loads.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import starting

starting.begin()

import streamlit as st

from lessons import bar, files
from state import address, internals, session
from state.navigation import HOME, NEED_CLASSES, TITLES, menu, page_at, page_path
from subsplit import DataError
from widgets import charts, controls, intake, naming, roles, saving, sidebar
from widgets.text import plain
from work import mapping, studies, tidying
from work.waiting import AWAITED_MAP, Pending

NEED_NO_TABLE = ("data", "playground", "lessons", "paper")
# Subclasses and Quality show them too, beside their maps.
SHOW_HIDDEN_EDITS = ("votes", "accuracy", "data", "regions", "export")

st.set_page_config("subsplit", "🧩", layout="wide")
has_classes = st.session_state.get("menu has classes", True)
page = st.navigation(menu(has_classes), position="top")
name = page_at(page.url_path)
try:
    address.welcome(name)
except DataError as error:
    intake.unavailable(error)
    st.stop()
visitor = session.visitor()
if destination := visitor.destination:
    visitor.destination = None
    st.switch_page(page_path(destination))
if name != "data":
    visitor.incoming = None  # They have walked away from a fetch.
address.keep_in_step()
if not visitor.awaits_file and has_classes != visitor.data.has_classes:
    # The menu had to come before the address was read.
    st.session_state["menu has classes"] = not has_classes
    st.rerun()
presentation = partial(controls.setting, st.toggle, "Presentation", "present")
if not visitor.settings.present:
    with st.sidebar, st.container(gap="xsmall"):
        st.header(":primary[subsplit]", anchor=False)
        st.caption(sidebar.PURPOSE)
        sidebar.draw(name)
        if not visitor.settings.lesson and name != "lessons":
            bar.to_step("Take the tour", next(iter(files.shipped())), 1, "primary", "stretch")
        presentation(help="For a projector: larger type, and no sidebar.")

try:
    with st.container(gap=None):
        charts.equip()
        if visitor.settings.present:
            with st.container(key="presenting", horizontal=True, vertical_alignment="center"):
                if name != "lessons" and bar.step_controls(name) is None:
                    with st.popover("Settings", size="small"), st.container(gap="xsmall"):
                        sidebar.draw(name)
                presentation()
        if name == HOME:
            name_and_purpose = f":primary[**subsplit**] {sidebar.PURPOSE}"
            st.container(key="name-on-a-phone").markdown(name_and_purpose)
        visitor.progress_slot = st.container(key="progress").empty()
        saving.deliver()
        while visitor.messages:
            st.toast(plain(visitor.messages.pop(0)), icon=":material/info:", duration="long")
        visitor.link_slot = st.empty()
        controls.link_note()
        if visitor.settings.lesson and name != "lessons":
            bar.draw(name)
        if name in SHOW_HIDDEN_EDITS and not visitor.awaits_file:
            naming.out_of_view(studies.current())
    if visitor.awaits_file and name not in NEED_NO_TABLE:
        st.info("This scene was made on an uploaded table, and a link does not carry the file.")
        st.button("Open that file", type="primary", on_click=session.go_to, args=["data"])
    elif name in NEED_CLASSES and not visitor.data.has_classes:
        st.info(f"{TITLES[name]} needs classes, and this table has no label.")
        with st.container(horizontal=True):
            st.button("Put new rows into the clusters", on_click=session.go_to, args=["export"])
            roles.back_to_label()
        naming.offer_as_classes(studies.current())
    elif name == "regions" and visitor.data.embedding:
        st.info("Regions are cuts on single features, and an embedding's axes mean nothing alone.")
    else:
        page.run()
except Pending:
    pass  # The page ends at the long run's Start button or progress bar.
except DataError as error:
    st.error(plain(error), icon=":material/error:")
finally:
    AWAITED_MAP.set(None)
mapping.warm_up_umap()
tidying.start()
internals.forget_old_widgets(visitor.recent_widgets)
