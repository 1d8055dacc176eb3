"""A table of texts, vectors and a model's predictions, on the pages."""

import json

import numpy as np
import pandas as pd
import pytest

from topics import WORDS, tickets
from visiting import go, labelled, press, scoreboard, settings_of, sound, upload, visit, words


def opened(table=None, page="subclasses", **settings):
    table = tickets() if table is None else table
    app = sound(upload(visit("data", data="haberman", k=5), table.to_parquet(), "tickets.parquet"))
    assert settings_of(app).data == "upload"
    return go(app, page, **dict(map="pca", folds=3, view="found") | settings)


def the_map(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


def everything(app):
    charts = [chart.proto.spec for chart in app.get("plotly_chart")]
    tables = [table.value.to_string() for table in app.dataframe]
    return " ".join([words(app), str(scoreboard(app, "subclasses")), *charts, *tables])


def selected(app):
    return app.session_state["visitor"].selected.tolist()


def test_a_new_table_starts_at_the_default_k():
    assert settings_of(opened()).k == (3,)


def test_keywords_stand_beside_each_name_and_can_become_it():
    app = opened(detail="profile")
    listed = [line[0] for line in scoreboard(app, "subclasses")[1:]]
    assert sorted(line.split()[-1] for line in listed) == sorted(WORDS)
    labels = [each["text"] for each in the_map(app)["layout"]["annotations"]]
    assert sorted(label.split('">')[1] for label in labels) == sorted(f"{w}</span>" for w in WORDS)
    word = listed[0].split()[-1]
    assert f"Its keywords, against the rest of its class: **{word}**" in words(app)
    assert app.dataframe[0].value["text"].str.contains(word).all()

    app.session_state["naming"] = True
    app.run()
    app.session_state["naming"] = True
    press(app, "Call it")
    assert f"<b>billing: {word}</b>" in [a["text"] for a in the_map(app)["layout"]["annotations"]]


def test_visitors_with_the_same_vectors_never_see_each_others_texts():
    others = ["aardvark", "badger", "coyote", "dingo"]
    first = everything(opened(detail="profile"))
    second = everything(opened(tickets(others), detail="profile"))
    assert all(word in first and word not in second for word in WORDS)
    assert all(word in second and word not in first for word in others)


def test_a_search_selects_rows_as_plain_text():
    app = opened()
    sound(labelled(app.text_input, "Search").set_value("My PARCEL").run())
    assert selected(app) == list(range(2, 120, 4))
    rings = the_map(go(app, "votes"))["data"][-1]
    assert (rings["meta"], rings["customdata"]) == ("selected", selected(app))
    sound(labelled(app.text_input, "Search").set_value("(.*").run())
    assert selected(app) == []
    assert "Found in 0 rows" in words(app)


def test_the_map_shows_the_models_mistakes():
    table = tickets()
    crosses = next(t for t in the_map(opened(colour="mistakes"))["data"] if t["name"] == "wrong")
    assert crosses["customdata"] == np.flatnonzero(table["queue"] != table["model_pred"]).tolist()


def test_the_map_takes_the_colours_of_any_column():
    days = np.where(np.arange(120) == 7, np.nan, np.arange(120) / 7)
    table = tickets().assign(days=days, channel=["mail", "phone", "web"] * 40)
    table["sent"] = pd.date_range("2024-01-01", periods=120)
    app = opened(table.rename(columns={"queue": "label"}), colour="known")
    box = labelled(app.selectbox, "From the column")
    assert box.options == ["model_pred", "days", "channel", "sent"]
    grey, coloured = the_map(go(app, "subclasses", known=3))["data"]
    assert (grey["customdata"], coloured["marker"]["colorbar"]["title"]["text"]) == ([7], "days")
    traces = the_map(go(app, "subclasses", known=4))["data"]
    assert {trace["name"] for trace in traces} == {"mail", "phone", "web"}
    assert "sent 2024" in the_map(go(app, "subclasses", known=5))["data"][0]["hovertext"][0]


def test_numbered_columns_become_an_embedding_in_one_click():
    table = tickets(n_axes=60)
    axes = pd.DataFrame(np.stack(table.pop("vector"))).add_prefix("e")
    app = opened(table.join(axes), "data", view="best")
    assert "an embedding?" in words(app)
    sound(press(app, "Use them as an embedding"))
    assert app.session_state["visitor"].data.embedding == tuple(axes)
    assert "embedding=['e0:e59']" in app.session_state["visitor"].loading_code
    assert "an embedding?" not in words(app)


@pytest.mark.parametrize("page", ["data", "votes", "accuracy", "quality", "regions", "export"])
def test_the_other_pages_work(page):
    assert "vector[3] " not in words(opened(page=page))


def test_an_embedding_opens_on_its_groups():
    app = sound(upload(visit("data"), tickets()))
    assert settings_of(app).view == "guess"


def test_the_weak_spot_shows_its_wrong_rows_with_their_texts():
    app = opened(page="accuracy")
    assert "(invoice), against 100%" in words(app)
    shown = app.dataframe[0].value
    assert len(shown) == 20
    assert shown["text"].str.contains("invoice").all()
    assert list(shown) == ["queue", "text", "model_pred"]
