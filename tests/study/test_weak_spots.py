"""Where the user's own model fails."""

import numpy as np
import pandas as pd
import pytest

from subsplit import DataError, explore, load_sample, read_table
from subsplit.plots import weak_spots_chart
from subsplit.study import weak_spots

CLUMPS = np.repeat([0, 1, 2, 3], [100, 20, 60, 60])
WRONG = np.isin(np.arange(240), [0, *range(100, 115)])


def study_of(said, classes=("cat", "dog")):
    size = 10 * CLUMPS + np.random.default_rng(0).normal(size=240).round(2)
    table = pd.DataFrame({"size": size, "kind": np.array(classes)[CLUMPS // 2], "said": said})
    return explore(read_table(table, label="kind", predictions="said"), n_subclusters=2)


def answers(spellings=("cat", "dog")):
    return np.array(spellings, dtype=object)[(CLUMPS // 2) ^ WRONG]


def test_a_small_group_that_fails_comes_first_with_its_rule():
    study = study_of(answers())
    worst = study.weak_spots.iloc[0]
    assert worst.name == study.labels[100]
    assert worst[["rows", "wrong", "accuracy", "rest"]].tolist() == [20, 15, 0.25, 0.99]
    assert worst["usual mistake"] == "dog"
    assert worst["rule"].startswith("size >")
    assert study.weak_spots["clearly worse"].tolist() == [True, False, False, False]
    assert weak_spots.wrong_rows(study, worst.name).tolist() == list(range(100, 115))
    verdict = weak_spots.verdict(study.rename(worst.name, "big cats"))
    assert verdict.headline == (
        "Your model is right on 25% of “big cats”, against 99% on the rest of its class."
    )
    assert "93.3% of 240 rows" in verdict.detail


@pytest.mark.parametrize(
    ("classes", "spellings"),
    [
        (("cat", "dog"), (" CAT", "Dog ")),
        ((0, 1), ("0.0", "1.0")),
        ((0, 1), (False, True)),
        ((False, True), (0, 1)),
        ((False, True), ("FALSE", "true")),
    ],
)
def test_predictions_match_classes_however_they_are_spelled(classes, spellings):
    study = study_of(answers(spellings), classes)
    assert study.weak_spots["wrong"].tolist() == [15, 1, 0, 0]
    assert weak_spots.notes(study) == []


def test_gaps_are_left_out_and_strangers_are_wrong_and_both_are_said():
    said = answers()
    said[180:], said[120:122] = None, "emu"
    study = study_of(said)
    assert study.weak_spots["rows"].tolist() == [20, 60, 100, 0]
    assert study.weak_spots["wrong"].tolist() == [15, 2, 1, 0]
    assert np.isnan(study.weak_spots["accuracy"].iloc[-1])
    assert weak_spots.notes(study) == [
        "Left out for having no prediction: 60 rows.",
        "Counted as wrong for being no class: “emu” (2 rows).",
    ]
    assert len(weak_spots_chart(study).layout.yaxis.ticktext) == 3


def test_scattered_mistakes_blame_no_subclass_and_none_is_good_news():
    truth = np.array(["cat", "dog"])[CLUMPS // 2]
    assert weak_spots.verdict(study_of(truth)).tone == "good"
    assert study_of(truth).weak_spots["usual mistake"].tolist() == [""] * 4
    truth[::11] = "dog"
    assert weak_spots.verdict(study_of(truth)).tone == "unclear"


def test_a_tiny_unlucky_subclass_does_not_hide_a_clear_failure():
    study = study_of(answers()).assign([0], "one row")
    assert study.weak_spots.index[0] == "one row"
    assert study.labels[100] in weak_spots.verdict(study).headline
    assert "moved by hand" in weak_spots.notes(study)[0]


def test_the_chart_keeps_names_as_text():
    study = study_of(answers())
    chart = weak_spots_chart(study.rename(study.labels[100], "<b>big</b>"))
    assert chart.layout.yaxis.ticktext[0] == "&lt;b&gt;big&lt;/b&gt;   25%"
    assert list(chart.data[0].x) == [0.25]


def test_without_predictions_the_message_says_what_is_missing():
    with pytest.raises(DataError, match="No column is marked"):
        _ = explore(load_sample("wine")).weak_spots


def test_a_found_group_is_blamed_whatever_the_view():
    study = study_of(answers())
    whole = explore(study.data, n_subclusters=1, view=1)
    verdict = weak_spots.verdict(whole)
    assert verdict.headline.startswith("Your model is right on 25% of “cat 2 (found group)”")
    assert "worst of 6" in verdict.detail
    assert "93.3% of 240 rows" in verdict.detail
    assert weak_spots.wrong_rows(whole, "cat 2 (found group)").tolist() == list(range(100, 115))
    table = whole.weak_spots
    assert table.index[0] == "cat 2 (found group)" and table["rule"].iloc[0].startswith("size >")
    assert table.loc[table["in view"], "rows"].tolist() == [120, 120]
