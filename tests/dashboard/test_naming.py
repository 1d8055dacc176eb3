import numpy as np
import pytest

from state.samples import built_in
from subsplit.core import limits
from visiting import go, press, scoreboard, scores, settings_of, sound, visit, words


@pytest.fixture
def app():
    return visit(data="wine", view="best", k=2, folds=3, learner="tree")


def names(app):
    return [line[0][1:].removesuffix(" · worst") for line in scoreboard(app, "subclasses")[1:]]


def in_popover(app, kind, label):
    app.session_state["naming"] = True
    widget = next(each for each in app.run().get(kind) if each.label.startswith(label))
    app.session_state["naming"] = True
    return widget


def rename(app, name):
    return sound(in_popover(app, "text_input", "Its name").set_value(name).run())


def test_renaming_merging_and_undoing_leave_the_scores_alone(app):
    before = scores(app)
    assert names(rename(app, "<b>full</b>"))[:2] == ["<b>full</b>", "cultivar A 2"]
    in_popover(app, "multiselect", "Merge").set_value(["cultivar A 2"]).run()
    sound(in_popover(app, "button", "Merge").click().run())
    assert names(app)[:2] == ["<b>full</b>", "cultivar B 1"]
    assert scoreboard(app, "subclasses")[1][1] == "59"
    assert "Not saved" in words(app)
    assert scores(app) == before
    assert names(press(app, "Undo"))[:2] == ["<b>full</b>", "cultivar A 2"]


def test_a_name_is_offered_from_the_rule(app):
    sound(in_popover(app, "button", "Call it").click().run())
    assert names(app)[0].startswith(("cultivar A: high", "cultivar A: low"))


def test_a_name_that_is_taken_is_refused(app):
    assert names(rename(app, "cultivar B 1"))[0] == "cultivar A 1"
    assert "Another subclass is called" in app.toast[0].value


def test_a_selection_moves_one_class_at_a_time(app):
    visitor, wine = app.session_state["visitor"], built_in(settings_of(app))
    visitor.select(wine, np.r_[:59, 177].tolist())
    move = next(each for each in app.run().selectbox if each.label.startswith("Move 59 rows"))
    sound(move.set_value("cultivar A 2").run())
    assert names(app)[0] == "cultivar A 2" and len(names(app)) == 5
    assert visitor.selection(wine).tolist() == [177]


def test_edits_stay_with_their_k_and_there_is_a_way_back(app):
    go(rename(app, "full"), "subclasses", k=(3,))
    assert "full" not in names(app)
    assert "You made 1 edit on Best k-means, k = 2-2-2." in words(app)
    assert names(press(app, "Go back there"))[0] == "full"


def test_edits_pass_to_a_changed_table_only_when_asked(app):
    rename(app, "full")
    go(app, "subclasses", aside=(1,))
    assert "full" not in names(app)
    assert names(press(app, "Use them here"))[0] == "full"


def save(app):
    """Press the button, and then fetch the file as charts.js does."""
    for offer in sound(press(app, "Save study")).download_button:
        if offer.label == "The file":
            return sound(offer.click().run())
    return app


def test_edits_count_as_saved_only_once_a_file_was_made(app, monkeypatch):
    rename(app, "full")
    with monkeypatch.context() as smaller:
        smaller.setitem(limits.LIMITS, "MB", 0.001)
        save(app)
    assert "too big to open again" in app.toast[0].value
    assert "Not saved" in words(app)
    assert "1 edit. Saved." in words(save(app))


def in_the_name_box(app):
    return in_popover(app, "text_input", "Its name").value


def test_the_name_box_keeps_its_subclass_through_a_merge_an_undo_and_another_k(app):
    in_popover(app, "selectbox", "Subclass to name").set_value(4).run()
    in_popover(app, "multiselect", "Merge").set_value(["cultivar B 1"]).run()
    sound(in_popover(app, "button", "Merge").click().run())
    assert (in_the_name_box(app), app.query_params["subclass"]) == ("cultivar B 2", "3")
    assert in_the_name_box(press(app, "Undo")) == "cultivar B 2"
    assert in_the_name_box(go(app, "subclasses", k=(4,))) == "cultivar B 2"


def test_a_refused_move_keeps_the_lasso_and_gives_its_reason(app):
    visitor, wine = app.session_state["visitor"], built_in(settings_of(app))
    visitor.select(wine, [0, 1])
    move = next(each for each in app.run().selectbox if each.label.startswith("Move 2 rows"))
    move.options.append("cultivar B 1")  # As if it were typed.
    sound(move.set_value("cultivar B 1").run())
    assert "is a subclass of another class" in app.toast[0].value
    assert visitor.selection(wine).tolist() == [0, 1]
