import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from visiting import (
    APP,
    NOISE,
    go,
    labelled,
    press,
    scoreboard,
    settings_of,
    sound,
    upload,
    visit,
    words,
)


def test_a_bare_address_opens_on_the_digits_and_other_data_is_standardised():
    app = sound(AppTest.from_file(APP, default_timeout=300).run())
    settings = settings_of(app)
    assert (settings.data, settings.k, settings.scale, settings.view) == (
        "digits",
        (5,),
        False,
        "best",
    )
    lines = scoreboard(app, "subclasses")[1:]
    assert sum(int(line[1]) for line in lines) == 1797
    [worst] = [line for line in lines if "worst" in line[0]]
    assert int(worst[2][:-1]) == min(int(line[2][:-1]) for line in lines)
    sound(labelled(app.selectbox, "Data set").set_value("wine").run())
    assert settings_of(app).scale


def test_the_rows_wrong_agree_with_the_accuracy():
    lines = scoreboard(visit())
    assert [line[0] for line in lines[::2]] == ["With subclasses", "Boosted tree", "Plain tree"]
    for (_, accuracy), [wrong] in zip(lines[::2], lines[1::2], strict=True):
        assert accuracy == f"{1 - int(wrong.split()[0]) / 208:.1%}"


def test_the_common_slider_keeps_overrides_even_as_it_passes_over_them():
    app = upload(visit(data="wine", map="pca"), NOISE[:72].assign(label=list("stuvwxyz") * 9))
    go(app, "export", k=(2, 2, 3, 2, 2, 2, 2, 2))
    for k in (3, 4):
        labelled(app.slider, "Subclasses in each").set_value(k).run()
    assert settings_of(app).k == (4, 4, 3, 4, 4, 4, 4, 4)
    assert settings_of(press(app, "Clear the overrides")).k == (4,)


@pytest.mark.parametrize("page", ["regions", "paper", "lessons", "data"])
def test_a_sidebar_has_no_control_that_does_nothing_there(page):
    sidebar = visit(page).sidebar
    labels = [each.label for each in [*sidebar.slider, *sidebar.selectbox]]
    assert not {"Vote", "Versions", "Subclasses in **mine**"} & set(labels)


def test_a_give_away_column_is_named_and_set_aside_in_one_click():
    codes = np.resize([0, 1], len(NOISE))
    table = NOISE.assign(refunded=10 * codes, label=np.array(["kept", "returned"])[codes])
    app = go(upload(visit(data="wine", map="pca"), table), "subclasses")
    assert "“refunded” gives the label away" in words(app)
    assert scoreboard(app)[0][1] == "100.0%"
    sound(press(app, "Set “refunded” aside"))
    assert "gives the label away" not in words(app)
    assert float(scoreboard(app)[0][1][:-1]) < 75


def test_copies_share_a_fold_until_the_visitor_says_that_they_are_real():
    table = NOISE.assign(label=np.resize(["u", "v"], len(NOISE)))
    app = go(upload(visit(data="wine", map="pca"), pd.concat([table] * 4)), "subclasses")
    assert "so copies share a fold" in words(app)
    assert float(scoreboard(app)[0][1][:-1]) < 75
    sound(press(app, "They are real cases"))
    assert "the accuracy is too good" in words(app)
    assert float(scoreboard(app)[0][1][:-1]) > 90
    assert "so copies share a fold" in words(sound(press(app, "Keep copies in one fold")))


def test_the_method_is_drawn_only_while_it_is_unfolded():
    app = go(visit(), "votes", learner="tree")
    assert labelled(app.selectbox, "Learner").value == "tree"
    assert [tab.label for tab in app.sidebar.tabs] == ["Learning", "Splitting", "Testing"]
    app.session_state["method"] = False
    labels = [each.label for each in sound(app.run()).sidebar.selectbox]
    assert labels == ["Data set", "Versions", "Vote"]
    assert settings_of(app).learner == "tree"


def test_the_versions_share_one_button_until_it_is_pressed():
    app = visit(data="wine", view="best", folds=2, learner="tree")
    view = labelled(app.segmented_control, "Subclasses to show")
    assert view.options == ["Best k-means", "Found groups", "Versions"]
    assert "Version to show" not in [each.label for each in app.segmented_control]
    labelled(view.set_value("version").run().segmented_control, "Version to show").set_value(
        0
    ).run()
    assert settings_of(app).shows_all_versions


def test_presentation_has_no_sidebar_and_keeps_its_settings_within_reach():
    app = visit(data="wine", present=1, folds=2, learner="tree")
    assert not app.sidebar.children
    assert settings_of(app.slider(key="k0").set_value(2).run()).k == (2, 3, 3)
    assert app.toggle(key="present").set_value(False).run().sidebar.slider
