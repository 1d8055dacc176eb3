import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import subsplit
from subsplit.plots import report
from subsplit.study.layouts import pca_layout
from widgets import naming

NAME = "<i>sweet</i> & *red*"


@pytest.fixture(scope="module")
def study():
    wine = subsplit.load_sample("wine")
    mislabelled = wine.y.mask(wine.y.index == 7, "cultivar C")
    study = subsplit.explore(replace(wine, y=mislabelled), n_subclusters=2, folds=3)
    return study.rename("cultivar A 1", NAME)


def test_the_report_describes_each_subclass_by_its_name(study):
    page = BeautifulSoup(report.render(study, pca_layout(study)), "html.parser")
    assert page.select_one("h2").text == "In short"
    assert str(study.verdict()) in page.select_one(".summary").text
    for name, line in study.subclasses.iterrows():
        heading = next(each for each in page.select("h3") if name in each.text)
        words = heading.find_next("p").text
        assert f"{line['rows']} rows" in words and line["rule"] in words
        typical = heading.find_all_next("table")[1]
        row = int(typical.select_one("td").text.removeprefix("row "))
        assert study.labels[row - 1] == name
    assert not page.select("i")
    suspects = page.find("h2", string="Suspects").find_next("table")
    assert suspects.select_one("td").text == "8"


def test_a_study_shows_itself_in_a_notebook_without_training(study):
    fresh = subsplit.explore(study.data).rename("cultivar A 1", NAME)
    page = BeautifulSoup(fresh._repr_html_(), "html.parser")
    assert NAME in page.select("p")[1].text
    assert page.select(".plotly-graph-div")
    assert "judging" not in vars(fresh)
    assert fresh.judging and "judging" in vars(fresh)


@pytest.mark.parametrize(
    "name", ["subclass_map", "vote_map", "stability_chart", "accuracy_chart", "confusion_chart"]
)
def test_each_figure_takes_a_study(study, name):
    assert getattr(subsplit.plots, name)(study).data


def test_a_category_is_profiled_in_shares_and_offered_as_a_name():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"shop": ["web", "web", "street"] * 20, "age": rng.normal(size=60)})
    data = subsplit.read_table(table.assign(label=["buyer"] * 30 + ["other"] * 30), label="label")
    study = subsplit.explore(data, n_subclusters=1)
    study = study.assign(table.index[:30][table["shop"][:30] == "street"], "walk-ins")
    ticks = subsplit.plots.profile_chart(study, "walk-ins").layout.yaxis.ticktext
    assert "shop = street: 100% against 0%" in ticks
    assert naming.offered_name(study, 1) in ("buyer: shop is street", "buyer: shop is not web")


def test_the_manuals_notebook_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    code = re.search(r"## In a notebook.*?```python\n(.*?)```", manual, re.DOTALL)[1]
    assert len([line for line in code.splitlines() if line]) <= 10
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    [saved] = tmp_path.iterdir()
    assert {"virginica-like", "setosa"} <= set(subsplit.open_study(saved).labels)
