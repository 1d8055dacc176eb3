"""One frozen object for all the controls, and its spelling in a link.

A field's name, its default and its spelling in a link are promises: old links must keep working.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from state import served
from subsplit.core.c50.estimator import TRIALS
from subsplit.core.limits import LIMITS
from subsplit.groups.projection import ROOMY_DISTANCE
from subsplit.study import views
from subsplit.study.fields import choice, number, setting, several_k, specs, spell, switch
from subsplit.study.setup import MOST_VERSIONS, Setup
from subsplit.tables.samples import sample_titles
from subsplit.tables.shapes import SHAPES

UPLOAD = "upload"
"""The value of `data` for a visitor's own table, which no link can carry."""
COLOURINGS = ("subclass", "class", "loyalty", "distortion", "known", "mistakes")
DETAILS = ["profile", "features", "known", "tree", "suspects", "models"]
DETAILS += ["stability", "found", "silhouette", "gap", "flow", "sweep", "failures"]
PAPER_REPEATS = ("1", "3", "10")
ALWAYS_IN_LINKS = ("data", "k", "seed")

UNTOUCHED: dict[str, Any] = dict(
    classes="", aside=(), on=(), label="classes", outcome="", rate_of=""
)
"""The settings by which the Data page changes a sample, at their defaults."""
LONGEST_LINE = 500
MOST_COLUMNS = 5000
LAST_POSITION = 30
STAGE_NAMES = re.compile(r"classes|start|round-[1-9]|settled|version-[1-9]|vote")


def parse_stage(text: str) -> str | int:
    """Read a stage's name, or its position.

    >>> parse_stage("version-2"), parse_stage("30")
    ('version-2', 30)
    """
    if STAGE_NAMES.fullmatch(text):
        return text
    if not 1 <= int(text) <= LAST_POSITION:
        raise ValueError(text)
    return int(text)


def _one_line(text: str) -> str:
    if len(text) > LONGEST_LINE or not text.isprintable():
        raise ValueError(text)
    return text


def _data_name(text: str) -> str:
    if text not in (*sample_titles(), UPLOAD) and not served.is_served(text):
        raise ValueError(text)
    return _one_line(text)


def _positions(text: str) -> tuple[int, ...]:
    positions = tuple(map(int, text.split("-")))
    if min(positions) < 1:
        raise ValueError(text)
    return positions


@dataclass(frozen=True)
class Settings(Setup):
    """A `Setup`, with the data that it applies to and how the results are shown."""

    # The data
    data: str = setting("sonar", parse=_data_name)
    table: str = setting("", parse=_one_line)
    """Which of the browser's own tables, by `Desk.id_of`."""
    shape: str = choice("lumps", SHAPES)
    size: int = number(300, 50, 1000)
    noise: float = number(0.3, 0.05, 1.0)
    classes: str = setting("", parse=_one_line)
    """A sample's classes, each by its new name or empty if left out, as a line of CSV."""
    aside: tuple[int, ...] = setting((), parse=_positions)
    """The features of a sample that are set aside."""
    on: tuple[int, ...] = setting((), parse=_positions)
    """The features of a sample to cluster and map on."""
    label: str = choice("classes", ("classes", "none", "clustering"))
    """What a sample's label is used as."""
    outcome: str = setting("", parse=_one_line)
    rate_of: str = setting("", parse=_one_line)
    """A sample's column that is the outcome, and its value whose rate is shown."""
    # The view. Positions count from 1, and 0 means none or all.
    same: bool = switch(False)
    apart: tuple[int, ...] = several_k((), LIMITS["classes"])
    """Each class's own k, while `same` gives all of them one."""
    own_k: tuple[int, ...] = setting((), parse=_positions)
    """The classes that do not follow the common slider, even while it stands at their k."""
    repeat: int = number(1, 1, 10)
    map: str = choice("umap", ("umap", "pca", "features"))
    neighbours: int = number(15, 2, 100)
    gap: float = number(0.1, 0.0, 0.9)
    x: int = number(1, 1, 5000)
    y: int = number(2, 1, 5000)
    view: str = choice("version", ("version", *views.TITLES))
    version: int = number(1, 0, MOST_VERSIONS)
    focus: int = number(0, 0, 100)
    colour: str = choice("subclass", COLOURINGS)
    known: int = number(1, 1, MOST_COLUMNS)
    one: str = setting("", parse=_one_line)
    other: str = setting("", parse=_one_line)
    """The two clusterings side by side: a view, or "column-2". By default, `view` and `known`."""
    detail: str = choice("", DETAILS)
    subclass: int = number(1, 1, 5000)
    counted: int = number(0, 0, MOST_VERSIONS)
    row: int = number(0, 0, 1_000_000)
    voter: int = number(0, 0, MOST_VERSIONS)
    """The version whose tree Votes shows, or 0 for the one in view."""
    tree: int = number(1, 1, TRIALS)
    of_class: int = number(0, 0, 100)
    """The class that Quality looks into, or 0 for the one in `focus`."""
    inside: int = number(1, 1, 100)
    """The region that Regions looks into."""
    listed: str = setting("", parse=_one_line)
    """The lesson whose steps Lessons lists."""
    stage: str | int = setting(1, parse=parse_stage)
    paper_repeats: str = choice("10", PAPER_REPEATS)
    present: bool = switch(False)
    # The lesson in progress
    lesson: str = setting("", parse=str)
    step: int = number(1, 1, 50)
    mystery: bool = switch(False)
    """Withholds the data's name, where that would answer a step's question."""

    @property
    def setup(self) -> Setup:
        return Setup(**{name: getattr(self, name) for name in specs(Setup)})

    @property
    def shown_version(self) -> int:
        """The version that single-version views show, from 0."""
        return self.version - 1 if 0 < self.version <= self.n_versions else 0

    @property
    def shown_view(self) -> str | int:
        """The value of `Study.view`."""
        return self.shown_version + 1 if self.view == "version" else self.view

    @property
    def uses_k(self) -> bool:
        """Whether the subclasses in view depend on k."""
        return self.view in ("version", views.BEST)

    @property
    def shows_all_versions(self) -> bool:
        return self.view == "version" and self.version == 0

    @property
    def shown_repeat(self) -> int:
        return self.repeat - 1 if self.repeat <= self.repeats else 0

    def on_playground(self) -> Self:
        """Where `data` is no shape, `shape` names it."""
        shape = self.data if self.data in SHAPES else self.shape
        return replace(self, data=shape, shape=Settings.shape, table="", **UNTOUCHED)

    def to_link(self) -> dict[str, str]:
        """Spell out the data, k and seed, and whatever else differs from its default."""
        link = dict.fromkeys(ALWAYS_IN_LINKS, "")
        for name, spec in SPECS.items():
            value = getattr(self, name)
            if name in link or value != spec.default:
                link[name] = spell(value)
        return link

    @classmethod
    def from_link(cls, link: Mapping[str, str]) -> tuple[Self, list[str]]:
        """Return the settings, and the parts of the link that could not be used."""
        values = {}
        unusable = []
        for name, text in link.items():
            try:
                values[name] = SPECS[name].parse(text)
            except (KeyError, ValueError):
                unusable.append(f"{name}={text}"[:40])
        return cls(**values), unusable


SPECS = specs(Settings)
FOR_PIXELS: dict[str, Any] = dict(scale=False, gap=ROOMY_DISTANCE)
"""Pixels share one unit, so they are not standardised."""
OPENING = Settings(data="digits", k=(5,), view=views.BEST, **FOR_PIXELS)
"""The scene of a bare address, where the idea can be seen."""
_FIVE = dict(versions=5, mix=(), clusterer="kmeans")
PRESETS: dict[str, dict[str, Any]] = {
    "Paper, k = 3": dict(_FIVE, k=(3,), scale=False, learner="boosted", vote="weighted"),
    "Paper, k = 5": dict(_FIVE, k=(5,), scale=False, learner="boosted", vote="weighted"),
    "Recommended": dict(
        _FIVE, mix=(1, 1, 2, 3, 4), scale=True, learner="trio", vote="soft", version=5
    ),
}
