"""The pages, without a browser."""

import contextlib
import io
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import streamlit

from state.navigation import TITLES
from state.samples import built_in
from state.settings import DETAILS, PRESETS, Settings
from subsplit import recommended_classifier
from subsplit.core import cross_validation
from subsplit.core.baselines import alone_entry
from subsplit.core.learners import LEARNERS
from subsplit.study.paper import reproduce
from subsplit.study.tasks import task
from visiting import NOISE, go, press, scores, settings_of, sound, upload, visit, words
from widgets import controls
from work import waiting


@pytest.mark.parametrize("page", TITLES)
@pytest.mark.parametrize("present", [0, 1])
def test_every_page_opens_with_an_answer(page, present):
    assert visit(page, present=present).title[0].value.rstrip()[-1] == "."


def test_the_pages_agree_and_settings_survive_the_way():
    app = visit()
    app.slider(key="k0").set_value(5).run()
    accuracy = scores(app)["With subclasses"]
    for page in ("votes", "accuracy"):
        assert accuracy in words(go(app, page))
        assert [app.slider(key=key).value for key in ("k0", "k1")] == [5, 3]
    app.checkbox(key="same").check().run().slider(key="k1").set_value(2).run()
    assert settings_of(app).k == (2,)


def test_a_slider_on_the_move_is_cross_validated_only_at_rest(monkeypatch):
    monkeypatch.setattr(waiting, "JOBS", type(waiting.JOBS)())
    app, fitted, clock = visit(folds=3), [], SimpleNamespace(monotonic=lambda: 1000.0)
    hold_out = cross_validation.hold_out

    def spy(model, *args, **options):
        fitted.append(model.n_subclusters)
        return hold_out(model, *args, **options)

    monkeypatch.setattr(cross_validation, "hold_out", spy)
    monkeypatch.setattr(waiting, "time", clock)
    monkeypatch.setattr(controls, "time", clock)
    clock.sleep = lambda seconds: streamlit.stop()  # As the slider's next step would.
    for k in (4, 5, 6, 7, 8):
        assert f"{k + 3} subclasses" in words(sound(app.slider(key="k0").set_value(k).run()))
    assert fitted == []
    clock.monotonic = lambda: 1001.0
    assert scores(sound(app.run()))
    assert [list(k.values()) for k in fitted] == [[8, 3]]


def test_the_presets():
    settings = settings_of(press(visit(), "Paper, k = 5"))
    assert (settings.k, settings.versions, settings.scale) == ((5,), 5, False)
    settings = Settings(**PRESETS["Recommended"])
    ours = settings.model(built_in(settings).classes)
    assert repr(ours.get_params()) == repr(recommended_classifier(0).get_params())


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_stands_beside_itself_without_subclasses(learner):
    app = visit("accuracy", data="xor", size=100, learner=learner, folds=3, versions=2)
    assert alone_entry(learner).name in app.title[0].value.replace("\\", "")


def test_votes_are_added_one_version_at_a_time():
    app = visit("votes", vote="unweighted", counted=1)
    assert " undecided" not in words(app)
    assert "2 of 5 votes" in words(press(app, "One more"))
    assert "of those decided" in words(app) and " undecided" in words(app)


AWKWARD = {
    "ten rows": NOISE[:10].assign(label=[0, 1] * 5),
    "four rows, one feature": NOISE[["a"]][:4].assign(label=[0, 1] * 2),
    "all constant": pd.DataFrame({"a": 1, "b": "x", "label": [0, 1] * 12}),
    "duplicates": pd.concat([NOISE[:4]] * 8).assign(label=list("aabb") * 8),
    "a class of one row": NOISE[:41].assign(label=["a", "b"] * 20 + ["alone"]),
    "26 classes": NOISE.assign(label=list("abcdefghijklmnopqrstuvwxyz") * 3),
    "gaps, infinity, categories": NOISE.assign(
        a=[np.inf, None, *NOISE["a"][2:]], b=["x", None, "y"] * 26, id=range(78), label=[1, 2] * 39
    ),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_every_view_copes_with_awkward_data(case):
    app = sound(upload(visit(data="iris", folds=2, versions=2), AWKWARD[case]))
    for page in ("subclasses", "votes", "accuracy", "quality", "regions", "export"):
        assert go(app, page).title
    for detail in DETAILS:
        go(
            app,
            "subclasses" if detail in ("profile", "known", "tree") else "quality",
            detail=detail,
        )
    assert "The held-out vote" in words(go(app, "votes", detail="suspects"))
    go(app, "votes", detail="tree", vote="soft")
    for view in (
        dict(colour="loyalty"),
        dict(colour="distortion"),
        dict(map="features", colour="subclass", version=0, focus=2),
    ):
        go(app, "subclasses", **view)
    for choice in (
        dict(clusterer="gmm", learner="bayes"),
        dict(clusterer="hdbscan", learner="rbf"),
        dict(k=(1,), versions=1, learner="ecoc"),
    ):
        go(app, "subclasses", **choice)
        go(app, "quality", detail="silhouette")


@pytest.mark.parametrize(
    "link",
    [
        dict(k="2-4", seed=3, scale=0),
        dict(data="moons", learner="bayes", mix="1-3", folds=4),
        dict(data="haberman", metric="balanced"),
        None,
    ],
)
def test_the_script_gives_the_screens_numbers(link, mixed, tmp_path):
    app = visit(**link or {})
    if link is None:
        table = mixed[0].assign(label=mixed[1], id=range(120))
        table.to_csv(tmp_path / "it's mine.csv", index=False)
        upload(app, table, "it's mine.csv")
    screen = {label.lower(): value for label, value in scores(go(app, "subclasses")).items()}
    with contextlib.chdir(tmp_path), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(go(app, "export").code[0].value, {})
    printed = dict(re.findall(r"^(.+): ([\d.]+%)$", printed.getvalue().lower(), re.MULTILINE))
    assert next(iter(printed.values())) == screen.pop("with subclasses")
    assert screen.items() <= printed.items()


def test_a_long_run_asks_first_and_can_be_cancelled():
    app = visit("paper", seed=5)
    assert "takes about" in words(app)
    press(app, "Start")
    job = waiting.JOBS.find(task()(reproduce)(10, 5).key)
    assert job.visitors()
    assert "takes about" in words(press(app, "Cancel"))
    assert not job.visitors()
