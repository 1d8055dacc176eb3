"""Where do the versions disagree, and who is right? Held-out votes only."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import streamlit as st

from charts import vote_matrix
from state import session
from subsplit.plots import maps
from subsplit.study.tallies import count
from subsplit.study.verdicts import votes_verdict
from widgets import answers, ballot, charts, controls, details, suspects, tables
from widgets.text import plain
from work import mapping, studies
from work.waiting import Pending

SECONDS_A_VOTE = 1.2
VERDICT_LINE = 40
"""In pixels."""
DETAILS = {"tree": "This row's path through a tree", "suspects": suspects.TITLE}

study = studies.current()
settings = session.settings()
opening = st.empty()
with answers.opening_if_pending(opening, "The votes come from cross-validation."):
    result = study.judging.compare()

rows = study.judging.rows
numbers = study.judging.row_numbers
truth = result.folds.codes
ballots = result.ballots[study.judging.models.chosen.name][settings.shown_repeat]
total = settings.n_versions
counted = settings.counted or total
final = count(ballots, settings.vote, truth)
so_far = count(ballots, settings.vote, truth, counted)
order = final.most_contested
picked = int(np.argmax(numbers == settings.row) if settings.row in numbers else order[0])
playing = session.visitor().is_playing and counted < total
repeat = f"repeat {settings.repeat} of {settings.repeats}" if settings.repeats > 1 else ""
verdict = votes_verdict(final, repeat)
with opening:
    answers.answer(verdict, hide_in_lesson=True)


def votes_counted(n: int) -> dict[str, int]:
    """The setting for so many votes. A link spells all of them as 0."""
    return {"counted": 0 if n == total else n}


def choose(chosen: list[int]) -> None:
    if len(set(chosen)) == 1:
        session.change(row=int(study.data.row_numbers.iloc[chosen[0]]))
    else:
        session.visitor().select(study.data, chosen)


with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
    controls.play_button(playing, disabled=total == 1, counted=1 if counted == total else counted)
    fewer = votes_counted(counted - 1)
    more = votes_counted(counted + 1)
    st.button("One fewer", disabled=counted == 1, on_click=session.change, kwargs=fewer)
    st.button("One more", disabled=counted == total, on_click=session.change, kwargs=more)
    in_repeat = f" in {repeat}" if repeat else ""
    st.markdown(f"**{counted} of {total} votes{in_repeat}:** {ballot.count_in_words(so_far)}")

height = charts.main_height()
if settings.lesson:  # A step may quote the verdict, whose place it has taken.
    st.markdown(plain(verdict) if counted == total else "&nbsp;")
    height -= VERDICT_LINE
left, right = st.columns([3, 2])
with left, st.container(gap=None):
    layout = mapping.layout(study)
    canvas = charts.canvas(study, layout, height)
    ringed = replace(canvas, selected=np.append(canvas.selected, rows[picked]))
    figure = maps.vote_map(ringed, rows, so_far).with_layout(dragmode="pan")
    title = f"{study.data.name}: how the vote went on each row"
    charts.clickable(figure, title, "vote map", choose, tools=True)
    backers = ", ".join(study.data.class_titles[code] for code in so_far.choices[picked])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tables.row_images(study.data, rows[[picked]], width=56)
        with st.container(gap=None):
            st.markdown(f"**Row {numbers[picked]}**'s votes: {plain(backers)}.")
            mapping.caption(study, layout)
with right, st.container(gap=None):
    matrix = st.container()
    per_page = vote_matrix.rows_that_fit(height)
    pages = np.split(order, range(per_page, len(order), per_page))
    home = next(number for number, page in enumerate(pages, 1) if picked in page)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Closest votes first", width="content")
        key = f"page {picked} {home} {len(pages)}"  # A new key turns to the picked row's page.
        page = st.pagination(len(pages), default=home, max_visible_pages=5, key=key)
    with matrix:
        figure = vote_matrix.vote_matrix(study, so_far, pages[page - 1], picked)
        title = f"{study.data.name}: each version's vote, row by row"
        charts.clickable(figure, title, "vote matrix", choose)

controls.repeat_choice()
with st.container(border=True):
    ballot.draw(study, result, so_far, picked)
detail = controls.look_closer(DETAILS)
if detail == "tree":
    ballot.path(study, final, picked)
elif detail == "suspects":
    with suppress(Pending):
        suspects.draw(study)

left, right = st.columns(2)
with left:
    hint = "Versions for and against, and how often such a vote was right, where it was decided."
    st.subheader("How close were the votes?", anchor=False, help=hint)
    alt = "Rows by the margin of their vote"
    tables.text_table(so_far.margins(), alt, hide_index=True)
with right:
    hint = "The share of rows on which a version's choice lost."
    st.subheader("Who was outvoted?", anchor=False, help=hint)
    alt = "How often each version was outvoted"
    tables.text_table(so_far.outvoted(), alt, hide_index=True)
answers.note(study.judging.how())
details.selection(study)

if playing:
    controls.play_on(SECONDS_A_VOTE, is_last=counted + 1 == total, **more)
