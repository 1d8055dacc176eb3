"""Results that are ready before they are asked for: from a rehearsal, or from idle time."""

from dataclasses import replace

import pytest

import rehearsal
from lessons import files
from state.settings import OPENING, Settings
from subsplit import explore, load_sample
from subsplit.study import judging
from subsplit.study.tasks import Task
from visiting import NOISE, eventually, go, scores, upload, visit
from work import disk, jobs, mapping, neighbours, waiting
from work.neighbours import look_ahead


def restart(monkeypatch):
    monkeypatch.setattr(waiting, "JOBS", jobs.Jobs())


@pytest.fixture
def rehearsed(tmp_path, monkeypatch):
    monkeypatch.setenv("SUBSPLIT_CACHE", str(tmp_path))
    monkeypatch.setattr(jobs, "WORTH_SAVING", 0)
    restart(monkeypatch)
    disk.prepare()
    rehearsal.rehearse([("subclasses", Settings(data="haberman"))])
    restart(monkeypatch)
    return tmp_path


@pytest.fixture
def fits(monkeypatch):
    fitted = []
    fit = judging.SubclassClassifier.fit

    def spy(model, X, y, **options):
        if len(X) > 200:  # Smaller fits only compile the trees.
            fitted.append(model.n_subclusters)
        return fit(model, X, y, **options)

    monkeypatch.setattr(judging.SubclassClassifier, "fit", spy)
    return fitted


def test_a_rehearsed_page_is_the_same_and_fits_nothing_until_the_code_changes(
    rehearsed, fits, monkeypatch
):
    saved = scores(visit(data="haberman"))
    assert saved and not fits
    monkeypatch.setattr(disk, "code_version", lambda: "another")
    restart(monkeypatch)
    assert scores(visit(data="haberman")) == saved and fits
    disk.prepare()
    assert [path.name for path in rehearsed.glob("results/**/*")] == ["another"]


def test_damaged_results_are_worked_out_again(rehearsed, fits):
    for path in rehearsed.glob("results/*/*"):
        path.write_bytes(path.read_bytes()[:-5])
    assert scores(visit(data="haberman")) and fits


def test_a_visitors_table_leaves_nothing_on_disk(rehearsed):
    before = set(rehearsed.rglob("*"))
    app = upload(visit(data="haberman"), NOISE.assign(label=["u", "v"] * 39))
    assert scores(go(app, "subclasses"))
    assert set(rehearsed.rglob("*")) == before


def test_any_edit_of_the_source_is_another_version(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "SOURCES", [tmp_path])
    (tmp_path / "core").mkdir()
    versions = set()
    for text in ("k = 1", "k = 2", "k = 1"):
        (tmp_path / "core" / "file.py").write_text(text)
        versions.add(disk.code_version.__wrapped__())
    assert len(versions) == 2


def test_the_rehearsal_holds_the_opening_its_next_k_and_every_lesson():
    scenes = list(rehearsal.scenes())
    assert {("subclasses", OPENING), ("accuracy", replace(OPENING, k=(6, 5)))} <= set(scenes)
    assert ("votes", Settings(data="sonar", view=OPENING.view)) in scenes
    steps = {(settings.lesson, settings.step) for _, settings in scenes if settings.lesson}
    assert len(steps) == sum(len(lesson.steps) for lesson in files.shipped().values())


def test_the_next_k_is_ready_before_the_click(fits, monkeypatch):
    restart(monkeypatch)
    monkeypatch.setattr(neighbours, "look_ahead", look_ahead)
    app = visit(data="haberman", k="1-3")
    monkeypatch.setattr(neighbours, "look_ahead", lambda *args: None)
    assert eventually(lambda: not waiting.JOBS.queue())
    tried = {tuple(k.values()) for k in fits if isinstance(k, dict)}
    assert tried == {(1, 3), (2, 3), (1, 4), (1, 2)}
    fits.clear()
    ready = scores(app.slider(key="k0").set_value(2).run())
    assert not fits
    restart(monkeypatch)
    assert scores(visit(data="haberman", k="2-3")) == ready


def test_guesses_wait_while_a_visitor_does_and_a_long_run_is_never_guessed(fits, monkeypatch):
    restart(monkeypatch)
    study = replace(explore(load_sample("haberman")), runner=waiting.SharedRunner())
    busy = Task("busy", lambda: eventually(lambda: not waiting.JOBS.find("busy").leases))
    job = waiting.JOBS.request(busy, "Ann", 60, jobs.LONG_RUN)
    look_ahead(study.judging, True)
    guesses = waiting.JOBS.queue()[1:]
    assert len(guesses) == 2 and eventually(lambda: all(guess.behind for guess in guesses))
    monkeypatch.setattr(waiting, "LONG", -1)
    look_ahead(study.judging, True)
    assert waiting.JOBS.queue() == [job] and not fits
    job.leases.clear()


def test_a_map_that_is_ready_does_not_wait_for_the_accuracy(monkeypatch):
    restart(monkeypatch)
    drawn, at_the_fits = [], []
    caption, fit = mapping.caption, judging.SubclassClassifier.fit

    def note_the_map(study, layout):
        drawn.append(layout.kind)
        caption(study, layout)

    def umap_once_the_folds_run(function, points, *options, progress):
        eventually(lambda: at_the_fits)
        return points[:, :2]

    def fit_once_the_map_shows(model, X, y, **options):
        if len(X) > 200 and not at_the_fits:
            at_the_fits.append(drawn[-1])
            eventually(lambda: "UMAP" in drawn)
            at_the_fits.append(drawn[-1])
        return fit(model, X, y, **options)

    monkeypatch.setattr(mapping, "JOBS", waiting.JOBS)
    monkeypatch.setattr(mapping.layouts, "can_umap", lambda study: True)
    monkeypatch.setattr(mapping.WORKER, "call", umap_once_the_folds_run)
    monkeypatch.setattr(mapping, "caption", note_the_map)
    monkeypatch.setattr(judging.SubclassClassifier, "fit", fit_once_the_map_shows)
    assert scores(visit(data="haberman", neighbours=41))
    assert (at_the_fits[0], at_the_fits[-1]) == ("PCA", "UMAP")
