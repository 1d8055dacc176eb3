"""Edits are never lost without a question."""

import numpy as np
import pytest

from state import room
from subsplit import explore, load_sample, open_study
from visiting import (
    NOISE,
    go,
    labelled,
    press,
    scoreboard,
    settings_of,
    sound,
    upload,
    visit,
    words,
)

TABLE = NOISE.assign(label=["x", "y", "z"] * 26)
QUICK = dict(view="best", k=2, folds=2, versions=2, learner="tree")


def rename(app, name, **changes):
    app.session_state["naming"] = True
    labelled(go(app, "subclasses", **changes).text_input, "Its name").set_value(name)
    app.session_state["naming"] = True
    return sound(app.run())


def first_name(app, **changes):
    line = scoreboard(go(app, "subclasses", **changes), "subclasses")[1]
    return line[0][1:].removesuffix(" · worst")


def saved(app):
    labelled(sound(press(app, "Save study")).download_button, "The file").click().run()
    return app.session_state["visitor"].outgoing.content


def set_aside(app, columns):
    return sound(labelled(go(app, "data").multiselect, "Set aside").set_value(columns).run())


@pytest.fixture
def app():
    return rename(upload(visit("data", **QUICK), TABLE), "mine")


def in_the_same_browser(app, monkeypatch, page="subclasses", **link):
    with monkeypatch.context() as cookie:
        cookie.setattr(room, "browser_key", lambda: app.session_state["visitor"].desk.key)
        return visit(page, **link or app.query_params)


def test_a_reload_brings_back_each_tabs_table_and_a_link_gives_it_to_nobody(app, monkeypatch):
    other_tab = in_the_same_browser(app, monkeypatch)
    upload(other_tab, TABLE[:60], "other.csv")
    reloaded = in_the_same_browser(app, monkeypatch)
    assert "mine.csv" in words(reloaded) and first_name(reloaded) == "mine"
    assert "other.csv" in words(in_the_same_browser(other_tab, monkeypatch))

    assert app.session_state["visitor"].desk.key not in str(app.query_params)
    stranger = upload(visit("data"), TABLE[:30])  # Their own file has the same name.
    followed = in_the_same_browser(stranger, monkeypatch, **app.query_params)
    assert "made on an uploaded table" in words(followed)


def test_two_tabs_do_not_overwrite_each_others_edits(app, monkeypatch):
    app.session_state["naming"] = True
    stale = labelled(app.run().text_input, "Its name")
    rename(in_the_same_browser(app, monkeypatch), "theirs", subclass=2)
    app.session_state["naming"] = True
    assert "3 edits" in words(stale.set_value("again").run())


def test_every_page_says_when_edits_are_not_in_view(app):
    go(app, "subclasses", k=(4,))
    for page in ("subclasses", "votes", "accuracy", "quality", "data", "regions", "export"):
        assert "1 edit not in view" in words(go(app, page))


def test_a_save_holds_the_edits_from_before_a_column_was_set_aside(app):
    set_aside(rename(app, "found", view="found"), ["a"])
    assert "2 edits not in view" in words(go(app, "export"))
    again = go(upload(visit("data"), saved(app), "mine.subsplit"), "subclasses")
    press(again, "Use them here")
    assert [first_name(again, view=view) for view in ("best", "found")] == ["mine", "found"]


def test_a_save_holds_the_edits_from_before_a_class_was_left_out(app, tmp_path):
    labelled(go(app, "data").multiselect, "Leave out").set_value(["z"]).run()
    content = saved(go(press(app, "Leave out"), "export"))
    open_study(content).save(tmp_path / "through a notebook.subsplit")
    content = (tmp_path / "through a notebook.subsplit").read_bytes()
    again = upload(visit("data"), content, "mine.subsplit")
    assert "Use them here" not in [button.label for button in again.button]
    assert first_name(press(again, "Undo all")) == "mine"


def test_closing_asks_only_while_edits_are_unsaved(app):
    assert "Close this table" not in [button.label for button in go(app, "data").button]
    assert "Its edits are not saved" in words(app)
    saved(app)
    desk = press(app, "Close this table").session_state["visitor"].desk
    assert (desk.tables, desk.kept) == ({}, {})


def test_a_table_with_unsaved_edits_is_not_pushed_out(app):
    for name in "bcd":
        upload(app, TABLE, f"{name}.csv")
    assert "“b.csv” was closed" in words(app)


def test_opening_the_saved_study_again_asks_first(app):
    content = saved(app)
    assert "not saved" in words(upload(rename(app, "newer"), content, "mine.subsplit"))
    assert first_name(press(app, "Keep the data below")) == "newer"
    assert first_name(press(upload(app, content, "mine.subsplit"), "Replace it")) == "mine"


def test_a_corrected_file_asks_first_and_can_take_the_edits(app):
    assert "not saved" in words(upload(app, TABLE.assign(a=TABLE["a"] + 1)))
    assert first_name(press(app, "Replace it")) == "x 1"
    assert first_name(press(app, "Use them here")) == "mine"


def test_another_file_with_the_same_features_gets_no_edits(app):
    assert first_name(upload(app, TABLE.assign(id=range(78)), "other.csv")) == "x 1"
    assert settings_of(app).data == "upload" and "not in view" not in words(app)


def test_the_move_box_is_empty_for_the_next_class(app):
    visitor = app.session_state["visitor"]
    visitor.select(visitor.data, np.r_[0:78:3, 1].tolist())
    sound(labelled(app.run().selectbox, "Move 26 rows").set_value("x 2").run())
    assert labelled(app.selectbox, "Move 1 row").value is None


def test_an_edit_that_changes_nothing_takes_no_undo():
    study = explore(load_sample("wine"), n_subclusters=2).rename("cultivar A 1", "full")
    rows = study.labels.index[study.labels == "full"]
    assert "full" not in set(study.rename("full", "full").assign(rows, "full").undo().labels)
