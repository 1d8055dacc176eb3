"""Any two clusterings of the table: the flow between them, their match, and the rows that moved."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from charts.quality import sankey_chart
from state import session
from subsplit.core.errors import counted
from subsplit.groups.profiles import matches
from subsplit.groups.split import Split
from subsplit.plots.groups import Group, other_groups, subclass_groups
from subsplit.study import views
from subsplit.study.group_verdicts import SAME_GROUPS, match_in_words
from subsplit.study.study import Study
from subsplit.tables.roles import is_called_clustering
from widgets import charts, controls, main_map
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
    known = main_map.known_columns(data)
    columns = {f"column-{at}": str(name) for at, name in known.items() if name != data.clustering}
    titles = {str(view): views.title(view) for view in views.offered(study.setup, data)} | columns
    usual = next(iter(columns), views.BEST if study.view == views.FOUND else views.FOUND)
    if (asked := f"column-{session.settings().known}") in columns:
        usual = asked
    with st.container(horizontal=True):
        one = controls.pick(st.selectbox, "From", "one", titles, str(study.view), width=280)
        other = controls.pick(st.selectbox, "To", "other", titles, usual, width=280)
    before, sources = _clustering(study, one)
    after, targets = _clustering(study, other)
    in_both = _is_clustered(before, sources) & _is_clustered(after, targets)
    codes = np.where(in_both, study.space().codes, -1)
    moved = np.zeros(len(codes), dtype=bool)
    for code in np.unique(codes[in_both]):
        rows = codes == code
        moved[rows] = main_map.changed_rows(before[rows], after[rows])
    indexes = matches(codes, before, after)
    words = plain(match_in_words(indexes, data.class_titles))
    if indexes:
        index = np.mean(list(indexes.values()))
        words = f"**{next(MATCHES[least] for least in MATCHES if index >= least)}** {words}"
    st.markdown(words, help="The adjusted Rand index. Noise and empty cells are left out.")
    left, right = st.columns([3, 2])
    with left:
        figure = sankey_chart(before, sources, after, targets)
        charts.chart(figure, f"From {titles[one]} to {titles[other]}")
    with right:
        st.button(
            f"Select the {counted(int(moved.sum()), 'row')} that moved",
            help="Each cluster is paired with the one that is most like it.",
            on_click=session.visitor().select,
            args=[data, np.flatnonzero(moved)],
            disabled=not moved.any(),
        )
        main_map.small(study, study.split())


def _clustering(study: Study, key: str) -> tuple[np.ndarray, list[Group]]:
    """Each row's position among the groups, or -1 for an empty cell."""
    if key.startswith("column-"):
        column = study.data.extra.iloc[:, int(key.removeprefix("column-")) - 1]
        if is_called_clustering(column.name):
            split = Split.of_clustering(column)
            return split.subclasses, subclass_groups(split)
        labels, names = pd.factorize(column, sort=True)
        return labels, other_groups(list(names), len(study.data.classes))
    split = replace(study, view=int(key) if key.isdecimal() else key).split()
    return split.subclasses, subclass_groups(split)


def _is_clustered(labels: np.ndarray, groups: list[Group]) -> np.ndarray:
    return labels >= (1 if groups[0].is_noise else 0)
