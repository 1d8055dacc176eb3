"""The ensemble's held-out votes."""

import numpy as np
import pandas as pd

from subsplit.audit import label_noise
from subsplit.audit.label_noise import pool


def test_the_voter_that_is_right_outweighs_two_that_are_sure_and_random():
    rng = np.random.default_rng(0)
    codes = rng.integers(2, size=300)
    answers = np.column_stack([codes, rng.integers(2, size=(300, 2))])
    votes = np.where(answers[:, None, :] == np.arange(2)[:, None], 0.9, 0.1)
    assert (pool(votes, codes, np.arange(300) % 5).argmax(axis=1) == codes).all()


def test_a_rows_label_plays_no_part_in_its_own_weights():
    rng = np.random.default_rng(0)
    votes, fold_of = rng.dirichlet([1, 1], (60, 3)).transpose(0, 2, 1), np.arange(60) % 3
    codes = rng.integers(2, size=60)
    flipped = codes ^ (fold_of == 0)
    assert np.array_equal(pool(votes, codes, fold_of)[::3], pool(votes, flipped, fold_of)[::3])


def test_rows_outside_the_training_sample_are_voted_on_too(monkeypatch):
    monkeypatch.setattr(label_noise, "TRAINING_ROWS", 100)
    truth = np.arange(1200) % 2
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(1200, 2)) + 8 * truth[:, None])
    swapped = np.arange(1200) % 51 == 0
    opinion = label_noise.second_opinion(X, pd.Series(truth ^ swapped), None, seed=0)
    assert np.array_equal(opinion.own_share < 0.5, swapped)
