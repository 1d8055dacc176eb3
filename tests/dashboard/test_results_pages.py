"""What Votes, Accuracy, Regions, Paper and the Playground say."""

import json
from types import SimpleNamespace

import pytest

from state import session
from state.address import fit_to_data
from subsplit import SubclassClassifier, make_shape
from subsplit.study.verdicts import trees_note
from visiting import NOISE, go, labelled, press, settings_of, upload, visit, words
from widgets import charts
from work.stages import replay


def table_with(app, column):
    return next(each.value for each in [*app.dataframe, *app.table] if column in each.value)


def test_each_scheme_meets_its_own_learner():
    app = visit("accuracy", data="wine", versions=3, folds=3, detail="models")
    rivals = [rival.split()[0] for rival in table_with(app, "against")["against"]]
    assert rivals == ["plain", "plain", "boosted", "boosted"]
    assert "3 boosted versions hold 30 trees" in words(app)
    rivals = table_with(go(app, "accuracy", against="majority"), "against")["against"]
    assert rivals.str.startswith("majority class").all()


def test_a_soft_vote_shows_the_shares_that_it_adds():
    app = visit("votes", data="sonar", vote="soft", row=17)
    table = table_with(app, "share of mine")
    assert list(table["vote"] == "mine") == list(table["share of mine"] > table["share of rock"])
    assert " + ".join(table["share of mine"].map("{:.3f}".format)) in words(app)


def test_votes_name_their_repeat_and_undecided_rows_have_no_share_right():
    link = dict(vote="unweighted", learner="tree", counted=2, repeats=2, repeat=2, folds=3)
    app = visit("votes", data="sonar", **link)
    assert "2 of 5 votes in repeat 2 of 2" in words(app)
    tie = table_with(app, "undecided").set_index("vote").loc["1–1"]
    assert tie["undecided"] == tie["rows"] and tie["right"] == "–"


def test_the_vote_matrix_turns_to_the_picked_row():
    app = visit("votes", data="sonar", learner="tree", folds=3)
    pages = set()
    for row in (1, 100, 208):
        go(app, "votes", row=row)
        assert f"row {row}" + r"\u003c" in app.get("plotly_chart")[1].proto.spec.split("▶")[-1]
        pages |= {each.proto.default for each in app.get("pagination")}
    assert len(pages) > 1


def test_at_w_0_the_subspace_tree_is_not_set_against_itself():
    app = visit("regions", data="haberman", w=0, folds=3)
    assert "the classic tree (w = 0)" not in words(app)
    assert "the classic tree (w = 0)" in words(go(app, "regions", floors=True))


def test_papers_repeats_are_in_the_address():
    app = visit("paper", paper_repeats=3)
    assert labelled(app.segmented_control, "Repeats").value == "3"
    labelled(app.segmented_control, "Repeats").set_value("1").run()
    assert settings_of(app).to_link()["paper_repeats"] == "1"


@pytest.mark.parametrize(
    ("stage", "title"),
    [(30, "The versions vote"), ("settled", "k-means settles"), ("version-3", "Version 2 learns")],
)
def test_the_playground_keeps_its_stage_under_other_settings(stage, title):
    app = visit("playground", data="moons", size=100, versions=3, folds=2, stage=stage)
    go(app, "playground", k=(6,), versions=2)
    assert app.get("plotly_chart")[0].proto.alt.startswith(title)


def test_the_next_stage_is_in_the_address():
    app = press(visit("playground", data="moons", size=100, folds=2), "Next stage")
    assert settings_of(app).to_link()["stage"] == "start"


def test_accuracy_opens_with_three_rows_and_has_the_others_on_request():
    def rows(chart):
        return json.loads(chart.proto.spec)["layout"]["yaxis"]["ticktext"]

    app = visit("accuracy", data="wine", folds=3, versions=2)
    ours, boosted, plain = rows(app.get("plotly_chart")[0])
    assert "with subclasses" in ours
    assert boosted.startswith("boosted tree") and plain.startswith("plain tree")
    assert not app.table
    app.toggle(key="all models").set_value(True).run()
    assert len(rows(app.get("plotly_chart")[0])) == 8


def test_accuracy_says_when_as_many_trees_do_about_as_well():
    app = visit("accuracy", data="digits", k=5, scale=0)
    assert "As many trees without subclasses do about as well" in words(app)


@pytest.mark.parametrize(
    ("ours", "trees", "is_clear", "said"),
    [
        (0.9, 0.88, False, "about as well"),
        (0.9, 0.95, False, "at least as well"),
        (0.9, 0.82, False, ""),
        (0.9, 0.88, True, ""),
        (0.7, 0.88, False, ""),
    ],
)
def test_more_trees_are_named_only_if_they_explain_a_gain(ours, trees, is_clear, said):
    scores = dict(ours=ours, rival=0.8, trees=trees)
    result = SimpleNamespace(
        score=lambda name, metric: scores[name],
        difference=lambda *_: SimpleNamespace(clear=is_clear, gain=ours - trees),
    )
    note = trees_note(result, "ours", "rival", "trees", "accuracy")
    assert said in note and bool(note) == bool(said)


def test_the_playground_replays_a_version_that_splits():
    model = SubclassClassifier(n_subclusters=[1, 1, 4, 2, 3], random_state=0)
    stages = replay(make_shape("lumps", size=90), model)
    [settled] = [stage for stage in stages.in_order() if stage.name == "settled"]
    assert len(settled.centres) == 8
    assert settled.subclasses.tolist() == stages.model.versions_[2].subclasses.tolist()
    assert settled.centres == pytest.approx(stages.model.versions_[2].centres)


def test_only_against_the_same_learner_is_a_fixed_row_put_down_to_splitting():
    app = visit("accuracy", data="wine", folds=2, versions=2, learner="tree")
    assert "Splitting fixes" in words(app)
    said = words(go(app, "accuracy", against="majority"))
    assert "Splitting fixes" not in said and "majority class, the vote fixes" in said


def test_votes_number_their_rows_as_the_file_does(monkeypatch):
    """The file's first row holds units, so its records are rows 2 to 79."""
    clicks = {}
    monkeypatch.setattr(charts, "clickable", lambda *args, **_: clicks.update([args[2:4]]))
    table = NOISE.assign(label=["x", "y"] * 39).to_csv(index=False)
    file = table.replace("\n", "\n(mm),(kg),(s),\n", 1).encode()
    app = go(upload(visit("data", data="wine", folds=2, learner="tree"), file), "votes")
    data = app.session_state["visitor"].data
    assert data.row_numbers.iloc[[0, -1]].tolist() == [2, 79]
    assert "Row 79 is" in words(app.number_input(key="row").set_value(79).run())
    assert fit_to_data(settings_of(app), data)[1] == []
    with monkeypatch.context() as in_a_run:
        in_a_run.setattr(session, "visitor", lambda: app.session_state["visitor"])
        clicks["vote map"]([0])
    assert "Row 2 is “x”" in words(app.run())
