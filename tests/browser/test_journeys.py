"""What people do, in a real browser."""

import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.actions import (
    chart,
    choose,
    click,
    click_mark,
    download,
    drag,
    open_page,
    places,
    point_at,
    unfold_method,
    upload,
)
from driving import settle, umap_workers
from state.navigation import TITLES
from subsplit import load_sample


def test_the_main_job(visit):
    page = visit("?data=sonar&view=best")
    choose(page, "Data set", "Ionosphere")
    before = places(page)
    page.get_by_role("slider", name=re.compile("bad")).press("ArrowRight")
    expect(page.locator("h1")).to_contain_text("Ionosphere: 2 classes, split into 7 subclasses")
    settle(page)
    expect(page.get_by_text("UMAP map.")).to_be_visible()
    expect(chart(page).locator(".annotation")).to_have_count(7)
    assert len(before) == 351
    assert [place[:2] for place in places(page).values()] == [
        place[:2] for place in before.values()
    ]
    box = chart(page).bounding_box()
    assert box["y"] + box["height"] <= 720
    accuracy = page.locator(".scores b").first.inner_text()

    open_page(page, "votes")
    click(page, "Play")
    expect(page.get_by_text("5 of 5 votes:")).to_be_visible()
    for plot, mark in ((0, ".point"), (1, ".point >> nth=30"), (0, ".trace:nth-child(2) .point")):
        if plot == 1:
            row = chart(page, 1).locator(".ytick text").nth(4).text_content().split()[-1]
        point_at(page, chart(page, plot).locator(f".scatterlayer {mark}").first)
        click_mark(page, chart(page, plot).locator(f".scatterlayer {mark}").first)
        if plot == 0:
            point_at(page, chart(page).locator(".scatterlayer .trace:last-child .point"))
            row = re.search(r"row (\d+)", chart(page).locator(".hoverlayer").text_content())[1]
        expect(page.get_by_role("heading", name=f"Row {row} is")).to_be_attached()
        assert f"row={row}" in page.url
    expect(page.get_by_text("The boosted tree said")).to_be_visible()

    open_page(page, "accuracy")
    expect(page.get_by_text(f"Boosted, weighted vote: {accuracy} against")).to_be_visible()
    for baseline in ("plain tree", "boosted tree"):
        expect(chart(page)).to_contain_text(baseline)


def test_a_lasso_survives_a_new_version_and_a_new_page(visit):
    page = visit("?data=sonar")
    drag(page, [(0.02, 0.12), (0.6, 0.12), (0.6, 0.5), (0.02, 0.5), (0.02, 0.14)])
    heading = page.get_by_role("heading", name="rows selected")
    selected = heading.inner_text()
    assert 10 < int(selected.split()[0]) < 200
    click(page, "2", role="radio")
    assert "version=2" in page.url
    expect(heading).to_have_text(selected)
    open_page(page, "regions")
    expect(heading).to_have_text(selected)
    click(page, "Clear selection")
    expect(heading).to_have_count(0)


def test_a_click_on_the_heat_map_applies_its_k(visit):
    page = visit("quality?data=xor&size=100&folds=3&learner=tree&detail=sweep")
    heat_map = page.get_by_role("figure", name="Accuracy for each k")
    click_mark(page, heat_map.locator(".scatterlayer .point").nth(1))
    assert "k=1-2" in page.url


def test_a_link_gives_the_same_picture_and_numbers(visit):
    page = visit("?data=sonar")
    choose(page, "Data set", "WDBC")
    unfold_method(page)
    click(page, "Paper, k = 5")
    page.get_by_role("slider", name=re.compile("benign")).press("ArrowLeft")
    click(page, "3", role="radio")
    other = visit(page.url)
    assert "k=4-5" in other.url
    assert places(other) == places(page)
    assert other.get_by_test_id("stMain").inner_text() == page.get_by_test_id("stMain").inner_text()
    open_page(page, "accuracy")
    assert visit(page.url).locator("h1").inner_text() == page.locator("h1").inner_text()


def test_the_back_button_undoes_a_setting(visit):
    page = visit("?data=sonar")
    unfold_method(page)
    click(page, "Paper, k = 5")
    expect(page.locator("h1")).to_contain_text("10 subclasses")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("6 subclasses")
    page.go_forward()
    expect(page.locator("h1")).to_contain_text("10 subclasses")


def test_a_whole_lesson(visit):
    page = visit("lessons")
    click(page, "Start", role="link")
    for step in range(1, 5):
        expect(page.get_by_text(f"{step}/4", exact=True)).to_be_visible()
        if step == 2:
            page.get_by_role("button", name="Play").click()
            page.wait_for_url("**stage=vote*")
        if step < 4:
            click(page, "Next", role="link")
    click(page, "End")
    expect(page.locator("h1")).to_contain_text("Digits, odd or even")
    assert "lesson=" not in page.url


def test_each_download(visit, tmp_path):
    page, wine = visit("export?data=wine&k=2"), load_sample("wine")
    rows = pd.read_csv(io.BytesIO(download(page, "Every row")))
    assert rows[list(wine.X)].equals(wine.X)
    assert rows["row"].tolist() == list(range(1, 179))
    assert rows[["subclass in version 5", "held-out vote 5", "map x (UMAP)"]].notna().all().all()
    table = pd.read_csv(io.BytesIO(download(page, "Comparison")), index_col="model")
    accuracy = table.loc["boosted, weighted vote", "accuracy"]
    assert accuracy == pytest.approx((rows["held-out class"] == rows["cultivar"]).mean())

    (tmp_path / "run.py").write_bytes(download(page, "Download the script"))
    assert f"weighted vote: {accuracy:.1%}" in subprocess.check_output(
        [sys.executable, tmp_path / "run.py"], text=True
    )
    (tmp_path / "report.html").write_bytes(download(page, "Report"))
    report = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect(report.locator(".js-plotly-plot")).to_have_count(7)
    expect(
        report.get_by_text(f"Boosted, weighted vote: {accuracy:.1%} against").first
    ).to_be_visible()

    upload(page, wine.X.iloc[[0, 177], ::-1])
    answers = pd.read_csv(io.BytesIO(download(page, "Download the predictions")))
    assert answers["predicted class"].tolist() == ["cultivar A", "cultivar C"]


NAMES = ["**b** <i>x</i> %{x}", "![a](http://127.0.0.1:9/a) :smile: $1$ a->b &amp; :red[r]"]
COLUMN = '<img src=x> `c` %{y} "q" \\n _u_'


def test_names_appear_as_typed(visit, tmp_path):
    def shown(locator):
        return " ".join(locator.all_text_contents()).replace("\u2060", "")

    values = np.random.default_rng(0).normal(size=(3, 80)).round(2) + np.resize([0, 3], 80)
    page = visit("data?map=pca&learner=tree")
    upload(
        page,
        pd.DataFrame(
            {COLUMN: values[0], "b": values[1] % 1, "c": values[2] % 1, "class": NAMES * 40}
        ),
        "*f*.csv",
    )
    assert "*f*.csv: 80 rows" in shown(page.locator("h1"))
    open_page(page, "subclasses")
    for name in NAMES:
        assert f"Subclasses in {name}" in shown(page.get_by_test_id("stSidebar"))
        assert name in shown(page.locator(".subclasses"))
        labels = shown(chart(page).locator(".annotation-text, .legendtext"))
        assert name.replace(" ", "") in labels.replace(" ", "")  # Long names are wrapped.
    point_at(page, chart(page).locator(".scatterlayer .point").first)
    tooltip = shown(chart(page).locator(".hoverlayer"))
    assert COLUMN in tooltip and any(f"class: {name}" in tooltip for name in NAMES)
    click(page, "Inside a version", role="radio")
    expect(page.get_by_test_id("stGraphVizChart")).to_contain_text(COLUMN)
    for name in ("votes", "accuracy", "quality", "regions"):
        open_page(page, name)
        text = shown(page.get_by_test_id("stMain")).replace(" ", "")
        assert [each for each in NAMES if each.replace(" ", "") not in text] == [], name
        expect(
            page.locator('[data-testid="stMain"] :is(img, i, a[href^="http"], .katex)')
        ).to_have_count(0)
    open_page(page, "export")
    (tmp_path / "report.html").write_bytes(download(page, "Report"))
    report = visit((tmp_path / "report.html").as_uri())
    assert all(
        name in shown(report.locator("h3")) and name in shown(report.locator("td"))
        for name in NAMES
    )


def test_umap_replaces_the_pca_view_by_itself_even_if_its_worker_is_killed(visit, server):
    page = visit("?neighbours=40")
    expect(page.get_by_text("UMAP map. Near points")).to_be_visible(timeout=600_000)
    [worker] = umap_workers(server[1])
    worker.suspend()  # So that it is certain to be part-way when it dies.
    page = visit("?neighbours=41")
    expect(page.get_by_text("PCA view")).to_be_visible()
    worker.kill()
    expect(page.get_by_text("has been restarted")).to_be_visible()
    expect(page.get_by_text("UMAP map. Near points")).to_be_visible(timeout=600_000)


def test_a_long_run_finishes_by_itself(visit):
    page = visit("paper")
    click(page, "1 × 10 folds", role="radio")
    click(page, "Start")
    expect(page.locator("h1")).to_contain_text("In a single repeat", timeout=300_000)


@pytest.mark.parametrize("name", TITLES)
def test_every_page_fits_a_phone_in_the_dark(visit, name):
    page = visit(
        "" if name == "subclasses" else f"{name}?data=iris&folds=2",
        size=(390, 844),
        color_scheme="dark",
    )
    expect(page.locator("h1")).to_be_in_viewport()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
