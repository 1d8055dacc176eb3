"""How does the method work? In two dimensions, where nothing is hidden."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from charts import playground
from state import session
from state.navigation import HOME, page_path
from state.settings import SPECS
from subsplit.core.baselines import Entry
from subsplit.study.judging import COMPILE
from subsplit.study.tasks import task
from subsplit.study.verdicts import Verdict, capital
from widgets import answers, charts, controls
from widgets.controls import setting
from work import studies
from work.stages import replay
from work.waiting import Pending

SECONDS_A_STAGE = 0.8
HEADING = 28
"""The pixels that a line above a chart takes."""

study = studies.current()
settings = session.settings()
opening = st.empty()
study.runner.get(COMPILE)
stages = study.runner.get(task("Setting the scene")(replay)(study.data, study.judging.model))
order = stages.in_order()
now = stages.position(settings.stage)
stage = order[now]
if settings.stage not in (stage.name, now + 1):
    controls.link_note(absent="stage")
is_last = now == len(order) - 1
playing = session.visitor().is_playing and not is_last
if isinstance(settings.stage, int) and settings.stage != SPECS["stage"].default:
    session.change(stage=stage.name)  # A position would mean another stage under other settings.

with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
    following = {"stage": order[0 if is_last else now + 1].name}
    controls.play_button(playing, stage=following["stage"])
    st.button("Next stage", disabled=is_last, on_click=session.change, kwargs=following)
    titles = {each.name: each.title for each in order}
    look: dict[str, Any] = dict(
        width=360 if settings.present else 280, label_visibility="collapsed"
    )
    controls.choice(st.selectbox, "Stage", titles, stage.name, controls.setter("stage"), **look)
    with st.container(key="toolbar", width="content"), st.popover("Points"):
        setting(st.slider, "How many", "size", step=50)
        setting(st.slider, "Noise", "noise", step=0.05)
        next_seed = {"seed": (settings.seed + 1) % 1_000_000}
        st.button("New points", on_click=session.change, kwargs=next_seed, help="The next seed.")
        these = replace(settings, stage=SPECS["stage"].default).to_link()
        st.page_link(page_path(HOME), label="Use on the other pages", query_params=these)

models = study.judging.models
height = charts.main_height()
other_tree = models.plain if models.same_learner.key == "boosted" else models.boosted
left, right = st.columns([2, 1])
headings: list[tuple[DeltaGenerator, str, Entry]] = []
with left, st.container(gap=None):
    with_subclasses = "With subclasses" if max(settings.mix or settings.k) > 1 else "Left whole"
    headings.append((st.empty(), f"{with_subclasses} ({models.chosen.name})", models.chosen))
    figure = playground.stage_chart(stages, stage, height - HEADING)
    charts.chart(figure, stage.title, key="stage chart")
with right, st.container(gap=None):
    for entry in (models.same_learner, other_tree):
        headings.append((st.empty(), capital(entry.name), entry))
        regions = stages.baseline_regions[entry.key]
        figure = playground.regions_chart(stages, regions, height // 2 - HEADING)
        charts.chart(figure, f"Without subclasses: {entry.phrase}'s regions", key=entry.name)
measure = "balanced accuracy" if settings.metric == "balanced" else "accuracy"
answers.note(
    "The small charts are without subclasses. Shading is the model's answer at each place. "
    f"Percentages are its {measure} on held-out points."
)

verdict = Verdict("unclear", "Watch the method work.")
result = None
with suppress(Pending):
    result = study.judging.compare()
    verdict = answers.does_splitting_help(study)
for slot, words, entry in headings:
    slot.markdown(
        f"{words}: **{result.score(entry.name, settings.metric):.1%}**" if result else words
    )
with opening:
    answers.answer(verdict, icon=True, hide_in_lesson=True)

if playing:
    controls.play_on(SECONDS_A_STAGE, is_last=now + 1 == len(order) - 1, **following)
