"""The visitor whose page is running, and the changes that controls make."""

from dataclasses import replace
from typing import Any

import streamlit as st

from state.room import ROOM
from state.samples import untouched
from state.settings import FOR_PIXELS, UNTOUCHED, UPLOAD, Settings
from state.uploads import OwnTable
from state.visitor import Visitor

KEY = "visitor"
"""The one key in Streamlit's session state that is not a widget's."""
MOST_TABLES = 3
POINTERS = dict(focus=0, row=0, subclass=1, known=1, x=1, y=2, colour="subclass")
"""The settings that point at a row, a column or a class, at their defaults."""


def visitor() -> Visitor:
    return st.session_state[KEY]


def give_way() -> None:
    """Streamlit ends an outdated run only when that run touches it, as reading the state does."""
    visitor()


def settings() -> Settings:
    return visitor().settings


def change(**changes: Any) -> None:
    visitor().settings = replace(settings(), **changes)
    visitor().link_note = ""


def show(view: str | int) -> None:
    """Choose the subclasses that pages describe. The number 0 shows all the versions."""
    if isinstance(view, int):
        change(view="version", version=view)
    else:
        change(view=view, version=Settings().version)


def go_to(page: str) -> None:
    visitor().destination = page


def say(message: str) -> None:
    """Tell the visitor something in passing, at the page's next run."""
    visitor().messages.append(message)


def choose_data(name: str) -> None:
    """Switch to other data, and drop what pointed into the old or was on its way."""
    k = settings().k
    k = k[:1] if len(set(k)) == 1 else Settings().k
    visitor().incoming = None
    visitor().overridden = set()
    dismiss_question()
    change(data=name, k=k, full=False, mystery=False, **_suited_to(name), **POINTERS, **UNTOUCHED)


def dismiss_question() -> None:
    if visitor().question:
        ROOM.admit(visitor(), question=None)


def _suited_to(name: str) -> dict[str, Any]:
    """Pixels have settings of their own, which other data must not inherit."""
    if name != UPLOAD and untouched(Settings(data=name)).image:
        return FOR_PIXELS
    if not visitor().awaits_file and visitor().data.image:
        return {each: getattr(Settings(), each) for each in FOR_PIXELS}
    return {}


def adopt(table: OwnTable) -> None:
    """Make a table the visitor's data. If a link asked for it, the link's scene stays."""
    was_awaited = visitor().awaits_file
    suited = _suited_to(UPLOAD)
    hold(table)
    if not was_awaited:
        choose_data(UPLOAD)
        change(**suited)


def hold(table: OwnTable) -> None:
    """Put a table last among the visitor's, in place of any with its name."""
    name = table.data.name
    tables = {other: each for other, each in visitor().tables.items() if other != name}
    oldest = next(iter(tables)) if len(tables) >= MOST_TABLES else None
    if oldest is not None:
        del tables[oldest]
    ROOM.admit(visitor(), tables=tables | {name: table}, question=None)
    if oldest is not None:
        say(f"“{oldest}” was closed to make room: the sidebar keeps {MOST_TABLES} of your tables.")


def close_table() -> None:
    """Close the table in use, and go back to the one before it, or to a sample."""
    others = dict(list(visitor().tables.items())[:-1])
    ROOM.admit(visitor(), tables=others)
    choose_data(UPLOAD if others else Settings().data)
