"""Every page on a table without a label, and the looks that any table has."""

import pytest

from state.navigation import TITLES
from visiting import go, labelled, press, settings_of, sound, visit, words

XOR = dict(data="xor", noise=0.15, size=120, k=4, view="best")


@pytest.mark.parametrize("label", ["none", "clustering"])
def test_every_page_works_without_classes(label):
    app = visit("data", **XOR, label=label)
    assert "no label" in words(app)
    for page in TITLES.keys() - {"paper", "playground", "subclasses"}:
        said = words(go(app, page))
        assert ("needs classes" in said) == (page in ("votes", "accuracy", "regions")), page
    for detail in ("silhouette", "flow", "sweep"):
        assert not go(go(app, "quality"), "quality", detail=detail).exception


def test_two_clusterings_side_by_side():
    app = visit(data="xor", noise=0.15, size=120, k=2, view="best", folds=2, detail="known")
    assert "They are the same" in words(app)
    assert labelled(app.button, "Select the 0 rows").disabled
    sound(press(go(app, "subclasses", k=(4,)), "Select the"))
    assert 30 < len(app.session_state["visitor"].selected) <= 60
    labelled(app.selectbox, "To").set_value("best").run()
    assert settings_of(app).other == "best"
    assert "They are the same" in words(app)
