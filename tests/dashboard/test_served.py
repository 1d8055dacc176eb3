"""The picker, the server's folder, and UCI's sets in links and lessons."""

import os
import sys
import zipfile
from urllib.parse import parse_qsl

import pytest
import streamlit as st

from lessons import files
from state import served
from subsplit import explore, load_sample
from subsplit.tables.samples import catalogue, sample_titles
from visiting import NOISE, go, labelled, press, settings_of, sound, visit, words

TABLE = NOISE.assign(label=["yes", "no"] * 39)
SECRET = NOISE.assign(label=["alpha", "omega"] * 39)


@pytest.fixture(autouse=True)
def nothing_held():
    st.cache_resource.clear()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    folder.mkdir()
    TABLE.to_csv(folder / "week 1.csv", index=False)
    monkeypatch.setenv("SUBSPLIT_DATA", str(folder))
    return folder


@pytest.fixture
def offline(uci):
    uci.shutdown()
    uci.server_close()


def picker(app):
    return labelled(app.selectbox, "Data set")


def data_of(app):
    return app.session_state["visitor"].data


def scripted(app):
    found = {}
    exec(f"import subsplit\ndata = {app.session_state['visitor'].loading_code}", found)
    return found["data"]


def test_the_picker_has_every_sample_under_a_heading_that_opens_its_first():
    app = visit("data")
    options = picker(app).options
    assert options[:2] == ["── START HERE ──", "Digits, odd or even"]
    titles = [each for each in options if not each.startswith("──")]
    assert titles == list(sample_titles().values())
    picker(app).set_value("── CATEGORIES ──").run()
    assert picker(sound(app)).value == "mushroom"
    assert catalogue()["mushroom"]["look_for"] in words(app)


def test_a_table_of_the_folder_is_listed_and_its_link_keeps_changes(folder, monkeypatch):
    app = visit("data")
    assert picker(app).options[:2] == ["── ON THIS SERVER ──", "week 1.csv"]
    picker(app).set_value("file:week 1.csv").run()
    labelled(app.multiselect, "Set aside").set_value(["b"]).run()
    student = visit("accuracy", **app.query_params, folds=2)
    assert list(data_of(student).X) == ["a", "c"]
    monkeypatch.chdir(folder)
    assert scripted(student).digest == data_of(student).digest


def test_a_file_can_be_added_corrected_and_removed_during_the_lesson(folder):
    app = visit("data", data="file:week 1.csv")
    TABLE.to_csv(folder / "week 2.csv", index=False)
    TABLE.head(60).to_csv(folder / "week 1.csv", index=False)
    os.utime(folder / "week 1.csv", (1, 1))  # A file system's clock may be slower than this test.
    assert "60 rows" in words(sound(app.run()))
    assert "week 2.csv" in picker(app).options
    (folder / "week 1.csv").unlink()
    picker(app).set_value("wine").run()
    assert "offers no table called “week 1.csv”" in words(sound(app))
    assert "Sonar: 208 rows" in words(press(app, "Use other data"))


def test_nothing_but_the_folders_own_tables_can_be_named(folder):
    outside = folder.parent / "secret.csv"
    (folder / "inner").mkdir()
    for path in (outside, folder / "inner" / "a.csv", folder / ".hidden.csv", folder / "marks.md"):
        SECRET.to_csv(path, index=False)
    (folder / "link.csv").symlink_to(outside)
    (folder / "door").symlink_to(folder.parent)
    assert served.titles() == {"file:week 1.csv": "week 1.csv"}
    inside = ["link.csv", "door/secret.csv", "inner/a.csv", ".hidden.csv", "marks.md", ""]
    for name in ["../secret.csv", str(outside), "./week 1.csv", *inside]:
        said = words(visit("data", data=f"file:{name}"))
        assert "offers no table" in said
        assert "omega" not in said


def test_without_a_folder_no_file_can_be_named(tmp_path, monkeypatch):
    monkeypatch.delenv("SUBSPLIT_DATA", raising=False)
    monkeypatch.chdir(tmp_path)
    SECRET.to_csv("here.csv", index=False)
    assert "offers no table" in words(visit(data="file:here.csv"))


def test_a_names_file_is_used_unless_it_is_a_link(folder):
    TABLE.to_csv(folder / "c45.data", index=False, header=False)
    declared = "yes, no.\nwidth: continuous.\nheight: continuous.\ndepth: continuous.\n"
    (folder.parent / "c45.names").write_text(declared)
    (folder / "c45.names").symlink_to(folder.parent / "c45.names")
    assert "width" not in served.load("file:c45.data").X
    (folder.parent / "c45.names").replace(folder / "c45.names")
    assert "width" in served.load("file:c45.data").X


def test_a_file_that_cannot_be_used_says_why_without_the_folders_path(folder):
    with zipfile.ZipFile(folder / "two.zip", "w") as archive:
        for name in ("a.csv", "b.csv"):
            archive.writestr(name, NOISE.to_csv(index=False))
    (folder / "broken.subsplit").write_bytes(b"PK\x03\x04 cut off")
    assert "share a saved study" in words(visit(data="file:two.zip"))
    said = words(visit(data="file:broken.subsplit"))
    assert "cannot be opened" in said
    assert str(folder) not in said
    app = visit("data")
    picker(app).set_value("file:two.zip").run()
    assert "share a saved study" in words(sound(app))
    assert picker(app).value == "sonar"


@pytest.mark.parametrize("more", [{}, dict(p=["x", "y"] * 39, q=list("uvw") * 26)])
def test_a_table_without_a_clear_label_opens_with_none(more, folder):
    NOISE.assign(**more).to_csv(folder / "plain.csv", index=False)
    app = visit("data", data="file:plain.csv")
    assert f"{3 + len(more)} features, no label" in words(app)
    assert "read_table('plain.csv', label=False)" in go(app, "export").code[0].value


def test_a_saved_study_brings_its_names_and_settings_to_each_visitor(folder):
    study = explore(load_sample("iris"), n_subclusters=2, scale=False, folds=2, random_state=7)
    study.rename(study.labels.iloc[0], "Broad sepals").save(folder / "lab.subsplit")

    def names(app):
        kept = app.session_state["visitor"].kept
        return [edit.new for edited in kept.values() for edit in edited.edits]

    picked = visit("data")
    picker(picked).set_value("file:lab.subsplit").run()
    for app in (sound(picked), visit(data="file:lab.subsplit"), visit(**picked.query_params)):
        assert settings_of(app).k_of_classes(3) == (2, 2, 2)
        assert (settings_of(app).scale, settings_of(app).seed) == (False, 7)
        assert names(app) == ["Broad sepals"]
        assert not app.session_state["visitor"].has_unsaved_edits
    assert "not in view" not in words(app)
    assert "open_study('lab.subsplit')" in go(app, "export").code[0].value
    assert "not in view" in words(go(app, "subclasses", seed=8))
    go(app, "subclasses", seed=7)

    press(go(app, "subclasses"), "Undo")
    picker(app).set_value("wine").run()
    picker(app).set_value("file:lab.subsplit").run()
    assert names(sound(app)) == []
    assert names(visit(data="file:lab.subsplit")) == ["Broad sepals"]
    assert settings_of(visit(data="file:lab.subsplit", k=2, seed=7)).scale


def test_a_link_names_a_uci_set_and_the_room_fetches_it_once(uci):
    app = visit(data="uci:1", k=2, folds=2)
    n_requests = len(uci.requests)
    assert picker(app).options[0] == "UCI: Toy"
    assert data_of(visit("data", **app.query_params)) is data_of(app)
    assert scripted(app).digest == data_of(app).digest
    assert len(uci.requests) == n_requests


def test_offline_a_link_offers_the_sample_and_keeps_its_scene(offline):
    app = visit("accuracy", data="uci:53", k="2-3-4", folds=2)
    assert "the sample “iris”" in words(app)
    assert "cannot be reached" in words(press(app, "Try again"))
    sound(press(app, "Use the sample “Iris”"))
    assert (settings_of(app).data, settings_of(app).k) == ("iris", (2, 3, 4))
    assert not any("sample" in button.label for button in visit(data="uci:110").button)


def test_offline_the_data_page_offers_the_sample(offline):
    app = visit("data")
    app.text_input(key="uci name").set_value("Glass Identification")
    press(press(app, "Fetch"), "Use the sample “Glass”")
    assert "Glass: 214 rows" in words(sound(app))
    assert not app.warning


def test_a_lesson_names_files_and_uci_sets(folder, uci):
    scenes = ["data=file:week 1.csv&k=2-3-4", "data=uci:1", "data=file:gone.csv"]
    steps = [f'[[step]]\nsay = "See $rows rows."\npage = "data"\nscene = "{s}"' for s in scenes]
    source = "\n".join(['title = "Ours"', *steps]).encode()
    [mistake] = files.mistakes(files.parse(source))
    assert "Step 1: “k=2-3-4” needs one number" in mistake
    assert not uci.requests
    app = visit("lessons")
    said = words(sound(app.file_uploader[0].set_value(("ours.toml", source, "text/plain")).run()))
    assert all(
        each in said for each in ("See 78 rows", "See 30 rows", "no table called “gone.csv”")
    )
    assert "2/3] See 30 rows" in words(go(app, "data", data="uci:1", lesson="own", step=2))


def test_classes_of_two_rows_work_on_every_page():
    app = visit(data="ecoli", folds=3, versions=2)
    for page in ("votes", "accuracy", "data", "quality", "regions", "export"):
        assert go(app, page).title


def test_a_corrected_names_file_is_read_again(folder):
    TABLE.to_csv(folder / "c45.data", index=False, header=False)
    for second, first in enumerate(["widht", "width"]):
        declared = f"yes, no.\n{first}: continuous.\nheight: continuous.\ndepth: continuous.\n"
        (folder / "c45.names").write_text(declared)
        os.utime(folder / "c45.names", (second, second))
        assert first in served.load("file:c45.data").X


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_file_with_a_latin_1_name_is_listed_and_opens(folder):
    (folder / "week 1.csv").rename(folder / os.fsdecode("café.csv".encode("latin-1")))
    app = visit("data")
    sound(picker(app).set_value("file:caf\\xe9.csv").run())
    assert data_of(visit("data", **app.query_params)).name == "caf\\xe9.csv"


LESSON = """title = "Week one"
[[step]]
say = "Ours has $rows rows."
page = "subclasses"
scene = "data=file:week 1.csv&k=2&folds=2"
"""


def test_a_lesson_in_the_folder_is_listed_and_linked_for_every_visitor(folder):
    (folder / "week 1.toml").write_text(LESSON)
    app = visit("lessons")
    assert "Ours has 78 rows." in words(app)
    [start] = [link for link in app.get("page_link") if link.proto.label == "Start"]
    link = dict(parse_qsl(start.proto.query_string))
    assert link["lesson"] == "file:week 1.toml"

    student = visit(**link)
    assert "Ours has 78 rows." in words(student)
    (folder / "week 1.toml").write_text(LESSON.replace("Ours", "Corrected"))
    assert "Corrected has 78 rows." in words(sound(student.run()))
    (folder / "week 1.toml").unlink()
    assert "not on this server" in words(sound(student.run()))


def test_a_faulty_lesson_is_named_and_other_toml_is_not(folder):
    (folder / "faulty.toml").write_text(LESSON.replace("subclasses", "nowhere"))
    (folder / "wide.toml").write_text(LESSON, encoding="utf-16")
    (folder / "private.toml").write_text('title = "Marks"\n[tool]\nkey = "secret"')
    (folder.parent / "outside.toml").write_text(LESSON)
    (folder / "linked.toml").symlink_to(folder.parent / "outside.toml")
    assert list(files.in_folder()) == ["file:faulty.toml", "file:wide.toml"]
    shown = words(visit("lessons"))
    assert "“faulty.toml” is left out. Step 1's page must be" in shown
    assert "“wide.toml” is left out. The lesson is not TOML saved as UTF-8" in shown
