"""Shared work, and the worker process."""

import os
import threading
import time

import numpy as np
import psutil
import pytest

from subsplit import DataError, load_sample
from subsplit.study import paper
from subsplit.study.paper import reproduce
from subsplit.study.tasks import task
from visiting import eventually, press, sound, visit, words
from work import jobs, long_runs, waiting
from work.worker import Worker, WorkerLost


def test_thirty_visitors_share_one_run():
    store, calls, gate = jobs.Jobs(), [], threading.Event()

    def work(job):
        calls.append(gate.wait())
        return 42

    found = [store.request("same", work, visitor, 60) for visitor in range(30)]
    gate.set()
    assert all(job.done.wait(30) and job.value == 42 for job in found)
    assert len(calls) == 1


def test_a_job_stops_only_when_its_last_visitor_leaves():
    store, ticks = jobs.Jobs(), []

    def endless(job):
        while True:
            job.report(0.5, None)
            ticks.append(time.sleep(0.001))

    job = store.request("key", endless, "first", 60)
    store.request("key", endless, "second", 60)
    job.cancel("first")
    seen = len(ticks)
    assert eventually(lambda: len(ticks) > seen + 5)
    job.cancel("second")
    assert eventually(lambda: store.find("key") is None)


def test_the_least_recently_used_result_goes_when_over_budget(monkeypatch):
    monkeypatch.setattr(jobs, "IN_USE", -1)
    store = jobs.Jobs(budget=2_500_000)
    for key in "abac":
        store.request(key, lambda job: np.zeros(10**6, np.uint8), "me", 60).done.wait(30)
    assert [store.find(key) is not None for key in "abc"] == [True, False, True]


def test_the_worker_reports_passes_errors_on_and_recovers_from_a_crash():
    worker, shares = Worker("test"), []

    def stop_early(share, partial):
        shares.append(share)
        if share > 0:
            worker.stop()

    first = worker.call(os.getpid)
    with pytest.raises(DataError, match="No sample"):
        worker.call(load_sample, "nothing")
    assert worker.call(os.getpid) == first != os.getpid()
    with pytest.raises(WorkerLost):
        worker.call(os._exit, 1)
    with pytest.raises(WorkerLost):
        worker.call(paper.reproduce, progress=stop_early)
    assert 0 < shares[-1] < 1
    assert worker.call(os.getpid) != first
    worker.stop()


class Room:
    """Long runs that never end by themselves."""

    def __init__(self, at_once):
        self.store, self.line = jobs.Jobs(), long_runs.Line(at_once)

    def ask(self, key, visitor):
        return self.store.request(key, self.endless, visitor, 60)

    def start(self, key, visitor):
        job = self.ask(key, visitor)
        assert eventually(lambda: job.share or job.behind)
        return job

    def endless(self, job):
        with self.line.turn(job):
            while True:
                job.report(0.5, None)
                time.sleep(0.01)


def test_a_run_waits_for_one_that_is_watched_and_says_whose(monkeypatch):
    monkeypatch.setattr(long_runs, "OWN_UNSEEN", 60)
    monkeypatch.setattr(long_runs, "OTHERS_UNSEEN", 60)
    room = Room(at_once=2)
    runs = [room.start(*each) for each in enumerate(["Ann", "Ann", "Bo", "Cy"])]
    assert [run.behind for run in runs] == ["", long_runs.BEHIND_OWN, "", long_runs.BEHIND_OTHERS]
    runs[2].cancel("Bo")
    assert eventually(lambda: runs[3].share)
    assert not runs[1].share
    for run in runs:
        run.abandon()


@pytest.mark.parametrize("visitor", ["Ann", "Bo"])
def test_a_run_that_nobody_watches_gives_way(monkeypatch, visitor):
    monkeypatch.setattr(long_runs, "OWN_UNSEEN", 0.05)
    monkeypatch.setattr(long_runs, "OTHERS_UNSEEN", 0.05)
    room = Room(at_once=1)
    room.start("left", "Ann")
    assert eventually(lambda: room.ask("watched", visitor).share)
    assert eventually(lambda: room.store.find("left") is None)
    room.store.find("watched").abandon()


def test_a_run_that_one_visitor_leaves_goes_on_for_another(monkeypatch):
    monkeypatch.setattr(long_runs, "OWN_UNSEEN", 0.05)
    room = Room(at_once=2)
    shared = room.start("shared", "Ann")
    room.ask("shared", "Bo")
    assert eventually(lambda: room.ask("next", "Ann").share)
    assert list(shared.leases) == ["Bo"]
    shared.abandon()
    room.store.find("next").abandon()


def test_a_killed_run_is_reported_and_can_be_started_again():
    def workers():
        return [child for child in psutil.Process().children() if "long run" in child.cmdline()]

    app = press(visit("paper", seed=77), "Start")
    assert eventually(workers)
    job = waiting.JOBS.find(task()(reproduce)(10, 77).key)
    workers()[0].kill()
    assert job.done.wait(30)
    assert "stopped before it finished" in words(sound(app.run()))
    assert "stopped before it finished" not in words(press(app, "Start"))
    assert waiting.JOBS.find(task()(reproduce)(10, 77).key) is not job
    sound(press(app, "Cancel"))
    assert eventually(lambda: waiting.JOBS.find(task()(reproduce)(10, 77).key) is None)
