"""Any two clusterings of the table: the flow between them, their match, and the rows that moved."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from charts.quality import sankey_chart
from state import session
from subsplit.core.errors import counted
from subsplit.core.kmeans import overlaps
from subsplit.groups.profiles import matches
from subsplit.plots.groups import Group, column_groups, subclass_groups
from subsplit.study import views
from subsplit.study.group_verdicts import SAME_GROUPS, match_in_words
from subsplit.study.study import Study
from widgets import charts, controls, main_map, tables
from widgets.text import plain

MATCHES = {
    0.95: "They are the same, or nearly.",
    SAME_GROUPS: "They largely agree.",
    0.2: "They agree only in part.",
    -1: "They agree little more than by chance.",
}
"""Words for an adjusted Rand index of at least so much. The bounds are set by judgement."""


def draw(study: Study) -> None:
    data = study.data
    titles, usual = _choices(study)
    with st.container(horizontal=True):
        one = controls.pick(st.selectbox, "From", "one", titles, str(study.view), width=280)
        other = controls.pick(st.selectbox, "To", "other", titles, usual, width=280)
    before, sources = _clustering(study, one)
    after, targets = _clustering(study, other)
    was_noise, is_noise = _is_noise(before, sources), _is_noise(after, targets)
    codes = np.where(was_noise | is_noise, -1, study.space().codes)
    moved = was_noise != is_noise
    for code in np.unique(codes[codes >= 0]):
        rows = codes == code
        moved[rows] = main_map.changed_rows(before[rows], after[rows])
    indexes = matches(codes, before, after)
    words = plain(match_in_words(indexes, data.class_titles))
    if indexes:
        index = np.mean(list(indexes.values()))
        words = f"**{next(MATCHES[least] for least in MATCHES if index >= least)}** {words}"
    if data.outcome in (titles[one], titles[other]):
        words += " Clusters need not match an outcome to differ in it: Quality has each one's."
    if (codes < 0).any():
        words += f" That leaves out {counted(int((codes < 0).sum()), 'row')} of noise."
    st.markdown(words, help="The adjusted Rand index. An empty cell or −1 is noise.")
    left, right = st.columns([3, 2])
    with left:
        figure = sankey_chart(before, sources, after, targets)
        charts.chart(figure, f"From {titles[one]} to {titles[other]}")
    with right:
        st.button(
            f"Select the {counted(int(moved.sum()), 'row')} that moved",
            help="Each cluster is paired with the one that is most like it, and noise with noise.",
            on_click=session.visitor().select,
            args=[data, np.flatnonzero(moved)],
            disabled=not moved.any(),
        )
        main_map.small(study, study.split())
    names = [[group.name for group in groups] for groups in (sources, targets)]
    counts = pd.DataFrame(overlaps(before, after), *names)
    counts = counts.rename_axis(f"{titles[one]} ↓ {titles[other]} →")
    st.dataframe(counts, height=tables.height_for(len(counts)), alt="The rows in each two clusters")


def _choices(study: Study) -> tuple[dict[str, str], str]:
    """The title of each view and column, and the one to set the view beside at first."""
    data = study.data
    titles = {str(view): views.title(view) for view in views.offered(study.setup, data)}
    usual = []
    for at, name in main_map.known_columns(data).items():
        if name != data.clustering or study.edited.edits:
            usual.append(f"column-{at}")
        titles[f"column-{at}"] = f"{name}, as given" if name == data.clustering else str(name)
    usual.append(views.BEST if study.view == views.FOUND else views.FOUND)
    asked = f"column-{session.settings().known}"
    return titles, asked if asked in usual else usual[0]


def _clustering(study: Study, key: str) -> tuple[np.ndarray, list[Group]]:
    """Each row's position among the groups. Those of another view than the map's say which."""
    if key.startswith("column-"):
        column = study.data.extra.iloc[:, int(key.removeprefix("column-")) - 1]
        return column_groups(study, column)
    view = int(key) if key.isdecimal() else key
    split = replace(study, view=view).split()
    groups = subclass_groups(split)
    if view != study.view:
        groups = [replace(group, name=f"{views.title(view)}: {group.name}") for group in groups]
    return split.subclasses, groups


def _is_noise(labels: np.ndarray, groups: list[Group]) -> np.ndarray:
    return np.array([group.is_noise for group in groups])[labels]
