"""A task's key follows from its function and its arguments."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from subsplit import C50Classifier, load_sample
from subsplit.core.progress import silent
from subsplit.study.base import BaseStudy
from subsplit.study.tasks import Runner, task

WINE = load_sample("wine")


@task()
def echo(value, n_jobs=None, progress=silent):
    return value


@task()
def repeat(value, n_jobs=None, progress=silent):
    return value


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (1, True),
        ("1", 1),
        ([1, [2]], [[1], 2]),
        ({"a": 1}, {"b": 1}),
        (np.arange(5000), np.r_[np.arange(2500), 0, np.arange(2501, 5000)]),
        (pd.DataFrame({"digest": ["a"], "b": 1}), pd.DataFrame({"digest": ["a"], "b": 2})),
        (C50Classifier(1), C50Classifier(2)),
        (C50Classifier().fit([[0], [1]], [0, 1]), C50Classifier().fit([[0], [1]], ["a", "b"])),
        (WINE, WINE.set_aside(["alcohol"])),
    ],
)
def test_other_arguments_give_another_key(one, other):
    assert echo(one).key != echo(other).key


def test_the_function_counts_but_the_threads_do_not():
    assert echo(1).key == echo(value=1, n_jobs=4).key != repeat(1).key


def test_a_result_is_known_by_the_task_that_made_it_until_it_is_changed():
    space = BaseStudy(WINE).space()
    assert WINE.digest in echo(space).key
    assert echo(replace(space, points=space.points + 1)).key != echo(space).key


def test_a_task_can_be_sent_to_another_process():
    assert Runner().get(pickle.loads(pickle.dumps(echo(7)))) == 7
