"""The browser's address, which always holds the scene: reading it, checking it, writing it."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from state import session
from state.samples import built_in, can_change
from state.settings import OPENING, SPECS, UNTOUCHED, UPLOAD, Settings
from state.visitor import Visitor
from subsplit import Dataset
from subsplit.core.encoding import Encoder
from subsplit.core.errors import quoted
from subsplit.study import views
from subsplit.study.fields import spell


def welcome(page: str) -> None:
    """Read the scene from the address: on the first run, and after Back, Forward or a link."""
    address = st.query_params.to_dict()
    if session.KEY not in st.session_state:
        st.session_state[session.KEY] = Visitor(OPENING, trail=[address])
        if address:
            _follow(session.visitor(), address)
    elif _moved_through_history(session.visitor(), address):
        _follow(session.visitor(), address)
    _check_against_data(session.visitor(), page)


def keep_in_step() -> None:
    """Write the settings into the address. What plays is written once, where it stops."""
    visitor = session.visitor()
    address = st.query_params.to_dict()
    if address in visitor.trail:
        del visitor.trail[: visitor.trail.index(address)]
    visitor.settings, _ = fit_to_method(visitor.settings)
    link = visitor.settings.to_link()
    if address != link and not (address and visitor.is_playing):
        visitor.trail.append(link)
        st.query_params.from_dict(link)
    visitor.written = visitor.settings


def note(unusable: list[str]) -> str:
    if not unusable:
        return ""
    return f"The link's {quoted(unusable, 5)} cannot be used, so defaults stand in."


def _follow(visitor: Visitor, address: dict[str, str]) -> None:
    settings, unreadable = Settings.from_link(address)
    visitor.settings, absent = fit_to_method(settings)
    visitor.trail = [address]
    visitor.playing = None
    visitor.link_faults = unreadable + absent
    visitor.link_note = note(visitor.link_faults)


def _check_against_data(visitor: Visitor, page: str) -> None:
    """Check a link once. One that was made on an upload has to wait for the file."""
    if visitor.link_faults is None or visitor.awaits_file:
        return
    data = built_in(visitor.settings.on_playground()) if page == "playground" else visitor.data
    visitor.settings, absent = fit_to_data(visitor.settings, data)
    visitor.link_note = note(visitor.link_faults + absent)
    visitor.link_faults = None


def _moved_through_history(visitor: Visitor, address: dict[str, str]) -> bool:
    """A slow browser sends old values of both the address and the controls.

    An address on the trail with a changed control is a click. Any other address is a move through
    the history, whatever the controls say.
    """
    if not address:
        return False
    if address not in visitor.trail:
        return True
    if visitor.is_playing or visitor.destination:
        return False
    no_control_changed = visitor.settings is visitor.written
    return no_control_changed and address != visitor.settings.to_link()


def fit_to_method(settings: Settings) -> tuple[Settings, list[str]]:
    """Reset what points past the end, such as version 8 of five. Also return those parts."""
    lasts = {
        "version": lambda: settings.n_versions,
        "counted": lambda: settings.n_versions,
        "repeat": lambda: settings.repeats,
    }
    return _reset(settings, _past_the_end(settings, lasts))


def fit_to_data(settings: Settings, data: Dataset) -> tuple[Settings, list[str]]:
    """The same, and also for what the data does not have."""
    settings, unusable = fit_to_method(settings)

    def n_features() -> int:
        return len(Encoder.learn(data.X).features)

    lasts = {
        "focus": lambda: len(data.classes),
        "x": n_features,
        "y": n_features,
        "known": lambda: len(data.extra.columns),
        "row": lambda: int(data.y.index.max()) + 1,
    }
    is_found = settings.view in (views.FOUND, views.SECOND)
    if not is_found and not settings.mix and settings.clusterer != "hdbscan":
        lasts["subclass"] = lambda: sum(settings.k_of_classes(len(data.classes)))
    names = _past_the_end(settings, lasts)
    if len(settings.k) not in (1, len(data.classes)):
        names.insert(0, "k")
    if settings.data != UPLOAD and not can_change(settings):
        names += [name for name in UNTOUCHED if getattr(settings, name)]
    settings, more = _reset(settings, names)
    return settings, unusable + more


def _past_the_end(settings: Settings, lasts: dict[str, Callable[[], int]]) -> list[str]:
    changed = [name for name in lasts if getattr(settings, name) != SPECS[name].default]
    return [name for name in changed if getattr(settings, name) > lasts[name]()]


def _reset(settings: Settings, names: list[str]) -> tuple[Settings, list[str]]:
    if not names:
        return settings, []
    parts = [f"{name}={spell(getattr(settings, name))}" for name in names]
    defaults = {name: SPECS[name].default for name in names}
    return replace(settings, **defaults), parts
