"""Finding rows that were made by SMOTE (Chawla and others, 2002), or by one of its variants.

Each lies on the line between two rows, which measured rows in several dimensions do not. The
constants were set on imbalanced-learn's output, and against the tables in docs/method.md.
"""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import gen_batches

FEW_VALUES = 20
"""Beside finer columns, one with no more values may hold codes, which SMOTE-NC only copies."""
LEAST_COLUMNS = 3
MOST_COLUMNS = 100
FINEST_STEP = 1e-3
"""In standard deviations. It allows for a file that keeps only a few digits."""
ROUNDING = 0.7
"""Rounding, or cutting to whole numbers, moves a row by at most about so many steps a column."""
CLEARLY = 2
"""A row is clearly off a line, or apart from a row, at this many times the rounding."""
FLAT = 0.1
"""Rows lie on a surface if they spread this little in a third direction, against the first."""
CORNER = 0.7
"""The cosine below which two lines meet at a corner: 45°."""
PROBES = 100
LEAST_MADE = 5
MANY_ROWS = 5_000
NEAR, FAR = 5, 32
"""One end of a row's line is sought among its `NEAR` nearest rows, and the other among `FAR`."""


def synthetic_rows(X: pd.DataFrame | np.ndarray, y: pd.Series | np.ndarray) -> np.ndarray:
    """Mark the rows that were made from two others."""
    numbers = pd.DataFrame(X, copy=False).select_dtypes("number")
    codes = pd.factorize(y)[0]
    is_made = np.zeros(len(codes), dtype=bool)
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(len(codes))
    for code in np.unique(codes):
        own = shuffled[codes[shuffled] == code]
        columns, steps = _fine_columns(_floats(numbers.iloc[own[: 10 * PROBES]]))
        if len(columns) < LEAST_COLUMNS:
            continue
        strangers = shuffled[codes[shuffled] != code][:MANY_ROWS]
        values = _floats(numbers.iloc[:, columns].iloc[np.r_[own, strangers]])
        lines = _Lines(values, steps, len(own))
        n_on, n_beside = lines.probe(lines.own)
        # By chance, more rows lie beside a line than on it, and as many do once they are shuffled.
        if n_on >= max(LEAST_MADE, n_beside):
            by_chance, _ = _Lines(rng.permuted(values, axis=0), steps, len(own)).probe(lines.own)
            if n_on > 2 * by_chance:
                is_made[own] = _made_in_class(lines)
    return is_made


def synthetic_note(is_made: np.ndarray) -> str:
    share = f"{is_made.sum():,} of {len(is_made):,} rows"
    return f"{share} lie on the line between two others, as oversampling by SMOTE makes them."


def _floats(numbers: pd.DataFrame) -> np.ndarray:
    return numbers.to_numpy(np.float64, na_value=0)


def _fine_columns(sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns with many values and the widest spread, and the step that each is rounded to."""
    gaps = np.diff(np.sort(sample, axis=0), axis=0)
    n_gaps = (gaps > 0).sum(axis=0)
    spreads = sample.std(axis=0)
    enough = np.clip(n_gaps.max(initial=0) / 2, FEW_VALUES / 2, FEW_VALUES)
    fine = np.flatnonzero(n_gaps >= enough)
    columns = fine[np.argsort(-spreads[fine])][:MOST_COLUMNS]
    gaps = gaps[:, columns]
    steps = gaps.min(axis=0, where=gaps > 0, initial=np.inf)
    return columns, np.maximum(steps, FINEST_STEP * spreads[columns])


class _Lines:
    """One class's rows, followed by others', toward which Borderline-SMOTE also draws lines."""

    def __init__(self, values: np.ndarray, steps: np.ndarray, n_own: int) -> None:
        values = values - values[0]
        self.step = 1 / (ROUNDING * np.sqrt(len(steps)))
        self.points = values / steps * self.step
        self.views = values, values / values.std(axis=0)  # SMOTE may have seen either.
        self.own = np.arange(n_own)

    def probe(self, rows: np.ndarray) -> tuple[int, int]:
        """Among a few rows, count those on a line, and those just beside one."""
        line = self.nearest(rows[:PROBES], self.own)
        off = line["off"][line["apart"] > CLEARLY]
        return int((off <= 1).sum()), int(off.between(1, CLEARLY).sum())

    def nearest(self, rows: np.ndarray, kept: np.ndarray, quick: bool = False) -> pd.DataFrame:
        """For each row, the line between two kept rows that passes closest.

        It gives the line's `near` and `far` end, how far the row is `off` it and how far `apart`
        from the near end. A distance of 1 is what rounding explains.
        """
        pools = kept, np.r_[kept, len(self.own) : len(self.points)]
        searches = list(product(self.views, pools))[: 1 if quick else None]
        found = [_neighbours(view, pool, rows) for view, pool in searches]
        near = np.hstack([each[:, :NEAR] for each in found])
        far = np.hstack(found)
        parts = gen_batches(len(rows), PROBES)
        lines = np.hstack([self._closest(rows[part], near[part], far[part]) for part in parts])
        line = pd.DataFrame(lines.T, rows, ["near", "far", "off", "apart"])
        return line.astype({"near": int, "far": int})

    def _closest(self, rows: np.ndarray, near: np.ndarray, far: np.ndarray) -> np.ndarray:
        u = self.points[near] - self.points[rows, None]
        v = self.points[far] - self.points[rows, None]
        uu = (u * u).sum(axis=2)[:, :, None]
        vv = (v * v).sum(axis=2)[:, None, :]
        uv = u @ v.transpose(0, 2, 1)
        heights = np.full(uv.shape, np.inf)  # Squared, of the triangle with the row at its tip.
        np.divide(uu * vv - uv**2, uu + vv - 2 * uv, out=heights, where=(uv < 0) & (uu <= vv))
        at = np.arange(len(rows))
        first, second = np.divmod(heights.reshape(len(rows), -1).argmin(axis=1), far.shape[1])
        distances = np.sqrt(np.abs([heights[at, first, second], uu[at, first, 0]]))
        return np.vstack([near[at, first], far[at, second], distances])


def _neighbours(view: np.ndarray, pool: np.ndarray, rows: np.ndarray) -> np.ndarray:
    algorithm = "kd_tree" if len(rows) > MANY_ROWS else "brute"  # Rows on lines suit a tree.
    search = NearestNeighbors(n_neighbors=min(FAR, len(pool)), algorithm=algorithm).fit(view[pool])
    return pool[search.kneighbors(view[rows], return_distance=False)]


def _made_in_class(lines: _Lines) -> np.ndarray:
    """Take away the rows that lie between others, and see if the rest are what SMOTE began with."""
    kept = lines.own[~pd.DataFrame(lines.points[lines.own]).duplicated()]
    for quick in (True, False):
        while True:
            line = lines.nearest(kept, kept, quick)
            on = line[line["off"] <= 1]
            if on.empty:
                break
            # Of two close rows, each may seem to lie beyond the other. The straighter goes first.
            bend = (on["off"] / on["apart"]).rank(method="first")
            goes = bend < bend.reindex(on["near"], fill_value=np.inf).to_numpy()
            kept = np.setdiff1d(kept, on.index[goes])
    is_made = ~np.isin(lines.own, kept)
    return is_made & (_is_a_cloud(lines, kept) and _is_a_web(lines, lines.own[is_made], kept))


def _is_a_cloud(lines: _Lines, kept: np.ndarray) -> bool:
    """Measured rows fall on lines too, where they crowd a surface: height, weight and BMI do."""
    probes = kept[:PROBES]
    if len(kept) < LEAST_MADE or sum(lines.probe(probes)) > len(probes) / 2:
        return False
    scaled = lines.views[1]
    around = scaled[_neighbours(scaled, kept, probes)[:, : 2 * NEAR]] - scaled[probes, None]
    extents = np.linalg.svd(around, compute_uv=False)
    return bool(np.median(extents[:, 2] / extents[:, 0]) > FLAT)


def _is_a_web(lines: _Lines, made: np.ndarray, kept: np.ndarray) -> bool:
    """SMOTE's lines cross several columns, and meet at corners.

    That tells them from a smooth curve, and from the parallel lines of people's yearly rows.
    """
    line = lines.nearest(made[: 10 * PROBES], kept).query(f"apart > {CLEARLY}")
    spans = lines.points[line["far"]] - lines.points[line["near"]]
    is_drawn = (line["off"] <= 1) & ((np.abs(spans) > lines.step).sum(axis=1) >= LEAST_COLUMNS)
    ends = line.loc[is_drawn, ["near", "far"]].to_numpy()
    directions = spans[is_drawn] / lines.points.std(axis=0)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    meeting = (directions[(ends == end).any(axis=1)] for end in np.unique(ends))
    is_corner = [np.abs(each @ each.T).min() < CORNER for each in meeting]
    return is_drawn.mean() > 0.5 and sum(is_corner) >= max(LEAST_MADE, len(is_corner) / 10)
