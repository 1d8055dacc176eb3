import io
from pathlib import Path

import pandas as pd

from state.desk import restamped
from subsplit import Dataset, explore, open_study, read_table
from subsplit.study import layouts
from subsplit.study.own_rows import own_rows
from subsplit.study.study import Study
from visiting import NOISE, go, labelled, press, settings_of, sound, upload, visit, words

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.subsplit"


def test_an_unclear_label_is_asked_about_and_can_be_changed():
    app = upload(visit(), NOISE.assign(p=["x", "y"] * 39, q=list("uvw") * 26))
    assert "mine" in app.title[0].value
    assert "say which group each row is in?" in words(app)
    assert labelled(app.selectbox, "Label column").options[:2] == ["p", "q"]
    assert "The label is “p”" in words(press(app, "Use this"))
    next(box for box in app.selectbox if box.label == "Label").set_value("q").run()
    app.multiselect[0].set_value(["p"]).run()
    assert "3 features, 3 classes" in words(sound(app))


def test_class_edits_survive_other_edits_and_no_table_is_lost():
    def box(label):
        return next(each for each in [*app.multiselect, *app.selectbox] if each.label == label)

    app = upload(visit(), NOISE.assign(label=list("uvwxyz") * 13))
    box("Leave out or merge").set_value(["u", "v"]).run()
    press(app, "Merge")
    box("Leave out or merge").set_value(["z"]).run()
    press(app, "Leave out")
    box("Set aside").set_value(["c"]).run()
    assert "65 rows, 2 features, 4 classes" in words(sound(app))
    assert "Merged “u”, “v” into “u + v”" in words(app)
    box("Data set").set_value("wine").run()
    box("Leave out or merge").set_value(["cultivar A"]).run()
    assert "Wine: 119 rows" in words(press(app, "Leave out"))
    box("Data set").set_value(app.session_state["visitor"].desk.id_of("mine.csv")).run()
    assert "65 rows" in words(app)
    assert "78 rows, 2 features, 6 classes" in words(press(app, "Undo all"))
    box("Leave out or merge").set_value(list("uvwxy")).run()
    assert "fewer than two classes" in words(press(app, "Leave out"))


def test_uci_from_the_data_page(uci):
    app = visit("data")
    app.text_input(key="uci name").set_value("5")
    assert "download failed" in words(press(app, "Fetch"))
    app.text_input(key="uci name").set_value("toy")
    assert "Toy: 30 rows" in words(press(app, "Fetch"))


def pick(app, label, value):
    boxes = [*app.multiselect, *app.selectbox]
    return sound(next(each for each in boxes if each.label == label).set_value(value).run())


def data_of(app):
    return app.session_state["visitor"].data


def assert_the_code_gives_the_data(app):
    found = {}
    exec(f"import subsplit\ndata = {app.session_state['visitor'].loading_code}", found)
    assert found["data"].digest == data_of(app).digest
    assert found["data"].role_columns == data_of(app).role_columns


def test_a_regrouped_sample_stays_a_sample_and_fits_in_a_link():
    app = pick(visit("data", data="vehicle", k="2-3-4-5"), "Leave out or merge", ["opel", "saab"])
    next(box for box in app.text_input if box.label == "Name when merged").set_value('a "b", c')
    pick(press(app, "Merge"), "Leave out or merge", ["bus"])
    pick(press(app, "Leave out"), "Set aside", [data_of(app).X.columns[2]])
    again = visit("data", **app.query_params)
    assert data_of(again).classes == ['a "b", c', "van"]
    assert (data_of(again).X.shape, settings_of(again).k) == ((628, 17), (4, 5))
    assert "Turing Institute" in words(again)
    assert_the_code_gives_the_data(again)
    assert "846 rows" in words(visit("data", **press(again, "Undo all").query_params))
    assert "classes=a,b" in words(visit("data", data="wine", classes="a,b"))


def test_a_new_label_sets_the_former_one_and_other_targets_aside():
    table = NOISE.assign(survived=["no", "yes"] * 39, **{"class": list("uvw") * 26})
    app = pick(upload(visit("data"), table), "Label", "survived")
    assert (list(data_of(app).X), list(data_of(app).extra)) == (list("abc"), ["class"])
    assert list(data_of(pick(app, "Label", "class")).extra) == ["survived"]


def test_roles_and_types_are_chosen_and_reach_the_script(tmp_path, monkeypatch):
    table = NOISE.set_axis(["e0", "e1", "e2"], axis=1).assign(
        patient=[f"P{row // 3}" for row in range(78)],
        site=[1, 2, 3] * 26,
        guess=["x", "x", "y"] * 26,
        remark=["fine", "odd"] * 39,
        label=["x", "y"] * 39,
    )
    monkeypatch.chdir(tmp_path)
    table.to_csv("mine.csv", index=False)
    app = upload(visit("data"), table)
    assert data_of(app).groups.nunique() == 26
    assert data_of(pick(app, "Rows belong together by", "")).groups is None
    pick(app, "Your model's predictions", "guess")
    pick(app, "Text to show", "remark")
    pick(app, "The features are pixels", (2, 2))
    pick(app, "Cluster and map on", ["e*"])
    assert (data_of(app).image, data_of(app).cluster_on) == ((2, 2), ("e0", "e1", "e2"))
    assert "Pixels are numbers" in words(
        pick(pick(app, "Read the column", "site"), "As", "category")
    )
    pick(pick(app, "The features are pixels", ()), "As", "category")
    pick(app, "Set aside", ["e0", "patient"])
    data = data_of(app)
    assert (list(data.X), data.cluster_on) == (["e1", "e2", "site"], ("e1", "e2"))
    assert (data.types["site"], data.predictions, data.text) == ("category", "guess", "remark")
    assert_the_code_gives_the_data(app)


def test_a_workbook_offers_its_sheets_after_a_guess_and_after_a_refusal():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        NOISE.assign(label=["x", "y"] * 39).to_excel(book, sheet_name="Good", index=False)
        pd.DataFrame({"Read me": ["By us"]}).to_excel(book, sheet_name="About", index=False)
    app = upload(visit("data"), file.getvalue(), "book.xlsx")
    labelled(app.multiselect, "Set aside").set_value(["a"]).run()
    assert "say which group each row is in?" in words(pick(app, "Sheet or table", "About"))
    assert len(data_of(app).y) == 78
    assert not pick(app, "Sheet or table", "Good").warning
    assert list(data_of(app).X) == ["b", "c"]


def test_a_saved_studys_cells_and_places_outlast_a_correction(tmp_path, monkeypatch):
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)
    table = NOISE.assign(fee=[f"${n % 9}.50" for n in range(78)], label=["=x", "y"] * 39)
    lines = table.to_csv(index=False).splitlines()
    data = read_table("\n".join([*lines[:3], "", *lines[3:]]).encode())
    explore(data, n_subclusters=2, folds=2, n_versions=1).save(tmp_path / "s.subsplit")
    app = upload(visit("data"), (tmp_path / "s.subsplit").read_bytes(), "s.subsplit")
    labelled(app.multiselect, "Set aside").set_value(["a"]).run()
    assert list(data_of(app).extra) == ["a"]
    assert own_rows(data_of(app))["fee"].tolist() == table["fee"].tolist()
    assert data_of(app).row_numbers.tolist()[:3] == [1, 2, 4]
    assert "cells, in “label”" in words(go(app, "export", map="pca"))


def test_an_abandoned_fetch_changes_nothing(uci):
    app = visit("data")
    app.session_state["visitor"].incoming = "toy"
    go(app, "lessons")
    assert "Sonar" in go(app, "data").title[0].value
    app.session_state["visitor"].incoming = "toy"
    assert "Wine" in pick(app, "Data set", "wine").title[0].value
    assert not uci.requests


def test_a_table_that_is_pushed_out_is_named_and_one_can_be_closed():
    app = visit("data")
    for name in "abcd":
        upload(app, NOISE.assign(label=["x", "y"] * 39), f"{name}.csv")
    assert "“a.csv” was closed" in words(app)
    assert data_of(press(app, "Close this table")).name == "c.csv"


def test_a_saved_study_opens_with_its_names_and_can_be_changed():
    stored = open_study(FORMAT_1)
    app = upload(visit("data"), FORMAT_1.read_bytes(), "clinic.subsplit")
    assert settings_of(app).setup == stored.setup
    assert "Unsaved" not in words(go(app, "export"))
    visitor = app.session_state["visitor"]
    assert visitor.kept[stored.origin].split.names[0] == "größer"
    visitor.desk.kept[visitor.table_id] = restamped(stored.undo().kept, "", stored.data.digest)
    assert "Unsaved edits" in words(go(app, "export"))
    aside = ["patient id", "remark", "model"]
    assert "not in view" in words(pick(go(app, "data"), "Set aside", [*aside, "site"]))
    assert visitor.stored_map is None
    assert data_of(pick(app, "Set aside", aside)).digest == stored.data.digest
    assert data_of(app).predicted().equals(stored.data.predicted())
    assert data_of(press(app, "Undo all")).classes == list("abcd")
    assert "damaged" in words(upload(app, FORMAT_1.read_bytes()[:999], "cut.subsplit"))


def test_a_study_past_the_controls_keeps_its_subclasses(tmp_path):
    X = NOISE.set_axis(range(3), axis=1).set_axis([f"r{row}" for row in range(78)])
    data = Dataset(X, pd.Series([0, 1] * 39, X.index))
    study = explore(data, n_subclusters=12, random_state=2**31, n_versions=2, folds=2)
    study.save(tmp_path / "big.subsplit")
    app = upload(visit("data"), (tmp_path / "big.subsplit").read_bytes(), "big.subsplit")
    assert "measured with k = 10, seed = 999999" in words(app)
    visitor = app.session_state["visitor"]
    shown = Study(visitor.data, visitor.settings.setup, kept=visitor.kept)
    assert shown.labels.tolist() == study.labels.tolist()
    go(app, "subclasses")
