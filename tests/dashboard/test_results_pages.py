"""What Votes, Accuracy, Regions, Paper and the Playground say."""

import pytest

from visiting import go, labelled, press, settings_of, visit, words


def table_with(app, column):
    return next(each.value for each in [*app.dataframe, *app.table] if column in each.value)


def test_each_scheme_meets_its_own_learner():
    app = visit("accuracy", data="wine", versions=3, folds=3)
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
    assert tie["undecided"] == tie["rows"] and tie.isna()["right"]


def test_the_vote_matrix_turns_to_the_picked_row():
    app = visit("votes", data="sonar", learner="tree", folds=3)
    pages = set()
    for row in (1, 100, 208):
        go(app, "votes", row=row)
        assert f"row {row}" + r"\u003c" in app.get("plotly_chart")[1].proto.spec.split("▶")[-1]
        pages |= {each.value for each in app.number_input if each.label == "Page"}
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
    app = press(visit("playground", data="moons", size=100, folds=2), "One stage on")
    assert settings_of(app).to_link()["stage"] == "start"


def test_on_a_big_table_the_slowest_control_still_joins_the_chart(monkeypatch):
    monkeypatch.setattr("subsplit.study.judging.JUDGED_ROWS", 100)
    app = visit("accuracy", data="sonar", seed=77)
    assert "sample of" in words(app)
    assert "50 trees" in app.get("plotly_chart")[0].proto.spec
