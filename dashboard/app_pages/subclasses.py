"""What do the subclasses look like?"""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from state import session
from subsplit.plots.groups import pictured_groups
from subsplit.study import summary, views
from subsplit.study.group_verdicts import found_verdict
from widgets import answers, details, main_map, naming, scoreboard
from widgets.text import plain
from work import mapping, studies
from work.waiting import Pending

study = studies.current()
opening = summary.opening(study)
if session.settings().shows_all_versions:
    study = replace(study, view=views.BEST)
    opening = summary.VERSIONS_DIFFER
layout = mapping.layout(study)
groups = pictured_groups(study)
answers.answer(opening, hide_in_lesson=True)

left, right = st.columns([3, 1], gap="small")
with left, st.container(gap=None):
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        settings = main_map.choices(study)
        naming.popover(study)
    main_map.draw(study, settings, layout)
    found_slot = st.empty()
with right, st.container(gap="xsmall"):
    with st.container(gap="xsmall"):
        naming.notes(study)
        naming.move_selection(study)
    with st.container(gap="xsmall"):
        st.markdown("**Does splitting help?**", help=answers.ACCURACY_HELP)
        scores_slot = st.container(gap="xsmall")
    table_slot = st.empty()
    how_slot = st.empty()

with st.container():
    for flag in list(summary.gap_flags(study).values())[:3]:
        st.warning(plain(flag), icon=":material/flag:")
details.selection(study)
with suppress(Pending):
    details.closer_looks(study, groups)

# The map comes first. The accuracy and the evidence fill their slots after it.
with table_slot:
    scoreboard.draw_sizes(study, groups)
accuracy = None
with scores_slot, suppress(Pending):
    scoreboard.draw_scores(study)
    accuracy = summary.held_out_accuracy(study)
    how_slot.caption(plain(study.judging.how()))
with table_slot:
    scoreboard.draw_sizes(study, groups, accuracy)
if not settings.lesson:
    found = found_verdict(study)
    found_slot.markdown(f"**Are they real?** {plain(found.headline)}", help=plain(found.detail))
