"""From an upload to a named, corrected study that opens again on a new server."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from browser.actions import click, download, drag, open_page, places, upload
from driving import serve, settle
from subsplit import open_study


def customers():
    rng = np.random.default_rng(0)
    centres = np.repeat([[0, 0], [0, 8], [8, 0], [8, 8]], 25, axis=0)
    table = pd.DataFrame(centres + rng.normal(size=(100, 2)), columns=["visits", "spend"]).round(2)
    return table.assign(id=[f"0{at}" for at in range(100)], label=["left"] * 50 + ["stayed"] * 50)


def test_a_study_is_named_corrected_saved_and_reopened_after_a_restart(visit, browser):
    page = visit("data?data=wine&view=best&k=2&folds=3")
    upload(page, customers(), "customers.csv")
    open_page(page, "subclasses")

    page.get_by_role("button", name="Name").click()
    page.get_by_role("textbox", name="Its name").fill("<b>quiet</b> *ones*")
    page.keyboard.press("Enter")
    expect(page.locator(".subclasses")).to_contain_text("<b>quiet</b> *ones*")
    page.keyboard.press("Escape")
    settle(page)

    drag(page, [(0.55, 0.08), (0.97, 0.08), (0.97, 0.22), (0.55, 0.22), (0.55, 0.09)])
    page.get_by_role("combobox", name="Move").click()
    page.keyboard.type("big spenders")
    page.keyboard.press("Enter")
    expect(page.locator(".subclasses")).to_contain_text("big spenders")
    expect(page.get_by_text("Not saved.")).to_be_visible()
    settle(page)
    before = places(page)
    page.reload()
    expect(page.locator(".subclasses")).to_contain_text("big spenders")
    expect(visit(page.url).get_by_text("made on an uploaded table")).to_be_visible()
    settle(page)
    saved = download(page, "Save study")
    expect(page.get_by_text("Not saved.")).to_have_count(0)

    with serve() as (address, _):
        again = browser.new_page(viewport=dict(width=1280, height=720))
        again.set_default_timeout(120_000)
        again.goto(f"{address}/data")
        settle(again)
        file = dict(name="customers.subsplit", mimeType="application/zip", buffer=saved)
        again.locator("input[type=file]").first.set_input_files(file)
        expect(again.locator("h1")).to_contain_text("customers.csv")
        settle(again)
        open_page(again, "subclasses")
        assert places(again) == before
        click(again, "Undo")
        expect(again.locator(".subclasses")).not_to_contain_text("big spenders")
        again.context.close()


def test_twenty_saves_on_a_busy_server_each_give_a_file(visit):
    page = visit("?data=wine&k=2&folds=2&versions=2&learner=tree&map=pca")
    page.get_by_role("button", name="Name").click()
    page.get_by_role("textbox", name="Its name").fill("full")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not saved.")).to_be_visible()
    page.keyboard.press("Escape")
    busy = visit("votes?data=wine&k=2&folds=2&versions=2&learner=tree&map=pca")
    busy.evaluate(
        "setInterval(() => [...document.querySelectorAll('button:enabled')]"
        ".find((button) => /^One (more|fewer)/.test(button.innerText))?.click(), 400)"
    )
    for _ in range(20):
        assert "full" in set(open_study(download(page, "Save study")).labels)
    expect(page.get_by_text("1 edit. Saved.")).to_be_visible()
