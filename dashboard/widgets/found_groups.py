"""The groups that were found in each class, with their evidence."""

import numpy as np
import streamlit as st

from charts.evidence import closest_chart, found_groups
from state import session
from subsplit.study import views
from subsplit.study.group_verdicts import found_in_class, listed
from subsplit.study.study import Study
from widgets import answers, charts
from widgets.text import plain

MOST_CLASSES = 4
PICTURE_HEIGHT = 170


def use_k(ks: tuple[int, ...]) -> None:
    session.change(k=ks, mix=(), same=False, versions=session.settings().n_versions)


def k_button(label: str, ks: tuple[int, ...], hint: str) -> None:
    settings = session.settings()
    in_use = not settings.mix and ks == settings.k_of_classes(len(ks))
    st.button(f"{label} {listed(ks)}", on_click=use_k, args=[ks], disabled=in_use, help=hint)


def _show_on_map(view: str) -> None:
    session.show(view)
    session.change(colour="subclass", focus=0)
    session.go_to("subclasses")


def actions(study: Study) -> None:
    """Offer the first answer and, where one is close, the second."""
    found = study.found()
    hint = "The versions still split by k-means in each fold. Only the number is taken."
    with st.container(horizontal=True, gap="xsmall"):
        if max(found.k.values()) > 1:
            st.button("Show on the map", type="primary", on_click=_show_on_map, args=[views.FOUND])
        k_button("Vote with k =", tuple(found.k.values()), hint)
        if found.runner_up_k:
            st.button("Show the second answer", on_click=_show_on_map, args=[views.SECOND])
            k_button("Vote with k =", tuple((found.k | found.runner_up_k).values()), hint)


def evidence(study: Study) -> None:
    """A line for each class, those with groups first."""
    ks = np.array(list(study.found().k.values()))
    codes = np.argsort(ks == 1, kind="stable").tolist()
    for code in codes[:MOST_CLASSES]:
        _of_class(study, code)
    if others := codes[MOST_CLASSES:]:
        titles = study.data.class_titles
        _of_class(
            study, st.selectbox("Another class", others, format_func=titles.__getitem__, width=280)
        )
    how = "The bars count rows along the line that best parts them. Groups leave a valley there."
    answers.notes([how, *study.found().notes])


def _of_class(study: Study, code: int) -> None:
    found = study.found()
    title = study.data.class_titles[code]
    words, picture = st.columns([2, 3], vertical_alignment="center")
    verdict = found_in_class(found, code, title)
    words.markdown(
        f"{answers.ICONS[verdict.tone]} **{plain(verdict.headline)}**  \n{plain(verdict.detail)}"
    )
    if list(found.k)[code] in found.closest:
        with picture:
            figure = closest_chart(found, code, found_groups(study, code), PICTURE_HEIGHT)
            charts.chart(figure, f"The evidence for groups in {title}", key=f"evidence {code}")
