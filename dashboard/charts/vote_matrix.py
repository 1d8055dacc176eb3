"""Each version's held-out vote, row by row."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from subsplit.plots import style
from subsplit.plots.chart import LEGEND_BELOW, Chart, Trace, scatter, tiles
from subsplit.plots.palette import hue, ink
from subsplit.plots.style import FAINT, GREY, downwards, named_axis, safe, steps
from subsplit.study.study import Study
from subsplit.study.tallies import UNDECIDED, Count

# Heights in pixels
HEADINGS = 30
ROW = 28
KEY_LINE = 24
SHORT_NAME = 12
"""Two names of up to so many letters share a line of the key."""


def rows_that_fit(height: int) -> int:
    """The rows of a vote matrix of about this height, with a key of one line."""
    return (height - HEADINGS - KEY_LINE) // ROW


def vote_matrix(study: Study, count: Count, shown: np.ndarray, picked: int) -> Chart:
    """A line for each row shown: each version's vote, the outcome and the truth.

    `shown` and `picked` count among the judged rows. A click returns a position in the table.
    """
    n_versions = study.setup.n_versions
    rows = study.judging.rows[shown]
    cells = np.full((len(shown), n_versions + 2), UNDECIDED)
    cells[:, : count.choices.shape[1]] = count.choices[shown]
    cells[:, -2] = count.winners[shown]
    cells[:, -1] = study.judging.folds.codes[shown]

    marks = class_marks(list(map(str, study.data.classes)))
    titles = study.data.class_titles
    colours = steps([FAINT, *map(hue, range(len(titles)))])
    in_view = np.unique(cells[cells != UNDECIDED]).tolist()
    key = []
    for code in in_view:
        name = f"<b>{safe(marks[code])}</b>  {style.wrapped(titles[code])}"
        swatch = dict(color=hue(code), symbol="square", size=12)
        key.append(scatter([None], [None], name=name, marker=swatch))
    key_height = KEY_LINE * sum(len(style.lines_of(titles[code])) for code in in_view)
    if max(len(titles[code]) for code in in_view) <= SHORT_NAME:
        key_height = KEY_LINE * math.ceil(len(in_view) / 2)

    names = [f"row {number}" for number in study.data.row_numbers.iloc[rows]]
    yaxis = downwards(names)
    for line in np.flatnonzero(shown == picked):
        yaxis["ticktext"][line] = f"<b>▶ {names[line]}</b>"
    columns = [*map(str, range(1, n_versions + 1)), "vote", "true"]
    xaxis = named_axis(columns, side="top", range=[-0.5, len(columns) - 0.5])
    votes = tiles(cells - UNDECIDED, hoverinfo="skip", **colours)
    return Chart.of(
        [votes, _letters(cells, rows, marks, titles), *key],
        HEADINGS + ROW * len(shown) + key_height,
        xaxis=xaxis,
        yaxis=yaxis,
        shapes=[style.guide(n_versions - 0.5, color=GREY, width=3)],
        dragmode="pan",
        showlegend=True,
        legend=LEGEND_BELOW | dict(maxheight=2 * key_height),
    )


def _letters(cells: np.ndarray, rows: np.ndarray, marks: list[str], titles: list[str]) -> Trace:
    """A heat map's tiles cannot be selected, so these points take the click."""
    lines, columns = np.indices(cells.shape).reshape(2, -1)
    codes = cells.ravel()
    return scatter(
        columns,
        lines,
        "markers+text",
        text=["" if code == UNDECIDED else safe(marks[code]) for code in codes],
        textfont=dict(color=[ink(hue(code)) for code in codes], weight=600),
        marker=dict(size=20, color="rgba(0,0,0,0)"),
        customdata=rows[lines].tolist(),
        hovertext=["undecided" if code == UNDECIDED else safe(titles[code]) for code in codes],
        hoverinfo="text",
        unselected=dict(marker=dict(opacity=1)),
        showlegend=False,
    )


def class_marks(classes: Sequence[str]) -> list[str]:
    """The first letter or two of each name if they tell the classes apart, or else A, B, C...

    >>> class_marks(["mine", "rock"]), class_marks(["grape", "grapefruit"])
    (['m', 'r'], ['A', 'B'])
    """
    for length in (1, 2):
        starts = [name[:length] for name in classes]
        if len(set(starts)) == len(classes):
            return starts
    pairs = [first + second for first in ascii_uppercase for second in ascii_uppercase]
    return [*ascii_uppercase, *pairs][: len(classes)]
