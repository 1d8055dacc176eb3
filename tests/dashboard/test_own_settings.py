"""A page's settings are its own, and its address gives its scene."""

import pytest

from state.navigation import TITLES, page_path
from visiting import go, labelled, press, settings_of, sound, visit, words

QUICK = dict(folds=2, versions=2, learner="tree")


def by_the_menu(app, page):
    app.query_params.clear()
    return sound(app.switch_page(page_path(page)).run())


def test_the_playground_has_its_own_k_and_seed():
    app = visit("data", data="wine", k="2-4-6", seed=3, **QUICK)
    wine = dict(app.query_params)
    by_the_menu(app, "playground").slider(key="k0").set_value(5).run()
    playground = dict(press(app, "New points").query_params)
    assert playground == dict(data="lumps", k="5-3", seed="1")
    assert by_the_menu(app, "data").query_params == wine
    assert by_the_menu(app, "playground").query_params == playground


def test_a_released_playground_link_gives_its_scene():
    app = visit("playground", data="wine", shape="moons", k="2-4", seed=7, **QUICK)
    scene = settings_of(app)
    assert (scene.data, scene.k, scene.seed) == ("moons", (2, 4), 7)
    assert "cannot be used" not in words(app)


def test_every_address_gives_the_same_scene_after_any_other_page():
    app = visit("data", data="wine", k="2-3-4", **QUICK)
    changes = {
        "subclasses": lambda: labelled(app.pills, "Look closer").set_value("profile"),
        "votes": lambda: labelled(
            labelled(app.pills, "Look closer").set_value("tree").run().segmented_control, "Version"
        ).set_value(2),
        "quality": lambda: labelled(
            labelled(app.pills, "Look closer").set_value("flow").run().selectbox, "Class"
        ).set_value(3),
        "regions": lambda: labelled(app.selectbox, "Region").set_value(2),
        "playground": lambda: app.slider(key="k0").set_value(1),
    }
    for page, change in changes.items():
        by_the_menu(app, page)
        sound(change().run())
    scene = settings_of(by_the_menu(app, "subclasses"))
    assert (scene.k, scene.version, scene.focus, scene.detail) == ((2, 3, 4), 1, 0, "profile")
    assert app.query_params["inside"] == "2"

    pages = [page for page in TITLES if page != "lessons"]  # It would work out a whole lesson.
    scenes = {page: settings_of(by_the_menu(app, page)) for page in pages}
    for page in reversed(pages):
        assert settings_of(by_the_menu(app, page)) == scenes[page]
        assert settings_of(visit(page, **app.query_params)) == scenes[page]


def test_same_for_all_can_be_taken_back_even_after_a_reload():
    app = visit("export", data="wine", k="2-4-6", **QUICK).checkbox(key="same").check().run()
    assert settings_of(app).k == (2,)
    app = visit("export", **app.query_params).checkbox(key="same").uncheck().run()
    assert settings_of(app).k == (2, 4, 6)


def test_controls_show_what_is_in_force():
    app = visit("export", data="wine", mix="1-2-3", folds=2, learner="tree")
    assert labelled(app.selectbox, "Versions").value == 3
    app.number_input(key="folds").set_value(50)
    app.session_state["method"] = True
    assert "from 2 to 20" in words(app.run())
    assert app.number_input(key="folds").value == settings_of(app).folds == 2


@pytest.mark.parametrize("part", ["k=2", "stage=version-9"])
def test_a_key_given_twice_and_a_stage_past_the_end_get_the_note(part):
    app = visit("data")
    app.query_params.update(k=["2", "4"], stage="version-9")
    assert f"“{part}”" in words(app.run())


def test_best_k_means_says_where_it_cut_k():
    app = visit(data="zoo", view="best", k=2, **QUICK)
    assert "too few distinct rows" not in words(app)
    note = "“amphibian” has too few distinct rows for k = 5, so k = 4 was used."
    assert note in words(go(app, "subclasses", k=(5,)))


def test_back_gives_a_class_to_the_common_slider_again():
    app = visit("export", data="zoo", k=2, **QUICK)
    before = dict(app.query_params)
    labelled(app.number_input, "Its subclasses").set_value(4).run()
    assert settings_of(app.run()).k == (4, 2, 2, 2, 2, 2, 2)
    app.query_params.clear()
    app.query_params.update(before)
    labelled(app.run().slider, "Subclasses in each").set_value(3).run()
    assert settings_of(app).k == (3,)


def test_a_part_counted_vote_stays_with_its_data():
    app = visit("votes", data="iris", counted=1, **QUICK)
    assert "1 of 2 votes" in words(app)
    assert "2 of 2 votes" in words(labelled(app.selectbox, "Data set").set_value("wine").run())


@pytest.mark.parametrize(
    ("page", "scene", "name", "usable", "unusable"),
    [
        ("playground", {}, "data", "moons", "sonar"),
        ("playground", dict(data="lumps", k=1), "stage", "start", "round-9"),
        ("regions", dict(data="iris"), "inside", 2, 9),
        ("subclasses", dict(data="iris"), "colour", "class", "mistakes"),
        ("votes", dict(data="iris"), "detail", "tree", "profile"),
        ("data", dict(data="iris"), "view", "found", "clustering"),
        ("data", dict(data="iris", copies_together=1), "copies_apart", 0, 1),
    ],
)
def test_a_value_that_the_page_does_not_have_gets_the_note(page, scene, name, usable, unusable):
    assert "cannot be used" not in words(visit(page, **scene, **QUICK, **{name: usable}))
    app = visit(page, **scene, **QUICK, **{name: unusable})
    assert f"“{name}={unusable}” cannot be used" in words(app)
