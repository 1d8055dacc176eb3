"""Beside the map: whether splitting helps, and a line for each subclass."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import streamlit as st

from state import session
from subsplit.core.comparison import Comparison
from subsplit.core.errors import plural
from subsplit.plots.groups import Group
from subsplit.plots.style import glyph
from subsplit.study import summary, views
from subsplit.study.study import Study
from subsplit.study.verdicts import capital, share
from widgets import answers
from widgets.text import plain

TEMPLATE = Path(__file__).with_name("scoreboard.html.jinja")
TABLES: Any = jinja2.Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True).module
MOST_BESIDE_THE_MAP = 20
"""A list of more lines than this goes in columns, under the map."""


class PartialScores:
    """The folds that every entry has finished, so that all are scored on the same rows."""

    def __init__(self, result: Comparison, n_done: int) -> None:
        folds = result.folds
        run_of = folds.fold_of + folds.n_folds * np.arange(len(folds.fold_of))[:, None]
        self._result = result
        self._voted = run_of < n_done
        self._progress = f"{n_done} of {len(folds.runs)} folds"

    def right(self, name: str) -> np.ndarray:
        return self._result.right(name)[None, self._voted]

    def score(self, name: str) -> float:
        return self.right(name).mean()

    def __str__(self) -> str:
        return f"Partial: {self._progress} so far, with {self._voted.sum():,} rows."


def _score_lines(study: Study, result: Comparison | PartialScores) -> list[dict[str, Any]]:
    """The chosen scheme first, then the models without subclasses."""
    models = study.judging.models
    labels = {models.chosen.name: "With subclasses"}
    if not _is_voted_on(study):
        labels[models.chosen.name] = f"With {views.CLUSTERER_NAMES[study.setup.clusterer]}"
    for entry in (models.same_learner, models.boosted, models.plain):
        labels.setdefault(entry.name, capital(entry.name))
    lines = []
    for name, label in labels.items():
        if isinstance(result, Comparison) and study.setup.metric == "balanced":
            accuracy = result.score(name, "balanced")
            wrong = f"{1 - accuracy:.1%}"
        else:
            accuracy = result.score(name)
            wrong = f"{(~result.right(name)).sum(axis=1).mean():,.0f}"  # In the average repeat.
        lines.append(dict(label=label, accuracy=accuracy, error=1 - accuracy, wrong=wrong))
    return lines


def _is_voted_on(study: Study) -> bool:
    """Whether the subclasses in view are of the kind that the judged model makes."""
    is_best = study.view == views.BEST and study.setup.clusterer == "kmeans"
    return is_best or isinstance(study.view, int)


def draw_scores(study: Study) -> None:
    """Fill in the held-out scores. This waits for the cross-validation."""

    def draw(result: Comparison | PartialScores, sentence: str, hint: str | None = None) -> None:
        with st.container(gap="xsmall"):
            st.html(TABLES.scores(_score_lines(study, result)))
            st.markdown(sentence, help=hint)

    def draw_partial(hits: Any) -> None:
        so_far = PartialScores(*hits)
        draw(so_far, f"{answers.WAITING} {so_far}")

    is_balanced = study.setup.metric == "balanced"  # Partial results count only the rows wrong.
    with st.empty():
        result = study.judging.compare(show=None if is_balanced else draw_partial)
        verdict = answers.does_splitting_help(study)
        icon = answers.ICONS[verdict.tone]
        draw(result, f"{icon} {plain(verdict.headline)}", plain(verdict.detail))
    if is_balanced:
        st.caption("Balanced accuracy: each class counts equally.")
    if not _is_voted_on(study):
        st.caption(f"These scores are the versions', and not those of “{views.title(study.view)}”.")
    answers.cautions(study)


def fit_beside_the_map(groups: Sequence[Group]) -> bool:
    return sum(2 if group.keywords else 1 for group in groups) <= MOST_BESIDE_THE_MAP


def draw_sizes(
    study: Study, groups: Sequence[Group], marked: bool, accuracy: np.ndarray | None = None
) -> None:
    """`marked` says that the map uses these groups' marks. `accuracy` may come later."""
    split = study.split()
    worst = None if accuracy is None else summary.worst(accuracy)
    classes: dict[str, list[dict[str, Any]]] = {title: [] for title in study.data.class_titles}
    for at, (group, size) in enumerate(zip(groups, split.sizes, strict=True)):
        right = "…" if accuracy is None else share(accuracy[at])
        right = right if study.data.has_classes else ""
        line = dict(group=group, size=size, right=right, is_worst=at == worst)
        classes[study.data.class_titles[split.parents[at]]].append(line)
    title = f"The {plural(study.data.noun)}"
    if session.settings().shows_all_versions:
        title = views.title(study.view)
    in_columns = not fit_beside_the_map(groups)
    st.html(TABLES.subclasses(title, classes, glyph if marked else None, in_columns))
