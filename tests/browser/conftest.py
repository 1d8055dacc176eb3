import os

import pytest
from playwright.sync_api import expect, sync_playwright

from driving import CHROMIUM, failures, launch, serve, settle

expect.set_options(timeout=60_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark this folder's tests. They go first and to one process, so that they share a server."""
    ours = [item for item in items if item.path.parent.name == "browser"]
    for item in ours:
        item.add_marker(pytest.mark.browser)
        item.add_marker(pytest.mark.xdist_group("browser"))
    items.sort(key=lambda item: item not in ours)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("SUBSPLIT_NEED_BROWSER") else pytest.skip
        stop("The browser tests need `chromium` on the PATH.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Open an address as a new visitor. Afterwards, no page may have failed or left the server."""
    pages, outside, thrown = [], [], []

    def guard(route):
        if route.request.url.startswith((server[0], "file:")):
            route.continue_()
        else:
            outside.append(route.request.url)
            route.abort()

    def open_page(address="", size=(1280, 720), **options):
        page = browser.new_page(viewport=dict(width=size[0], height=size[1]), **options)
        page.set_default_timeout(120_000)
        page.route("**/*", guard)
        page.on("pageerror", lambda error: thrown.append(str(error)))
        pages.append(page)
        page.goto(address if "://" in address else f"{server[0]}/{address}")
        if not address.startswith("file:"):
            settle(page)
        return page

    yield open_page
    errors = [text for page in pages for text in failures(page)]
    for page in pages:
        page.context.close()
    assert (errors, outside, thrown) == ([], [], [])
