"""The sidebar: the name, the data, and the settings that affect the page."""

import streamlit as st

from state import session
from state.samples import built_in
from state.session import change
from state.settings import UPLOAD
from subsplit.core.learners import LEAF_MODELS
from subsplit.tables.samples import sample_titles
from subsplit.tables.shapes import SHAPES
from widgets import k_controls, method_controls
from widgets.controls import control, pick, setting

PURPOSE = "Find the groups inside your classes, and see whether they help a classifier."
WEIGHT_HELP = "At 0 only the classes choose the cuts. At 1 only the thinning of the data does."
MEASURES = {"valley": "Valley depth", "variance": "Variance removed"}


def draw(page: str) -> None:
    st.header(":primary[subsplit]", anchor=False)
    st.caption(PURPOSE)
    visitor = session.visitor()
    if page == "paper":
        method_controls.seed()
    elif page == "playground":
        _shape_choice()
        data = built_in(visitor.settings.on_playground())
        k_controls.draw(data)
        method_controls.whole(data)
    elif page != "lessons":
        _data_choice()
        if page != "data":
            _settings_of(page)


def _settings_of(page: str) -> None:
    visitor = session.visitor()
    icon = ":material/upload_file:"
    st.button(
        "Open your own table", icon=icon, width="stretch", on_click=session.go_to, args=["data"]
    )
    if visitor.awaits_file:
        return
    if page == "regions":
        _region_controls()
        method_controls.for_regions(visitor.data)
        return
    k_controls.draw(visitor.data)
    if page == "quality" and visitor.settings.detail != "sweep":
        method_controls.for_splitting()
    else:
        method_controls.whole(visitor.data)


def _shape_choice() -> None:
    settings = session.settings()

    def reshape(shape: str) -> None:
        change(shape=shape, data=shape if settings.data in SHAPES else settings.data)

    shape = settings.on_playground().data
    control(st.selectbox, "Shape", "shape", shape, reshape, options=SHAPES, format_func=SHAPES.get)


def _data_choice() -> None:
    visitor = session.visitor()
    mine = {f"{UPLOAD} {name}": table for name, table in sorted(visitor.tables.items())}
    titles = {key: f"Yours: {table.data.name}" for key, table in mine.items()}
    if visitor.awaits_file:
        titles[UPLOAD] = "Your file"
    titles |= sample_titles()
    if visitor.settings.mystery and visitor.settings.data in titles:
        titles[visitor.settings.data] = "A mystery"

    def choose(key: str) -> None:
        if key in mine:
            session.adopt(mine[key])
        else:
            session.choose_data(key)

    in_use = visitor.table_in_use
    control(
        st.selectbox,
        "Data set",
        f"data {hash(tuple(titles.items()))}",
        f"{UPLOAD} {in_use.data.name}" if in_use else visitor.settings.data,
        choose,
        options=titles,
        format_func=titles.get,
    )


def _region_controls() -> None:
    setting(st.slider, "Weight on structure, w", "w", step=0.05, help=WEIGHT_HELP)
    setting(st.slider, "Most cuts in a row", "depth")
    leaves = {key: learner.title for key, learner in LEAF_MODELS.items()}
    pick(st.selectbox, "In each region", "leaf", leaves)
    if session.settings().present:
        return
    with st.expander("How cuts are chosen"):
        setting(st.slider, "Fewest rows in a region", "region")
        pick(st.selectbox, "Measure of structure", "measure", MEASURES)
        hint = "The reading closest to the paper's words."
        setting(st.toggle, "Cut only at valley floors", "floors", help=hint)
