from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from charts import quality
from subsplit import Dataset, explore, load_sample, make_shape
from subsplit.core.encoding import Space
from subsplit.core.subclasses import Version
from subsplit.groups import profiles, stability
from subsplit.study.setup import Setup
from subsplit.study.study import Study
from subsplit.study.summary import gap_flags
from widgets import main_map


@pytest.mark.parametrize(
    ("shape", "k", "expected"),
    [
        ("xor", 2, ("separate", 4, "The 4 subclasses are separate groups.")),
        ("xor", 3, ("overlapping", 4, "Merge")),
        ("xor", 1, ("none", 4, "Split “A 1” and “B 1”, to make 4 subclasses.")),
        ("clouds", 3, ("none", 6, "No boundary parts the 6 subclasses.")),
    ],
)
def test_the_verdict_on_subclasses(shape, k, expected):
    check = Study(make_shape(shape, noise=0.15), Setup(k=(k,))).check()
    assert (check.grade, check.advised_k, check.verdict()[: len(expected[2])]) == expected
    assert all(first[0] == second[0] for first, second, _ in check.pairs.to_numpy())


def test_stable_is_not_the_same_as_real():
    line = np.random.default_rng(0).random((400, 1))
    study = Study(Dataset(pd.DataFrame(line), pd.Series([0, 1] * 200)), Setup(k=(2,)))
    assert study.stability().jaccard.min() > stability.STABLE
    assert study.check().grade == "none"


def test_loyalty_and_agreement_by_hand():
    space = Space.learn(np.arange(6)[:, None], [0, 0, 0, 0, 1, 1])
    versions = [
        Version(np.array(s), np.array([0, 0, 1]), np.empty(0))
        for s in ([0, 0, 0, 1, 2, 2], [0, 0, 1, 1, 2, 2])
    ]
    assert main_map.loyalty(versions[0].subclasses, versions[1:]).tolist() == [
        0.5,
        0.5,
        0,
        1,
        1,
        1,
    ]
    assert quality.agreement(space, versions, 0) == 0


def test_rows_are_conserved_as_they_regroup():
    flows = quality.regroupings(explore(make_shape("lumps", noise=0.1)).space(), 0, seed=0)
    assert [flow.shape for flow in flows] == [(k, k + 1) for k in range(1, 6)]
    assert all(np.array_equal(a.sum(axis=0), b.sum(axis=1)) for a, b in pairwise(flows))
    assert flows[1].sum(axis=0).tolist() == [50, 50, 50]


def test_a_profile_names_the_planted_feature_in_original_units():
    X = pd.DataFrame(
        np.random.default_rng(0).normal(100, 5, (200, 3)), columns=["a", "weight", "c"]
    )
    X.loc[:39, "weight"] += 50
    found = profiles.profile(Space.learn(X, [0, 1] * 100), np.arange(40), np.arange(40, 200))
    top = found.effects.iloc[0]
    assert (top["feature"], top["here"], top["effect"]) == (
        "weight",
        pytest.approx(150, abs=2),
        pytest.approx(10, abs=1),
    )
    assert (found.rule[:11], found.precision, found.coverage) == ("weight > 13", 1, 1)
    assert found.typical.max() < 40


def test_pimas_zeros_are_flagged_and_the_digits_blank_pixels_are_not():
    pima = load_sample("pima")
    gaps = profiles.unmeasured_cells(pima.X)
    assert gaps["insulin"][1].sum() == 374
    assert "pregnancies" not in gaps
    assert any("placeholder" in flag for flag in gap_flags(Study(pima)).values())
    assert not profiles.unmeasured_cells(load_sample("digits").X)


def test_found_against_known_and_accuracy_by_group():
    labels = np.array([0, 0, 1, 1, 1])
    table = profiles.accuracy_by_group(["p", "q"], labels, {"ours": np.array([[1, 1, 0, 0, 1]])})
    assert table["ours"].to_dict() == {"q": pytest.approx(1 / 3), "p": 1}
    assert table.index[0] == "q"


def test_the_classes_alone_earn_no_match():
    known = np.array([0, 0, 1, 1, 2, 2, 3, 3, 4, 4, -1])
    codes = np.array([0] * 4 + [1] * 4 + [2, 2, -1])
    subclasses = np.array([0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 3])
    assert profiles.matches(codes, subclasses, known) == {0: 0, 1: 1}


@pytest.mark.parametrize(
    ("sample", "blamed"),
    [("adult", ["capital gain"]), ("glass", []), ("ionosphere", []), ("mushroom", [])],
)
def test_a_usual_value_a_bound_and_a_gap_in_a_real_group_get_no_flag(sample, blamed):
    flags = gap_flags(Study(load_sample(sample))).values()
    assert [flag.split("“")[2].partition("”")[0] for flag in flags] == blamed


@pytest.mark.parametrize(("n_zeros", "is_gap"), [(30, True), (300, False)])
def test_a_value_that_most_rows_have_is_no_placeholder(n_zeros, is_gap):
    column = np.r_[np.zeros(n_zeros), np.linspace(100, 120, 100)]
    assert ("loss" in profiles.unmeasured_cells(pd.DataFrame({"loss": column}))) == is_gap
