"""The main map, in each of its colourings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from pandas.api.types import is_numeric_dtype
from scipy.optimize import linear_sum_assignment

from state import changing, session
from state.settings import MOST_COLUMNS, Settings
from subsplit import Dataset
from subsplit.core.dates import is_date
from subsplit.core.errors import counted, quoted
from subsplit.core.kmeans import overlaps
from subsplit.core.subclasses import Version, means
from subsplit.groups.projection import Layout, with_small_groups
from subsplit.groups.split import Split
from subsplit.plots import maps
from subsplit.plots.canvas import Canvas
from subsplit.plots.chart import Chart
from subsplit.plots.groups import (
    column_groups,
    other_groups,
    pictured_groups,
    plain_groups,
    subclass_groups,
)
from subsplit.plots.style import glyph
from subsplit.study import layouts, views, weak_spots
from subsplit.study.study import Study
from subsplit.study.suspects import id_column
from widgets import answers, charts, naming, scoreboard
from widgets.controls import pick, setting, view_choice
from widgets.glossary import meanings
from widgets.text import plain
from work import mapping

HEIGHT = 505
SMALL_HEIGHT = 245
KEY_LINE = 20
PRESENTATION_HEIGHT = 470
BESIDE_HEIGHT = 360
BESIDE_WIDTH = 380
MOST_KNOWN = 100
MOST_LEVELS = 12
"""A column of more numbers than this gets a colour scale. It is about as many as hues differ."""
COLOURINGS = {
    "subclass": "By {}",
    "class": "By class",
    "loyalty": "By how much the versions agree",
    "distortion": "By where the map misleads",
    "known": "By a column",
    "mistakes": "By your model's mistakes",
}
KINDS = {"umap": "UMAP", "pca": "PCA", "features": "Two features"}


def known_columns(data: Dataset) -> dict[int, str]:
    """The columns set aside that can serve as known groups, by position from 1."""
    extra = data.extra
    most = min(MOST_KNOWN, len(extra) // 2)  # With fewer than two rows a value, it names rows.
    return {at + 1: name for at, name in enumerate(extra) if 1 < extra[name].nunique() <= most}


def colour_columns(data: Dataset) -> dict[int, str]:
    """All but ids, texts and an embedding's axes, numbered from 1, with those set aside first."""
    known = known_columns(data).values()
    numbers = data.extra.select_dtypes("number").columns.drop(id_column(data), errors="ignore")
    useful = {*known, *numbers, *data.readable}
    names = [*data.extra, *data.X][:MOST_COLUMNS]
    return {at: name for at, name in enumerate(names, 1) if name in useful}


def _colour_column(data: Dataset) -> pd.Series:
    columns = colour_columns(data)
    name = columns.get(session.settings().known, next(iter(columns.values())))
    return data.extra[name] if name in data.extra else data.X[name]


def _display(study: Study, settings: Settings) -> Settings:
    """Draw the folded controls, and return the settings as they show them."""
    colour = "subclass"
    focus = 0
    with st.popover("Display", size="small", type="primary" if settings.focus else "secondary"):
        if not settings.shows_all_versions:
            colour = _colouring(study.data)
        if study.data.has_classes:
            only = {at: f"Only {name}" for at, name in enumerate(study.data.class_titles, 1)}
            focus = pick(st.selectbox, "Show", "focus", {0: "All classes"} | only)
        kinds = KINDS | ({"umap": "Your map"} if study.data.map_columns else {})
        pick(st.segmented_control, "Kind of map", "map", kinds, help=meanings("UMAP, PCA"))
        if kinds[settings.map] not in ("PCA", "Your map"):
            _tuning(study)
    return replace(settings, focus=focus, colour=colour)


def _colouring(data: Dataset) -> str:
    columns = colour_columns(data)
    applies = {
        "class": data.has_classes,
        "loyalty": data.has_classes or session.settings().uses_k,
        "known": bool(columns),
        "mistakes": data.predictions is not None,
    }
    offered = [name for name in COLOURINGS if applies.get(name, True)]
    names = {name: COLOURINGS[name].format(data.noun) for name in offered}
    colour = pick(st.selectbox, "Colour the rows", "colour", names)
    if colour == "known":
        pick(st.selectbox, "From the column", "known", columns)
    return colour


def _tuning(study: Study) -> None:
    space = study.space()
    if session.settings().map == "features" or space.encoded.shape[1] == 2:
        features = {at + 1: str(each) for at, each in enumerate(space.encoder.features)}
        pick(st.selectbox, "Across", "x", features)
        pick(st.selectbox, "Up", "y", features)
    else:
        hint = "Few show detail; many, the overall shape."
        setting(st.slider, "Neighbours", "neighbours", help=hint)
        hint = "How tightly points may pack."
        setting(st.slider, "Minimum distance", "gap", step=0.05, help=hint)


def draw(study: Study, with_all: bool = True) -> tuple[str, bool]:
    """Draw the map under its controls. Return its colouring, and whether it has pictures."""
    settings = session.settings()
    if not with_all:
        settings = replace(settings, version=settings.shown_version + 1)
    layout = mapping.layout(study)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="toolbar"):
        view_choice(with_all)
        settings = _display(study, settings)
        if not settings.shows_all_versions:
            naming.popover(study)
    with st.container():
        _islands(study, layout)
    shown = (settings.focus == 0) | (study.space().codes == settings.focus - 1)
    has_pictures = False
    if settings.shows_all_versions:
        _all_versions(study, layout, shown)
    else:
        colouring = COLOURINGS[settings.colour].format(study.data.noun).lower()
        if settings.colour == "known":
            colouring = f"by “{_colour_column(study.data).name}”"
        title = f"{study.data.name}: {views.title(study.view)}, {colouring}"
        figure = _coloured(study, settings, layout, shown)
        has_pictures = bool(figure.layout.get("images"))
        charts.map_chart(study, figure, title)
    mapping.caption(study, layout)
    _explain_colours(study, settings.colour, layout)
    answers.notes(study.view_notes())
    return settings.colour, has_pictures


def _explain_colours(study: Study, colour: str, layout: Layout) -> None:
    if colour == "distortion":
        st.caption(
            "Large red points are drawn among rows that are not really like them. The whole map "
            f"scores {layouts.trust(study, layout).mean():.2f} for trust, where 1 is faithful."
        )
    elif colour == "loyalty":
        st.caption("Large red points are rows that the versions put with different companions.")
    elif colour == "mistakes":
        answers.note(f"Red crosses are the rows that “{study.data.predictions}” gets wrong.")
    elif colour == "known":
        name = _colour_column(study.data).name
        unseen = ", which no model sees" if name in study.data.extra else ""
        answers.note(f"Coloured by “{name}”{unseen}.")


def small(study: Study, split: Split, title: str = "the selected rows") -> None:
    """A map beside other things, where the main one is out of sight."""
    canvas = charts.canvas(study, mapping.layout(study), BESIDE_HEIGHT, BESIDE_WIDTH)
    figure = maps.group_map(canvas, subclass_groups(split), split.subclasses)
    charts.map_chart(study, figure, f"{study.data.name}: {title}", small=title)


def _islands(study: Study, layout: Layout) -> None:
    if columns := layouts.island_columns(study, layout):
        others = [name for name in study.data.cluster_on or study.data.X if name not in columns]
        leave_out = partial(changing.cluster_on, others)
        words = plain(layouts.island_warning(study, layout))
        hint = "Of the map and the clustering. It stays a feature, and Data can bring it back."
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange[:material/warning:] {words}", width=480)
            label = plain(f"Leave {quoted(columns, 2)} out")
            st.button(label, help=hint, on_click=leave_out, disabled=not others)


def _coloured(study: Study, settings: Settings, layout: Layout, shown: np.ndarray) -> Chart:
    space = study.space()
    labels = study.split().subclasses
    height = PRESENTATION_HEIGHT if settings.present else HEIGHT
    if settings.colour == "distortion":
        canvas = charts.canvas(study, layout, height)
        return maps.worry_map(canvas, layouts.trust(study, layout), "trust", shown)
    layout = with_small_groups(layout, space, labels)
    canvas = charts.canvas(study, layout, height)
    centres = None
    groups = pictured_groups(study)
    if settings.colour == "loyalty":
        versions, _ = study.versions()
        others = [each for number, each in enumerate(versions, 1) if number != study.view]
        return maps.worry_map(canvas, loyalty(labels, others)[layout.rows], "agreement", shown)
    if settings.colour == "known":
        return _by_column(study, canvas, shown)
    if settings.colour == "mistakes":
        outcomes = np.where(shown, weak_spots.mistakes(study.data), -1)
        return maps.mistakes_map(canvas, groups, np.where(shown, labels, -1), outcomes)
    if settings.colour == "class":
        labels = space.codes
        groups = plain_groups(study.data.class_titles)
    elif layout.columns:
        centres = means(space.encoded[:, list(layout.columns)], labels)
    return maps.group_map(canvas, groups, np.where(shown, labels, -1), centres=centres)


def _by_column(study: Study, canvas: Canvas, shown: np.ndarray) -> Chart:
    """Measurements and dates get a colour scale. Of many categories, the rare ones are grey."""
    data = study.data
    column = _colour_column(data)
    if is_date(column):
        column = column.dt.year + (column.dt.day_of_year - 1) / 366
    are_codes = column.dtype.kind in "iu" and column.name in known_columns(data).values()
    if is_numeric_dtype(column) and column.nunique() > MOST_LEVELS and not are_codes:
        values = column.to_numpy(dtype=float, na_value=np.nan)[canvas.frame.layout.rows]
        return maps.value_map(canvas, values, str(column.name), shown)
    if column.name in known_columns(data).values():
        labels, groups = column_groups(study, column)
        return maps.group_map(canvas, groups, np.where(shown, labels, -1))
    common = column.value_counts().index[:MOST_KNOWN]
    labels, names = pd.factorize(column.where(column.isin(common)), sort=True)
    groups = other_groups(list(names), len(data.classes))
    return maps.group_map(canvas, groups, np.where(shown, labels, -1))


def _all_versions(study: Study, layout: Layout, shown: np.ndarray) -> None:
    best = study.split()
    unedited = study.edited.original.subclasses
    groups = subclass_groups(best)
    height = PRESENTATION_HEIGHT // 2 - KEY_LINE if session.settings().present else SMALL_HEIGHT
    st.caption("Coloured rows have left the subclass that the best k-means gives them:")
    st.html(scoreboard.TABLES.key(groups, glyph))
    canvas = charts.canvas(study, layout, height)
    grid = st.grid(3, gap="xsmall")
    for number in range(1, study.setup.n_versions + 1):
        version = replace(study, view=number)
        changed = shown & changed_rows(version.edited.original.subclasses, unedited)
        title = f"<b>Version {number}</b> moves {counted(int(changed.sum()), 'row')}"
        figure = maps.changes_map(canvas, groups, best.subclasses, changed, title)
        with grid.cell():
            alt = f"The rows that change subclass in version {number}"
            charts.map_chart(study, figure, alt, small=str(number), tools=number == 1)


def loyalty(own: np.ndarray, versions: Sequence[Version]) -> np.ndarray:
    """For each row: the share of its companions in `own` that stay with it in the versions."""
    companions = np.bincount(own)[own] - 1
    shares = []
    for other in versions:
        kept = overlaps(own, other.subclasses)[own, other.subclasses] - 1
        shares.append(np.where(companions > 0, kept / np.maximum(companions, 1), 1.0))
    return np.mean(shares, axis=0) if shares else np.ones(len(own))


def changed_rows(own: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Which rows `own` puts in another subclass, once each is paired with its nearest `usual`."""
    mine, theirs = linear_sum_assignment(overlaps(own, usual), maximize=True)
    partner = np.full(own.max() + 1, -1)
    partner[mine] = theirs
    return partner[own] != usual
