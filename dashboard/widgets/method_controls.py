"""The settings that few people touch, folded behind a line that says their state."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from state import session
from state.session import change
from state.settings import PRESETS, SPECS
from subsplit import Dataset
from subsplit.core.errors import counted
from subsplit.core.learners import LEARNERS
from subsplit.core.voting import RULES
from subsplit.study import views
from subsplit.study.fields import MOST_K
from subsplit.study.setup import JUDGED_ROWS, MOST_VERSIONS
from subsplit.study.verdicts import capital
from widgets import answers
from widgets.controls import choice, control, folded, pick, setting

VOTE_HELP = (
    "Unweighted: one vote for each version. Weighted: each vote counts by its certainty. "
    "Soft: each class's subclass probabilities are added up."
)
PRESET_HELP = {
    "3-3": "The paper's set-up: three subclasses a class, five versions, unscaled.",
    "5-5": "The paper's set-up: five subclasses a class, five versions, unscaled.",
    "Recommended": "One fixed set-up, chosen on other UCI data sets.",
}
COPIES = {"auto": "If chance cannot explain them", "together": "Always", "apart": "Never"}
TREES = {"tree": "plain trees", "boosted": "boosted trees"}


def whole(data: Dataset) -> None:
    settings = session.settings()
    learner = TREES.get(settings.learner, LEARNERS[settings.learner].label)
    state = [counted(settings.n_versions, "version"), learner, f"{settings.vote} vote"]
    state += _splitting_state()
    if settings.repeats > 1:
        state.append(f"{settings.repeats} × {settings.folds} folds")
    elif settings.folds != SPECS["folds"].default:
        state.append(f"{settings.folds} folds")
    if settings.copies != "auto":
        state.append(f"copies {settings.copies}")
    _draw(state, _presets, _learning, _splitting, partial(_judging, data))


def for_splitting() -> None:
    _draw([counted(session.settings().n_versions, "version"), *_splitting_state()], _splitting)


def for_regions(data: Dataset) -> None:
    settings = session.settings()
    state = [f"{settings.folds} folds", f"seed {settings.seed}"]
    _draw(state, _scale, seed, partial(_judging, data))


def seed() -> None:
    setting(st.number_input, "Seed", "seed", help="Fixes the random starts, folds and shapes.")


def _draw(state: list[str], *parts: Callable[[], None]) -> None:
    """The parts are drawn only while the section is open, which makes every click quicker."""
    section = folded("Method", ", ".join(state))
    if section.open:
        with section, st.container(gap="xsmall"):
            for draw in parts:
                draw()


def _presets() -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for name, values in PRESETS.items():
            apply = partial(change, **values)
            st.button(name, help=PRESET_HELP[name], on_click=apply, size="small")


def _splitting_state() -> list[str]:
    settings = session.settings()
    state = [] if settings.scale else ["unscaled"]
    if settings.clusterer != "kmeans":
        state.append(views.CLUSTERER_NAMES[settings.clusterer])
    if settings.seed:
        state.append(f"seed {settings.seed}")
    return state


def _learning() -> None:
    learners = {key: learner.title for key, learner in LEARNERS.items()}
    hint = "It is compared with the same learner without subclasses."
    pick(st.selectbox, "Learner", "learner", learners, help=hint)
    pick(st.selectbox, "Vote", "vote", {rule: capital(rule) for rule in RULES}, help=VOTE_HELP)


def _splitting() -> None:
    settings = session.settings()
    hint = "How many times the classes are split afresh."
    setting(
        st.slider,
        "Versions",
        "versions",
        settings.n_versions,
        help=hint,
        disabled=bool(settings.mix),
    )
    _scale()
    choice(st.selectbox, "Clusterer", views.CLUSTERER_NAMES, settings.clusterer, _set_clusterer)
    control(
        st.text_input,
        "A different k in each version",
        "mix",
        ", ".join(map(str, settings.mix)),
        _set_mix,
        placeholder="For example 1, 2, 3, 5, 8",
        help="Each k that you list is one version.",
    )
    seed()


def _scale() -> None:
    hint = "Off, features with large numbers rule the clustering and the map, as in the paper."
    setting(st.toggle, "Standardise features", "scale", help=hint)


def _judging(data: Dataset) -> None:
    setting(st.number_input, "Folds", "folds", help="Each fold is held out once.")
    setting(st.number_input, "Repeats", "repeats", help="More repeats give steadier figures.")
    hint = "For a table that was oversampled: no row is then tested on a copy of itself."
    now = session.settings().copies
    choice(st.selectbox, "Copied rows share a fold", COPIES, now, answers.use_copies, help=hint)
    if len(data.y) > JUDGED_ROWS:
        hint = f"Off, accuracy comes from a stratified sample of {JUDGED_ROWS:,} rows."
        setting(st.toggle, "Cross-validate all rows", "full", help=hint)


def _set_clusterer(name: str) -> None:
    change(clusterer=name)
    if name != "kmeans" and session.settings().view == views.BEST:
        session.show(1)  # Only the versions use it.


def _set_mix(text: str) -> None:
    ks = "-".join(text.replace(",", " ").split())
    try:
        change(mix=SPECS["mix"].parse(ks) if ks else ())
    except ValueError:
        session.say(f"List up to {MOST_VERSIONS} whole numbers, each from 1 to {MOST_K}.")
