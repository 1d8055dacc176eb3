"""An accuracy that is too good is prevented, or else said."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from subsplit import DataError, Dataset, SubclassClassifier, compare, explore, load_sample
from subsplit.core.folds import Folds
from subsplit.core.sampling import deal_cases
from subsplit.core.significance import paired_difference, supported_by_rows
from subsplit.groups import finding
from subsplit.study import sweep

SCHEME = "boosted, weighted vote"


def visits(n_patients=60, each=8, spread=0.01):
    """Each patient's rows are alike, and the label is pure noise."""
    rng = np.random.default_rng(0)
    patient = np.arange(n_patients).repeat(each)
    X = rng.normal(size=(n_patients, 5))[patient] + spread * rng.normal(size=(len(patient), 5))
    y = rng.permutation(np.arange(n_patients) % 2)[patient]
    return Dataset(
        pd.DataFrame(X).add_prefix("x"), pd.Series(y), groups=pd.Series(patient, name="id")
    )


def test_noise_scores_as_noise_when_patients_stay_whole():
    data = visits()
    assert compare(data.X, data.y, folds=5).score(SCHEME) > 0.9
    assert compare(data.X, data.y, folds=5, groups=data.groups).score(SCHEME) < 0.7
    study = explore(data, folds=5)
    assert study.scores[SCHEME] < 0.7
    assert "same “id” share a fold" in study.judging.how()


def test_the_same_table_with_and_without_groups_shares_no_result():
    grouped = explore(visits(), folds=5)
    data = Dataset(grouped.data.X, grouped.data.y)
    loose = type(grouped)(data, grouped.setup, runner=grouped.runner)
    assert grouped.scores[SCHEME] < 0.7 < 0.9 < loose.scores[SCHEME]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 12)), min_size=8), st.integers(2, 5))
def test_groups_stay_whole_and_no_fold_is_empty(rows, n_folds):
    codes, groups = (pd.factorize(np.array(column))[0] for column in zip(*rows, strict=True))
    n_folds = min(n_folds, groups.max() + 1)
    fold_of = deal_cases(codes, groups, n_folds, np.random.default_rng(0))
    assert (pd.Series(fold_of).groupby(groups).nunique() == 1).all()
    assert len(set(fold_of)) == n_folds


def test_grouped_folds_are_stratified_and_differ_by_repeat():
    data = visits()
    folds = Folds.deal(data.X, data.y, 10, 2, cases=data.groups)
    assert set(pd.crosstab(folds.fold_of[0], folds.codes).to_numpy().ravel()) == {24}
    assert not np.array_equal(*folds.fold_of)


def test_inner_folds_and_samples_keep_groups_whole(monkeypatch):
    data, inner = visits(20), []
    monkeypatch.setattr(sweep, "_accuracy", lambda model, folds, cell: inner.append(folds) or 0)
    folds = Folds.deal(data.X, data.y, 2, cases=data.groups)
    sweep.nested_accuracy(SubclassClassifier(n_versions=1), folds)
    patients = (inner[0].X[:, 0] - inner[0].X[:, 0][::8].repeat(8)).round(1)
    assert not patients.any()
    assert (inner[0].fold_of[0].reshape(-1, 8).std(axis=1) == 0).all()
    big = explore(visits(700))
    assert set(big.data.groups.iloc[big.judging.rows].value_counts()) == {8}


def test_too_few_groups_are_said():
    data = visits(6)
    notes = compare(data.X, data.y, groups=data.groups).notes
    assert "only 6 groups, too few for 10 folds" in notes[0]
    with pytest.raises(DataError, match="too few groups"):
        compare(data.X, data.y, groups=data.y)
    with pytest.raises(DataError, match="one value for each of the 48 rows"):
        compare(data.X, data.y, groups=[1, 2])


def test_copies_share_a_fold_by_default_and_that_can_be_undone():
    copied = visits(spread=0)
    data = Dataset(copied.X, copied.y)
    result = compare(data.X, data.y, folds=5)
    assert "420 of 480 rows are copies" in " ".join(result.notes)
    assert (
        result.score(SCHEME)
        < 0.7
        < compare(data.X, data.y, folds=5, copies_apart=True).score(SCHEME)
    )
    usual, apart = explore(data, folds=5), explore(data, folds=5, copies_apart=True)
    assert (usual.scores[SCHEME], usual.cautions) == (result.score(SCHEME), [])
    assert "so copies share a fold" in usual.judging.how()
    assert (apart.scores[SCHEME] > 0.9, len(apart.cautions)) == (True, 1)


def test_a_big_tables_sample_keeps_copies_whole():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(2000, 3)).repeat(3, axis=0))
    judging = explore(Dataset(X, pd.Series(rng.integers(2, size=2000).repeat(3)))).judging
    fold_of = pd.Series(judging.folds.fold_of[0]).groupby(judging.rows // 3)
    assert (len(judging.rows) < 6000, set(fold_of.size()), set(fold_of.nunique())) == (
        True,
        {3},
        {1},
    )


def test_copies_that_chance_explains_leave_the_folds_alone():
    haberman = load_sample("haberman")
    assert np.array_equal(
        explore(haberman).judging.folds.fold_of, Folds.deal(haberman.X, haberman.y).fold_of
    )
    assert explore(haberman, copies_together=True).judging.cases.max() + 1 == 283


def test_a_column_that_gives_the_label_away_is_named():
    wine = load_sample("wine")
    X = wine.X.assign(pclass=pd.factorize(wine.y)[0])
    assert "“pclass” gives the label away" in " ".join(compare(X, wine.y, folds=2).notes)


def test_an_automatic_k_is_chosen_inside_each_fold(monkeypatch):
    seen, find = [], finding.find_groups

    def spy(space, *args, **options):
        seen.append(len(space.codes))
        return find(space, *args, **options)

    monkeypatch.setattr(finding, "find_groups", spy)
    assert len(explore(load_sample("wine"), n_subclusters="auto", folds=2).scores) == 4
    assert seen == [89, 89]


def test_two_folds_that_agree_by_luck_are_not_clear():
    data = load_sample("haberman")
    for seed in range(60):
        study = explore(data, folds=2, random_state=seed)
        gap = study.judging.compare().difference(SCHEME)
        assert -1 <= gap.low <= gap.gain <= gap.high <= 1
        assert not gap.clear or abs(gap.gain) > 0.03
    assert "2 folds are too few" in study.judging.how()


@pytest.mark.parametrize(("fixed", "broken"), [(3, 0), (12, 4), (30, 2), (0, 9), (5, 5)])
def test_the_rows_test_is_mcnemars(fixed, broken):
    changes = np.r_[np.ones(fixed), -np.ones(broken), np.zeros(200 - fixed - broken)] / 200
    by_folds = paired_difference(changes.sum(), np.full(2, changes.sum()), 2, 4)
    gap = supported_by_rows(by_folds, changes[None])
    exact = stats.binomtest(fixed, fixed + broken)
    assert gap.p_value == pytest.approx(min(1, 4 * exact.pvalue))
    shares = np.array(exact.proportion_ci(1 - 0.05 / 4))
    assert [gap.low, gap.high] == pytest.approx((2 * shares - 1) * (fixed + broken) / 200)
    assert gap.clear == (not gap.low <= 0 <= gap.high)


def test_only_the_chosen_columns_are_clustered_in_each_fold():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"loud": rng.choice([0, 100.0], 80), "quiet": np.arange(80) % 4 // 2})
    study = explore(Dataset(X, pd.Series([0, 1] * 40), cluster_on=("quiet",)), n_subclusters=2)
    assert (study.data.X.groupby(study.labels)["quiet"].nunique() == 1).all()
    centres = study.judging.fold_model(0, 0).versions_[0].centres
    assert set(centres[:, 1]) == {0, 1}
