"""A closer look at the selected rows, at a subclass, or inside a version."""

from typing import Any

import numpy as np
import streamlit as st

from charts.trees import c50_diagram, tree_diagram
from state import session
from subsplit import Dataset, SubclassClassifier
from subsplit.core.baselines import Entry
from subsplit.core.c50.estimator import C50Classifier
from subsplit.core.encoding import Space
from subsplit.core.errors import counted
from subsplit.groups import profiles
from subsplit.groups.profiles import Profile
from subsplit.plots.accuracy import by_group_chart
from subsplit.plots.evidence import silhouette_bars, silhouette_chart
from subsplit.plots.groups import subclass_groups
from subsplit.plots.quality import effects_chart, features_chart
from subsplit.plots.style import ACCENT
from subsplit.study import texts
from subsplit.study.new_rows import fitted_model
from subsplit.study.study import Study
from subsplit.study.tasks import task
from subsplit.study.verdicts import capital
from widgets import charts, controls, main_map, side_by_side, suspects, tables
from widgets.text import plain

MOST_SUBCLASSES = 20


def _profile(found: Profile, colour: str, rest: str, name: str) -> None:
    if found.effects.empty:  # There is only an embedding.
        return
    if found.rule:
        st.markdown(
            f"**{plain(found.rule)}** picks out {found.coverage:.0%} of these rows (coverage), "
            f"and {found.precision:.0%} of the rows that it picks are these (precision)."
        )
    charts.chart(effects_chart(found.distinct_effects, colour), f"What sets {name} apart")
    st.caption(
        f"Averages here against {rest}. A longer bar is a bigger difference, beside the usual "
        "spread. There are no p-values, since clustering picks rows for being different."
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
    """The silhouette plot beside a map, and the rows that fit another subclass better."""
    stability = study.stability()
    split = study.split()
    data = study.data
    bars = silhouette_bars(stability, split)
    if not bars:
        st.caption("A silhouette needs two clusters, within one class.")
        return

    def select(chosen: list[int]) -> None:
        session.visitor().select(data, [row for at in chosen for row in bars[at]])

    left, right = st.columns([3, 2])
    with left:
        figure = silhouette_chart(stability, split, subclass_groups(split))
        charts.clickable(figure, f"Silhouettes of each {data.noun}", "silhouettes", select)
    with right:
        main_map.small(study, split)
    st.caption(
        f"Near 1, a row sits well inside its {data.noun}. Below 0, it is closer to another. "
        "Click a bar, or lasso several, to select their rows on the map."
    )
    rows = np.argsort(stability.silhouettes)[: (stability.silhouettes < 0).sum()]
    st.markdown(f"**Closer to another {data.noun}: {counted(len(rows), 'row')}.**")
    if len(rows):
        misfits = {
            "row": data.row_numbers.to_numpy()[rows],
            "is in": np.take(split.names, split.subclasses[rows]),
            "fits better in": np.take(split.names, stability.rivals[rows]),
            "silhouette": stability.silhouettes[rows].round(2),
        }
        height = tables.height_for(len(rows))
        st.dataframe(misfits, height=height, hide_index=True, alt="Rows that fit another better")
        st.button("Select them", on_click=session.visitor().select, args=[data, rows])


def accuracy_by_subclass(study: Study, *rivals: Entry) -> None:
    """The chosen scheme beside one or two rivals, in each subclass in view."""
    models = study.judging.models
    result = study.judging.compare([*models.main, *rivals])
    split = study.split()
    right = {entry.name: result.right(entry.name) for entry in (models.chosen, *rivals)}
    table = profiles.accuracy_by_group(split.names, split.subclasses[study.judging.rows], right)
    figure = by_group_chart(table.head(MOST_SUBCLASSES))
    charts.chart(figure, f"{study.data.name}: held-out accuracy in each subclass")
    which = f"The worst {MOST_SUBCLASSES}" if len(table) > MOST_SUBCLASSES else "Worst first"
    st.caption(
        f"{which}, each with its number of rows. These subclasses only sort the results: "
        "no model was trained on them."
    )


def version_tree(data: Dataset, model: SubclassClassifier, version: int, row: Any = None) -> None:
    """Show one version's C5.0 tree as a diagram and as rules, with a row's path if given."""
    learner = model.estimators_[version]
    if data.embedding:
        st.caption("The tree is not shown: its cuts on an embedding's axes would tell you nothing.")
        return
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
        leaf = path[-1]
        way = " and ".join(leaf.conditions) or "No cut"
        st.markdown(f"{plain(way)} → **{plain(leaf.text)}**, certainty {leaf.certainty:.2f}")
    st.graphviz_chart(tree_diagram(root), alt="The version's decision tree")
    rules = root.rules()
    section = st.expander(f"The tree as {counted(len(rules), 'rule')}", on_change="rerun")
    if section.open:
        with section:
            tables.text_table(rules, "The tree as rules", hide_index=True)


def looks(study: Study) -> dict[str, str]:
    """The closer looks at the subclasses in view, which `draw` draws."""
    names = {"profile": f"What each {study.data.noun} is"}
    if study.data.readable.shape[1]:
        names["features"] = "What sets them apart"
    names |= {"known": "Two clusterings side by side", "suspects": suspects.TITLE}
    if not study.data.has_classes:
        names["silhouette"] = "Silhouettes"
    elif not study.data.embedding:
        names["tree"] = "Inside a version"
    return names


def draw(study: Study, detail: str) -> None:
    with st.container():
        if detail == "profile":
            _subclass_profile(study)
        elif detail == "known":
            side_by_side.draw(study)
        elif detail == "features":
            charts.chart(features_chart(study), f"{study.data.name}: what sets them apart")
            rest = "the rest of its class" if study.data.has_classes else "all other rows"
            st.caption(f"Each tile has a {study.data.noun}'s mean, coloured against {rest}.")
        elif detail == "silhouette":
            silhouettes(study)
        elif detail == "suspects":
            suspects.draw(study)
        elif detail == "tree":
            version = session.settings().shown_version
            st.caption(
                f"Version {version + 1}, trained on all rows to describe them. "
                "Held-out votes come from other trees."
            )
            version_tree(study.data, fitted_model(study), version)


def _subclass_profile(study: Study) -> None:
    at = controls.subclass_choice(study, capital(study.data.noun), width=320)
    profile = study.profile(at)
    group = subclass_groups(study.split())[at]
    whole_class = len(study.split().rest_of_class(at)) == 0
    rest = "the other classes" if whole_class else "the rest of its class"
    if not study.data.has_classes:
        rest = "all other rows"
    if words := texts.keywords(study)[at]:
        st.markdown(f"Its keywords, against {rest}: **{plain(words)}**")
    _profile(profile, group.colour, rest, group.name)
    st.markdown("Its most typical rows:")
    tables.row_images(study.data, profile.typical, group.colour)
    tables.rows_table(study.data, profile.typical)
