"""Pages on tables whose rows are not independent."""

from core.test_dependent_rows import oversampled, readings
from visiting import go, labelled, press, sound, upload, visit, words


def test_made_rows_are_left_out_until_the_visitor_says_that_they_are_real():
    X, y = oversampled()
    app = upload(visit(data="wine", map="pca", versions=1, folds=3), X.assign(label=y))
    for page in ("votes", "accuracy", "regions", "subclasses"):
        assert "220 of 520 rows lie on the line" in words(go(app, page))
    assert "the accuracy is too good" in words(sound(press(app, "They are real cases")))
    assert "left out of the folds" in words(sound(press(app, "Leave those rows out")))


def test_stretches_of_time_are_the_group_until_the_visitor_chooses_none():
    app = upload(visit("data", data="wine", map="pca"), readings())
    assert "time is cut into stretches" in words(app)
    group = labelled(app.selectbox, "Rows belong together by")
    assert group.value == "stretch of when"
    data = sound(group.select("").run()).session_state["visitor"].table_in_use.data
    assert data.groups is None
    assert "when" in data.X
