"""How many subclasses each class gets."""

from functools import partial
from typing import Any

import streamlit as st

from state import session
from state.session import change
from subsplit import Dataset
from subsplit.study.fields import MOST_K
from widgets.controls import control
from widgets.text import plain

MOST_SLIDERS = 6
HELP = "How many subclasses k-means makes of the class. 1 leaves it whole."
BOUNDS: dict[str, Any] = dict(min_value=1, max_value=MOST_K)


def draw(data: Dataset) -> None:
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


def _set_k(n_classes: int, codes: set[int], k: int) -> None:
    now = session.settings().k_of_classes(n_classes)
    new = tuple(k if code in codes else old for code, old in enumerate(now))
    change(k=new[:1] if len(set(new)) == 1 else new)


def _slider_for_each(titles: list[str]) -> None:
    settings = session.settings()
    n_classes = len(titles)
    ks = settings.k_of_classes(n_classes)
    for code, title in enumerate(titles):
        apply = partial(_set_k, n_classes, set(range(n_classes)) if settings.same else {code})
        label = f"Subclasses in **{plain(title)}**"
        control(st.slider, label, f"k{code}", ks[code], apply, help=HELP, **BOUNDS)

    def link(same: bool) -> None:
        change(same=same, k=ks[:1] if same else settings.k)

    if not settings.present:
        control(st.checkbox, "Same for all", "same", settings.same, link)


def _common_slider(titles: list[str]) -> None:
    """An override stays one even while the common slider passes over its value."""
    visitor = session.visitor()
    n_classes = len(titles)
    ks = visitor.settings.k_of_classes(n_classes)
    following = [k for code, k in enumerate(ks) if code not in visitor.overridden] or list(ks)
    usual = max(following, key=following.count)
    overridden = {code for code, k in enumerate(ks) if k != usual or code in visitor.overridden}

    def set_usual(k: int) -> None:
        visitor.overridden = overridden
        _set_k(n_classes, set(range(n_classes)) - overridden, k)

    def override(code: int, k: int) -> None:
        visitor.overridden = overridden | {code}
        _set_k(n_classes, {code}, k)

    def clear() -> None:
        visitor.overridden = set()
        change(k=(usual,))

    control(st.slider, "Subclasses in each class", "k", usual, set_usual, help=HELP, **BOUNDS)
    with st.expander("Overrides"):
        code = st.selectbox("Class", range(n_classes), format_func=titles.__getitem__)
        apply = partial(override, code)
        control(st.number_input, "Its subclasses", f"override{code}", ks[code], apply, **BOUNDS)
        st.button("Clear the overrides", disabled=not overridden, on_click=clear)
    if overridden:
        st.caption(plain(", ".join(f"{titles[code]}: {ks[code]}" for code in sorted(overridden))))
