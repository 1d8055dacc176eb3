"""Visiting the pages without a browser."""

import dataclasses
import time
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup
from streamlit.testing.v1 import AppTest

from state import address
from state.navigation import page_path

APP = str(Path(__file__).parents[1] / "dashboard" / "app.py")
NOISE = pd.DataFrame(np.random.default_rng(0).normal(size=(78, 3)).round(3), columns=list("abc"))


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def sound(app):
    assert not app.exception, app.exception[0].stack_trace
    assert not app.error, app.error[0].value
    return app


def visit(page="subclasses", **link):
    app = AppTest.from_file(APP, default_timeout=120)
    app.session_state["method"] = True  # Its controls are drawn only while it is unfolded.
    link = link or dict(data="sonar")  # A bare address opens on the digits, which take longer.
    app.query_params.update({name: str(value) for name, value in link.items()})
    return sound(app.switch_page(page_path(page)).run())


def settings_of(app):
    return app.session_state["visitor"].settings


def go(app, page, **changes):
    visitor = app.session_state["visitor"]
    if page != visitor.page:
        address.turn_to(visitor, page)
    visitor.settings = dataclasses.replace(visitor.settings, **changes)
    return sound(app.switch_page(page_path(page)).run())


def words(app):
    parts = [
        *app.title,
        *app.header,
        *app.markdown,
        *app.caption,
        *app.warning,
        *app.info,
        *app.error,
        *app.toast,
    ]
    return " ".join(part.value for part in parts).replace("\\", "").replace("\u2060", "")


def scoreboard(app, table="scores"):
    """The cells of a table beside the map, line by line."""
    page = BeautifulSoup("".join(each.proto.body for each in app.get("html")), "html.parser")
    lines = page.select(f"table.{table} tr:not(.total)")
    return [[" ".join(cell.text.split()) for cell in line.select("th, td")] for line in lines]


def scores(app):
    return dict(scoreboard(app)[::2])


def press(app, label):
    return next(button for button in app.button if button.label.startswith(label)).click().run()


def upload(app, table, name="mine.csv"):
    content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
    app.switch_page(page_path("data")).run()
    return app.file_uploader[0].set_value([(name, content, "text/csv")]).run()


def labelled(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))
