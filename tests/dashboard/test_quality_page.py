import json
from dataclasses import replace

from subsplit import explore
from subsplit.study.group_verdicts import found_in_class, found_verdict
from subsplit.tables.shapes import make_shape
from visiting import go, press, settings_of, sound, visit, words


def test_the_advised_count_goes_to_the_sliders_and_both_pages_give_one_answer():
    app = visit("quality", data="lumps", noise=0.1, k=5, view="best", folds=2, versions=1)
    assert "Merge 8 of the 10 subclasses, to make 6." in words(app)
    assert settings_of(press(app, "Set k to 3 in each class")).k == (3, 3)
    assert "The 6 subclasses are separate groups." in words(app)
    assert "**Are they real?** The 6 subclasses are separate" in words(go(app, "subclasses"))


def test_one_cloud_gets_no_advice_and_only_a_guess():
    app = visit("quality", data="clouds", detail="found")
    assert "No boundary parts the 6 subclasses." in words(app)
    labels = {button.label for button in app.button}
    assert not {"Show the found groups", "Take all the advice", "Merge"} & labels
    assert settings_of(sound(press(app, "Show the best guess"))).view == "guess"
    assert "a best guess at" in words(visit("subclasses", data="clouds", view="guess"))


def test_a_step_holds_back_the_answer_until_it_is_asked_for():
    app = visit("quality", data="clouds", k=3, view="best", lesson="real", step=1)
    assert (len(app.get("plotly_chart")), len(app.title), len(app.table)) == (1, 0, 0)
    assert "No boundary parts" in sound(press(app, "Show the answer")).title[0].value
    assert visit("quality", data="clouds", k=3, view="best", lesson="real", step=2).title


def test_the_names_of_another_view_say_so():
    app = visit(
        data="xor", noise=0.15, size=120, k=1, view="best", folds=2, detail="known", other="found"
    )
    counts = app.dataframe[0].value
    assert (counts.index[0], counts.columns[0]) == ("A 1", "Found groups: A 1")


def test_a_second_answer_is_put_in_words(monkeypatch):
    study = explore(make_shape("xor", noise=0.1))
    found = replace(study.found(), runner_up_k={"A": 4})
    monkeypatch.setattr(type(study), "found", lambda study: found)
    assert "2 to 4 separate groups in “A”" in found_verdict(study).headline
    assert "2 fits best, and 4 nearly as well" in found_in_class(found, 0, "A").detail


def test_more_groups_than_the_sliders_allow_vote_with_the_most(monkeypatch):
    study = explore(make_shape("xor", noise=0.1))
    found = replace(study.found(), k={"A": 12, "B": 2})
    monkeypatch.setattr(type(study), "found", lambda study: found)
    app = visit("quality", data="xor", noise=0.1, detail="found")
    assert settings_of(sound(press(app, "Use its k: 10 and 2"))).k == (10, 2)


def test_accuracy_by_subclass_has_both_trees_and_the_controls_that_change_it():
    app = visit("quality", data="xor", size=100, folds=2, versions=2, detail="failures")
    traces = json.loads(app.get("plotly_chart")[-1].proto.spec)["data"]
    names = [trace["name"] for trace in traces]
    assert names == ["plain tree", "boosted tree", "boosted, weighted vote"]
    assert {"Vote", "Learner"} <= {box.label for box in app.sidebar.selectbox}
