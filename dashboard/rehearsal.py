"""`subsplit warm-up` runs this: it visits the pages that a class opens, and saves their results."""

import logging
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from streamlit.testing.v1 import AppTest
from tqdm import tqdm

from lessons import files
from state.navigation import HOME, page_path
from state.settings import OPENING, Settings
from subsplit.study.fields import MOST_K
from subsplit.tables.samples import sample_titles
from work import disk, waiting

MAIN_PAGES = (HOME, "votes", "accuracy", "quality")
Scene = tuple[str, Settings]


def scenes() -> Iterator[Scene]:
    """The lessons' steps, each sample as the opening page shows it, and the opening's every k."""
    for name, lesson in files.shipped().items():
        for number, step in enumerate(lesson.steps, 1):
            yield step.page, replace(step.settings, lesson=name, step=number)
    first_ks = (OPENING.k, Settings.k)  # Other data keeps a common k, and resets unequal ones.
    samples = product(sample_titles(), first_ks)
    clicks = [Settings(data=name, k=k, view=OPENING.view) for name, k in samples]
    clicks += [replace(OPENING, k=ks) for ks in product(range(1, MOST_K + 1), repeat=2)]
    for settings in [OPENING, *clicks]:
        for page in MAIN_PAGES:
            yield page, settings


def rehearse(wanted: list[Scene]) -> None:
    waiting.JOBS.saves = True
    waiting.LONG = math.inf  # Nobody is there to press Start.
    for page, settings in tqdm(wanted, unit="page", leave=False, disable=None):
        app = AppTest.from_file(Path(__file__).with_name("app.py"), default_timeout=3600)
        app.query_params.update(settings.to_link())
        app.switch_page(page_path(page)).run()
        if failures := [*app.exception, *app.error]:
            raise SystemExit(f"subsplit: the page “{page}” failed. {failures[0].value}")


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # Streamlit warns of every page that runs without a server.
    try:
        disk.prepare()
    except OSError as error:
        raise SystemExit(f"subsplit: {error}. Set SUBSPLIT_CACHE to a writable folder.") from None
    rehearse(list(scenes()))
