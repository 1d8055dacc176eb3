"""Saving the study. Edits count as saved once the browser has asked for the file."""

import re
import time
from pathlib import PurePath

import streamlit as st

from state import session
from state.visitor import Outgoing
from subsplit.core.errors import DataError
from subsplit.core.limits import LIMITS, MEGABYTE
from subsplit.groups.projection import StoredMap
from subsplit.study import saved
from work import mapping, studies

FETCHING = 60.0
"""Seconds for which a file stays on offer after the browser has asked for it."""


def button(key: str = "save") -> None:
    st.button("Save study", key, on_click=_make_file, icon=":material/save:", type="primary")


def _make_file() -> None:
    visitor = session.visitor()
    settings = visitor.settings
    study = studies.for_download(studies.current())
    edits = visitor.desk.edits(visitor.table_id)
    stem = re.sub(r"\W+", "-", PurePath(study.data.name).stem).strip("-").lower() or "study"
    try:
        shown = StoredMap(mapping.layout(study), settings.scale, settings.neighbours, settings.gap)
        content = saved.to_bytes(study, shown)
    except DataError as error:
        session.say(f"Not saved. {error}")
    else:
        visitor.outgoing = Outgoing(stem + saved.SUFFIX, content, visitor.table_id, edits)
        if len(content) > LIMITS["MB"] * MEGABYTE:
            session.say("This file is too big to upload. Open it in Python, or serve it by --data.")


def deliver() -> None:
    """Offer the finished file on a hidden button, which charts.js presses once.

    Streamlit drops a download that a run does not draw, so every run on any page draws this one.
    """
    visitor = session.visitor()
    if visitor.outgoing and time.monotonic() > visitor.outgoing.fetched_at + FETCHING:
        visitor.outgoing = None
    slot = st.container(key="outgoing")
    if file := visitor.outgoing:
        key = f"file-{file.id}"
        slot.download_button(
            "The file", file.content, file.name, key=key, on_click=_fetched, args=[file]
        )


def _fetched(file: Outgoing) -> None:
    file.fetched_at = time.monotonic()
    session.desk().saved[file.table_id] = file.edits
