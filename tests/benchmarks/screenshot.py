"""Renew the README's picture."""

from playwright.sync_api import sync_playwright

from driving import ROOT, launch, serve, settle

if __name__ == "__main__":
    with serve() as (url, _), sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=dict(width=1280, height=720))
        page.set_default_timeout(180_000)
        page.goto(url)
        settle(page)
        page.screenshot(path=ROOT / "docs" / "subclasses.png")
