"""Mistakes that let a lesson run, but not as its author meant."""

import re
from collections.abc import Iterator

from lessons.files import GROUPS, KEYS, SCORES, VOTES, Lesson, Step
from state.navigation import TITLES
from subsplit.core.errors import quoted
from subsplit.tables.shapes import SHAPES

FACTS_OF_PAGE = {
    "subclasses": {"rows"} | SCORES | GROUPS,
    "votes": {"rows"} | SCORES | VOTES,
    "accuracy": {"rows"} | SCORES,
    "playground": {"rows"} | SCORES,
    "quality": {"rows"} | GROUPS,
    "export": {"rows"} | SCORES,
    "data": {"rows"},
    "regions": {"rows"},
}


def mistakes(lesson: Lesson) -> list[str]:
    return [
        f"Step {number}: {mistake}"
        for number, step in enumerate(lesson.steps, 1)
        for mistake in (*_in_scene(step), *_in_words(step))
    ]


def _in_scene(step: Step) -> Iterator[str]:
    if strays := [part for part in step.query.split("&") if part and "=" not in part]:
        yield f"{quoted(strays)} is left out of the scene. Write a query, as in data=wine&k=2."
    for part in step.fitted[1]:
        if part.startswith("k="):
            classes = quoted(step.data.classes)
            yield f"“{part}” needs one number, or one for each of {classes}. The default stands in."
        else:
            yield f"“{part}” does not exist in this scene. The default stands in."
    data = step.link.get("data")
    names_a_shape = data in SHAPES or "shape" in step.link
    if step.page == "playground" and data and not names_a_shape:
        yield f"the Playground cannot show “{data}”. Its shapes are {quoted(SHAPES, 20)}."


def _in_words(step: Step) -> Iterator[str]:
    if step.other_keys:
        yield f"{quoted(step.other_keys)} is left out. A step has {quoted(KEYS)}."
    for words in (step.say, step.ask):
        without_dollars = words.template.replace("$$", "")
        if broken := re.search(r"\$\{(?![A-Za-z_]\w*\})\S{0,20}", without_dollars):
            yield f"“{broken[0]}” is no figure. Write ${{accuracy}}, or $$ for a dollar sign."
    if absent := sorted(step.facts - FACTS_OF_PAGE.get(step.page, set())):
        figures = quoted([f"${fact}" for fact in absent])
        yield f"the page {TITLES[step.page]} does not have {figures}, so nobody can see it there."
