"""Each private part of Streamlit works in the installed release, and may go missing."""

import asyncio
import re
import sys
from collections import deque
from pathlib import Path
from unittest.mock import Mock

import pytest
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.testing.v1 import AppTest

from state import internals
from visiting import APP, NOISE, sound, upload, visit


def test_a_run_knows_its_session():
    code = "import streamlit as st; from state import internals; st.text(internals.own_session())"
    assert AppTest.from_string(code).run().text[0].value
    assert internals.own_session() == ""


def test_a_session_is_connected_until_it_is_closed(monkeypatch):
    monkeypatch.setattr(Runtime, "_instance", None)

    async def connect_and_close():
        uploads = MemoryUploadedFileManager("")
        server = Runtime(RuntimeConfig(APP, MemoryMediaFileStorage(""), uploads))
        await server.start()
        session = server.connect_session(Mock(), {})
        states = [internals.is_connected(session)]
        internals.close(session)
        await asyncio.sleep(0)
        states += [internals.is_connected(session), internals.is_connected("")]
        server.stop()
        await server.stopped
        return states

    assert asyncio.run(connect_and_close()) == [True, False, True]


def test_an_upload_is_forgotten_once_it_is_read(monkeypatch):
    held = []
    forget = internals.forget_uploads

    def watch(files):
        stats = internals._context().uploaded_file_mgr.file_storage
        held.append(sum(map(len, stats.values())))
        forget(files)
        held.append(sum(map(len, stats.values())))

    monkeypatch.setattr(internals, "forget_uploads", watch)
    sound(upload(visit("data"), NOISE))
    assert held == [1, 0]


@pytest.mark.parametrize("moved", ["import", "attribute"])
def test_a_missing_part_is_logged_once_and_stops_nothing(moved, monkeypatch, caplog):
    internals._log_once.cache_clear()
    if moved == "import":
        monkeypatch.setitem(sys.modules, "streamlit", None)
        monkeypatch.setitem(sys.modules, "streamlit.runtime.scriptrunner", None)
    else:
        monkeypatch.setattr(internals, "_context", object)
        monkeypatch.setattr(internals, "_server", object)
    for _ in range(2):
        assert internals.own_session() == ""
        assert internals.is_connected("somebody")
        internals.close("somebody")
        internals.forget_uploads([Mock()])
        internals.forget_old_widgets(deque())
    assert len(caplog.records) == 5
    if moved == "attribute":
        app = sound(upload(visit("data"), NOISE.assign(label=["x", "y"] * 39)))
        assert app.session_state["visitor"].desk.tables


def test_no_other_file_reaches_into_streamlit():
    private = re.compile(r"streamlit\.runtime|streamlit import .*runtime|st\.runtime")
    paths = Path(APP).parent.rglob("*.py")
    reaching = [path.name for path in paths if private.search(path.read_text(encoding="utf-8"))]
    assert reaching == ["internals.py"]
