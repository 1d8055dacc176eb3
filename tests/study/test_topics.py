"""A study of texts with their vectors."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from subsplit import DataError, SubclassClassifier, explore, open_study, plots, read_table
from subsplit.groups.projection import StoredMap
from subsplit.plots import report
from subsplit.study import layouts
from subsplit.study.new_rows import classify
from subsplit.tables.formats.files import open_table
from topics import WORDS, tickets


def study_of(table, **settings):
    study = explore(read_table(table), folds=3, **settings)
    return replace(study, stored_map=StoredMap(layouts.pca_layout(study), scale=True))


def test_it_opens_on_the_topics_and_names_them():
    study = study_of(tickets())
    assert adjusted_rand_score(np.arange(120) % 4, study.labels) == 1
    assert study.describe()["keywords"][study.labels[:4]].tolist() == WORDS
    assert set(study.labels) == {"billing 1", "billing 2", "shipping 1", "shipping 2"}
    assert study_of(tickets(), n_subclusters=3).labels.nunique() == 6


def test_describing_grows_no_trees(monkeypatch, tmp_path):
    study = study_of(tickets())
    with monkeypatch.context() as patch:
        patch.setattr(SubclassClassifier, "fit", lambda *_: pytest.fail("It trained."))
        described = study.describe()
        study.merge(["billing 1", "billing 2"]).save(tmp_path / "t.subsplit")
        assert "invoice" in study._repr_html_()
        assert study.weak_spots["keywords"].iloc[0] == "invoice"
    assert study.subclasses.drop(columns="accuracy").equals(described)
    assert study.judging.model.embedding == study.data.embedding


def test_rules_and_profiles_use_only_the_readable_columns():
    bare = study_of(tickets())
    assert set(bare.describe()["rule"]) == {""}
    with pytest.raises(DataError, match="no feature to chart"):
        plots.profile_chart(bare, "billing 1")
    priced = study_of(tickets().assign(price=np.arange(120) % 2 * 1000 + np.arange(120) / 7))
    assert priced.describe()["rule"].str.fullmatch(r"price [>≤] [\d.]+").all()
    assert priced.profile(0).effects["feature"].tolist() == ["price"]


def test_a_shared_runner_keeps_texts_apart():
    first = study_of(tickets())
    first.describe()
    others = ["aardvark", "badger", "coyote", "dingo"]
    second = replace(first, data=read_table(tickets(others)))
    assert second.data.digest == first.data.digest
    assert sorted(second.describe()["keywords"]) == others


def test_it_saves_and_reopens(tmp_path):
    study = study_of(tickets())
    study.save(tmp_path / "t.subsplit")
    opened = open_study(tmp_path / "t.subsplit")
    assert (opened.data.digest, opened.data.embedding) == (study.data.digest, study.data.embedding)
    assert opened.describe().equals(study.describe())


def test_new_rows_are_placed_by_angle_and_keep_their_vectors():
    study = study_of(tickets())
    new = tickets()[["text", "vector"]].head(8)
    new["vector"] = [50 * vector / np.linalg.norm(vector) for vector in new["vector"]]
    table = classify(study, open_table(new)).table()
    assert table["subclass name"].tolist() == study.labels[:8].tolist()
    assert table["vector"][0] == str(new["vector"][0].tolist())


def test_the_report_has_keywords_and_texts_as_text():
    study = study_of(tickets(["<script>alert</script>", *WORDS[1:]]))
    page = report.render(study, study.stored_map.layout)
    assert "Keywords: <strong>invoice</strong>" in page
    assert "my &lt;script&gt;alert" in page
    assert "<script>alert" not in page
    assert "vector[" not in page


def test_the_manuals_example_prints_what_it_shows(capsys):
    page = (Path(__file__).parents[2] / "docs" / "texts.md").read_text(encoding="utf-8")
    code, shown = re.findall(r"```\w+\n(.*?)```", page.partition("## An example")[2], re.DOTALL)
    exec(code, {})
    assert sorted(capsys.readouterr().out.split()) == sorted(shown.split())
