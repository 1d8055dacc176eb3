"""Reading a lesson's TOML file, and checking it. docs/teaching.md gives the format."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import parse_qsl

from state import address, served
from state.navigation import HOME, NEED_CLASSES, OTHER_ADDRESSES, TITLES, page_at
from state.samples import built_in
from state.settings import UPLOAD, Settings
from subsplit.core.errors import DataError, quoted
from subsplit.tables.shapes import SHAPES

FOLDER = Path(__file__).parent
OWN = "own"
"""The name, in a link, of the lesson that a visitor uploaded."""
MOST_BYTES = 100_000
MOST_STEPS = 50
STEPS = re.compile(rb"^\s*(\[+\s*steps?\s*\]|steps?\s*=)", re.MULTILINE | re.IGNORECASE)
"""What marks a TOML file as meant for a lesson, though it may have mistakes."""
TOP_KEYS = ("title", "step")
KEYS = ("say", "ask", "page", "scene")
CONTROLS = ("k", "versions", "vote", "learner", "seed", "view")
SCORES = {"accuracy", "plain", "boosted", "alone", "majority", "verdict"}
VOTES = {"one_version", "split_rows", "split_right", "unanimous_right"}
GROUPS = {"evidence", "weakest", "found"}
FACTS = SCORES | VOTES | GROUPS | {"rows"}
FACTS_OF_PAGE = {
    "subclasses": SCORES | GROUPS,
    "votes": SCORES | VOTES,
    "accuracy": SCORES,
    "playground": SCORES,
    "quality": GROUPS,
    "export": SCORES,
}
"""Beside these, every page that shows a table has its rows."""


@dataclass(frozen=True)
class Step:
    say: Template
    ask: Template
    page: str
    scene: str
    """A query, or a pasted address."""
    other_keys: tuple[str, ...] = ()
    controls: tuple[str, ...] | None = None
    """The only ones that Presentation shows. With None, it offers them all."""
    hold_answer: bool = False
    """Whether Quality waits for **Show the answer**."""

    @property
    def facts(self) -> set[str]:
        return {*self.say.get_identifiers(), *self.ask.get_identifiers()}

    @property
    def query(self) -> str:
        return self.scene.rpartition("?")[2]

    @property
    def pasted_page(self) -> str | None:
        start = self.scene.rpartition("?")[0]
        name = page_at(start.rpartition("/")[2])
        return (name if name in TITLES else HOME) if start else None

    @cached_property
    def fitted(self) -> tuple[Settings, list[str]]:
        """The settings, and the parts of the scene that cannot be used, as an address is read."""
        parts = "&".join(part for part in self.query.split("&") if "=" in part)
        settings, unusable = address.read(parse_qsl(parts, keep_blank_values=True), self.page)
        if settings.data.startswith(served.UCI):
            return settings, unusable  # A link to this step must not wait for the network.
        with suppress(DataError):  # The step says so itself, if its file is not on this server.
            settings, absent = address.fit_to_data(settings, built_in(settings))
            unusable += absent
        return settings, unusable

    @property
    def settings(self) -> Settings:
        return self.fitted[0]

    @property
    def has_classes(self) -> bool:
        if not self.settings.data.startswith(served.UCI):
            with suppress(DataError):
                return built_in(self.settings).has_classes
        return self.settings.label == "classes"


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: list[Step]
    source: bytes
    other_keys: tuple[str, ...]


def parse(source: bytes) -> Lesson:
    """Refuse a lesson that cannot run. `mistakes` names what is wrong in one that can."""
    if len(source) > MOST_BYTES:
        raise DataError(f"A lesson may have at most {MOST_BYTES:,} bytes.")
    try:
        content = tomllib.loads(source.decode("utf-8-sig"))
    except ValueError as error:
        raise DataError(f"The lesson is not TOML saved as UTF-8: {error}.") from error
    title = content.get("title")
    steps = content.get("step")
    if not isinstance(title, str):
        raise DataError('A lesson starts with its title, as in title = "Is wine lumpy?".')
    if steps is None and "steps" in content:
        raise DataError("The lesson has [[steps]]. Start each step with [[step]], without the s.")
    if not isinstance(steps, list) or not 0 < len(steps) <= MOST_STEPS:
        raise DataError(f"A lesson needs from 1 to {MOST_STEPS} [[step]] sections.")
    steps = [_step(number, step) for number, step in enumerate(steps, 1)]
    return Lesson(title, steps, source, tuple(key for key in content if key not in TOP_KEYS))


def _step(number: int, written: Any) -> Step:
    if not isinstance(written, dict):
        raise DataError(f"Step {number} must be a [[step]] section.")
    written = {"ask": ""} | written
    if missing := [key for key in KEYS if not isinstance(written.get(key), str)]:
        raise DataError(f"Step {number} needs text for {quoted(missing)}.")
    controls = written.pop("controls", None)
    is_known = isinstance(controls, list) and all(name in CONTROLS for name in controls)
    if controls is not None and not is_known:
        raise DataError(f"Step {number}'s controls must be a list from {quoted(CONTROLS, 20)}.")
    hold_answer = written.pop("hold_answer", False)
    if not isinstance(hold_answer, bool):
        raise DataError(f"Step {number}'s hold_answer must be true or false, without quotes.")
    step = Step(
        Template(written["say"]),
        Template(written["ask"]),
        OTHER_ADDRESSES.get(written["page"], written["page"]),
        written["scene"],
        tuple(key for key in written if key not in KEYS),
        None if controls is None else tuple(dict.fromkeys(controls)),
        hold_answer,
    )
    settings, unusable = Settings.from_link(dict(parse_qsl(step.query)))
    if unusable or (settings.data == UPLOAD and step.page != "playground"):
        raise DataError(f"Step {number}'s scene cannot use {quoted(unusable or ['data=upload'])}.")
    if step.page not in TITLES:
        raise DataError(f"Step {number}'s page must be one of {quoted(TITLES, 20)}.")
    if unknown := sorted(step.facts - FACTS):
        known = quoted(sorted(FACTS), 20)
        raise DataError(f"Step {number} asks for {quoted(unknown)}. The figures are {known}.")
    return step


@cache
def shipped() -> dict[str, Lesson]:
    """The lessons that come with subsplit, by their names in a link."""
    lessons = {}
    for file in sorted(FOLDER.glob("*.toml")):
        try:
            lessons[file.stem.lstrip("0123456789-") or file.stem] = parse(file.read_bytes())
        except DataError as error:
            raise DataError(f"{file.name}: {error}") from error
    return lessons


def in_folder() -> dict[str, Lesson | DataError]:
    """The lessons in the server's folder, or why they cannot run, by their names in a link."""
    found: dict[str, Lesson | DataError] = {}
    for name, path in served.listing().items():
        if name.lower().endswith(".toml"):
            try:
                with path.open("rb") as file:
                    source = file.read(MOST_BYTES + 1)
                if STEPS.search(source.replace(b"\0", b"")):  # UTF-16 too, to be told so.
                    found[served.FILE + name] = parse(source)
            except DataError as error:
                found[served.FILE + name] = error
            except OSError as error:  # Its own words would give the folder's path away.
                found[served.FILE + name] = DataError(f"It cannot be read: {error.strerror}.")
    return found


def mistakes(lesson: Lesson) -> list[str]:
    """What lets a lesson run, but not as its author meant."""
    found = [f"“{key}” is left out. A lesson has {quoted(TOP_KEYS)}." for key in lesson.other_keys]
    for number, step in enumerate(lesson.steps, 1):
        found += [f"Step {number}: {each}" for each in (*_in_scene(step), *_in_words(step))]
    return found


def _in_scene(step: Step) -> Iterator[str]:
    if strays := [part for part in step.query.split("&") if part and "=" not in part]:
        yield f"{quoted(strays)} is left out of the scene. Write a query, as in data=wine&k=2."
    pairs = parse_qsl(step.query, keep_blank_values=True)
    for part in step.fitted[1]:
        name, _, text = part.partition("=")
        if sum(other == name for other, _ in pairs) > 1:
            yield f"“{name}” is given twice, and only the last one counts."
        elif name == "data" and step.page == "playground":
            if step.pasted_page != "playground":  # Some of its addresses name other pages' data.
                shapes = quoted(SHAPES, 20)
                yield f"the Playground cannot show “{text}”. Its shapes are {shapes}."
        elif name == "k":
            classes = quoted(built_in(step.settings).classes)
            yield f"“{part}” needs one number, or one for each of {classes}. The default stands in."
        else:
            yield f"“{part}” does not exist in this scene. The default stands in."
    if step.pasted_page not in (None, step.page):
        yield f"its address is that of “{step.pasted_page}”, but its page is “{step.page}”."
    if step.hold_answer and step.page != "quality":
        yield "only the page Quality can hold back its answer."
    if step.page == "lessons":
        yield "the page Lessons shows no step, so the lesson would end there."
    if step.page in NEED_CLASSES and not step.has_classes:
        yield f"the page {TITLES[step.page]} needs classes, and this scene has no label."


def _in_words(step: Step) -> Iterator[str]:
    if step.other_keys:
        keys = quoted([*KEYS, "controls", "hold_answer"], 20)
        yield f"{quoted(step.other_keys)} is left out. A step has {keys}."
    for words in (step.say, step.ask):
        without_dollars = words.template.replace("$$", "")
        if broken := re.search(r"\$\{(?![A-Za-z_]\w*\})\S{0,20}", without_dollars):
            yield f"“{broken[0]}” is no figure. Write ${{accuracy}}, or $$ for a dollar sign."
    rows = set() if step.page in ("paper", "lessons") else {"rows"}
    if absent := sorted(step.facts - rows - FACTS_OF_PAGE.get(step.page, set())):
        figures = quoted([f"${fact}" for fact in absent])
        yield f"the page {TITLES[step.page]} does not have {figures}, so nobody can see it there."
    elif (scores := sorted(step.facts & (SCORES | VOTES))) and not step.has_classes:
        figures = quoted([f"${fact}" for fact in scores])
        yield f"this scene has no label, so there is no {figures}."
