"""Rows that are not independent: those made by SMOTE, and readings in time."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.neighbors import NearestNeighbors

from subsplit import Dataset, compare, explore, find_subclasses, load_sample, open_study, read_table
from subsplit.core.encoding import Space
from subsplit.core.sampling import sample_rows
from subsplit.core.synthetic import synthetic_rows
from subsplit.groups.rows import rows_to_search
from subsplit.tables.samples import sample_titles

QUICK = dict(n_subclusters=1, n_versions=1)


def oversampled(width=10, toward_others=False):
    """A label that is noise, in shuffled rows. Those with an index of 300 or more are made."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, width))
    pool = X if toward_others else X[:40]
    near = NearestNeighbors(n_neighbors=6).fit(pool).kneighbors(X[:40])[1]
    first = rng.integers(40, size=220)
    second = near[first, rng.integers(1, 6, size=220)]
    made = X[first] + rng.random((220, 1)) * (X[second] - X[first])
    table = pd.DataFrame(np.r_[X, made]).add_prefix("f")
    table["label"] = ["rare"] * 40 + ["usual"] * 260 + ["rare"] * 220
    table = table.sample(frac=1, random_state=0)
    return table, table.pop("label")


@pytest.mark.parametrize(
    "saved",
    [
        lambda X: X,
        lambda X: X.iloc[:, :6],
        lambda X: X.round(2),
        lambda X: (X * 20 + 100).astype(int),
        lambda X: X.assign(site=X.index % 14, kind=(X.index % 3).astype(str)),
    ],
    ids=["exact", "six columns", "rounded", "cut to whole numbers", "with categories"],
)
@pytest.mark.parametrize("toward_others", [False, True])
def test_made_rows_are_found_however_they_were_saved(saved, toward_others):
    X, y = oversampled(toward_others=toward_others)
    found = synthetic_rows(saved(X), y)
    assert found[X.index >= 300].mean() > 0.95
    assert found[X.index < 300].sum() <= 10


def measured_on_lines():
    rng = np.random.default_rng(0)
    t = np.linspace(0, 12, 400)
    height, weight = rng.normal((170, 75), (10, 12), (400, 2)).T
    people = rng.normal(0, 10, (20, 5)).repeat(20, axis=0)
    return {
        "a curve": np.c_[np.sin(t), np.cos(1.3 * t), np.sin(0.7 * t), np.cos(0.4 * t)].round(2),
        "a surface": np.c_[height, weight, weight / height**2],
        "yearly rows": people + np.outer(np.arange(400) % 20, [1, 1, 0, 0, 1]),
        "shares of topics": rng.dirichlet([0.1] * 5, 400),
        "near copies": people + rng.normal(0, 0.03, people.shape),
    }


@pytest.mark.parametrize("name", measured_on_lines())
def test_measured_rows_that_lie_on_lines_are_not_made(name):
    assert not synthetic_rows(measured_on_lines()[name], np.zeros(400)).any()


def test_no_sample_has_made_rows():
    samples = {name: load_sample(name) for name in sample_titles()}
    assert [name for name, data in samples.items() if synthetic_rows(data.X, data.y).any()] == []


def test_made_rows_neither_train_nor_judge_unless_they_are_called_real():
    X, y = oversampled()
    study = explore(Dataset(X, y), metric="balanced", **QUICK)
    assert (X.index[study.judging.rows] < 300).all()
    assert (X.index[study.judging.sample(100)] < 300).all()
    assert study.scores.max() < 0.65
    assert "220 of 520 rows" in study.judging.how()
    assert "left out" in study.cautions[0]
    undone = explore(Dataset(X, y), metric="balanced", copies_apart=True, **QUICK)
    assert undone.scores.max() > 0.8
    assert "too good" in undone.cautions[0]
    assert not undone.space().is_synthetic.any()


def test_compare_and_the_search_leave_made_rows_out():
    X, y = oversampled()
    result = compare(X.to_numpy(), y, folds=3, **QUICK)
    assert sorted(X.index[result.folds.rows]) == list(range(300))
    assert "SMOTE" in " ".join(result.notes)
    searched, _ = rows_to_search(Space.learn(X, y), None, 0)
    assert (X.index[searched] < 300).all()
    found = find_subclasses(X, y, random_state=0)
    assert found.grades["rare"] == "none"
    assert "SMOTE" in found.notes[0]
    assert find_subclasses(X, y, groups=False, random_state=0).grades["rare"] != "none"


def readings(memory=0.98, run=25, sensors=1, n=600):
    """Irregular readings in shuffled rows. Each sensor's label comes in runs, and is noise."""
    rng = np.random.default_rng(0)
    parts = []
    for sensor in range(sensors):
        part = pd.DataFrame(lfilter([1], [1, -memory], rng.normal(size=(n, 6)), axis=0))
        seconds = pd.to_timedelta(rng.integers(1, 7200, n).cumsum(), "s")
        label = rng.choice(["a", "b"], n).repeat(rng.integers(run // 2 + 1, run + 1, n))[:n]
        columns = {"when": pd.Timestamp("2024") + seconds, "site": "xyzw"[sensor], "label": label}
        parts.append(part.add_prefix("f").assign(**columns))
    return pd.concat(parts, ignore_index=True).sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "kind", [{}, dict(memory=0), dict(sensors=4, n=300), dict(memory=0, sensors=4, n=300)], ids=str
)
def test_stretches_of_time_share_a_fold(kind):
    table = readings(**kind)
    data = read_table(table.to_csv(index=False).encode())
    assert data.groups.name == "stretch of when"
    assert data.groups.iloc[table["when"].argsort()].is_monotonic_increasing
    assert "when" not in data.X
    assert explore(data, metric="balanced", **QUICK).scores.max() < 0.65
    undone = read_table(table, group=False)
    assert undone.groups is None
    assert explore(undone, metric="balanced", **QUICK).scores.max() > 0.7


def test_alike_features_are_enough_also_where_sensors_take_turns():
    assert read_table(readings(run=1, sensors=4).drop(columns="site")).groups is not None


@pytest.mark.parametrize(
    "spelled", [lambda t: t.strftime("%H:%M:%S"), lambda t: t.timestamp()], ids=["clock", "epoch"]
)
def test_a_time_need_not_be_a_date_nor_a_feature(spelled):
    table = readings().sort_values("when").drop(columns="when")
    table["time"] = pd.date_range("2024", periods=600, freq="min").map(spelled)
    assert read_table(table, label="label", ignore=["time"]).groups.name == "stretch of time"


def test_dates_that_order_nothing_change_nothing():
    rng = np.random.default_rng(0)
    days = pd.date_range("2020", periods=150)
    iris = load_sample("iris")
    age = np.arange(150) + rng.normal(size=150)
    tables = [
        iris.X.assign(day=days, label=iris.y),  # Sorted by class.
        iris.X.assign(day=days[:15].to_numpy()[np.arange(150) % 15], label=iris.y),
        pd.DataFrame(
            {"born": days, "age": age, "month": days.month, "label": rng.integers(2, size=150)}
        ),
        readings().sort_values("when").drop(columns="when"),
    ]
    assert [read_table(table, label="label").groups for table in tables] == [None] * 4


def test_stretches_replace_an_id_only_where_its_series_share_their_classes():
    table = (
        readings(sensors=4).assign(sensor_id=lambda table: table.index % 12).drop(columns="site")
    )
    assert read_table(table).groups.name == "sensor_id"
    table["label"] = table["when"].dt.day // 2 % 2
    assert read_table(table).groups.name == "stretch of when"


def test_compare_and_the_search_cut_time_too():
    X = readings()
    y = X.pop("label")
    result = compare(X, y, **QUICK)
    assert result.score("boosted tree") < 0.65
    assert "stretches" in " ".join(result.notes)
    assert compare(X, y, groups=False, folds=3, **QUICK).score("boosted tree") > 0.8
    found = find_subclasses(X, y, random_state=0)
    assert set(found.grades.values()) == {"none"}
    assert "stretches" in found.notes[0]


def test_stretches_last_through_a_saved_study(tmp_path):
    data = read_table(readings().reset_index(drop=True))
    explore(data).save(tmp_path / "study.subsplit")
    assert open_study(tmp_path / "study.subsplit").data.groups.equals(data.groups)


def test_a_sample_of_a_few_long_stretches_keeps_its_size_and_all_of_them():
    stretches = np.arange(10_000) // 1000
    rows = sample_rows(pd.Series(np.arange(10_000) % 2), stretches, 500)
    assert len(rows) == 500
    assert len(set(stretches[rows])) == 10
