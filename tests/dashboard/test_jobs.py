"""The queue of shared jobs, their results, and UMAP's process."""

import os
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from subsplit import DataError, explore, load_sample
from subsplit.core.progress import in_parallel
from subsplit.study.tasks import Task
from visiting import APP, eventually
from work import jobs, waiting
from work.jobs import AT_ONCE, LONG_RUN, SHORT
from work.worker import RESTARTED, Worker

MEGABYTE = 10**6


class Room(jobs.Jobs):
    """Jobs whose folds go on until they are cancelled."""

    def __init__(self, cores):
        super().__init__(cores=cores)
        self.folds = []

    def ask(self, key, visitor, priority=LONG_RUN, cells=None, n_jobs=None):
        def fold():
            self.folds.append(key)
            time.sleep(0.005)

        def work(progress):
            return list(in_parallel(fold, [()] * 20_000, n_jobs, progress))

        task = Task(key, work, reports=True, cells=cells)
        return self.request(task, visitor, 60, priority)

    def start(self, *args, **options):
        job = self.ask(*args, **options)
        assert eventually(lambda: job.share or job.behind)
        return job

    def only_runs(self, *keys):
        self.folds.clear()
        return eventually(lambda: len(self.folds) > 30 and set(self.folds[-30:]) == set(keys))


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setattr(jobs, "UNSEEN", 60)
    room = Room(cores=1)
    yield room
    for job in room.queue():
        job.leases.clear()


def keep(store, key, n_bytes):
    job = store.request(Task(key, np.zeros, (n_bytes, np.uint8)), "me", 60, AT_ONCE)
    assert job.done.wait(30)


def test_thirty_visitors_share_one_run():
    store = jobs.Jobs()
    calls = []
    gate = threading.Event()

    def work():
        calls.append(gate.wait())
        return 42

    found = [store.request(Task("same", work), visitor, 60, SHORT) for visitor in range(30)]
    gate.set()
    assert all(job.done.wait(30) and job.value == 42 for job in found)
    assert len(calls) == 1


def test_the_queue_gives_the_same_results(monkeypatch):
    monkeypatch.setattr(waiting, "JOBS", jobs.Jobs())
    for view in ("best", "found", 2):
        here = explore(load_sample("wine"), view=view, folds=3)
        there = replace(here, runner=waiting.SharedRunner())
        assert there.subclasses.equals(here.subclasses) and there.scores.equals(here.scores)
        np.testing.assert_array_equal(there.stability().jaccard, here.stability().jaccard)


def test_a_job_stops_only_when_its_last_visitor_leaves(room):
    job = room.start("key", "Ann")
    room.ask("key", "Bo")
    del job.leases["Ann"]
    assert room.only_runs("key")
    del job.leases["Bo"]
    assert eventually(lambda: room.find("key") is None)
    assert job.share < 1


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_a_long_run_pauses_for_short_work_and_then_goes_on(room, n_jobs):
    long_run = room.start("long", "Ann", n_jobs=n_jobs)
    short = room.start("short", "Bo", SHORT)
    assert room.only_runs("short")
    assert "other visitors" in long_run.behind
    short.leases.clear()
    assert room.only_runs("long")
    assert room.find("long") is long_run


def test_a_small_table_overtakes_and_drawing_never_queues(room):
    room.start("large", "Ann", SHORT, cells=10**6)
    room.start("small", "Bo", SHORT, cells=10)
    assert room.only_runs("small")
    keep(room, "a step of a page", 1)


def test_each_visitor_has_one_long_run_and_is_told_whose_is_ahead(room):
    room._cores = 2
    runs = [room.start(*each) for each in enumerate(["Ann", "Ann", "Bo", "Cy"])]
    assert room.only_runs(0, 2)
    assert "your other run" in runs[1].behind and "other visitors" in runs[3].behind
    runs[2].leases.clear()
    assert room.only_runs(0, 3)


@pytest.mark.parametrize("visitor", ["Ann", "Bo"])
def test_a_run_that_nobody_watches_gives_way(room, monkeypatch, visitor):
    monkeypatch.setattr(jobs, "UNSEEN", 0.5)
    left = room.start("left", "Ann")
    assert eventually(lambda: room.ask("watched", visitor).share and left.behind)


def test_the_least_recently_used_result_goes_when_over_budget():
    store = jobs.Jobs(budget=4.5 * MEGABYTE)
    for key in "abcdae":
        keep(store, key, MEGABYTE)
    assert [key for key in "abcde" if store.find(key)] == list("acde")


@pytest.mark.parametrize("megabytes", [4, 9])
def test_a_huge_result_is_kept_and_evicts_nobody_elses(megabytes):
    store = jobs.Jobs(budget=4.5 * MEGABYTE)
    for key in "abc":
        keep(store, key, MEGABYTE)
    for key in range(jobs.MOST_LARGE + 1):
        keep(store, key, megabytes * MEGABYTE)
    assert all(map(store.find, ["a", "b", "c", jobs.MOST_LARGE]))
    assert store.find(0) is None


def test_a_job_that_is_forgotten_while_it_runs_takes_none_of_the_budget():
    store = jobs.Jobs(budget=4.5 * MEGABYTE)
    gate = threading.Event()
    job = store.request(Task("gone", lambda: gate.wait() and bytes(MEGABYTE)), "me", 60, SHORT)
    store.forget("gone")
    gate.set()
    assert job.done.wait(30) and store.find("gone") is None
    for key in "abcd":
        keep(store, key, MEGABYTE)
    assert all(map(store.find, "abcd"))


class Unreadable:
    def __reduce__(self):
        return int, ("not a number",)


def test_the_worker_passes_errors_on_and_recovers_from_a_crash_or_an_unreadable_request():
    worker = Worker()
    first = worker.call(os.getpid)
    with pytest.raises(DataError, match="No sample"):
        worker.call(load_sample, "nothing")
    assert worker.call(os.getpid) == first != os.getpid()
    psutil.Process(first).kill()
    reports = []
    assert worker.call(os.getpid, progress=lambda *report: reports.append(report)) != first
    assert reports[-1] == (0, RESTARTED)
    with pytest.raises(RuntimeError, match="stopped before it finished"):
        worker.call(print, Unreadable())
    last = worker.call(os.getpid)
    worker.stop()
    assert eventually(lambda: not psutil.pid_exists(last))


PLAIN_APP_TEST = """
import sys
from streamlit.testing.v1 import AppTest

app = AppTest.from_file(sys.argv[1], default_timeout=300)
app.query_params["data"] = "haberman"
assert not app.run().exception and not app.error and app.get("plotly_chart")
"""


def test_the_app_runs_under_a_plain_app_test_and_then_ends(tmp_path):
    env = os.environ | {"PYTHONPATH": str(Path(APP).parents[1])}
    command = [sys.executable, "-c", PLAIN_APP_TEST, APP]
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, timeout=300)
    assert run.returncode == 0 and b"Traceback" not in run.stderr, run.stderr.decode()


def test_a_progress_bar_in_the_worker_leaves_no_warning_at_exit():
    script = "import work.worker; work.worker.Worker().call(exec, 'import tqdm; tqdm.tqdm()')"
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, Path(APP).parents[:2]))}
    run = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, timeout=300)
    assert run.returncode == 0 and b"leaked" not in run.stderr, run.stderr.decode()
