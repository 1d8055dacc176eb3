"""Rows that belong together, copied rows, and columns that tell the class."""

import numpy as np
import pandas as pd
import pytest

from subsplit import Dataset, load_sample
from subsplit.core.leaks import count_unexplained_copies, fold_cases, giveaways
from subsplit.core.sampling import sample_rows


def noise(rows, columns, n_classes=2):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return X, pd.Series(rng.integers(n_classes, size=rows), name="class")


def test_a_sample_keeps_groups_whole_and_every_class():
    X, y = noise(4000, 2)
    y[7] = 2
    data = Dataset(X, y, groups=pd.Series(np.arange(4000) % 500, name="patient"))
    part = data.sample(1000)
    assert set(part.groups.value_counts()) == {8}
    assert 950 <= len(part.y) <= 1050
    assert part.classes == [0, 1, 2]
    assert part.groups.index.tolist() == sample_rows(y, data.groups, 1000).tolist()


def test_groups_follow_their_rows_and_count_in_the_digest():
    X, y = noise(60, 2, n_classes=3)
    data = Dataset(X, y, groups=pd.Series(np.arange(60) // 4, name="patient"))
    assert data.regroup({2: None}).groups.equals(data.groups[y != 2])
    assert data.digest != Dataset(X, y).digest


def test_columns_that_tell_the_class_are_named():
    X, y = noise(300, 3, n_classes=3)
    X["code"] = y.map({0: 5, 1: 1, 2: 3})
    X["ward"] = [f"{'abc'[kind]}{at % 4}" for at, kind in enumerate(y)]
    X["score"] = y * 10 + X["x0"]
    X["one slip"] = y.mask(y.index == 0, (y + 1) % 3)
    X["merely useful"] = y * 2 + X["x1"]
    X["name"] = [f"n{at * 7 % 300}" for at in range(300)]
    assert giveaways(X, y) == ["code", "ward", "score", "one slip"]


def test_a_column_that_is_filled_for_one_class_only_tells_it():
    X, y = noise(200, 2)
    assert giveaways(X.assign(boat=X["x0"].where(y == 1)), y) == ["boat"]


def test_a_fit_by_luck_is_no_giveaway():
    assert giveaways(*noise(10, 3000)) == []


@pytest.mark.parametrize(
    "name", ["haberman", "ionosphere", "pima", "sonar", "wdbc", "wine", "vehicle", "digits"]
)
def test_the_released_samples_neither_leak_nor_get_other_folds(name):
    data = load_sample(name)
    assert (giveaways(data.X, data.y), fold_cases(data.X, data.y, None)) == ([], (None, []))


def test_copies_are_counted_and_joined_with_the_groups():
    X, y = noise(100, 3)
    rows = np.r_[np.arange(100), np.arange(50)]
    X, y = X.iloc[rows].reset_index(drop=True), y.iloc[rows].reset_index(drop=True)
    assert count_unexplained_copies(X, y) == 50
    assert fold_cases(X, y, None)[0].tolist() == rows.tolist()
    assert fold_cases(X, y, pd.Series(np.arange(150) // 2))[0].tolist() == (rows // 2).tolist()
    assert count_unexplained_copies(X, y, pd.Series(rows)) == 0


def test_a_small_class_that_was_oversampled_is_noticed():
    X, y = noise(1000, 4)
    y[:10] = 2
    rows = np.r_[np.arange(1000), np.arange(10)]
    assert count_unexplained_copies(X.iloc[rows], y.iloc[rows]) == 10


@pytest.mark.parametrize("one_hot", [False, True])
@pytest.mark.parametrize(("n_rows", "n_columns"), [(100, 2), (300, 4), (3000, 6)])
def test_repeats_among_a_few_categories_are_real_cases(n_rows, n_columns, one_hot):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abc"), (n_rows, n_columns)))
    y = X[0] == X[1]
    assert count_unexplained_copies(pd.get_dummies(X) if one_hot else X, y) == 0


def test_a_patients_constant_measure_gives_nothing_away():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 8)
    X = pd.DataFrame({"height": rng.normal(size=40)[patient], "pulse": rng.normal(size=320)})
    y = pd.Series(rng.integers(2, size=40)[patient])
    assert giveaways(X, y, cases=pd.Series(patient)) == []


def test_oversampling_is_noticed_where_some_rows_repeat_anyway():
    data = load_sample("haberman")
    rare = np.flatnonzero(data.y == data.y.value_counts().idxmin())
    rows = np.r_[np.arange(len(data.y)), rare]
    assert count_unexplained_copies(data.X.iloc[rows], data.y.iloc[rows]) >= len(rare)
