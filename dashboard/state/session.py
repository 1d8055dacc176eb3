"""The visitor whose page is running, and the changes that controls make."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

from state.desk import Desk, Kept, restamped
from state.room import ROOM
from state.samples import untouched
from state.settings import FOR_PIXELS, UNTOUCHED, UPLOAD, Settings
from state.uploads import OwnTable
from state.visitor import Visitor
from subsplit import DataError, Dataset
from subsplit.study import views

KEY = "visitor"
"""The one key in Streamlit's session state that is not a widget's."""
MOST_TABLES = 3
POINTING = ["row", "focus", "of_class", "apart", "subclass", "one", "other", "inside"]
POINTING += ["x", "y", "colour", "known", "own_k", "counted"]
POINTERS = {name: getattr(Settings, name) for name in POINTING}
"""The settings that point at a row, a column, a class or a vote, at their defaults."""


def visitor() -> Visitor:
    return st.session_state[KEY]


def desk() -> Desk:
    return visitor().desk


def give_way() -> None:
    """Streamlit ends an outdated run only when that run touches it, as reading the state does."""
    visitor()


def settings() -> Settings:
    return visitor().settings


def change(**changes: Any) -> None:
    visitor().settings = replace(settings(), **changes)
    visitor().link_note = ""
    visitor().noted = None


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


@contextmanager
def or_say_why() -> Iterator[None]:
    """A control's callback runs before the page, which could not show its error."""
    try:
        yield
    except DataError as error:
        say(str(error))


def choose_data(name: str, table: str = "") -> None:
    """Switch to other data, and drop what pointed into the old or was on its way."""
    k = settings().k
    k = k[:1] if len(set(k)) == 1 else Settings().k
    visitor().incoming = None
    dismiss_question()
    change(k=k, full=False, mystery=False, **_suited_to(name), **POINTERS)
    change(data=name, table=table, **UNTOUCHED)


def dismiss_question() -> None:
    ROOM.admit(desk(), question=None)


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
    is_new = desk().id_of(table.data.name) not in desk().tables
    table_id = hold(table)
    if was_awaited:
        change(table=table_id)
    else:
        choose_data(UPLOAD, table_id)
        start_on(table.data, is_new)


def start_on(data: Dataset, is_new: bool) -> None:
    """A new table owes nothing to the last one's k, and some tables have a view of their own."""
    if is_new:
        change(k=Settings().k)
    if views.usual(data) != views.BEST or not data.has_classes:
        show(views.usual(data))


def hold(table: OwnTable) -> str:
    """Put a table last on the desk, in place of any with its name, and return its id."""
    table_id = desk().id_of(table.data.name)
    others = {other: each for other, each in desk().tables.items() if other != table_id}
    spare = [other for other in others if not desk().has_unsaved_edits(other)]
    oldest = others.pop(spare[0]) if spare and len(others) >= MOST_TABLES else None
    ROOM.admit(desk(), tables=others | {table_id: table}, question=None)
    if oldest:
        _forget(spare[0])
        say(f"“{oldest.data.name}” was closed: the sidebar keeps {MOST_TABLES} of your tables.")
    return table_id


def close_table() -> None:
    """Close the table in use, and go back to the latest other one, or to a sample."""
    _forget(settings().table)
    latest = next(reversed(desk().tables), "")
    choose_data(UPLOAD if latest else Settings.data, latest)


def _forget(table_id: str) -> None:
    tables = {other: each for other, each in desk().tables.items() if other != table_id}
    kept = {other: each for other, each in desk().kept.items() if other != table_id}
    ROOM.admit(desk(), tables=tables, kept=kept)
    desk().saved.pop(table_id, None)


def keep(kept: Kept, made_on: str = "") -> None:
    """Remember `Study.kept` as all the edits of the table in use, or of an earlier digest of it."""
    stamped = restamped(kept, "", made_on or visitor().data.digest)
    ROOM.admit(desk(), kept=desk().kept | {visitor().table_id: stamped})
