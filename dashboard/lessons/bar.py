"""The lesson in progress, above whichever page its step shows, with its figures filled in."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np
import streamlit as st

from lessons import files
from lessons.files import SCORES, VOTES, Lesson, Step
from state import address, session
from state.navigation import page_path
from state.settings import UNTOUCHED, Settings
from subsplit import DataError
from subsplit.core.baselines import Entry
from subsplit.plots.figures import final_count
from subsplit.study.group_verdicts import how_many
from subsplit.study.study import Study
from subsplit.study.verdicts import share
from widgets import method_controls, sidebar
from widgets.answers import does_splitting_help
from widgets.glossary import meanings
from widgets.text import plain
from work import studies
from work.waiting import Pending

ASK_FOR_FILE = "This lesson came from a file, and a link does not carry that."
UPLOADER = "lesson file"
CONTROLS = {
    "k": sidebar.one_k,
    "versions": method_controls.versions,
    "vote": method_controls.vote,
    "learner": method_controls.learner,
    "seed": method_controls.seed,
}
CONTROL_WIDTH = 170


def uploader(label: str) -> bool:
    """Take a visitor's own lesson. Return whether a new one has just come."""
    file = st.file_uploader(label, type="toml", max_upload_size=1, key=UPLOADER)
    desk = session.desk()
    if file is None or file.getvalue() == desk.own_lesson:
        return False
    try:
        desk.own_lesson = files.parse(file.getvalue()).source
    except DataError as error:
        st.error(plain(error))
        return False
    return True


def draw(page: str) -> None:
    name = session.settings().lesson
    number = session.settings().step
    lesson = available().get(name)
    if lesson is None:
        _draw_missing(name)
        return
    last = len(lesson.steps)
    if number > last:
        st.warning(plain(address.note([f"step={number}"])), icon=":material/link_off:")
        number = 1
        session.change(step=number)
    step = lesson.steps[number - 1]
    is_edited = session.visitor().has_unsaved_edits
    has_moved = _source(session.settings()) != _source(step.settings)
    strayed = page != step.page or has_moved or is_edited

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        words = st.container(gap=None, width="stretch", key="lesson-words")
        if (controls := step_controls(page)) is not None:
            _draw_controls(controls)
        if is_edited:  # The address does not hold edits, so a link would not undo them.
            st.button("Restore this step", on_click=_restore, args=[name, number, step.page])
        elif strayed:
            to_step("Restore this step", name, number)
        elif number > 1:
            to_step("Back", name, number - 1)
        if number < last:
            to_step("Next", name, number + 1, "primary")
        _end_button("primary" if number == last else "tertiary")
    with words, suppress(DataError):  # Its table may have gone from the server.
        # The words are claims about the step's own scene, so their figures never follow a change.
        study = studies.of_sample(step.settings) if strayed else studies.current()
        say, ask = worded(step, study, step.settings.shown_repeat)
        where = f"{number}/{last}, before your changes:" if strayed else f"{number}/{last}"
        question = f"**{plain(ask)}**" if ask else ""
        st.markdown(f":gray[{where}] {plain(say)} {question}", help=meanings(say, ask))


def _step_on(page: str) -> Step | None:
    """The step in progress, if it is on this page."""
    settings = session.settings()
    lesson = available().get(settings.lesson)
    if lesson is None or settings.step > len(lesson.steps):
        return None
    step = lesson.steps[settings.step - 1]
    return step if step.page == page else None


def step_controls(page: str) -> tuple[str, ...] | None:
    """The only controls to show, if a step that names them is being presented on this page."""
    step = _step_on(page)
    return step.controls if step and session.settings().present else None


def holds_the_answer() -> bool:
    step = _step_on("quality")
    return bool(step and step.hold_answer and not session.visitor().has_seen_the_answer)


def show_the_answer() -> None:
    session.visitor().has_seen_the_answer = True


def _draw_controls(names: tuple[str, ...]) -> None:
    """The view is chosen in the page's own toolbar, which is otherwise hidden."""
    for name in names:
        if name in CONTROLS:
            with st.container(width=CONTROL_WIDTH):
                CONTROLS[name]()
    if "view" not in names:
        st.html("<style>div:has(> .st-key-toolbar) {display: none}</style>")


def _source(scene: Settings) -> tuple[object, ...]:
    """The settings that a page's figures come from."""
    data = [getattr(scene, name) for name in ("data", "size", "noise", *UNTOUCHED)]
    return scene.setup, scene.shown_view, scene.repeat, *data


def _scene(name: str, number: int) -> Settings:
    step = available()[name].steps[number - 1]
    return replace(step.settings, lesson=name, step=number, present=session.settings().present)


def _restore(name: str, number: int, page: str) -> None:
    visitor = session.visitor()
    visitor.forget_step()
    session.change(**vars(_scene(name, number)))
    visitor.scenes.pop(page, None)
    visitor.scenes[page] = visitor.settings
    if page != visitor.page:
        session.go_to(page)


def _draw_missing(name: str) -> None:
    if name != files.OWN:
        st.warning("The link's lesson is not on this server, so only its scene is shown.")
        session.change(lesson="", step=1)
        return
    with st.container(border=True):
        st.info(f"{ASK_FOR_FILE} Open the file to go on from step {session.settings().step}.")
        if uploader("Your lesson"):
            st.rerun()
        _end_button("secondary")


def _end_button(kind: Literal["primary", "secondary", "tertiary"]) -> None:
    no_lesson = dict(lesson="", step=1, mystery=False)
    st.button("End", type=kind, on_click=session.change, kwargs=no_lesson)


def available() -> dict[str, Lesson]:
    source = session.desk().own_lesson
    in_folder = {name: each for name, each in files.in_folder().items() if isinstance(each, Lesson)}
    return in_folder | files.shipped() | ({files.OWN: files.parse(source)} if source else {})


def to_step(
    label: str,
    name: str,
    number: int,
    kind: Literal["primary", "secondary"] = "secondary",
    width: Literal["content", "stretch"] = "content",
) -> None:
    """Draw a link that looks like a button, through its key in page.css."""
    page = page_path(available()[name].steps[number - 1].page)
    with st.container(key=f"step-{kind}-{label}", width=width, gap=None):
        st.page_link(page, label=label, query_params=_scene(name, number).to_link(), width=width)


def worded(
    step: Step, study: Study, repeat: int, label: str = "Working out this step"
) -> tuple[str, str]:
    """Return what a step says and asks, with the study's figures filled in."""
    facts = dict.fromkeys(step.facts, "…")
    facts["rows"] = f"{len(study.data.y):,}"
    with suppress(Pending):
        if "evidence" in facts:
            facts["evidence"] = study.check().how_real
        if "weakest" in facts:
            facts["weakest"] = f"{np.nan_to_num(study.stability().jaccard, nan=1).min():.2f}"
        if "found" in facts:
            parts = []
            for code, title in enumerate(study.data.class_titles):
                number = how_many(study.found(), code)
                parts.append(f"{number} {'group' if number == '1' else 'groups'} in “{title}”")
            facts["found"] = " and ".join(parts)
        if step.facts & (SCORES | VOTES) and study.data.has_classes:
            facts |= _held_out_facts(study, repeat, label)
            verdict = study.verdict() if step.page == "accuracy" else does_splitting_help(study)
            facts["verdict"] = verdict.headline
    return step.say.safe_substitute(facts), step.ask.safe_substitute(facts).strip()


def _held_out_facts(study: Study, repeat: int, label: str) -> dict[str, str]:
    models = study.judging.models
    result = study.judging.compare([*models.main, models.rival], label=label)
    truth = result.folds.codes
    final = final_count(study, repeat)
    right_alone = (final.choices == truth[:, None]).mean(axis=1)
    weights = 1 / np.bincount(truth)[truth] if study.setup.metric == "balanced" else None

    def score(entry: Entry) -> str:
        return f"{result.score(entry.name, study.setup.metric):.1%}"

    def share_right(rows: np.ndarray) -> str:
        return share(final.right[rows].mean()) if rows.any() else "none"

    return {
        "accuracy": score(models.chosen),
        "plain": score(models.plain),
        "boosted": score(models.boosted),
        "alone": score(models.same_learner),
        "majority": score(models.majority),
        "split_right": share_right(~final.unanimous),
        "unanimous_right": share_right(final.unanimous),
        "split_rows": f"{(~final.unanimous).sum():,}",
        "one_version": f"{np.average(right_alone, weights=weights):.1%}",
    }
