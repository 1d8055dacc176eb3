import gc
import weakref

import numpy as np
import pandas as pd
import pytest

from state import room
from state.desk import Desk
from state.uploads import OwnTable, Upload
from subsplit import DataError
from subsplit.core import limits
from subsplit.study.tasks import Task
from visiting import go, upload, visit, words
from work import studies
from work.jobs import AT_ONCE, Jobs


def tables(seed):
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(500, 4)), columns=list("abcd"))
    file = Upload("t.csv", table.assign(label=["x", "y"] * 250).to_csv(index=False).encode())
    return {"t.csv": OwnTable.read(file, file.open())}


@pytest.fixture
def two_seats(monkeypatch):
    """A room that two visitors have filled."""
    monkeypatch.setattr(room, "BUDGET", 2.5 * (room.size_of(tables(0)) + 2000 * limits.WORK_BYTES))
    monkeypatch.setattr(room, "close", lambda session: None)
    monkeypatch.setattr(room, "is_connected", lambda session: True)
    full = room.Room()
    visitors = [full.enter("first"), full.enter("second")]
    for seed, visitor in enumerate(visitors):
        full.admit(visitor, tables=tables(seed))
    return full, visitors


def test_a_full_room_refuses_until_somebody_is_away(two_seats, monkeypatch):
    (full, (first, second)), third = two_seats, Desk("third")
    with pytest.raises(DataError, match=r"no room.*all visitors share"):
        full.admit(third, tables=tables(2))
    assert (len(first.tables), len(second.tables), len(third.tables)) == (1, 1, 0)
    full.admit(second, tables=tables(3))
    monkeypatch.setattr(room, "is_connected", lambda session: False)
    full.admit(third, tables=tables(2))
    assert (len(first.tables), len(second.tables), len(third.tables)) == (0, 1, 1)


def test_the_work_on_a_table_counts_in_the_room(two_seats, monkeypatch):
    full, _ = two_seats
    monkeypatch.setattr(room, "BUDGET", full.held + 1.1 * room.size_of(tables(2)))
    with pytest.raises(DataError, match="the work on them"):
        full.admit(Desk("third"), tables=tables(2))


def test_a_table_that_cannot_fit_is_refused_before_its_cells_are_read(monkeypatch):
    app = visit("data", data="iris")
    content = tables(0)["t.csv"].origin.content
    monkeypatch.setattr(room.ROOM, "free_for", lambda desk: 50_000)
    monkeypatch.setattr(pd, "read_csv", lambda *args, **options: pytest.fail("It was read."))
    assert "There is no room" in words(upload(app, content))


def test_an_absent_visitors_table_is_kept_for_a_lesson_and_then_freed(two_seats, monkeypatch):
    full, (first, _) = two_seats
    digest, jobs = first.tables["t.csv"].data.digest, Jobs()
    for key in (("space", (digest, True)), "other"):
        jobs.request(Task(key, int), "visitor", 60, AT_ONCE).done.wait()
    monkeypatch.setattr(room, "is_connected", lambda session: False)
    assert not full.tidy()
    assert first.tables
    monkeypatch.setattr(room, "LESSON", 0)
    jobs.forget_about(full.tidy())
    assert (first.tables, full.held) == ({}, 0)
    assert jobs.find(("space", (digest, True))) is None
    assert jobs.find("other")


def test_a_desk_outlasts_its_session_while_any_tab_is_open(two_seats, monkeypatch):
    full, (first, _) = two_seats
    closed = []
    monkeypatch.setattr(room, "close", closed.append)
    monkeypatch.setattr(room, "own_session", lambda: "reloaded")
    monkeypatch.setattr(room, "is_connected", lambda session: session == "reloaded")
    monkeypatch.setattr(room, "LESSON", 0)
    assert full.enter("first") is first
    full.tidy()
    assert first.tables and not full.enter("second").tables
    assert closed == ["", ""]


def test_a_visitors_earlier_pages_are_let_go(monkeypatch):
    runs, current = [], studies.current

    def remembered():
        runs.append(weakref.ref(study := current()))
        return study

    def n_held_after(seeds):
        for seed in seeds:
            go(app, "votes", seed=seed)
        gc.collect()
        return sum(run() is not None for run in runs)

    monkeypatch.setattr(studies, "current", remembered)
    app = visit("votes", data="haberman", learner="tree")
    assert n_held_after(range(1, 5)) == n_held_after(range(5, 10))
