"""Beside the map: whether splitting helps, and a line for each subclass."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import streamlit as st

from subsplit.core.comparison import Comparison
from subsplit.core.folds import Folds
from subsplit.plots.groups import Group
from subsplit.plots.style import glyph
from subsplit.study import summary
from subsplit.study.study import Study
from subsplit.study.verdicts import capital, share
from widgets import answers
from widgets.text import plain

TEMPLATE = Path(__file__).with_name("scoreboard.html.jinja")
TABLES: Any = jinja2.Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True).module
MOST_UNSCROLLED = 12
SCROLLED_HEIGHT = 300


class PartialScores:
    """The folds that every entry has finished, so that all are scored on the same rows."""

    def __init__(self, so_far: tuple[Comparison, int], folds: Folds) -> None:
        result, self.n_done = so_far
        self.n_folds = len(folds.runs)
        run_of = folds.fold_of + folds.n_folds * np.arange(len(folds.fold_of))[:, None]
        voted = run_of < self.n_done
        self.n_rows = int(voted.sum())
        self.wrong = {name: int((~result.right(name))[voted].sum()) for name in result.entries}

    def score(self, name: str) -> float:
        return 1 - self.wrong[name] / self.n_rows

    def __str__(self) -> str:
        return f"Partial: {self.n_done} of {self.n_folds} folds so far, with {self.n_rows:,} rows."


def score_lines(study: Study, result: Comparison | PartialScores) -> list[dict[str, Any]]:
    """The chosen scheme first, then the models without subclasses. `wrong` is a repeat's mean."""
    models = study.judging.models
    labels = {models.chosen.name: "With subclasses"}
    for entry in (models.same_learner, models.boosted, models.plain):
        labels.setdefault(entry.name, capital(entry.name))
    lines = []
    for name, label in labels.items():
        if isinstance(result, PartialScores):
            accuracy = result.score(name)
            wrong = result.wrong[name]
        else:
            accuracy = result.score(name, study.setup.metric)
            wrong = round((~result.right(name)).sum(axis=1).mean())
        lines.append(dict(label=label, accuracy=accuracy, wrong=wrong))
    return lines


def draw_scores(study: Study) -> None:
    """Fill in the held-out scores. This waits for the cross-validation."""

    def draw(result: Comparison | PartialScores, sentence: str, hint: str | None = None) -> None:
        with st.container(gap="xsmall"):
            st.html(TABLES.scores(score_lines(study, result)))
            st.markdown(sentence, help=hint)

    def draw_partial(hits: Any) -> None:
        so_far = PartialScores(hits, study.judging.folds)
        draw(so_far, f"{answers.WAITING} {so_far}")

    is_balanced = study.setup.metric == "balanced"  # Partial results count only the rows wrong.
    with st.empty():
        result = study.judging.compare(show=None if is_balanced else draw_partial)
        verdict = study.verdict()
        icon = answers.ICONS[verdict.tone]
        draw(result, f"{icon} {plain(verdict.headline)}", plain(verdict.detail))
    if is_balanced:
        st.caption("Balanced accuracy: each class counts equally.")
    answers.cautions(study)


def draw_sizes(study: Study, groups: Sequence[Group], accuracy: np.ndarray | None = None) -> None:
    """Without an accuracy yet, that column waits."""
    shares = ["…"] * len(groups)
    worst = None
    order = list(range(len(groups)))
    scrolls = len(groups) > MOST_UNSCROLLED
    if accuracy is not None:
        shares = [share(each) for each in accuracy]
        worst = summary.worst(accuracy)
        if scrolls:  # The worst must stay in sight.
            order = np.argsort(accuracy, kind="stable").tolist()
    sizes = study.split().sizes
    lines = [(groups[at], sizes[at], shares[at], at == worst) for at in order]
    with st.container(height=SCROLLED_HEIGHT if scrolls else "content", border=False):
        st.html(TABLES.subclasses(lines, glyph))
