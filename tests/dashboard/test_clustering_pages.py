"""Every page on a table without a label, and the looks that any table has."""

import json

import numpy as np
import pandas as pd
import pytest

from state.navigation import TITLES
from visiting import go, labelled, press, settings_of, sound, upload, visit, words

XOR = dict(data="xor", noise=0.15, size=120, k=4, view="best")


@pytest.mark.parametrize("label", ["none", "clustering"])
def test_every_page_works_without_classes(label):
    app = visit("data", **XOR, label=label)
    assert "no label" in words(app)
    for page in TITLES.keys() - {"paper", "playground"}:
        said = words(go(app, page))
        assert ("needs classes" in said) == (page in ("votes", "accuracy", "regions")), page
    for detail in ("silhouette", "flow", "sweep"):
        assert not go(go(app, "quality"), "quality", detail=detail).exception


def test_two_clusterings_side_by_side():
    app = visit(data="xor", noise=0.15, size=120, k=2, view="best", folds=2, detail="known")
    assert "They are the same" in words(app)
    assert labelled(app.button, "Select the 0 rows").disabled
    sound(press(go(app, "subclasses", k=(4,)), "Select the"))
    assert 30 < len(app.session_state["visitor"].selected) <= 60
    labelled(app.selectbox, "To").set_value("best").run()
    assert settings_of(app).other == "best"
    assert "They are the same" in words(app)


def three_groups():
    points = np.random.default_rng(0).normal(size=(150, 3)) + 9 * np.eye(3).repeat(50, axis=0)
    return pd.DataFrame(points.round(3), columns=list("abc"))


def data_of(app):
    return app.session_state["visitor"].data


def test_no_label_is_offered_and_the_groups_can_become_the_classes():
    app = sound(press(upload(visit("data", data="xor", folds=2), three_groups()), "No label"))
    assert list(data_of(app).X) == list("abc")
    assert "Found 3 separate groups" in words(go(app, "subclasses", view="found"))
    app = sound(press(go(app, "accuracy"), "Use the named groups"))
    assert data_of(app).classes == ["group 1", "group 2", "group 3"]
    assert list(data_of(app).X) == list("abc")


def test_a_column_named_like_a_clustering_is_offered_and_its_noise_is_no_class():
    table = three_groups().assign(segment=np.repeat([-1, 0, 1, 2], [6, 44, 50, 50]))
    app = sound(press(upload(visit("data", data="xor", folds=2), table), "Check “segment”"))
    assert (data_of(app).clustering, settings_of(app).view) == ("segment", "clustering")
    app = sound(press(go(app, "votes"), "Use the named groups"))
    assert (data_of(app).classes, len(data_of(app).y)) == ([0, 1, 2], 144)


def checking(segments):
    table = three_groups().assign(segment=segments)
    app = press(upload(visit("data", data="xor", folds=2), table), "Check “segment”")
    return go(app, "check")


def test_merge_and_split_are_edits_with_undo():
    segments = np.repeat(["A", "C", "C"], 50)
    segments[(segments == "A") & (three_groups()["b"] > 0)] = "B"
    app = checking(segments)
    assert "“A” and “B” are one cloud cut in two. “C” holds 2 groups." in words(app)
    app = sound(press(sound(press(app, "Merge")), "Split"))
    assert "Your 3 clusters are separate groups." in words(app)
    assert "“C” holds 2 groups." in words(sound(press(app, "Undo")))


def test_two_visitors_with_the_same_numbers_get_their_own_check():
    sound_one = checking(np.repeat(["A", "B", "C"], 50))
    dealt_out = checking(["A", "B", "C"] * 50)
    assert "No boundary parts your 3 clusters." in words(dealt_out)
    assert "Your 3 clusters are separate groups." in words(go(sound_one, "check"))


def groups_on_the_maps(app):
    maps = [json.loads(chart.proto.spec)["data"] for chart in app.get("plotly_chart")]
    named = [[trace for trace in traces if trace.get("customdata")] for traces in maps]
    return [{trace["name"]: trace["customdata"] for trace in traces} for traces in named]


@pytest.mark.parametrize("is_own", [False, True])
def test_a_table_with_classes_shows_each_clustering_that_it_offers_to_check(is_own):
    for at, offer in enumerate(["Check the classes", "Check what k-means finds"]):
        app = visit("check", **XOR)
        if is_own:
            go(upload(app, three_groups().assign(label=np.repeat(list("AAB"), 50))), "check")
        offered = groups_on_the_maps(app)[at]
        assert groups_on_the_maps(sound(press(app, offer)))[0] == offered
        assert ("“A” holds 2 groups." in words(app)) == (at == 0)


def test_one_slider_sets_the_k_means_that_check_offers():
    app = visit("check", **XOR | dict(k="2-5"))
    (slider,) = [each for each in app.sidebar.slider if "Subclasses" in each.label]
    assert slider.value == len(groups_on_the_maps(app)[1]) == 2
    assert len(groups_on_the_maps(slider.set_value(4).run())[1]) == 4


def test_check_shows_one_version_for_all_and_can_edit_it():
    app = visit("check", **XOR | dict(view="version", version=0, label="none"))
    visitor = app.session_state["visitor"]
    visitor.select(visitor.data, [0, 1])
    assert labelled(app.run().selectbox, "Move 2 rows to")


def test_the_column_that_makes_islands_can_be_left_out():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 2)).round(3) / 10, columns=list("ab"))
    table["shop"] = rng.choice(list("pqr"), 200)
    app = upload(visit("data", data="xor", folds=2), table)
    labelled(app.selectbox, "Label").set_value("").run()
    labelled(app.multiselect, "Set aside").set_value([]).run()
    assert "The islands on this map come from “shop”" in words(go(app, "subclasses", scale=False))
    app = sound(press(app, "Leave “shop” out"))
    assert data_of(app).cluster_on == ("a", "b")
    assert "islands" not in words(app)


@pytest.mark.parametrize(
    "segments", [["only"] * 140 + ["-1"] * 10, [f"*<b>{at % 30}" for at in range(150)]]
)
def test_odd_clusterings_show_no_error(segments):
    app = checking(segments)
    for detail in ("silhouette", "features", "known", "suspects", "profile"):
        assert "Grade: none" in words(go(app, "check", detail=detail))
    go(go(app, "quality"), "export")
