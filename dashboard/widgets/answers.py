"""Verdicts and notes on a page."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from state import changing, session
from subsplit.core.errors import quoted
from subsplit.study.study import Study
from subsplit.study.verdicts import Verdict
from widgets.glossary import meanings
from widgets.text import plain
from work.waiting import Pending

ICONS = {
    "good": ":green[:material/check_circle:]",
    "bad": ":red[:material/cancel:]",
    "unclear": ":gray[:material/balance:]",
}
WAITING = ":gray[:material/hourglass_top:]"
MOST_NOTES = 30


def opening(headline: str, detail: str = "") -> None:
    """Open a page with words that are neither good nor bad news."""
    answer(Verdict("unclear", headline, detail))


@contextmanager
def opening_if_pending(slot: DeltaGenerator, headline: str, detail: str = "") -> Iterator[None]:
    """A page that ends at a long run's Start button still opens with some words."""
    try:
        yield
    except Pending:
        with slot:
            opening(headline, detail)
        raise


def answer(
    verdict: Verdict, icon: bool = False, hide_in_lesson: bool = False, on_pictures: str = ""
) -> None:
    """Open a page with its answer. page.css hides the words `on_pictures` where a map has none."""
    if hide_in_lesson and session.settings().lesson:
        return
    title = plain(verdict.headline)
    if icon:
        title = f"{ICONS[verdict.tone]} {title}"
    with st.container(gap=None):
        st.title(title, anchor=False)
        detail = plain(verdict.detail) + (f" *{on_pictures}*" if on_pictures else "")
        st.markdown(detail, help=meanings(str(verdict)))


def does_splitting_help(study: Study) -> Verdict:
    """Always against the same learner without subclasses, whatever Accuracy compares with."""
    return replace(study, setup=replace(study.setup, against="like")).verdict()


def sentence(verdict: Verdict) -> None:
    words = f"{ICONS[verdict.tone]} **{plain(verdict.headline)}** {plain(verdict.detail)}"
    st.markdown(words, help=meanings(str(verdict)))


def assumed(lines: list[str]) -> None:
    """List what was assumed in reading a file."""
    if lines:
        bullets = [f"- {plain(note)}" for note in lines[:MOST_NOTES]]
        st.markdown("\n".join(["**What was assumed**", *bullets]))
    if more := lines[MOST_NOTES:]:
        st.expander(f"{len(more)} more").text("\n".join(more))


def notes(lines: Iterable[str]) -> None:
    if words := " ".join(lines):
        note(words)


def note(words: str) -> None:
    st.caption(plain(words), help=meanings(words))


def cautions(study: Study) -> None:
    for caution in study.judging.cautions():
        st.warning(plain(caution.words))
        if caution.columns:
            label = plain(f"Set {quoted(caution.columns, 2)} aside")
            aside = [*study.data.extra, *caution.columns]
            st.button(label, on_click=changing.choose_aside, args=[aside])
        else:
            st.button(caution.cure, on_click=use_copies, args=["auto"])
    copies = study.judging.copies_notes if study.setup.copies == "auto" else []
    if lines := copies + study.judging.synthetic_notes:
        notes(lines)
        st.button("They are real cases", on_click=use_copies, args=["apart"], size="small")


def use_copies(rule: str) -> None:
    session.change(copies_together=rule == "together", copies_apart=rule == "apart")
