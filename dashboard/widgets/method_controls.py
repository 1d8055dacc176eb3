"""The versions and the vote, and the other settings folded behind a line that says their state."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from state import session
from state.session import change
from state.settings import PRESETS, SPECS
from subsplit import Dataset
from subsplit.core.learners import LEARNERS
from subsplit.core.voting import RULES
from subsplit.study import views
from subsplit.study.fields import MOST_K
from subsplit.study.setup import JUDGED_ROWS, MOST_VERSIONS
from subsplit.study.verdicts import capital
from widgets import answers
from widgets.controls import choice, control, folded, pick, setter, setting
from widgets.glossary import meanings

PRESET_HELP = {
    "Paper, k = 3": "Three subclasses in each class, five versions, features not standardised.",
    "Paper, k = 5": "Five subclasses in each class, five versions, features not standardised.",
    "Recommended": "One fixed set-up, chosen on other UCI data sets.",
}
COPIES = {"auto": "If chance cannot explain them", "together": "Always", "apart": "Never"}
VERSIONS_WIDTH = 90
TREES = {"tree": "plain trees", "boosted": "boosted trees"}


def whole(data: Dataset) -> None:
    settings = session.settings()
    trees = TREES.get(settings.learner, LEARNERS[settings.learner].label)
    state = [trees, *_splitting_state()]
    if settings.repeats > 1:
        state.append(f"{settings.repeats} × {settings.folds} folds")
    elif settings.folds != SPECS["folds"].default:
        state.append(f"{settings.folds} folds")
    if settings.copies != "auto":
        state.append(f"copies {settings.copies}")
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        with st.container(width=VERSIONS_WIDTH):
            versions()
        vote()
    _draw(state, Learning=_learning, Splitting=_splitting, Testing=partial(_judging, data))


def for_splitting() -> None:
    """Only what the subclasses in view depend on."""
    settings = session.settings()
    if settings.view == "version":
        versions()
    if settings.uses_k:
        _draw(_splitting_state(), Splitting=_splitting)
    else:
        state = ["standardised" if settings.scale else "unscaled", f"seed {settings.seed}"]
        _draw(state, Checking=_scale_and_seed)


def for_regions(data: Dataset) -> None:
    settings = session.settings()
    state = [f"{settings.folds} folds", f"seed {settings.seed}"]
    _draw(state, Cutting=_scale_and_seed, Testing=partial(_judging, data))


def seed() -> None:
    setting(st.number_input, "Seed", "seed", help=meanings("Seed"))


def versions() -> None:
    settings = session.settings()
    options: dict[str, Any] = dict(help=meanings("Version"), disabled=bool(settings.mix))
    numbers = {number: str(number) for number in range(1, MOST_VERSIONS + 1)}
    choice(st.selectbox, "Versions", numbers, settings.n_versions, setter("versions"), **options)


def vote() -> None:
    hint = meanings(*(f"{rule} vote" for rule in RULES))
    pick(st.selectbox, "Vote", "vote", {rule: capital(rule) for rule in RULES}, help=hint)


def learner() -> None:
    titles = {key: each.title for key, each in LEARNERS.items()}
    pick(st.selectbox, "Learner", "learner", titles, help=meanings("Learner, C5.0, boosted tree"))


def _draw(state: list[str], **purposes: Callable[[], None]) -> None:
    """A tab for each purpose, drawn only while the section is open: every click is then quicker."""
    section = folded("Method", ", ".join(state))
    if section.open:
        for tab, draw in zip(section.tabs(list(purposes)), purposes.values(), strict=True):
            with tab, st.container(gap="xsmall"):
                draw()


def _splitting_state() -> list[str]:
    settings = session.settings()
    state = [views.CLUSTERER_NAMES[settings.clusterer]]
    if not settings.scale:
        state.append("unscaled")
    if settings.seed:
        state.append(f"seed {settings.seed}")
    return state


def _learning() -> None:
    learner()
    st.caption("Or take a whole set-up:")
    with st.container(horizontal=True, gap="xsmall"):
        for name, values in PRESETS.items():
            apply = partial(change, **values)
            st.button(name, help=PRESET_HELP[name], on_click=apply, size="small")


def _splitting() -> None:
    settings = session.settings()
    names = views.CLUSTERER_NAMES
    hint = meanings(*names.values())
    choice(st.selectbox, "Clusterer", names, settings.clusterer, _set_clusterer, help=hint)
    control(
        st.text_input,
        "A different k in each version",
        "mix",
        ", ".join(map(str, settings.mix)),
        _set_mix,
        placeholder="For example 1, 2, 3, 5, 8",
        help="Each k that you list is one version.",
    )
    _scale_and_seed()


def _scale_and_seed() -> None:
    setting(st.toggle, "Standardise features", "scale", help=meanings("Standardise"))
    seed()


def _judging(data: Dataset) -> None:
    setting(st.number_input, "Folds", "folds", help=meanings("Fold", "Held out"))
    setting(st.number_input, "Repeats", "repeats", help=meanings("Repeat"))
    hint = "If copies of a row stay together, no model is tested on a row that it has seen."
    now = session.settings().copies
    choice(st.selectbox, "Copied rows share a fold", COPIES, now, answers.use_copies, help=hint)
    if len(data.y) > JUDGED_ROWS:
        hint = f"Off, accuracy comes from a sample of {JUDGED_ROWS:,} rows."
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
