"""Checking a clustering, in a real browser."""

import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from browser.actions import chart, click, download, places, upload


def test_a_link_to_check_opens_its_scene_on_quality(visit):
    page = visit("check?data=xor&noise=0.15&k=6&view=best&label=none")
    expect(page.locator("h1")).to_contain_text("to make 4 clusters")
    expect(chart(page, 0).locator(".annotation")).to_have_count(6)
    expect(page.get_by_role("link", name="Quality")).to_be_visible()
    expect(page.get_by_role("link", name="Votes")).to_have_count(0)


def test_from_an_upload_to_a_corrected_column(visit):
    groups = np.repeat([0, 1, 2], 50)
    points = np.random.default_rng(0).normal(size=(150, 3)) + 9 * np.eye(3)[groups]
    table = pd.DataFrame(points.round(3), columns=list("abc"))
    table["segment"] = np.where(groups > 0, "C", np.where(table["b"] > 0, "B", "A"))
    page = visit("data?data=xor&map=pca")
    upload(page, table)
    click(page, "as your clustering")
    expect(page.locator("h1")).to_contain_text("clusters")
    expect(page.get_by_text("“A” and “B” are one group cut in 2.")).to_be_in_viewport()

    click(page, "Merge")
    click(page, "Split")
    expect(page.locator("h1")).to_contain_text("The 3 clusters are separate groups.")
    corrected = pd.read_csv(io.BytesIO(download(page, "Download the rows"))).iloc[:, -1]
    assert pd.factorize(corrected)[0].tolist() == groups.tolist()
    assert len({name for _, _, name in places(page).values()}) == 3
    click(page, "Undo")
    expect(page.get_by_role("button", name="Split")).to_be_visible()
