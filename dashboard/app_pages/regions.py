"""What if the space is split, and not the classes?"""

import pandas as pd
import streamlit as st

from charts import trees
from charts.regions import coefficients_chart, cut_chart, region_entries, regions_of
from subsplit.groups.profiles import accuracy_by_group, matches
from subsplit.plots import maps
from subsplit.plots.accuracy import counts_chart, scores_chart
from subsplit.plots.groups import other_groups
from subsplit.study import views
from subsplit.study.group_verdicts import match_in_words
from subsplit.study.verdicts import accuracy_verdict
from widgets import answers, charts, controls, details, tables
from widgets.text import plain
from work import mapping, studies

MAP_WIDTH = 370
CUT_WIDTH = 260
SCORES_HEIGHT = 260
OURS = (
    "A subspace tree cuts the rows into regions, and trains a simple model in each. The idea is "
    "Kim's (2016). We had only its opening pages, so the formula and results are ours."
)

study = studies.current()
classes = study.data.class_titles
opening = st.empty()
with answers.opening_if_pending(opening, "A shallow tree cuts the space into regions.", OURS):
    regions = regions_of(study)
headline = f"{len(regions.names)} regions." if regions.cuts else "No cut is worth making."
with opening:
    answers.opening(headline, OURS)

left, right = st.columns([5, 4])
with left:
    diagram = trees.tree_diagram(regions.diagram)
    st.container(key="regions-tree").graphviz_chart(diagram, alt="The subspace tree")
    st.caption("Read from left to right. In brackets are each region's rows.")
with right, st.container(gap=None):
    layout = mapping.layout(study)
    canvas = charts.canvas(study, layout, charts.main_height(), MAP_WIDTH)
    figure = maps.group_map(canvas, other_groups(regions.names, len(classes)), regions.labels)
    charts.map_chart(study, figure, f"{study.data.name}: the subspace tree's regions")
    mapping.caption(study, layout)
details.selection(study)

st.header("Does it help?", anchor=False)
judging = st.container()

if regions.cuts:
    hint = "Each cut on its feature's histogram, among the rows that reach it."
    st.header("The cuts", anchor=False, help=hint)
    st.caption("From here on, colours are classes. On the map they are regions.")
grid = st.grid(3, min_column_width=CUT_WIDTH)
for at, view in enumerate(regions.cuts):
    with grid.cell():
        title = f"The cut on {view.feature}, among {view.among}"
        charts.chart(cut_chart(view, classes), title, key=f"cut {at}")
        scores = f"gain {view.cut.gain:.2f}, structure {view.cut.inhomogeneity:.2f}"
        st.caption(f"Among {plain(view.among)}: {scores}.")

left, right = st.columns(2)
with left:
    st.header("Regions and subclasses", anchor=False)
    split = study.split()
    counts = pd.crosstab(split.subclasses, regions.labels + 1).set_axis(split.names)
    indexes = matches(study.space().codes, split.subclasses, regions.labels)
    figure = counts_chart(counts, views.title(study.view), "region")
    charts.chart(figure, "The rows of each subclass in each region")
    st.caption(plain(match_in_words(indexes, classes)))
with right:
    st.header("Inside a region", anchor=False)
    names = dict(enumerate(regions.names, start=1))
    inside = controls.pick(st.selectbox, "Region", "inside", names, label_visibility="collapsed")
    coefficients = regions.coefficients[inside - 1]
    if coefficients is None:
        st.caption("No coefficients: this region holds one class, or its model is not linear.")
    else:
        figure = coefficients_chart(coefficients, classes)
        charts.chart(figure, f"The largest coefficients in {names[inside]}")

with judging:
    entries = region_entries(study.setup.subspace_tree())
    result = study.judging.compare(entries, tried=len(entries) - 1)
    tree, *rivals = result.entries
    verdicts = [accuracy_verdict(result, tree, rival, study.setup.metric) for rival in rivals]
    with opening:
        answers.opening(f"{headline} {verdicts[0].headline}", OURS)
    for verdict in verdicts:
        answers.sentence(verdict)
    if result.find("classic") is None:
        st.caption("At w = 0 the subspace tree is the classic tree, which only the classes guide.")
    figure = scores_chart(result, tree, rivals[0], study.setup.metric, SCORES_HEIGHT)
    charts.chart(figure, f"{study.data.name}: the subspace tree's held-out accuracy")
    labels = regions.labels[study.judging.rows]
    table = accuracy_by_group(regions.names, labels, {"held-out accuracy": result.right(tree)})
    rules = regions.rules().join(table["held-out accuracy"])
    tables.text_table(rules, "Each region's rule, size and accuracy")
    note = "Each fold grows its own tree; these regions only group the rows."
    answers.notes([note, study.judging.how()])
