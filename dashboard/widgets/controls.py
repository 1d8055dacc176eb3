"""Widgets that show a value and report a change. The settings hold the truth, not the widget."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from state import address, session
from state.settings import SPECS
from state.visitor import Held
from subsplit.core.errors import plural
from subsplit.study import texts, views
from subsplit.study.study import Study
from subsplit.study.verdicts import capital
from widgets.glossary import meanings
from widgets.text import plain

NAP = 0.05

Widget = Callable[..., Any]


def control(
    widget: Widget,
    label: str,
    key: str,
    value: Any,
    on_change: Callable[[Any], None],
    **options: Any,
) -> None:
    """Draw a widget that shows `value`, so that it survives any change of page."""
    state = st.session_state
    if key not in state or state[key] != value:
        state[key] = value
    if widget.__name__ in ("selectbox", "radio"):
        options["index"] = list(options["options"]).index(value)
    elif "options" in options:
        options["default"] = value
    else:
        options["value"] = value
    bounds = None
    if widget.__name__ == "number_input":  # The browser would go on showing a number it refused.
        bounds = options.pop("min_value"), options.pop("max_value")

    def changed() -> None:
        if widget.__name__ == "slider":
            session.visitor().slid_at = session.visitor().slid_at[-1], time.monotonic()
        new = state[key]
        if bounds and not bounds[0] <= new <= bounds[1]:
            session.say(f"{label}: choose from {bounds[0]:,} to {bounds[1]:,}.")
        else:
            on_change(new)

    widget(label, key=key, on_change=changed, **options)


def setting(widget: Widget, label: str, name: str, value: Any = None, **options: Any) -> None:
    """Draw one setting's control, with the range that links allow. It may show another `value`."""
    if bounds := SPECS[name].bounds:
        options = {"min_value": bounds[0], "max_value": bounds[1]} | options
    value = getattr(session.settings(), name) if value is None else value
    control(widget, label, name, value, setter(name), **options)


def folded(title: str, state: str) -> Any:
    """A section with a line that says its state. In its label, each change would fold it shut."""
    with st.container(border=True, gap=None, key=f"folded-{title}"):
        section = st.expander(f"**{title}**", key=title.lower(), on_change="rerun", type="compact")
        st.caption(plain(state))
    return section


def choice(
    widget: Widget,
    label: str,
    names: Mapping[Any, str] | Sequence[str],
    value: Any,
    on_change: Callable[[Any], None],
    key: str = "",
    **options: Any,
) -> None:
    """Draw a choice among `names`, which map each value to its words, or are both.

    The words are part of the widget's key, because the browser remembers a choice by them.
    """
    if isinstance(names, Mapping):
        options["format_func"] = names.get
        key += str(hash(tuple(names.values())))
    if widget.__name__ == "segmented_control":
        options["required"] = True
    key = f"{label} {key} {hash(tuple(names))}"
    control(widget, label, key, value, on_change, options=list(names), **options)


def pick(
    widget: Widget,
    label: str,
    name: str,
    names: Mapping[Any, str],
    unset: Any = None,
    **options: Any,
) -> Any:
    """Draw one setting's choice, and return it. If it is none of `names`: `unset`, or the first."""
    value = getattr(session.settings(), name)
    if value not in names:
        link_note(absent=name)
        value = unset if unset in names else next(iter(names))
    choice(widget, label, names, value, setter(name), **options)
    return value


def link_note(absent: str = "") -> None:
    """Show what the link asked for in vain. A page may add a setting that it finds `absent`."""
    visitor = session.visitor()
    if absent:
        address.note_absent(absent)
    if visitor.link_note:
        visitor.link_slot.warning(plain(visitor.link_note), icon=":material/link_off:")


def setter(name: str) -> Callable[[Any], None]:
    return lambda new: session.change(**{name: new})


def view_choice(with_all: bool = False) -> None:
    """Choose the subclasses that the page describes. The versions share one button."""
    settings = session.settings()
    data = session.visitor().data
    offered = [views.BEST, views.FOUND]
    if settings.view in views.SEARCHED:
        offered = [views.BEST, settings.view]
    if data.clustering is not None:
        offered.insert(0, views.CLUSTERING)
    names = {view: views.title(view) for view in offered}
    if data.has_classes or settings.view == "version":
        names["version"] = "Versions"
    look: dict[str, Any] = dict(label_visibility="collapsed", size="small")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", width="content"):
        label = f"{capital(plural(data.noun))} to show"
        choice(st.segmented_control, label, names, settings.view, session.show, **look)
        if settings.view == "version":
            numbers = {number: str(number) for number in range(1, settings.n_versions + 1)}
            all_of_them = {0: "All"} if with_all else {}
            pick(st.segmented_control, "Version to show", "version", numbers | all_of_them, **look)
        st.caption("", help=meanings(*names.values()), width="content")


def subclass_choice(study: Study, label: str, **options: Any) -> int:
    """Choose one of the subclasses in view, which noise is not, and return its position."""
    visitor = session.visitor()
    split = study.split()
    held = visitor.held
    if held and (held.digest, held.position) == (study.data.digest, visitor.settings.subclass):
        home = split.subclasses[held.row]
        is_same = (split.parents == split.parents[home]) & (split.numbers == held.number)
        position = int(is_same.argmax() if is_same.any() else home) + 1
        if position != held.position:
            session.change(subclass=position)
            address.keep_in_step()
    titles = list(texts.titles(study).values())
    names = {at + 1: titles[at] for at in split.clusters.tolist()}
    at = pick(st.selectbox, label, "subclass", names, **options) - 1
    visitor.held = Held(study.data.digest, at + 1, split.numbers[at], split.rows_of(at)[0])
    return at


def look_closer(names: dict[str, str]) -> str:
    """Offer a page's details, and return the one that is open. The others cost nothing."""
    detail = session.settings().detail
    shown = detail if detail in names else None
    if not shown:
        link_note(absent="detail")
    choice(st.pills, "Look closer", names, shown, lambda new: session.change(detail=new or ""))
    return shown or ""


def repeat_choice() -> None:
    n_repeats = session.settings().repeats
    if n_repeats > 1:
        repeats = {at: str(at) for at in range(1, n_repeats + 1)}
        pick(st.segmented_control, "Rows are shown for repeat", "repeat", repeats)


def play_button(playing: bool, disabled: bool = False, **start: Any) -> None:
    """Play from the settings in `start`, or pause."""
    button = partial(st.button, key="play", type="primary", disabled=disabled)
    if playing:
        button("Pause", icon=":material/pause:", on_click=_pause)
    else:
        button("Play", icon=":material/play_arrow:", on_click=_play, kwargs=start)


def play_on(seconds: float, is_last: bool, **changes: Any) -> None:
    """At the end of a page: wait, and show the next value."""
    for _ in range(round(seconds / NAP)):
        time.sleep(NAP)
        session.give_way()
    _play(**changes)
    if is_last:
        _pause()
    st.rerun()


def _play(**changes: Any) -> None:
    session.change(**changes)
    session.visitor().playing = session.settings()


def _pause() -> None:
    session.change()  # The address lags while playing. A change tells that from the browser's Back.
    session.visitor().playing = None
