"""What leaves the dashboard agrees with its screens."""

import contextlib
import io
import json
from pathlib import Path

import pandas as pd
import pytest

from state.desk import restamped
from subsplit import Dataset, explore
from subsplit.cli import main
from subsplit.study import layouts
from subsplit.study.study import Study
from subsplit.study.verdicts import points
from visiting import NOISE, go, labelled, press, sound, upload, visit, words
from widgets import tables

TABLE = NOISE.assign(label=["x", "y"] * 39)


def with_a_text_index(path):
    X = NOISE.set_axis(range(3), axis=1).set_axis([f"r{row}" for row in range(78)])
    explore(Dataset(X, pd.Series([0, 1] * 39, X.index)), n_subclusters=2, folds=2).save(path)


FILES = {
    "mine.csv": lambda path: TABLE.to_csv(path, sep=";", decimal=",", index=False),
    "mine.xlsx": lambda path: TABLE.to_excel(path, index=False),
    "mine.subsplit": with_a_text_index,
}


@pytest.mark.parametrize(
    ("source", "is_changed"),
    [
        *((name, True) for name in ("sample", "shape", "uci", *FILES)),
        ("mine.subsplit", False),
    ],
)
def test_the_script_runs_for_every_kind_of_source(source, is_changed, uci, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(layouts, "can_umap", lambda study: False)
    app = visit("data", data="moons" if source == "shape" else "haberman", folds=2, map="pca")
    if source == "uci":
        app.text_input(key="uci name").set_value("toy")
        press(app, "Fetch")
    elif source in FILES:
        FILES[source](source)
        upload(app, Path(source).read_bytes(), source)
    visitor = app.session_state["visitor"]
    if is_changed:
        first = visitor.data.X.columns[0]
        sound(labelled(app.multiselect, "Cluster and map on").set_value([first]).run())
        assert visitor.data.cluster_on == (first,)
    shown = Study(
        visitor.data, visitor.settings.setup, visitor.settings.shown_view, kept=visitor.kept
    )
    shown = shown.assign(shown.labels.index[visitor.data.y == visitor.data.classes[0]][:2], "odd")
    visitor.desk.kept[visitor.table_id] = restamped(shown.kept, "", visitor.data.digest)
    ran = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(go(app, "export").code[0].value, ran)
    assert ran["study"].labels.tolist() == shown.labels.tolist()


def differences_on_the_page(monkeypatch, **link):
    shown = {}
    monkeypatch.setattr(tables, "text_table", lambda table, alt: shown.setdefault(alt, table))
    app = visit("accuracy", data="haberman", folds=3, detail="models", **link)
    return app, shown["The differences"]


def assert_agree(lines, page):
    schemes = lines[lines["role"] == "scheme"]
    assert len(schemes) == len(page) == 4
    for line, (title, row) in zip(schemes.itertuples(), page.iterrows(), strict=True):
        assert title.startswith(line.model) and row["against"].startswith(line.against)
        assert row["gain (95% interval)"].startswith(f"{points(line.gain)} ({points(line.low)} ")


def test_the_comparison_file_has_the_pages_rivals(monkeypatch):
    app, page = differences_on_the_page(monkeypatch)
    files = {}
    monkeypatch.setattr(tables, "download", lambda _, name, make, *n: files.update({name: make()}))
    go(app, "export")
    assert_agree(files["comparison.csv"], page)
    assert files["comparison.csv"]["against"].nunique() == 2


@pytest.mark.parametrize(("against", "metric"), [("like", "accuracy"), ("trees", "balanced")])
def test_the_command_agrees_with_the_page(against, metric, monkeypatch, capsys):
    _, page = differences_on_the_page(monkeypatch, against=against, metric=metric)
    command = ["compare", "haberman", "--folds", "3", "--against", against, "--metric", metric]
    assert main([*command, "--json"]) == 0
    assert_agree(pd.DataFrame(json.loads(capsys.readouterr().out)["models"]), page)
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert all(gain in printed for gain in page["gain (95% interval)"])


def test_new_rows_close_when_the_training_table_changes():
    app = visit("export", data="haberman", folds=2)
    new = app.session_state["visitor"].data.X.head(3).to_csv(index=False).encode()
    app.file_uploader[0].set_value(("new.csv", new, "text/csv")).run()
    assert len(sound(app).dataframe[0].value) == 3
    assert "new.csv" not in words(go(app, "export", data="moons"))
    assert app.session_state["visitor"].desk.new_rows is None
