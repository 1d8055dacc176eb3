"""What the charts of accuracy, votes, trees and stages draw."""

import re

import numpy as np
import pandas as pd
import pytest

from charts import playground, trees, vote_matrix
from charts.trees import c50_diagram
from studying import with_setup
from subsplit import Dataset, SubclassClassifier, explore, make_shape
from subsplit.plots import accuracy
from subsplit.plots.figures import final_count
from subsplit.plots.palette import hue
from subsplit.plots.style import LINE_LENGTH
from work.stages import replay

LONG = [f"a cultivar of grape from the valley no. {number}" for number in (1, 2, 3)]


def study_of(classes, **setup):
    codes = np.arange(90) % len(classes)
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 2)), columns=["a", "b"])
    X["a"] += 20 * codes
    y = pd.Series(np.array(classes)[codes], name="survived")
    return with_setup(explore(Dataset(X, y), n_subclusters=2), folds=3, learner="tree", **setup)


def ticks(axis):
    return [text.replace("<br>", " ") for text in axis.ticktext]


def test_long_names_stay_whole_and_apart_on_a_confusion_matrix():
    study = study_of(LONG)
    chart = accuracy.confusion_chart(
        study.judging.compare(), study.judging.models.chosen.name, 0, LONG
    ).figure()
    assert ticks(chart.layout.xaxis) == ["(1)", "(2)", "(3)"]
    assert ticks(chart.layout.yaxis) == [f"{name} ({at})" for at, name in enumerate(LONG, 1)]
    for text in chart.layout.yaxis.ticktext:
        assert max(map(len, text.split("<br>"))) <= LINE_LENGTH
    drawn = [[int(text or 0) for text in line] for line in chart.data[0].text]
    assert drawn == study.judging.compare().confusion(study.judging.models.chosen.name).tolist()
    assert chart.data[0].text[0][2] == ""


def test_the_scores_get_room_and_the_majority_class_does_not_squeeze_them():
    study = study_of(["x", "y"])
    result, chosen = (
        study.judging.compare(study.judging.models.everything),
        study.judging.models.chosen.name,
    )

    def lowest(chart):
        return min(min(trace.x) for trace in chart.data)

    chart = accuracy.scores_chart(result, chosen, "plain tree", "accuracy", height=100).figure()
    assert chart.layout.height > len(result.entries) * accuracy.LANE
    assert lowest(chart) > 0.9 and ticks(chart.layout.yaxis)[-1] == "majority class   50.0%"
    against_majority = accuracy.scores_chart(result, chosen, "majority class", "accuracy", 400)
    assert lowest(against_majority.figure()) == 0.5


@pytest.mark.parametrize(
    ("classes", "key"),
    [
        (["grape", "grapefruit"], ["<b>A</b>  grape", "<b>B</b>  grapefruit"]),
        ([0, 1], ["<b>0</b>  survived = 0", "<b>1</b>  survived = 1"]),
    ],
)
def test_the_vote_matrix_has_a_key_and_marks_the_picked_row(classes, key):
    study = study_of(classes, versions=2)
    chart = vote_matrix.vote_matrix(
        study, final_count(study, 0), np.array([7, 4]), picked=4
    ).figure()
    _, letters, *entries = chart.data
    assert [entry.name for entry in entries] == key
    assert list(letters.text) == [key[1][3]] * 4 + [key[0][3]] * 4
    assert list(letters.customdata) == [7] * 4 + [4] * 4
    assert ticks(chart.layout.yaxis) == ["row 8", "<b>▶ row 5</b>"]


def test_a_tree_names_its_leaves_in_peoples_words():
    study = study_of([0, 1])
    model = study.judging.model.fit(study.data.X.to_numpy(), study.data.y)
    diagram = trees.tree_diagram(c50_diagram(model, 0, 0, None, study.data)).replace("\\n", " ")
    assert "survived = 1, subclass 2" in diagram and "a ≤" in diagram and "·" not in diagram


def test_every_stage_draws_every_point_in_the_same_frame():
    stages = replay(make_shape("lumps", size=60), SubclassClassifier(n_versions=2, random_state=0))
    charts = [playground.stage_chart(stages, each, 400).figure() for each in stages.in_order()]
    for chart in charts:
        assert sum(len(trace.x) for trace in chart.data if trace.name) == 60
        assert chart.layout.xaxis == charts[0].layout.xaxis
    assert [trace.name for trace in charts[-2].data if trace.name][2:4] == ["A 3", "B 1"]


def test_a_leaf_has_its_hue_around_dark_type_on_a_pale_ground():
    for colour in range(20):
        diagram = trees.tree_diagram(trees.Branch((), "region", 5, colour=colour))
        fill, outline = re.search(r'fillcolor="(#\w+)", color="(#\w+)"', diagram).groups()
        assert outline == hue(colour) and min(bytes.fromhex(fill[1:])) > 190
