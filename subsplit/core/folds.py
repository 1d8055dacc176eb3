"""Dealing rows into folds."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from subsplit.core.encoding import (
    Encoder,
    Table,
    as_table,
    encode_labels,
    principal_components,
    require_two_classes,
)
from subsplit.core.errors import DataError, counted, quoted, require_whole
from subsplit.core.sampling import deal_cases, deal_folds, draw_seed

ENOUGH_FOLDS = 5
"""With fewer held-out scores than this, their spread says almost nothing."""


@dataclass(frozen=True)
class Folds:
    """Rows dealt into stratified folds. Models that share one of these are paired."""

    X: Table
    classes: np.ndarray
    codes: np.ndarray
    fold_of: np.ndarray
    """Repeats × rows: the fold that holds each row out."""
    seed: int
    notes: tuple[str, ...]
    groups: np.ndarray | None = None
    """Each row's case. The rows of one case share a fold."""
    names: tuple[str, ...] = ()
    """The columns' names, which `X` loses when it is all numbers."""
    rows: np.ndarray | None = None
    """From `compare`, which may leave rows out: each dealt row's position in the given table."""

    @classmethod
    def deal(
        cls,
        X: Any,
        y: Any,
        folds: int = 10,
        repeats: int = 1,
        random_state: Any = 0,
        *,
        cases: Any = None,
    ) -> Self:
        require_whole("folds", folds, 2)
        require_whole("repeats", repeats, 1)
        table = as_table(X)
        classes, codes = encode_labels(table, y)
        require_two_classes(classes)
        names = Encoder.learn(table).names  # It refuses bad columns. Each fold learns its own.
        is_plain = isinstance(table, pd.DataFrame) and all(map(is_numeric_dtype, table.dtypes))
        if is_plain and not principal_components(table):  # Those are known by their names.
            table = pd.DataFrame(table).to_numpy(dtype=np.float64, na_value=np.nan)

        case_codes = None if cases is None else encode_cases(cases, len(codes))
        folds, notes = _fit_to_data(folds, classes, codes, case_codes)
        if folds * repeats < ENOUGH_FOLDS:
            notes.append(f"{folds} folds are too few to tell a small difference from luck.")
        seed = draw_seed(random_state)
        dealt = []
        for repeat in range(repeats):
            rng = np.random.default_rng([seed, repeat])
            if case_codes is None:
                dealt.append(deal_folds(codes, folds, rng))
            else:
                dealt.append(deal_cases(codes, case_codes, folds, rng))
                if any(np.ptp(codes[dealt[-1] != fold]) == 0 for fold in range(folds)):
                    raise DataError("There are too few groups: a fold would learn only one class.")
        return cls(table, classes, codes, np.array(dealt), seed, tuple(notes), case_codes, names)

    @property
    def n_folds(self) -> int:
        return int(self.fold_of.max()) + 1

    @property
    def runs(self) -> list[tuple[int, int]]:
        """Every (repeat, fold), in order."""
        return [(r, fold) for r in range(len(self.fold_of)) for fold in range(self.n_folds)]


def encode_cases(cases: Any, n_rows: int) -> np.ndarray:
    """Rows whose case is missing might all be one patient's, so they stay together too."""
    if np.ndim(cases) != 1 or len(cases) != n_rows:
        raise DataError(f"groups needs one value for each of the {counted(n_rows, 'row')}.")
    return pd.factorize(pd.Series(cases), use_na_sentinel=False)[0]


def _fit_to_data(
    folds: int, classes: np.ndarray, codes: np.ndarray, cases: np.ndarray | None
) -> tuple[int, list[str]]:
    """Return the number of folds that the rows or cases allow, and notes on small classes."""
    unit = "row"
    n_units = len(codes)
    sizes = np.bincount(codes)
    if cases is not None:
        unit = "group"
        n_units = int(cases.max()) + 1
        sizes = pd.Series(cases).groupby(codes).nunique().to_numpy()
    if (sizes > 1).sum() < 2:
        raise DataError(
            f"{quoted(classes[sizes == 1])}: a class with one {unit} cannot be both learned and "
            f"held out. There are too few {unit}s: at least two classes must have two."
        )
    notes = []
    if folds > n_units:
        notes.append(
            f"There are only {counted(n_units, unit)}, too few for {folds} folds, so each is its "
            "own fold."
        )
        folds = n_units
    if (sizes == 1).any():
        notes.append(f"One {unit} only, so always wrong held out: {quoted(classes[sizes == 1])}.")
    if (few := (sizes > 1) & (sizes < folds)).any():
        notes.append(f"Fewer {unit}s than folds, so absent from some: {quoted(classes[few])}.")
    return folds, notes
