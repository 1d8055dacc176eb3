"""What do the subclasses look like?"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from state import session
from subsplit.plots.groups import pictured_groups
from subsplit.study import summary, views
from subsplit.study.verdicts import Verdict
from widgets import answers, controls, details, main_map, naming, scoreboard, sidebar
from widgets.glossary import meanings
from widgets.text import plain
from work import neighbours, studies
from work.waiting import Pending

study = studies.current()
settings = session.settings()
opening = summary.opening(study, pictures=False)
if settings.shows_all_versions:
    study = replace(study, view=views.BEST)
    opening = Verdict(
        "unclear",
        f"Each version runs {views.CLUSTERER_NAMES[settings.clusterer]} afresh.",
        "In colour are the rows that it puts in another subclass than the best k-means does.",
    )
groups = pictured_groups(study)
can_edit = not settings.shows_all_versions
opening_slot = st.container(key="opening").empty()

left, right = st.columns([3, 1], gap="small")
with left, st.container(gap=None):
    colour, has_pictures = main_map.draw(study)
    found_slot = st.empty()
with opening_slot:
    aside = "Each picture is a subclass's average." if has_pictures else ""
    answers.answer(opening, hide_in_lesson=True, on_pictures=aside)
with right, st.container(gap="xsmall"):
    with st.container(gap="xsmall"):
        naming.state(study)
        naming.out_of_view(study)
        if can_edit and settings.detail != "suspects":  # Ticking one must not push the list down.
            naming.move_selection(study)
    with st.container(gap="xsmall"):
        if study.data.has_classes:
            hint = meanings("Accuracy, boosted tree, plain tree")
            st.markdown("**Does splitting help?**", help=hint)
        scores_slot = st.container(gap="xsmall")
    table_slot = st.empty()
    how_slot = st.empty()

with st.container():
    if not scoreboard.fit_beside_the_map(groups):
        table_slot = st.empty()
    for flag in list(summary.gap_flags(study).values())[:3]:
        st.warning(plain(flag), icon=":material/flag:")
with st.container(), suppress(Pending):
    details.draw(study, controls.look_closer(details.looks(study)))
with st.container():
    if can_edit and settings.detail == "suspects":
        naming.move_selection(study)
details.selection(study)

# The map comes first. The evidence fills its slot next, and only the accuracy waits for trees.
draw_sizes = partial(scoreboard.draw_sizes, study, groups, colour == "subclass")
with table_slot:
    draw_sizes()
if not settings.lesson:
    check = study.check()
    words = f"**Are they real?** {plain(check.how_real)}"
    found_slot.markdown(words, help=plain(f"{check.verdict()} Quality shows the evidence."))
accuracy = None
if study.data.has_classes:
    with scores_slot, suppress(Pending):
        scoreboard.draw_scores(study)
        accuracy = summary.held_out_accuracy(study)
        with how_slot:
            answers.note(study.judging.how())
with table_slot:
    draw_sizes(accuracy)
if accuracy is not None:
    has_one_slider = settings.same or len(study.data.classes) > sidebar.MOST_SLIDERS
    neighbours.look_ahead(study.judging, has_one_slider)
