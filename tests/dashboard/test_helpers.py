"""The helper processes that take short jobs in a crowd."""

import os
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest

from subsplit import explore, load_sample
from subsplit.study import paper
from subsplit.study.tasks import Task
from visiting import eventually
from work import helpers, jobs, waiting


@pytest.fixture
def pool(monkeypatch):
    pool = helpers.Helpers(1)
    for visitor in range(helpers.CROWD):
        pool.notice(str(visitor))
    yield pool
    monkeypatch.setattr(helpers, "LATELY", -1)
    pool.dismiss_if_quiet()
    assert not processes()


def processes():
    return [child for child in psutil.Process().children() if "helper" in child.cmdline()]


def start(pool, function, *args, cells=1, reports=False):
    task = Task("key", function, args, cells=cells, reports=reports)
    return jobs.Jobs().request(task.key, lambda job: pool.run(task, job), "me", 60)


def result(job):
    assert job.done.wait(60) and job.error is None
    return job.value


def test_only_small_tables_in_a_crowd_leave_the_server(pool):
    alone = helpers.Helpers(1)
    alone.notice("teacher")
    assert result(start(alone, os.getpid)) == os.getpid()
    assert result(start(pool, os.getpid, cells=None)) == os.getpid()
    assert result(start(pool, os.getpid, cells=helpers.MOST_CELLS + 1)) == os.getpid()
    assert result(start(pool, os.getpid)) == processes()[0].pid


def test_one_visitor_who_reloads_is_no_crowd(pool, monkeypatch):
    monkeypatch.setattr(helpers, "is_connected", lambda session: session == "0")
    assert result(start(pool, os.getpid)) == os.getpid()


def test_a_helper_gives_the_same_results(pool, monkeypatch):
    monkeypatch.setattr(waiting, "HELPERS", pool)
    monkeypatch.setattr(waiting, "JOBS", jobs.Jobs())
    for view in ("best", "found", 2):
        here = explore(load_sample("wine"), view=view)
        there = replace(here, runner=waiting.SharedRunner())
        assert there.subclasses.equals(here.subclasses) and there.scores.equals(here.scores)
        np.testing.assert_array_equal(there.stability().jaccard, here.stability().jaccard)
        assert there.suspects.equals(here.suspects) and there.evidence().k == here.evidence().k
    assert processes()


def test_an_unwanted_job_gives_way_and_a_small_one_overtakes(pool):
    endless = start(pool, paper.reproduce, 1000, reports=True)
    assert eventually(lambda: endless.share)
    [helper] = processes()
    large = start(pool, time.monotonic, cells=helpers.MOST_CELLS)
    small = start(pool, time.monotonic, cells=10)
    assert eventually(lambda: large.behind and small.behind)
    endless.cancel("me")
    assert result(small) < result(large)
    assert processes() == [helper] and not large.behind


def test_a_killed_helper_is_replaced(pool):
    first = result(start(pool, os.getpid))
    job = start(pool, time.sleep, 2)
    time.sleep(0.5)
    psutil.Process(first).kill()
    assert result(job) is None
    assert result(start(pool, os.getpid)) != first
