"""Every page on a table without a label, and the looks that any table has."""

import numpy as np
import pandas as pd
import pytest

import subsplit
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


def test_no_label_is_offered_and_the_pages_for_classes_lead_to_new_rows():
    app = sound(press(upload(visit("data", data="xor", folds=2), three_groups()), "No label"))
    assert list(data_of(app).X) == list("abc")
    assert "The 3 clusters are separate groups" in words(go(app, "subclasses", view="found"))
    app = sound(press(go(app, "accuracy"), "Put new rows into"))
    assert "100% of your rows get their own cluster back" in words(app)


def test_a_column_named_like_a_clustering_is_offered():
    table = three_groups().assign(segment=np.repeat([-1, 0, 1, 2], [6, 44, 50, 50]))
    app = sound(press(upload(visit("data", data="xor", folds=2), table), "Check “segment”"))
    assert (data_of(app).clustering, settings_of(app).view) == ("segment", "clustering")


def checking(segments):
    table = three_groups().assign(segment=segments)
    app = press(upload(visit("data", data="xor", folds=2), table), "Check “segment”")
    return go(app, "quality")


def miscut():
    segments = np.repeat(["A", "C", "C"], 50)
    segments[(segments == "A") & (three_groups()["b"] > 0)] = "B"
    return segments


def test_merge_and_split_are_edits_with_undo():
    app = checking(miscut())
    assert "Merge “A” and “B”, split “C”, to make 3 clusters." in words(app)
    app = sound(press(sound(press(app, "Merge")), "Split"))
    assert "The 3 clusters are separate groups." in words(app)
    assert "Split “C”, to make 3 clusters." in words(sound(press(app, "Undo")))


def test_all_the_advice_is_one_edit_and_the_given_column_stands_beside_it():
    app = sound(press(checking(miscut()), "Take all the advice"))
    assert "The 3 clusters are separate groups." in words(app) and "1 edit." in words(app)
    go(app, "quality", detail="known")
    assert labelled(app.selectbox, "To").format_func("column-1") == "segment, as given"
    counts = app.dataframe[0].value
    assert counts["C"].to_dict() == {"A": 0, "C": 50, "C (2)": 50}
    assert "Merge “A” and “B”, split “C”" in words(sound(press(app, "Undo")))


def test_two_visitors_with_the_same_numbers_get_their_own_check():
    sound_one = checking(np.repeat(["A", "B", "C"], 50))
    dealt_out = checking(["A", "B", "C"] * 50)
    assert "No boundary parts the 3 clusters." in words(dealt_out)
    assert "The 3 clusters are separate groups." in words(go(sound_one, "quality"))


@pytest.mark.parametrize(
    "offer, view", [("Check the classes", "clustering"), ("Check what k-means finds", "best")]
)
def test_a_table_with_classes_can_be_checked_as_one_class(offer, view):
    app = sound(press(visit("quality", **XOR), offer))
    assert (data_of(app).has_classes, settings_of(app).view) == (False, view)
    assert ("“A” holds 2 separate groups." in words(app)) == (view == "clustering")


def test_only_a_view_that_uses_k_has_its_slider():
    app = visit("quality", **XOR | dict(label="clustering", view="clustering"))
    assert (len(app.sidebar.slider), [box.label for box in app.sidebar.selectbox]) == (
        0,
        ["Data set"],
    )
    assert [slider.label for slider in go(app, "quality", view="best").sidebar.slider] == [
        "Clusters (k)"
    ]


@pytest.mark.parametrize("page", ["subclasses", "quality", "export"])
def test_without_classes_the_pages_speak_of_clusters(page):
    assert "subclass" in words(visit(page, **XOR, folds=2, detail="profile")).lower()
    app = visit(page, **XOR | dict(label="clustering", view="clustering"), detail="profile")
    assert "subclass" not in words(app).lower() and "cluster" in words(app)


def test_noise_is_left_out_of_a_match_under_any_name_and_counts_as_moved():
    groups = np.repeat([0, 1, 2], 50)
    table = three_groups().assign(segment=groups, mine=np.where(np.arange(150) % 5, groups, -1))
    app = press(upload(visit("data", data="xor", folds=2), table), "Check “segment”")
    labelled(go(app, "data").multiselect, "Set aside").set_value(["segment", "mine"]).run()
    said = words(go(app, "quality", detail="known"))
    assert "The match is 1.00" in said and "leaves out 30 rows of noise" in said
    assert labelled(app.button, "Select the 30 rows that moved")


def test_every_look_passes_over_noise():
    app = checking(np.repeat([-1, 0, 1, 2], [6, 44, 50, 50]))
    assert "The 3 clusters are separate groups." in words(app)
    for detail in ("stability", "silhouette", "found", "gap", "flow", "features", "suspects"):
        assert "nan" not in words(go(app, "quality", detail=detail)).split()
    assert labelled(go(app, "quality", detail="profile").selectbox, "Cluster").options == list(
        "012"
    )


def test_check_shows_one_version_for_all_and_can_edit_it():
    app = visit("quality", **XOR | dict(view="version", version=0, label="none"))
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
        assert go(app, "quality", detail=detail).title[0].value != "Are they real?"
    go(app, "export")


def test_clusters_can_become_classes_and_the_script_comes_with_its_file(tmp_path, monkeypatch):
    app = checking(np.repeat([-1, 0, 1, 2], [6, 44, 50, 50]))
    app = sound(press(go(app, "votes"), "Use the named groups"))
    assert (data_of(app).classes, len(data_of(app).y)) == ([0, 1, 2], 144)
    offered = [each.proto.label for each in go(app, "export").get("download_button")]
    assert "Download the table that it reads" in offered
    visitor = app.session_state["visitor"]
    (tmp_path / visitor.data.name).write_bytes(visitor.table_in_use.origin.content)
    monkeypatch.chdir(tmp_path)
    exec(f"data = {visitor.loading_code}", names := {"subsplit": subsplit})
    read = names["data"]
    assert np.array_equal(read.X, visitor.data.X) and read.y.tolist() == visitor.data.y.tolist()
