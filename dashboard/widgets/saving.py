"""Saving the study or its rows, and knowing whether that is needed."""

import re
import threading
from functools import cache, partial
from pathlib import PurePath

import streamlit as st

from state import session
from subsplit.core.errors import DataError
from subsplit.groups.projection import Layout, StoredMap
from subsplit.study import saved
from subsplit.study.export import rows_table, to_csv
from subsplit.study.study import Study
from work import mapping, studies


def has_unsaved_edits(study: Study) -> bool:
    """Whether any view's edits differ from when the study was last saved or opened."""
    stored = session.visitor().saved.get(study.data.digest, {})
    now, then = (
        {origin: edited.edits for origin, edited in kept.items() if edited.edits}
        for kept in (study.kept, stored)
    )
    return now != then


def button(study: Study) -> None:
    settings = session.settings()
    shown = StoredMap(mapping.layout(study), settings.scale, settings.neighbours, settings.gap)
    stem = re.sub(r"\W+", "-", PurePath(study.data.name).stem).strip("-").lower() or "study"
    write = cache(partial(saved.to_bytes, studies.for_download(study), shown))
    turn = threading.Lock()

    def content() -> bytes:
        with turn:  # The download and the click ask at the same time, and share one file.
            return write()

    def note_the_outcome() -> None:
        try:
            content()
        except DataError as error:  # A download that fails does not say why.
            session.say(f"Not saved. {error}")
        else:
            session.visitor().saved[study.data.digest] = study.kept

    st.download_button(
        "Save study",
        content,
        stem + saved.SUFFIX,
        "application/octet-stream",
        on_click=note_the_outcome,
        icon=":material/save:",
        type="primary",
    )


def rows_csv(study: Study, layout: Layout) -> bytes:
    result = study.judging.compare()
    scheme = study.judging.models.chosen.name
    versions, _ = study.versions()
    judged = study.judging.rows
    return to_csv(rows_table(study.data, study.labels, versions, layout, result, scheme, judged))
