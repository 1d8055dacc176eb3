"""The sidebar: the name, the data, and the settings that affect the page."""

from functools import partial
from typing import Any

import streamlit as st

from state import opening, served, session
from state.samples import MYSTERY
from state.session import change
from state.visitor import IN_LESSON
from subsplit import Dataset
from subsplit.core.errors import counted, plural
from subsplit.core.learners import LEAF_MODELS
from subsplit.study import texts
from subsplit.study.fields import MOST_K
from subsplit.study.verdicts import capital
from subsplit.tables.samples import catalogue
from subsplit.tables.shapes import SHAPES
from widgets import method_controls
from widgets.controls import choice, control, pick, setting
from widgets.glossary import meanings
from widgets.text import plain

PURPOSE = "Find the groups inside your classes, and see whether they help a classifier."
WEIGHT_HELP = "At 0, cuts go where they best part the classes. At 1, they go where rows are few."
MEASURES = {"valley": "Valley depth", "variance": "Variance removed"}
UPLOAD_ICON = ":material/upload_file:"
MOST_SLIDERS = 6
K_HELP = meanings("Subclass, k, k-means")
K_BOUNDS: dict[str, Any] = dict(min_value=1, max_value=MOST_K)


def draw(page: str) -> None:
    visitor = session.visitor()
    if page == "paper":
        method_controls.seed()
    elif page == "playground":
        shapes = SHAPES | {visitor.settings.data: visitor.data.name}  # It may be a mystery.
        now = visitor.settings.data
        choice(st.selectbox, "Shape", shapes, now, lambda name: change(data=name, mystery=False))
        _k_controls(visitor.data)
        method_controls.whole(visitor.data)
    elif page != "lessons":
        _data_choice()
        if page != "data":
            _settings_of(page)


def _settings_of(page: str) -> None:
    visitor = session.visitor()
    to_data = partial(session.go_to, "data")
    st.button("Open your own table", icon=UPLOAD_ICON, width="stretch", on_click=to_data)
    if visitor.awaits_file:
        return
    if visitor.data.text is not None and page != "export":
        _search(visitor.data)
    if page == "regions" and visitor.data.has_classes:
        _region_controls()
        method_controls.for_regions(visitor.data)
        return
    is_scored = page != "quality" or visitor.settings.detail in ("sweep", "failures")
    if visitor.data.has_classes and is_scored:
        _k_controls(visitor.data)
        method_controls.whole(visitor.data)
        return
    if visitor.settings.uses_k:
        _k_controls(visitor.data)
    method_controls.for_splitting()


def _search(data: Dataset) -> None:
    visitor = session.visitor()
    query = visitor.query if visitor.selected_in == data.digest else ""

    def search(typed: str) -> None:
        visitor.select(data, texts.rows_saying(data, typed).tolist() if typed else [], typed)

    with st.container(gap="xsmall"):
        control(
            st.text_input, "Search the texts", "search", query, search, icon=":material/search:"
        )
        if query:
            st.caption(f"Found in {counted(len(visitor.selected), 'row')}, ringed on every map.")


def _data_choice() -> None:
    visitor = session.visitor()
    mine = dict(sorted(visitor.desk.tables.items(), key=lambda item: item[1].data.name))
    titles = {key: f"Yours: {table.data.name}" for key, table in mine.items()}
    if visitor.awaits_file:
        titles[visitor.settings.table] = "Your file"
    if visitor.settings.data.startswith(served.UCI):
        titles[visitor.settings.data] = f"UCI: {visitor.data.name}"
    first_under = {}
    for shelf, names in _shelves().items():
        heading = f"── {shelf.upper()} ──"
        first_under[heading] = next(iter(names))
        titles |= {heading: heading, **names}
    if visitor.settings.mystery and visitor.settings.data in titles:
        titles[visitor.settings.data] = MYSTERY

    def choose(key: str) -> None:
        if key in mine:
            session.adopt(mine[key])
        else:
            opening.choose(first_under.get(key, key))

    search: dict[str, Any] = dict(filter_mode="contains", placeholder="Type to search")
    now = visitor.table_id.removeprefix(IN_LESSON)
    choice(st.selectbox, "Data set", titles, now, choose, **search)


def _shelves() -> dict[str, dict[str, str]]:
    """The titles under each heading. A select box has no groups, so a heading is an option too."""
    shelves = {"On this server": files} if (files := served.titles()) else {}
    for name, entry in catalogue().items():
        shelves.setdefault(entry["shelf"], {})[name] = entry["title"]
    return shelves | {"Made-up shapes": SHAPES}


def _region_controls() -> None:
    setting(st.slider, "Weight on gaps in the data, w", "w", step=0.05, help=WEIGHT_HELP)
    setting(st.slider, "Most cuts in a row", "depth")
    leaves = {key: learner.title for key, learner in LEAF_MODELS.items()}
    pick(st.selectbox, "In each region", "leaf", leaves)
    with st.expander("How cuts are chosen"):
        setting(st.slider, "Fewest rows in a region", "region")
        pick(st.selectbox, "Measure of structure", "measure", MEASURES)
        hint = "The reading closest to the paper's words."
        setting(st.toggle, "Cut only at valley floors", "floors", help=hint)


def _k_controls(data: Dataset) -> None:
    settings = session.settings()
    titles = data.class_titles
    with st.container(gap="xsmall"):  # What varies stays in here, so that sections below stay open.
        if settings.mix:
            st.caption(f"k in each version: {', '.join(map(str, settings.mix))}.")
            st.button("Choose k by class", on_click=partial(change, mix=()))
        elif len(titles) <= MOST_SLIDERS:
            _slider_for_each(titles)
        else:
            _common_slider(titles)
        if settings.clusterer == "hdbscan":
            st.caption("HDBSCAN finds its own k. Only k = 1 matters: it leaves a class whole.")


def one_k() -> None:
    """A single slider for all the classes. It stands at their largest k."""
    label = f"{capital(plural(session.visitor().data.noun))} (k)"
    k = max(session.settings().k)
    control(st.slider, label, "k", k, lambda new: change(k=(new,), mix=()), **K_BOUNDS)


def _set_k(n_classes: int, codes: set[int], k: int) -> None:
    now = session.settings().k_of_classes(n_classes)
    new = tuple(k if code in codes else old for code, old in enumerate(now))
    change(k=new[:1] if len(set(new)) == 1 else new)


def _slider_for_each(titles: list[str]) -> None:
    settings = session.settings()
    n_classes = len(titles)
    ks = settings.k_of_classes(n_classes)
    are_linked = settings.same and len(set(ks)) == 1
    for code, title in enumerate(titles):
        apply = partial(_set_k, n_classes, set(range(n_classes)) if are_linked else {code})
        label = f"Subclasses in **{plain(title)}**" if n_classes > 1 else "Clusters (k)"
        control(st.slider, label, f"k{code}", ks[code], apply, help=K_HELP, **K_BOUNDS)

    def link(same: bool) -> None:
        if same:
            change(same=True, k=ks[:1], apart=ks if len(set(ks)) > 1 else ())
        else:
            fits = len(settings.apart) == n_classes
            change(same=False, k=settings.apart if fits else settings.k, apart=())

    if n_classes > 1:
        control(st.checkbox, "Same for all", "same", are_linked, link)


def _common_slider(titles: list[str]) -> None:
    """An override stays one even while the common slider passes over its value."""
    settings = session.settings()
    n_classes = len(titles)
    ks = settings.k_of_classes(n_classes)
    own = {at - 1 for at in settings.own_k} if len(settings.k) > 1 else set()
    following = [k for code, k in enumerate(ks) if code not in own] or list(ks)
    usual = max(following, key=following.count)
    overrides = {code: k for code, k in enumerate(ks) if k != usual or code in own}

    def apply(common: int, others: dict[int, int]) -> None:
        new = tuple(others.get(code, common) for code in range(n_classes))
        change(k=new if others else (common,), own_k=tuple(sorted(code + 1 for code in others)))

    def set_usual(k: int) -> None:
        apply(k, overrides)

    def override(k: int) -> None:
        apply(usual, overrides | {code: k})

    control(st.slider, "Subclasses in each class", "k", usual, set_usual, help=K_HELP, **K_BOUNDS)
    with st.expander("A different k for one class"):
        code = st.selectbox("Class", range(n_classes), format_func=titles.__getitem__)
        key = f"override{code}"
        control(st.number_input, "Its subclasses", key, ks[code], override, **K_BOUNDS)
        st.button("Clear the overrides", disabled=not overrides, on_click=apply, args=[usual, {}])
    if overrides:
        st.caption(plain(", ".join(f"{titles[code]}: {k}" for code, k in overrides.items())))
