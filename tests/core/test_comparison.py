from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

from subsplit import C50Classifier, DataError, SubclassClassifier, compare, load_sample, make_shape
from subsplit.core import encoding
from subsplit.core.clusterers import CLUSTERERS
from subsplit.core.cross_validation import fit_fold, hold_out, sources
from subsplit.core.folds import Folds
from subsplit.core.significance import paired_difference
from subsplit.study import paper
from subsplit.study.paper import claims_table
from subsplit.study.verdicts import accuracy_verdict

WINE = load_sample("wine")
SCHEME = "boosted, weighted vote"


@pytest.fixture(scope="module")
def result():
    return compare(WINE.X, WINE.y, folds=5, repeats=2)


def test_it_holds_the_schemes_baselines_and_controls(result):
    table = result.table()
    assert table["role"].value_counts().to_dict() == {"scheme": 4, "baseline": 2, "control": 2}
    assert table.loc["majority class", "accuracy"] == pytest.approx(71 / 178)
    assert table.loc["majority class", "balanced_accuracy"] == pytest.approx(1 / 3)
    assert result.entries["boosting with 50 trees"].model.estimator.trials == 50
    assert np.trace(result.confusion(SCHEME, 1)) == result.right(SCHEME)[1].sum()
    fixed, broken = result.changes(SCHEME, "plain tree")
    assert (
        len(fixed) - len(broken)
        == result.right(SCHEME)[0].sum() - result.right("plain tree")[0].sum()
    )


def test_folds_are_stratified_and_differ_between_repeats(result):
    counts = pd.crosstab(result.folds.fold_of[0], result.folds.codes)
    assert (counts.max() - counts.min()).max() <= 1
    assert not np.array_equal(*result.folds.fold_of)


def test_a_folds_model_can_be_had_again_and_gives_the_kept_votes(result):
    held = result.folds.fold_of[1] == 3
    again = fit_fold(result.entries[SCHEME].model, result.folds, 1, 3).vote(result.folds.X[held])
    assert np.array_equal(again.certainties, result.ballots[SCHEME][1].certainties[held])


@pytest.mark.parametrize("name", ["plain tree", "plain, weighted vote"])
def test_plain_trees_read_from_boosted_fits_equal_those_fitted_alone(result, name):
    alone = hold_out(result.entries[name].model, result.folds).ballots
    assert np.array_equal(alone[1].shares, result.ballots[name][1].shares)


def test_another_vote_rule_refits_nothing(result, monkeypatch):
    monkeypatch.setattr(SubclassClassifier, "fit", None)
    assert result.score(SCHEME, voting="unweighted") == result.score("boosted, unweighted vote")
    assert result.score(SCHEME, voting="soft") > 0.9


def test_threads_change_nothing(result):
    assert compare(WINE.X, WINE.y, folds=5, repeats=2, n_jobs=2).table().equals(result.table())


def test_no_held_out_row_reaches_scaling_or_clustering(monkeypatch):
    X = WINE.X.assign(row=np.arange(178))
    folds, scaled, clustered = Folds.deal(X, WINE.y, 4), [], []

    def spy_scaling(encoded, n_numeric):
        scaled.append(set(encoded[:, -1]))
        return encoded

    def spy_clustering(points, k, rng):
        clustered.append(set(points[:, -1]))
        return np.arange(len(points)) % k

    monkeypatch.setattr(encoding, "standardise", spy_scaling)
    monkeypatch.setitem(CLUSTERERS, "kmeans", spy_clustering)
    hold_out(SubclassClassifier(n_versions=1), folds)
    for fold in range(4):
        training = set(np.flatnonzero(folds.fold_of[0] != fold))
        assert scaled[fold] == set().union(*clustered[3 * fold : 3 * fold + 3]) == training


def test_spoiling_held_out_rows_changes_nothing_that_is_learned(mixed):
    X, y = mixed
    folds, model = Folds.deal(X, y, 4), SubclassClassifier(n_subclusters=["auto", 3], n_versions=2)
    held, spoiled = folds.fold_of[0] == 0, X.copy()
    spoiled.loc[held, ["size", "colour"]] = 1e6, "mauve"
    one, two = (fit_fold(model, each, 0, 0) for each in (folds, Folds.deal(spoiled, y, 4)))
    assert one.encoder_.features == two.encoder_.features
    assert np.array_equal(one.predict_proba(X), two.predict_proba(X))


def test_the_corrected_test_against_its_formula():
    gains = np.array([0.05, 0.02, 0.07, -0.01, 0.04, 0.03, 0.06, 0.0, 0.05, 0.04])
    error = np.sqrt((1 / 10 + 1 / 9) * gains.var(ddof=1))
    gap = paired_difference(gains.mean(), gains, 10, 4)
    assert gap.p_value == pytest.approx(4 * 2 * stats.t.sf(gains.mean() / error, 9))
    assert (gap.low, gap.high) == pytest.approx(
        stats.t.interval(1 - 0.05 / 4, 9, gains.mean(), error)
    )
    assert gap.paper_p_value == pytest.approx(
        stats.ttest_1samp(gains, 0, alternative="greater").pvalue
    )
    assert gap.paper_p_value < 0.05 < gap.p_value


def test_identical_models_do_not_differ():
    gap = paired_difference(0.0, np.zeros(10), 10, 4)
    assert (gap.p_value, gap.low, gap.high) == (1, 0, 0)


def test_verdicts_say_what_is_so():
    data, linear = make_shape("xor"), LogisticRegression()
    result = compare(
        data.X, data.y, folds=5, models={"split": SubclassClassifier(linear, 2), "line": linear}
    )
    headline = accuracy_verdict(result, "split", "line").headline
    assert "points better than the line, which" in headline and headline.endswith(
        "unlikely to be luck."
    )
    assert accuracy_verdict(result, "line", "split").tone == "bad"
    assert accuracy_verdict(result, SCHEME, "boosted, unweighted vote").tone == "unclear"
    assert "commonest class" in accuracy_verdict(result, "majority class", "split").detail


RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=(130, 3))
AWKWARD = {
    "a class with fewer rows than folds": (NOISE[:43], ["a"] * 40 + ["rare"] * 3, "rare"),
    "a class with one row": (NOISE[:41], ["b"] * 20 + ["c"] * 20 + ["alone"], "alone"),
    "all features constant": (np.ones((30, 2)), [0, 1] * 15, ""),
    "duplicate rows": (np.tile(NOISE[:4], (10, 1)), [0, 0, 1, 1] * 10, ""),
    "separable": (np.arange(40)[:, None], [0] * 20 + [1] * 20, ""),
    "ten rows": (NOISE[:10], [0, 1] * 5, "Fewer rows than folds"),
    "six rows": (NOISE[:6], [0, 1] * 3, "its own fold"),
    "26 classes": (NOISE, list("abcdefghijklmnopqrstuvwxyz") * 5, "Fewer rows than folds"),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_works(case):
    X, y, note = AWKWARD[case]
    result = compare(X, y, n_subclusters=dict.fromkeys(y, 3))
    assert note in " ".join(result.notes)
    assert np.isfinite(result.table().loc[SCHEME].drop("role").astype(float)).all()


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (NOISE[:10], ["only"] * 10, "only one class, “only”"),
        (NOISE[:10], ["a"] * 9 + ["lonely"], "lonely"),
        (pd.DataFrame({"fine": 1, "ratio": [np.inf, 1, 2, 3]}), [0, 1] * 2, "infinite.*“ratio”"),
        (NOISE[:10], NOISE[:10, 0], "continuous"),
        (NOISE[:4], ["a", None, "b", "b"], "missing in 1 row"),
        (pd.DataFrame({"tag": map(str, range(6000))}), [0, 1] * 3000, "5,000 columns.*“tag”"),
    ],
)
def test_hopeless_data_names_the_cause(X, y, cause):
    with pytest.raises(DataError, match=cause):
        compare(X, y)


def test_table_1_gives_the_papers_own_improvements():
    best, base = (paper.PUBLISHED[part].min(axis=1) for part in (paper.SCHEMES, paper.BASELINES))
    assert (100 * (1 - best / base)).tolist() == pytest.approx(
        [1.36, -15.99, 10.19, 25.13, 12.11], abs=0.01
    )


def test_each_of_the_papers_labels_runs_the_scheme_that_it_names():
    ours = paper.reproduce(repeats=1, n_jobs=2)
    for label in paper.SCHEMES:
        entry = ours.results["sonar"].entries[label]
        assert (entry.model.n_subclusters, entry.model.scale) == (int(label[0]), False)
        assert entry.rule == ("unweighted" if "NW" in label else "weighted")
        assert entry.model.estimator.trials == (1 if label.endswith("NB") else 10)
    assert claims_table(ours).loc["Sonar", "paper's best"] == "k = 5, boosted, weighted"
    assert claims_table(ours).loc["Ionosphere", "recurs"] == "none claimed"
    assert claims_table(ours).loc["Sonar", "recurs"] == "one repeat cannot tell"
    assert paper.paper_verdict(ours).headline.startswith("In a single repeat")


@pytest.mark.parametrize(
    ("noise", "ending"),
    [(0.5, "is large enough to rule out luck."), (0.001, "is unlikely to be luck on Sonar.")],
)
def test_the_papers_verdict_says_where_luck_is_ruled_out(noise, ending):
    ours = paired_difference(0.05, 0.05 + noise * np.tile([1, -1], 10), 10, 8)
    claim = paper.Claim("5-5 W-B", 0.04, ours, repeats_won=2, repeats=2)
    verdict = paper.paper_verdict(Mock(results=["sonar"], claim=lambda name: claim))
    assert verdict.headline == "The paper's gain recurs on Sonar."
    assert verdict.detail.endswith(ending)


def test_models_that_print_alike_do_not_share_their_fits():
    def model(trials, ks):
        return SubclassClassifier(C50Classifier(trials), ks, n_versions=len(ks))

    ks = np.full(2_000, 2)
    other_ks = np.where(np.arange(2_000) == 1_000, 3, ks)
    assert repr(ks) == repr(other_ks)
    boosted, twin, other = model(10, ks), model(1, ks.copy()), model(1, other_ks)
    assert sources([boosted, twin, other]) == [boosted, boosted, other]
