"""An outcome, the user's own map, and new rows, on the pages and in their script."""

import re

import numpy as np
import pandas as pd

from subsplit import explore
from visiting import go, labelled, press, sound, upload, visit, words

GROUPS = np.repeat([0, 1, 2], 80)
POINTS = (np.random.default_rng(0).normal(size=(240, 3)) + 9 * np.eye(3)[GROUPS]).round(3)
TABLE = pd.DataFrame(POINTS, columns=list("abc"))
TABLE["segment"] = np.select([GROUPS == 1, GROUPS == 2, TABLE["b"] > 0], ["C", "D", "B"], "A")
TABLE["persona"] = "type " + TABLE["segment"]
TABLE["churn"] = np.where(TABLE["segment"] == "B", "Yes", "No")
TABLE[["UMAP1", "UMAP2"]] = POINTS[:, :2] / 2


def data_of(app):
    return app.session_state["visitor"].data


def script_of(app):
    ran = {}
    exec(go(app, "export").code[0].value, ran)
    return ran["study"]


def checking(table):
    return go(press(upload(visit("data", data="xor"), table), "Check “segment”"), "quality")


def test_from_an_upload_to_the_outcome_and_new_rows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("mine.csv", index=False)
    app = checking(TABLE)
    assert list(data_of(app).extra) == ["segment", "persona", "UMAP1", "UMAP2"]
    assert "The check used 4 columns: “a”, “b”, “c”, “churn”." in words(app)
    assert "Your own map" in words(app)
    sound(labelled(app.selectbox, "Do they differ").set_value("churn").run())
    assert "The check used 3 columns" in words(app)
    warning = "hide a clear difference. The rate of “churn = Yes” is 100% in “B”, against 0% in “A”"
    assert words(app).count(warning) == 2  # In the verdict, and beside the button.
    assert list(app.table[0].value)[1] == "churn = Yes"
    sound(labelled(app.selectbox, "Show the rate of").set_value("No").run())
    go(sound(press(app, "Merge")), "export")

    TABLE[[*"abc"]].iloc[::40].to_csv("new.csv", index=False)
    app.file_uploader[0].set_value(("new.csv", (tmp_path / "new.csv").read_bytes(), "text/csv"))
    assert sound(app.run()).dataframe[0].value["subclass name"].tolist() == list("AACCDD")
    study = script_of(app)
    assert (study.data.outcome_value, study.data.map_columns) == ("No", ("UMAP1", "UMAP2"))
    assert "Held-out agreement: 100.0%" in capsys.readouterr().out

    study.save("mine.subsplit")
    upload(app, (tmp_path / "mine.subsplit").read_bytes(), "mine.subsplit")
    if any(button.label == "Replace it" for button in app.button):
        press(app, "Replace it")
    sound(labelled(go(app, "quality").selectbox, "Show the rate of").set_value("Yes").run())
    assert "Your own map" in words(app)
    again = script_of(app)
    assert (again.data.outcome_value, list(again.outcomes.index)) == ("Yes", list("ACD"))


def test_the_map_can_be_chosen_and_given_up():
    app = go(checking(TABLE), "data")
    sound(labelled(app.multiselect, "Your map").set_value(["c", "a"]).run())
    assert (data_of(app).map_columns, list(data_of(app).X)) == (("c", "a"), ["b", "churn"])
    sound(labelled(app.multiselect, "Your map").set_value([]).run())
    assert "PCA view" in words(go(app, "quality"))


def test_quality_asks_about_a_column_that_follows_the_clusters():
    app = checking(TABLE.assign(tier=np.roll(GROUPS, 3), label=GROUPS % 2))
    assert "Does “tier” come from the clusters?" in words(app)
    assert "tier" not in data_of(sound(press(app, "Set it aside"))).X


def test_a_samples_label_can_be_the_outcome_and_then_the_label_again():
    app = visit("quality", data="iris", label="none", view="best", outcome="species")
    assert "They differ clearly in “species”." in words(app)
    assert script_of(app).outcomes.equals(explore(data_of(app)).outcomes)
    assert data_of(sound(press(go(app, "quality"), "Use “species” as the label"))).has_classes


def test_the_label_comes_back_with_its_merged_classes():
    app = upload(visit("data", data="xor"), TABLE[[*"abc"]].assign(label=GROUPS))
    labelled(app.multiselect, "Leave out or merge").set_value([0, 1]).run()
    before = data_of(press(app, "Merge")).digest
    assert not data_of(press(go(app, "quality"), "Check what k-means finds")).has_classes
    assert data_of(sound(press(app, "Use “label” as the label again"))).digest == before


def test_opening_a_table_shows_no_words_of_python_or_the_shell():
    app = upload(visit("data", data="xor"), TABLE.assign(patient_id=np.arange(240) // 2))
    said = words(app) + words(sound(press(app, "No label")))
    assert "say which group" in said and "choose no group" in said and "your clustering" in said
    assert not re.search(r"\w=|--\w", said)
