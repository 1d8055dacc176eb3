"""The browser's address, which always holds the scene."""

import streamlit as st

from state import session
from state.positions import fit_to_data, fit_to_method
from state.samples import built_in
from state.settings import OPENING, Settings
from state.visitor import Visitor
from subsplit.core.errors import quoted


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
