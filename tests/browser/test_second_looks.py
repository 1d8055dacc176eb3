"""Suspects and the visitor's own model, in a real browser."""

import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from browser.actions import choose, click, download, open_page, upload
from driving import settle


def test_from_an_upload_to_a_wrong_label_and_a_weak_spot(visit):
    rng, clumps = np.random.default_rng(0), np.repeat([0, 1, 2, 3], [60, 20, 40, 40])
    table = pd.DataFrame(rng.normal(size=(160, 2)) + 10 * clumps[:, None], columns=["size", "age"])
    table.insert(0, "id", [f"pet-{number}" for number in range(1, 161)])
    table["said"] = np.where(clumps == 0, "CAT", "DOG")
    table["label"] = np.where(clumps < 2, "cat", "dog")
    table.loc[130, "label"] = "cat"
    page = visit("data?data=sonar&k=3&folds=2&versions=2&map=pca&view=best&detail=suspects")
    upload(page, table)
    page.get_by_text("Roles and types").click()
    settle(page)
    choose(page, "Your model's predictions", "said")

    open_page(page, "accuracy")
    expect(page.locator("h1").first).to_contain_text("Your model is right on 0% of “cat")

    open_page(page, "subclasses")
    suspects = pd.read_csv(io.BytesIO(download(page, "Download the suspects")))
    assert suspects.loc[0, ["row", "id", "voted"]].tolist() == [131, "pet-131", "dog"]
    listed = page.get_by_test_id("stDataFrame").filter(has=page.locator("th", has_text="reason"))
    listed.click(position=dict(x=16, y=52))
    settle(page)
    expect(page.get_by_text("1 row selected")).to_be_visible()
    expect(page.get_by_text("then its nearest rows")).to_contain_text("Row 131")
    click(page, "Clear selection")
    expect(listed.locator("tr[aria-selected=true]")).to_have_count(0)
    expect(page.get_by_text("Tick a suspect")).to_be_visible()
