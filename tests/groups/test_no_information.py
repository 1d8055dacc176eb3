"""What carries no information changes no answer, and makes no group."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.evidence import one_cloud, one_hot, three_groups
from subsplit import (
    C50Classifier,
    DataError,
    Dataset,
    SubclassClassifier,
    explore,
    find_subclasses,
    load_sample,
    suggest_subclusters,
)
from subsplit.core.cross_validation import fit_fold
from subsplit.core.encoding import Space
from subsplit.core.folds import Folds
from subsplit.groups.grading import has_boundary
from subsplit.groups.rows import copy_codes
from subsplit.groups.sample import LEAST_ROWS, draw_sample
from subsplit.study.group_verdicts import found_verdict

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def grade(X, **options):
    return next(iter(find_subclasses(X, random_state=0, **options).grades.values()))


def sample(name):
    data = load_sample(name)
    return data.X[:300], data.y[:300].astype(str)


TABLES = {
    "measurements": lambda rng: sample("vehicle"),
    "ties across classes": lambda rng: sample("haberman"),
    "one-hot": lambda rng: (pd.get_dummies(one_hot(rng)), pd.Series(["a", "b"] * 100)),
    "wide": lambda rng: (pd.DataFrame(rng.gamma(2, size=(80, 90))), pd.Series(["a", "b"] * 40)),
    "sampled": lambda rng: (one_cloud(rng, 1_100), pd.Series(["a"] * 1_095 + ["b"] * 5)),
}


@pytest.mark.parametrize("table", TABLES)
def test_the_order_of_rows_and_columns_and_the_classes_names(table):
    rng = np.random.default_rng(0)
    X, y = TABLES[table](rng)
    rows, columns = rng.permutation(X.shape[0]), rng.permutation(X.shape[1])
    names = {name: f"{9 - at}" for at, name in enumerate(sorted(set(y)))}
    found = find_subclasses(X, y, random_state=0)
    again = find_subclasses(X.iloc[rows, columns], y.iloc[rows].map(names), random_state=0)
    assert {names[name]: each for name, each in found.grades.items()} == again.grades
    assert adjusted_rand_score(found.best_guess[rows], again.best_guess) == 1


def test_a_patient_counts_once():
    rng = np.random.default_rng(0)
    patients = np.arange(14).repeat(25)
    X = 3 * rng.normal(size=(14, 6))[patients] + 0.5 * rng.normal(size=(350, 6))
    assert grade(X) != "none"
    assert grade(X, groups=patients) == "none"
    data = Dataset(pd.DataFrame(X), pd.Series(["a"] * 350), groups=pd.Series(patients))
    assert explore(data).found().grades == {"a": "none"}
    with pytest.raises(DataError, match="groups needs one value"):
        grade(X, groups=patients[:5])


def test_auto_counts_a_patient_once_in_each_fold():
    rng = np.random.default_rng(0)
    patients = np.arange(28).repeat(15)
    X = 3 * rng.normal(size=(28, 6))[patients] + 0.5 * rng.normal(size=(420, 6))
    y = patients % 2
    model = SubclassClassifier(C50Classifier(), "auto", 1, random_state=0)
    assert len(model.fit(X, y).versions_[0].parents) > 2
    folds = Folds.deal(X, y, cases=patients)
    assert len(fit_fold(model, folds, 0, 0).versions_[0].parents) == 2
    assert suggest_subclusters(X, y, random_state=0, groups=patients).k == {0: 1, 1: 1}


def test_groups_of_patients_are_found_and_too_few_patients_are_only_guessed_at():
    rng = np.random.default_rng(0)
    X, truth = three_groups(rng, 90)
    visits = X.to_numpy().repeat(4, axis=0) + 0.3 * rng.normal(size=(360, 3))
    found = find_subclasses(visits, groups=np.arange(90).repeat(4), random_state=0)
    assert adjusted_rand_score(truth.repeat(4), found.labels) == 1
    by_site = find_subclasses(X, groups=truth, random_state=0)
    assert by_site.labels.max() == 0 and adjusted_rand_score(truth, by_site.best_guess) == 1


@pytest.mark.parametrize("noise", [0, 1e-6, 0.1])
def test_near_copies_count_once(noise):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20, 8)).repeat(10, axis=0) + noise * rng.normal(size=(200, 8))
    assert grade(X) == "none"


COLUMNS = {
    "constant but for round-off": lambda a: {"width": (a + 0.1) - a},
    "zero but for round-off": lambda a: {"rest": (a + 0.1) - a - 0.1},
    "a repeated yes or no": lambda a: {"old": a > 50, "again": a > 50},
    "a rating in two units": lambda a: {"stars": a // 34, "per cent": 50 * (a // 34)},
    "rounded in two units": lambda a: {"kg": (a / 9).round(), "lb": (a / 9 * 2.2).round()},
    "a column and its halves": lambda a: {"age": a, "old": a > 50},
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_column_that_says_nothing_new_makes_no_group(kind):
    rng = np.random.default_rng(0)
    X = one_cloud(rng, 200).assign(**COLUMNS[kind](rng.uniform(1, 100, 200).round(2)))
    assert grade(X) == "none"


def test_tiny_units_are_not_round_off():
    assert grade(three_groups(np.random.default_rng(0))[0] * 1e-19) == "separate"


@pytest.mark.parametrize("seed", range(3))
def test_rows_of_another_class_make_no_group(seed):
    rng = np.random.default_rng(seed)
    X = np.r_[three_groups(rng, 300)[0], rng.normal([4, 3, 14], size=(300, 3))]
    y = np.repeat([0, 1], 300) ^ (rng.permutation(600) < 18)
    found = find_subclasses(X, y, random_state=0)
    assert (found.k, found.grades) == ({0: 3, 1: 1}, {0: "separate", 1: "none"})
    assert "see the suspects" in found.notes[0]


@pytest.mark.parametrize(
    "k, rows, words", [(12, 25, "12 separate"), (12, 10, "12 separate"), (25, 25, "at least 20")]
)
def test_many_groups_are_counted_up_to_a_limit(k, rows, words):
    rng = np.random.default_rng(0)
    X = rng.uniform(-10, 10, (k, 8)).repeat(rows, axis=0) + rng.normal(size=(rows * k, 8))
    study = explore(Dataset(pd.DataFrame(X), pd.Series(["a"] * len(X))))
    assert words in found_verdict(study).headline


def test_a_cloud_has_a_best_guess_that_can_be_viewed_and_resampled():
    X = one_cloud(np.random.default_rng(0), 100)
    study = explore(Dataset(X, pd.Series(["a"] * 100)), view="guess")
    assert study.found().k == {"a": 1}
    assert np.array_equal(study.split().subclasses, study.found().best_guess)
    assert len(study.stability().jaccard) > 1 and (study.stability().jaccard > 0).all()


def test_a_boundary_parts_two_groups_but_not_the_halves_of_a_cloud_or_a_ring():
    rng = np.random.default_rng(0)
    angle = np.sort(rng.uniform(0, 2 * np.pi, 300))
    ring = np.c_[np.cos(angle), np.sin(angle)] + 0.1 * rng.normal(size=(300, 2))
    cloud = one_cloud(rng, 300).sort_values("x0").to_numpy()
    apart = cloud + np.repeat([0, 10], 150)[:, None]
    rows = np.arange(300)
    samples = [
        draw_sample(Space.learn(X, None).points, rows, True, rng) for X in (ring, cloud, apart)
    ]
    sides = rows[:150], rows[150:]
    parted = [has_boundary(each, *sides, each.boundary(*sides)) for each in samples]
    assert parted == [False, False, True]


def test_the_gap_curves_count_a_patient_once_too():
    rng = np.random.default_rng(0)
    patients = np.arange(36).repeat(10)
    visits = rng.normal(size=(36, 3))[patients] + 0.3 * rng.normal(size=(360, 3))
    curves = suggest_subclusters(visits, patients % 2, random_state=0, groups=patients).curves
    assert curves["k"].max() == 18 // LEAST_ROWS


def test_copied_ratings_count_once_but_rows_that_match_by_chance_do_not():
    rng = np.random.default_rng(0)
    sheets = rng.integers(1, 8, size=(30, 9)).repeat(8, axis=0)
    assert len(set(copy_codes(sheets * 1.0))) == 30 and grade(sheets) == "none"
    votes = (np.arange(200) % 2 == 0)[:, None] ^ (rng.random((200, 10)) < 0.05)
    assert len(set(copy_codes(votes * 1.0))) == 200


def test_among_many_small_classes_none_is_separate_by_luck_and_a_real_one_still_is():
    X = np.random.default_rng(4).normal(size=(1200, 3))
    X[:600:40] += 12
    grades = find_subclasses(X, np.arange(1200) % 40, random_state=0).grades
    assert [name for name, each in grades.items() if each == "separate"] == [0]
