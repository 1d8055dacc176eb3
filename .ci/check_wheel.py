"""Run from an empty folder with the wheel installed: the command serves every page and sample."""

import json
import subprocess
from pathlib import Path

from playwright.sync_api import sync_playwright

import subsplit
from driving import free_port, launch, settle, wait_for

assert "site-packages" in subsplit.__file__, subsplit.__file__
subprocess.run(["subsplit", "report", "wine", "--output", "report.html"], check=True)
assert "cultivar A" in Path("report.html").read_text(encoding="utf-8")

port = free_port()
server = subprocess.Popen(["subsplit", "--port", str(port), "--no-browser"])
try:
    wait_for(port, server)
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.set_default_timeout(180_000)
        others = "votes accuracy data playground lessons paper quality regions export"
        for name in ["", *others.split(), "?neighbours=20"]:
            page.goto(f"http://localhost:{port}/{name}")
            settle(page)  # It fails on an exception or an error message.
            assert page.locator("h1").count() == 1, name
        page.get_by_text("UMAP map. Near points").wait_for()
        page.goto(f"http://localhost:{port}/lessons")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the homework notebook").click()
        assert download.value.suggested_filename == "homework.ipynb"
        assert json.loads(download.value.path().read_bytes())["cells"]
finally:
    server.kill()
print("The wheel works.")
