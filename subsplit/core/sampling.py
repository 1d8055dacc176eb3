"""Seeds, folds and samples of rows.

A case is a set of rows that belong together, such as one patient's. Released names say `groups`.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_random_state

from subsplit.core.errors import require_whole

LEAST_CASES = 10
"""A sample needs this many to fill the usual folds."""


def draw_seed(random_state: Any) -> int:
    """Turn scikit-learn's `random_state` into the one number that all randomness follows."""
    if isinstance(random_state, int | np.integer) and random_state >= 0:
        return int(random_state)
    if random_state not in (None, np.random) and not isinstance(
        random_state, np.random.RandomState
    ):
        require_whole("random_state", random_state, 0)
    return int(check_random_state(random_state).randint(2**31))


def child_seed(*path: int) -> int:
    return int(np.random.SeedSequence(path).generate_state(1)[0])


def seeded(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """Clone an estimator, giving `seed` to each part of it that has none."""
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


def deal_folds(codes: np.ndarray, n_folds: int, rng: np.random.Generator) -> np.ndarray:
    """Shuffle each class and deal its rows round the folds, however few it has."""
    shuffled = rng.permutation(len(codes))
    fold_of = np.empty(len(codes), dtype=np.int64)
    fold_of[shuffled[np.argsort(codes[shuffled], kind="stable")]] = np.arange(len(codes)) % n_folds
    return fold_of


def deal_cases(
    codes: np.ndarray, cases: np.ndarray, n_folds: int, rng: np.random.Generator
) -> np.ndarray:
    """Give each case, in random order, to the fold with the fewest rows of its rarest class."""
    counts = np.zeros((cases.max() + 1, codes.max() + 1), dtype=np.int64)
    np.add.at(counts, (cases, codes), 1)
    rarest = np.where(counts > 0, counts.sum(axis=0), np.inf).argmin(axis=1)
    in_folds = np.zeros((n_folds, counts.shape[1]), dtype=np.int64)
    fold_of = np.empty(len(counts), dtype=np.int64)
    for case in rng.permutation(len(counts)):
        # Between equals, the smaller fold wins, so that none stays empty.
        fold = np.lexsort((in_folds.sum(axis=1), in_folds[:, rarest[case]]))[0]
        fold_of[case] = fold
        in_folds[fold] += counts[case]
    return fold_of[cases]


def stratified_rows(strata: np.ndarray, size: int, least: int = 2) -> np.ndarray:
    """Pick about `size` rows, in proportion but with `least` of each stratum that has them.

    All samples of one table draw in the same order, so they overlap as much as they can.
    """
    if len(strata) <= size:
        return np.arange(len(strata))
    counts = np.bincount(strata)
    small = counts * size < least * len(strata)
    room = max(0, size - np.minimum(counts[small], least).sum())
    quotas = np.maximum(least, counts * room // max(1, counts[~small].sum()))
    shuffled = np.random.default_rng(0).permutation(len(strata))
    ordered = shuffled[np.argsort(strata[shuffled], kind="stable")]
    ranks = np.arange(len(strata)) - (counts.cumsum() - counts)[strata[ordered]]
    return np.sort(ordered[ranks < quotas[strata[ordered]]])


def whole_cases(strata: np.ndarray, cases: np.ndarray, size: int, least: int = 2) -> np.ndarray:
    """Pick about `size` rows in whole cases, with `least` cases of each stratum that has them.

    A case counts toward the rarest stratum among its rows, so that none is lost.
    """
    if len(strata) <= size:
        return np.arange(len(strata))
    rarity = np.argsort(np.argsort(np.bincount(strata)))  # 0 for the rarest stratum.
    sizes = np.bincount(cases)
    rarest = np.full(len(sizes), len(rarity))
    np.minimum.at(rarest, cases, rarity[strata])
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    chosen = []
    for stratum in np.unique(rarest):
        members = shuffled[rarest[shuffled] == stratum]
        quota = sizes[members].sum() * size / len(strata)
        n_within_quota = int(np.searchsorted(sizes[members].cumsum(), quota, side="right"))
        chosen.append(members[: max(least, n_within_quota)])
    return np.flatnonzero(np.isin(cases, np.concatenate(chosen)))


def sample_rows(y: pd.Series, cases: Any, size: int) -> np.ndarray:
    """Pick about `size` rows, with the classes in proportion, and in whole cases if given.

    Cases so large that a few would overfill the sample, as stretches of time can be, are thinned.
    """
    codes = pd.factorize(y, sort=True)[0]
    if cases is None:
        return stratified_rows(codes, size)
    case_codes = pd.factorize(cases, use_na_sentinel=False)[0]
    if np.median(np.bincount(case_codes)) * LEAST_CASES <= size:
        return whole_cases(codes, case_codes, size)
    return stratified_rows(codes, size)
