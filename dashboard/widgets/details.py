"""A closer look at the selected rows, at a subclass, or inside a version."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from charts.quality import silhouette_bars, silhouette_chart
from charts.trees import c50_diagram, tree_diagram
from state import session
from subsplit import Dataset, SubclassClassifier
from subsplit.core.c50 import C50Classifier
from subsplit.core.encoding import Space
from subsplit.core.errors import counted
from subsplit.groups import profiles
from subsplit.groups.profiles import Profile, cross
from subsplit.plots.accuracy import counts_chart
from subsplit.plots.groups import Group
from subsplit.plots.quality import effects_chart
from subsplit.plots.style import ACCENT
from subsplit.study.group_verdicts import match_in_words
from subsplit.study.new_rows import fitted_model
from subsplit.study.study import Study
from subsplit.study.tasks import task
from widgets import charts, controls, main_map, suspects, tables
from widgets.text import plain


def _profile(found: Profile, colour: str, rest: str, name: str) -> None:
    if found.rule:
        st.markdown(
            f"**{plain(found.rule)}** picks out {found.coverage:.0%} of these rows (coverage), "
            f"and {found.precision:.0%} of the rows that it picks are these (precision)."
        )
    charts.chart(effects_chart(found.effects, colour), f"What sets {name} apart")
    st.caption(
        f"Means here against {rest}. These are effect sizes: p-values are invalid after clustering."
    )


@task("Describing")
def _contrast(space: Space, rows: np.ndarray) -> Profile:
    return profiles.profile(space, rows, np.setdiff1d(np.arange(len(space.codes)), rows))


def selection(study: Study) -> None:
    """Show the rows selected on any map, and what sets them apart."""
    visitor = session.visitor()
    data = study.data
    rows = visitor.selection(data)
    with st.container():
        if not len(rows):
            return
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.header(f"{counted(len(rows), 'row')} selected", anchor=False)
                st.button("Clear selection", on_click=visitor.select, args=[data, []])
            if len(rows) < len(data.y):
                profile = study.runner.get(_contrast(study.space(), rows))
                _profile(profile, ACCENT, "all other rows", "the selection")
            tables.row_images(data, rows)
            tables.rows_table(data, rows)


def silhouettes(study: Study) -> None:
    stability = study.stability()
    bars = silhouette_bars(stability, study.split())

    def select(chosen: list[int]) -> None:
        session.visitor().select(study.data, [row for at in chosen for row in bars[at]])

    figure = silhouette_chart(stability, study.split(), bars)
    charts.clickable(figure, "Silhouettes of each subclass", "silhouettes", select)
    st.caption(
        "Near 1, a row sits well inside its subclass. Below 0, it is closer to another. "
        "Click a bar, or lasso several, to select their rows on the map."
    )


def version_tree(data: Dataset, model: SubclassClassifier, version: int, row: Any = None) -> None:
    """Show one version's C5.0 tree as a diagram and as rules, with a row's path if given."""
    learner = model.estimators_[version]
    if not isinstance(learner, C50Classifier):
        st.caption("Only C5.0 has a tree to show. Choose Plain or Boosted under Method.")
        return
    trial = 1
    n_trees = len(learner.trees_)
    if n_trees > 1:
        hint = "Boosting grows several trees, which vote. Later ones count rows by their weights."
        trial = min(session.settings().tree, n_trees)
        controls.setting(
            st.slider, "Boosted tree", "tree", trial, max_value=n_trees, help=hint, width=320
        )
        st.caption(
            f"This is tree {trial} of {n_trees}. They vote together, so the version's answer can "
            "differ from this tree's."
        )
    root = c50_diagram(model, version, trial - 1, row, data)
    if path := [node for node in root.nodes() if node.taken]:
        way = " and ".join(path[-1].conditions) or "No cut"
        st.markdown(
            f"{plain(way)} → **{plain(path[-1].text)}**, certainty {path[-1].certainty:.2f}"
        )
    st.graphviz_chart(tree_diagram(root), alt="The version's decision tree")
    with st.expander(
        f"The tree as {counted(len(root.rules()), 'rule')}", on_change="rerun"
    ) as rules:
        if rules.open:
            tables.text_table(root.rules(), "The tree as rules", hide_index=True)


def closer_looks(study: Study, groups: Sequence[Group]) -> None:
    looks = {
        "profile": "What each subclass is",
        "suspects": suspects.TITLE,
        "tree": "Inside a version",
    }
    if main_map.known_columns(study.data):
        looks["known"] = "Found against known groups"
    detail = controls.look_closer(looks)
    with st.container():
        if detail == "profile":
            _subclass_profile(study, groups)
        elif detail == "known":
            _against_known(study)
        elif detail == "suspects":
            suspects.draw(study)
        elif detail == "tree":
            version = session.settings().shown_version
            st.caption(
                f"Version {version + 1}, trained on all rows to describe them. "
                "Held-out votes come from other trees."
            )
            version_tree(study.data, fitted_model(study), version)


def _subclass_profile(study: Study, groups: Sequence[Group]) -> None:
    at = controls.subclass_choice(study, "Subclass", width=320)
    profile = study.profile(at)
    colour = groups[at].colour
    whole_class = len(study.split().rest_of_class(at)) == 0
    rest = "the other classes" if whole_class else "the rest of its class"
    _profile(profile, colour, rest, groups[at].name)
    st.markdown("Its most typical rows:")
    tables.row_images(study.data, profile.typical, colour)
    tables.rows_table(study.data, profile.typical)


def _against_known(study: Study) -> None:
    columns = main_map.known_columns(study.data)
    split = study.split()
    controls.pick(st.selectbox, "Known groups", "known", columns, width=280)
    known = main_map.known_groups(study.data)
    counts, indexes = cross(split, known)
    words = match_in_words(indexes, study.data.class_titles)
    st.markdown(plain(words), help="The adjusted Rand index.")
    charts.chart(counts_chart(counts, "found", str(known.name)), "Found against known groups")
