"""Is this clustering any good, and what would make it better?"""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from charts.quality import HALVES, pair_chart
from state import changing, opening, session
from subsplit.groups.boundaries import Boundary
from subsplit.groups.checking import Check
from subsplit.groups.split import Split
from subsplit.plots.groups import Group, subclass_groups
from subsplit.study import export, summary, views
from subsplit.study.edits import Divide, Edit, Merge
from subsplit.study.group_verdicts import TONES
from subsplit.study.study import Study
from subsplit.study.verdicts import Verdict
from widgets import answers, charts, controls, details, main_map, naming, tables
from widgets.text import plain
from work import mapping, studies
from work.waiting import Pending

BESIDE_THE_MAP = 3
EVIDENCE_HEIGHT = 70
COLUMN_MEANINGS = (
    "A silhouette near 1 means that the rows sit well inside their cluster, and one near 0, that "
    "they are as close to the nearest. Stability is a cluster's overlap with itself when the rows "
    "are resampled and clustered afresh. Slices of one cloud can score well on both, so the advice "
    "rests on the boundaries instead."
)


def ask_for_a_clustering(study: Study) -> None:
    """Show what can be checked: the classes themselves, and what k-means finds without them."""
    data = study.data
    answers.opening(
        "Choose a clustering to check.",
        "The check says whether its clusters are real groups, and which to merge or split. "
        f"It reads {data.name} as one class, with its label set aside.",
    )
    if own := session.visitor().table_in_use:
        names = {"": "Choose a column"} | {name: name for name in own.table.frame}
        label = "Your clustering"
        controls.choice(st.selectbox, label, names, "", changing.use_clustering, width=320)
    left, right = st.columns(2, border=True)
    with left:
        label = plain(f"Check the classes in “{data.y.name}”")
        st.button(label, type="primary", on_click=changing.use_label_as, args=["clustering"])
        main_map.small(study, Split.of_clustering(data.y), "the classes")
    with right:
        st.button("Check what k-means finds", on_click=check_kmeans)
        setup = replace(study.setup, k=study.setup.k[:1])
        unlabelled = Study(data.without_label(), setup, views.BEST, study.runner)
        main_map.small(study, unlabelled.split(), "what k-means finds without the label")
    mapping.caption(study, mapping.layout(study))
    details.selection(study)


def check_kmeans() -> None:
    changing.use_label_as("none")
    session.show(views.BEST)


def advise(study: Study, check: Check) -> None:
    """The surest merge and the surest split come first. Each edit brings up the next advice."""
    split = study.split()
    groups = subclass_groups(split)
    merges = check.cuts[: max(1, BESIDE_THE_MAP - len(check.splits))]
    for pair in merges:
        first = groups[pair.first]
        second = groups[pair.second]
        words = f"No valley parts “{first.name}” and “{second.name}”."
        edit = Merge((first.name, second.name))
        piece_of_advice(study, words, "Merge", edit, pair.boundary, [first, second])
    for division in check.findings.divisions[: BESIDE_THE_MAP - len(merges)]:
        group = groups[division.cluster]
        words = f"“{group.name}” holds {len(division.parts)} separate groups."
        divide = Divide.of(split, group.name, division.parts[1:])
        halves = [replace(half, colour=group.colour) for half in HALVES]
        piece_of_advice(study, words, "Split", divide, division.closest.boundary, halves)
    if not check.cuts and not check.splits and check.findings.pairs:
        closest = check.findings.pairs[0]
        two = [groups[closest.first], groups[closest.second]]
        words = f"The closest two are “{two[0].name}” and “{two[1].name}”."
        st.markdown(plain(words))
        charts.chart(pair_chart(closest.boundary, two, 2 * EVIDENCE_HEIGHT), words)
    st.caption("The bars count rows along the line that best parts them. Groups leave a valley.")


def piece_of_advice(
    study: Study, words: str, verb: str, edit: Edit, boundary: Boundary, pair: list[Group]
) -> None:
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.markdown(plain(words), width="stretch")
            st.button(verb, words, on_click=naming.make_edit, args=[study, edit], size="small")
        charts.chart(pair_chart(boundary, pair, EVIDENCE_HEIGHT), words, key=f"evidence {words}")


study = studies.current()
if study.data.has_classes:
    ask_for_a_clustering(study)
    st.stop()

opening_slot = st.empty()
with opening_slot:
    waiting = Verdict("unclear", "Checking the clusters…", "Their boundaries come next.")
    answers.answer(waiting, hide_in_lesson=True)
left, right = st.columns([7, 3], gap="small")
with left, st.container(gap=None):
    main_map.draw(study, with_all=False)
with right:
    with st.container(gap="xsmall"):
        naming.state(study)
        naming.out_of_view(study)
    advice_slot = st.container(gap="xsmall")
table_slot = st.container()
with st.container(), suppress(Pending):
    details.closer_looks(study)
with st.container():
    naming.move_selection(study)
details.selection(study)

check = study.check()
with opening_slot:
    tone = "unclear" if check.splits and check.grade == "separate" else TONES[check.grade]
    verdict = Verdict(tone, check.headline, check.detail)
    answers.answer(verdict, icon=True, hide_in_lesson=True)
with advice_slot:
    st.markdown(f"**Grade: {check.grade}.**")
    advise(study, check)
with table_slot:
    tables.text_table(summary.checked_clusters(study), "Each cluster, and the advice on it")
    answers.notes([COLUMN_MEANINGS, *check.stability.notes])
    label = "Download the rows with these clusters"
    file_name = opening.groups_file(study.data)
    tables.download(label, file_name, lambda: export.clusters_table(study), study.data.X.size)
