import json
from dataclasses import replace

from charts.quality import closest_chart, groups_of_class
from subsplit import explore
from subsplit.study.group_verdicts import found_in_class, found_verdict
from subsplit.tables.shapes import make_shape
from visiting import press, settings_of, sound, visit, words


def test_the_found_groups_are_one_click_from_the_vote_and_the_map():
    app = visit("quality", data="lumps", noise=0.1, k=5)
    assert app.title[0].value.startswith("Found 3 separate groups in")
    assert "are not them" in words(app)
    assert settings_of(press(app, "Vote with k = 3")).k == (3, 3)
    assert settings_of(sound(press(app, "Show on the map"))).view == "found"


def test_one_cloud_offers_only_a_guess():
    app = visit("quality", data="clouds")
    assert app.title[0].value.startswith("No sign of groups")
    assert "Show on the map" not in [button.label for button in app.button]
    assert settings_of(sound(press(app, "Show the best guess"))).view == "guess"
    assert "a best guess at" in words(visit("subclasses", data="clouds", view="guess"))


def test_a_second_answer_is_put_in_words(monkeypatch):
    study = explore(make_shape("xor", noise=0.1))
    found = replace(study.found(), runner_up_k={"A": 4})
    monkeypatch.setattr(type(study), "found", lambda study: found)
    assert "2 to 4 separate groups in “A”" in found_verdict(study).headline
    assert "2 fits best, and 4 nearly as well" in found_in_class(found, 0, "A").detail


def test_the_picture_counts_as_many_rows_in_the_cloud():
    study = explore(make_shape("xor", noise=0.1))
    bars = closest_chart(study.found(), 0, groups_of_class(study, 0), 200).figure().data
    assert [sum(each.y) for each in bars[:2]] == [75, 75]
    assert sum(bars[2].y) + sum(bars[3].y) == 150


def test_more_groups_than_the_sliders_allow_vote_with_the_most(monkeypatch):
    study = explore(make_shape("xor", noise=0.1))
    found = replace(study.found(), k={"A": 12, "B": 2})
    monkeypatch.setattr(type(study), "found", lambda study: found)
    app = visit("quality", data="xor", noise=0.1)
    assert settings_of(sound(press(app, "Vote with k = 10 and 2"))).k == (10, 2)


def test_accuracy_by_subclass_has_both_trees_and_the_controls_that_change_it():
    app = visit("quality", data="xor", size=100, folds=2, versions=2, detail="failures")
    traces = json.loads(app.get("plotly_chart")[-1].proto.spec)["data"]
    names = [trace["name"] for trace in traces]
    assert names == ["plain tree", "boosted tree", "boosted, weighted vote"]
    assert {"Vote", "Learner"} <= {box.label for box in app.sidebar.selectbox}
