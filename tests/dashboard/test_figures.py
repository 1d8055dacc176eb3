"""A figure says what it belongs to."""

import json
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest

from lessons import files
from lessons.bar import worded
from state.navigation import TITLES
from subsplit import explore, load_sample, make_shape
from subsplit.plots.groups import other_groups
from subsplit.plots.palette import hue
from subsplit.plots.style import SYMBOLS
from subsplit.study.base import BaseStudy
from visiting import go, labelled, press, scoreboard, scores, upload, visit, words

QUICK = dict(folds=2, versions=2, learner="tree")


@pytest.mark.parametrize("page", ["subclasses", "playground"])
def test_splitting_is_set_against_the_same_learner(page):
    text = words(visit(page, data="xor", against="majority", **QUICK))
    assert "the plain tree" in text and "majority" not in text


def test_the_card_and_the_table_name_their_view():
    app = visit(data="xor", view="found", **QUICK)
    assert "With k-means" in scores(app) and "not those of “Found groups”" in words(app)
    go(app, "subclasses", view="second")
    assert labelled(app.segmented_control, "Subclasses to show").value == "second"
    assert "second answer" in labelled(app.segmented_control, "Subclasses to show").options[1]
    go(app, "subclasses", view="version", version=1, colour="loyalty")
    assert "Large red points" in words(app) and labelled(app.selectbox, "Colour the rows")
    go(app, "subclasses", view="version", version=0, clusterer="hdbscan", colour="loyalty")
    assert scoreboard(app, "subclasses")[0][0] == "Best k-means"
    assert "HDBSCAN" in app.title[0].value and "Large red points" not in words(app)
    assert "Colour the rows" not in [each.label for each in app.selectbox]


def test_a_rows_count_is_of_the_votes_so_far():
    app = visit("votes", data="wine", folds=2, counted=2, row=9, detail="tree")
    assert "After 2 of 5, the vote" in words(app)
    assert app.dataframe[0].value["version"].tolist() == [1, 2]
    assert "Version 1's ballot for this row is" in words(app) and "tree 1 of 10" in words(app)


def test_balanced_accuracy_is_the_measure_everywhere():
    app = visit(data="haberman", metric="balanced", **QUICK)
    (_, accuracy), [wrong] = scoreboard(app)[:2]
    assert float(accuracy[:-1]) + float(wrong.split("%")[0]) == pytest.approx(100, abs=0.11)
    assert "balanced accuracy" in words(go(app, "regions"))
    study = explore(load_sample("haberman"), metric="balanced", n_versions=1, folds=2)
    said = say("$majority $one_version $accuracy", study).split()
    assert said[0] == "50.0%" and said[1] == said[2]


def say(text, study):
    source = f'title = "t"\n[[step]]\nsay = "{text}"\npage = "votes"\nscene = ""'
    return worded(files.parse(source.encode()).steps[0], study, 0)[0]


@pytest.fixture
def with_a_second_answer(monkeypatch):
    """The last class has one more group in the second answer than in the first."""
    search = BaseStudy.found

    def found(study):
        first = search(study)
        name, k = list(first.k.items())[-1]
        return replace(first, runner_up=first.labels, runner_up_k={name: k + 1})

    monkeypatch.setattr(BaseStudy, "found", found)


def test_found_gives_both_answers(with_a_second_answer):
    assert "2 or 3 groups" in say("$found", explore(make_shape("xor", noise=0.1)))


def test_known_groups_name_their_column_and_have_marks_of_their_own():
    app = visit(data="digits", colour="known", k=2, map="pca", **QUICK)
    assert "Coloured by “digit”" in words(app)
    traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert not {trace["marker"]["symbol"].removesuffix("-open") for trace in traces} & {*SYMBOLS}
    assert not {group.colour for group in other_groups(range(8), 2)} & {hue(0), hue(1)}


def test_ringing_rows_shows_that_it_happened():
    app = visit("accuracy", data="sonar", **QUICK)
    app.session_state["rows fixes"] = True
    next(each for each in app.run().button if each.label.startswith("Ring them")).click()
    app.session_state["rows fixes"] = True
    assert "ringed" in " ".join(button.label for button in app.run().button)


@pytest.mark.parametrize("n_classes", [2, 9, 30])
def test_every_page_on_few_and_many_classes(n_classes, with_a_second_answer):
    codes = np.arange(10 * n_classes) % n_classes
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(len(codes), 2)), columns=["a", "b"])
    table["class"] = [ascii_lowercase[code % 15] + "xy"[code // 15] for code in codes]
    app = go(upload(visit("data", **QUICK), table), "data", k=(2,))
    for page in TITLES.keys() - {"lessons", "playground", "paper"}:  # Those show no table.
        assert go(app, page).title
    assert len(scoreboard(go(app, "subclasses"), "subclasses")) == 1 + 2 * n_classes
    assert "".join(each.proto.body for each in app.get("html")).count("all of ") == n_classes
    assert press(go(app, "quality", detail="found"), "Show the second answer").title
