"""Where a study's rows are drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from subsplit.core.encoding import Space
from subsplit.core.errors import counted, quoted
from subsplit.groups import projection
from subsplit.groups.projection import MIN_DISTANCE, NEIGHBOURS, Layout, StoredMap
from subsplit.study.base import BaseStudy
from subsplit.study.tasks import task
from subsplit.tables.dataset import positions_in

_rows_to_draw = task("Choosing rows to draw")(projection.rows_to_draw)
_shipped_umap = task()(projection.shipped_umap)
_row_trust = task("Checking the map")(projection.row_trust)
_false_islands = task("Checking the map")(projection.false_islands)


@task()
def on_rows(function: Callable[..., Any], space: Space, rows: np.ndarray, *args: Any) -> Any:
    return function(space.points[rows], *args)


def drawn_rows(study: BaseStudy) -> np.ndarray:
    return study.runner.get(_rows_to_draw(study.space()))


def _stored(study: BaseStudy, kind: str | None = None) -> StoredMap | None:
    """The map that the study was saved with, if it still applies, and is of that kind."""
    stored = study.stored_map
    if stored and stored.scale == study.setup.scale and kind in (None, stored.layout.kind):
        return stored
    return None


def map_to_store(study: BaseStudy) -> StoredMap:
    return _stored(study) or StoredMap(best_layout(study), study.setup.scale)


def feature_layout(study: BaseStudy, x: int, y: int) -> Layout:
    return projection.feature_layout(study.space(), drawn_rows(study), x, y)


def given_layout(study: BaseStudy) -> Layout:
    """The user's own map. A row without a position is not drawn."""
    across, up = study.data.map_columns
    given = positions_in(study.data.extra[[across, up]])
    rows = np.flatnonzero(np.isfinite(given).all(axis=1))
    if len(rows) > projection.MAP_ROWS:
        rows = np.intersect1d(rows, drawn_rows(study))
    return Layout(rows, given[rows], "given", (str(across), str(up)), given=given)


def pca_layout(study: BaseStudy) -> Layout:
    if stored := _stored(study, "PCA"):
        return stored.layout
    rows = drawn_rows(study)
    return Layout(rows, study.runner.get(on_rows(projection.pca, study.space(), rows)), "PCA")


def shipped_layout(study: BaseStudy, neighbours: int, min_distance: float) -> Layout | None:
    """A UMAP that needs no waiting: the one of a saved study, or of a sample."""
    stored = _stored(study, "UMAP")
    if stored and (stored.neighbours, stored.min_distance) == (neighbours, min_distance):
        return stored.layout
    job = _shipped_umap(study.data.digest, study.setup.scale, neighbours, min_distance)
    xy = study.runner.get(job)
    if xy is None:
        return None
    rows = drawn_rows(study)
    return Layout(rows, xy[rows], "UMAP")


def can_umap(study: BaseStudy) -> bool:
    return study.runner.get(on_rows(projection.can_umap, study.space(), drawn_rows(study)))


def best_layout(study: BaseStudy) -> Layout:
    """The user's map, or else UMAP, waiting for it here. The dashboard has a worker for it."""
    if study.data.map_columns:
        return given_layout(study)
    if stored := _stored(study):
        return stored.layout
    if shipped := shipped_layout(study, NEIGHBOURS, MIN_DISTANCE):
        return shipped
    if not can_umap(study):
        return pca_layout(study)
    rows = drawn_rows(study)
    xy = study.runner.get(on_rows(projection.umap, study.space(), rows, NEIGHBOURS, MIN_DISTANCE))
    return Layout(rows, xy, "UMAP")


def trust(study: BaseStudy, layout: Layout) -> np.ndarray:
    return study.runner.get(_row_trust(study.space(), layout))


def island_columns(study: BaseStudy, layout: Layout) -> list[str]:
    return study.runner.get(_false_islands(study.space(), layout)).columns


def island_warning(study: BaseStudy, layout: Layout) -> str:
    """Empty unless a column of a few values breaks the map up."""
    islands = study.runner.get(_false_islands(study.space(), layout))
    if not islands.columns:
        return ""
    if islands.has_others:
        return (
            f"This map sets {counted(islands.n_apart, 'row')} apart by {quoted(islands.columns)} "
            "alone. That does not explain any other island."
        )
    return (
        f"The islands on this map come from {quoted(islands.columns)}. The other features hardly "
        "change from one value to the next, so the islands are no sign of groups."
    )
