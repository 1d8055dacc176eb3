import json
import re
from urllib.parse import parse_qsl, urlencode

import pytest
from streamlit.delta_generator import DeltaGenerator

from lessons import files
from lessons.files import mistakes
from state.navigation import HOME, page_path
from subsplit import DataError
from visiting import go, labelled, press, settings_of, sound, visit, words

WINE = """title = "Did it really help?"
[[step]]
say = "We get $accuracy for $5."
ask = "Why?"
page = "accuracy"
scene = "data=wine&k=2&folds=3"
"""


def step_links(app):
    return {link.proto.label: link.proto for link in app.get("page_link")}


def follow(app, label):
    link = step_links(app)[label]
    app.switch_page(page_path(link.page or HOME))
    app.query_params.clear()
    app.query_params.update(parse_qsl(link.query_string))
    return sound(app.run())


def said(app):
    [text] = [each.value for each in app.markdown if re.match(r":gray\[\d+/", each.value)]
    return text.replace("\\", "")


def beside_the_lesson(app):
    """The page's words, its scores, and its first chart."""
    parts = [each.proto.body for each in app.get("html")]
    parts += [each.proto.spec for each in app.get("plotly_chart")[:1]]
    return " ".join([words(app).replace(said(app).replace("\u2060", ""), ""), *parts])


def open_file(app, text):
    return app.file_uploader[0].set_value([("mine.toml", text.encode(), "text/plain")]).run()


@pytest.mark.parametrize("name", files.shipped())
def test_each_lesson_runs_through_with_computed_figures(name):
    lesson = files.shipped()[name]
    assert mistakes(lesson) == []
    app = visit("lessons", lesson=name)
    for number, step in enumerate(lesson.steps, start=1):
        follow(app, "Next" if number > 1 else "Start")
        assert said(app).startswith(f":gray[{number}/{len(lesson.steps)}]")
        assert "$" not in said(app) and "…" not in said(app)
        assert settings_of(app).k == step.settings.k
        for figure in re.findall(r"[\d.]+%|\d+(?= rows)", said(app)):
            assert figure in beside_the_lesson(app), (number, figure)
    assert settings_of(press(app, "End")).lesson == ""


def test_a_step_keeps_its_own_figures_in_a_changed_scene_and_can_be_restored():
    app = follow(open_file(visit("lessons"), WINE), "Start")
    own = said(app)
    assert "Restore this step" not in step_links(app)
    go(app, "accuracy", learner="bayes")
    assert said(app) == own.replace("1/1", "1/1, before your changes:")
    assert said(follow(app, "Restore this step")) == own


def test_an_upload_with_a_shipped_title_is_opened_and_told_apart():
    app = sound(open_file(visit("lessons"), WINE.replace('ask = "Why?"', "")))
    [choice] = [each for each in app.segmented_control if each.label == "Lesson"]
    assert choice.value == "own" and len(set(choice.options)) == len(files.shipped()) + 1
    assert "for $5." in words(app) and "****" not in words(app)
    assert not app.warning


def test_after_a_reload_an_own_lesson_asks_for_its_file_and_goes_on():
    app = visit("accuracy", data="wine", k=2, folds=3, lesson="own")
    assert "Open the file to go on from step 1" in words(app)
    assert "We get" in said(sound(open_file(app, WINE)))


def test_a_presented_step_shows_only_the_controls_that_it_names():
    app = visit("accuracy", data="wine", folds=2, lesson="help", step=2, present=1)
    assert [each.label for each in app.number_input] == ["Seed"] and not app.slider
    app = follow(open_file(visit("lessons", present=1), WINE), "Start")
    assert len(app.slider) == 3


@pytest.mark.parametrize("page", ["subclasses", "data", "accuracy", "playground"])
@pytest.mark.parametrize(("name", "give_away"), [("clouds", "One cloud per"), ("wine", "Wine")])
def test_no_page_names_a_mystery(page, name, give_away):
    app = visit(page, data=name, mystery=1, folds=2, learner="tree")
    shown = [box.format_func(box.value) for box in app.selectbox]
    assert give_away not in " ".join([words(app), *map(str, shown)])


def test_a_step_past_the_end_gets_the_note():
    assert "“step=9” cannot be used" in words(visit("data", lesson="vote", step=9))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("$accuracy", "$acuracy", "acuracy"),
        ("k=2", "k=0", "k=0"),
        ('"accuracy"', '"/etc"', "page"),
        ("title =", "title", "TOML"),
        ("say =", "sai =", "Step 1 needs text for “say”"),
        ("[[step]]", "[[steps]]", "without the s"),
        ("ask =", 'controls = ["kay"]\nask =', "controls must be a list"),
        ("ask =", 'controls = "k"\nask =', "controls must be a list"),
    ],
)
def test_a_lesson_that_cannot_run_is_refused(old, new, cause):
    with pytest.raises(DataError, match=cause):
        files.parse(WINE.replace(old, new).encode())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("data=wine", "data:wine", "“data:wine” is left out"),
        ("k=2", "k=2-4", "“k=2-4” needs one number, or one for each"),
        ("k=2", "version=8", "“version=8” does not exist"),
        ('"accuracy"', '"playground"', "Playground cannot show “wine”"),
        ("$accuracy", "${accuracy", "“${accuracy” is no figure"),
        ('"accuracy"', '"regions"', "Regions does not have “$accuracy”"),
        ("ask =", "asc =", "“asc” is left out"),
        ("data=wine", "data=", "“data=” does not exist"),
        ("k=2", "k=2&k=3", "“k” is given twice"),
        ("k=2", "stage=version-9", "“stage=version-9” does not exist"),
        ("data=wine", "http://localhost:8501/votes?data=wine", "that of “votes”"),
        ('folds=3"', 'folds=3"\n[[steps]]', "“steps” is left out"),
    ],
)
def test_a_lesson_that_runs_wrongly_opens_with_its_mistake_named(old, new, cause):
    [mistake] = mistakes(files.parse(WINE.replace(old, new).encode()))
    assert cause in mistake


def test_a_step_on_the_lessons_page_is_a_mistake_and_a_pasted_playground_address_is_none():
    on_lessons = WINE.replace('"accuracy"', '"lessons"').replace("$accuracy", "")
    assert "shows no step" in mistakes(files.parse(on_lessons.encode()))[0]
    pasted = WINE.replace('"accuracy"', '"playground"').replace(
        "data=", "http://h/playground?data="
    )
    assert mistakes(files.parse(pasted.encode())) == []


def test_the_checker_knows_which_figures_a_scene_without_a_label_has():
    unlabelled = WINE.replace("k=2", "label=none")
    on_check = unlabelled.replace('"accuracy"', '"check"').replace("$accuracy", "$rows")
    assert mistakes(files.parse(on_check.encode())) == []
    [mistake] = mistakes(files.parse(unlabelled.replace('"accuracy"', '"subclasses"').encode()))
    assert "no label, so there is no “$accuracy”" in mistake
    assert "Accuracy needs classes" in mistakes(files.parse(unlabelled.encode()))[0]


def test_a_step_opens_as_written_and_leaves_the_visitors_own_edits_alone():
    def name_box():
        app.session_state["naming"] = True
        box = labelled(app.run().text_input, "Its name")
        app.session_state["naming"] = True
        return box

    def start():
        follow(sound(open_file(go(app, "lessons"), lesson)), "Start")

    scene = dict(data="iris", k=2, folds=2, versions=1, learner="tree")
    lesson = WINE.replace('"accuracy"', '"subclasses"')
    lesson = lesson.replace("data=wine&k=2&folds=3", urlencode(scene))
    app = visit(**scene)
    written = name_box().value
    name_box().set_value("my own").run()
    start()
    assert name_box().value == written
    name_box().set_value("rehearsed").run()
    assert name_box().value == "rehearsed"
    sound(press(app, "Restore this step"))
    assert name_box().value == written
    name_box().set_value("rehearsed").run()
    start()
    assert name_box().value == written
    name_box().set_value("rehearsed").run()
    sound(press(go(app, "data"), "Restore this step"))
    assert app.session_state["visitor"].page == "subclasses"
    assert not app.session_state["visitor"].kept
    go(app, "subclasses")
    press(app, "End")
    assert name_box().value == "my own"


def test_the_homework_notebook_is_offered(monkeypatch):
    offers = {}

    def offer(container, label, content, file_name, **options):
        offers[file_name] = content

    monkeypatch.setattr(DeltaGenerator, "download_button", offer)
    sound(visit("lessons"))
    assert json.loads(offers["homework.ipynb"])["cells"]
