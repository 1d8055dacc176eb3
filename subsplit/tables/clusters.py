"""A column that holds a clustering: its clusters, and the rows that are in none."""

from typing import Any

import numpy as np
import pandas as pd

from subsplit.core import limits
from subsplit.core.errors import DataError, quoted

NOISE = -1
"""The label of a row that is in no cluster, as in HDBSCAN."""


def read_clusters(labels: Any) -> tuple[list[Any], np.ndarray]:
    """Return a clustering's sorted clusters, and each row's position among them, or `NOISE`.

    >>> read_clusters(["10", "-1", "2", None, "2"])
    (['2', '10'], array([ 1, -1,  0, -1,  0]))
    """
    if np.ndim(labels) != 1:
        raise DataError("A clustering is one column, with a cluster for each row.")
    column = pd.Series(labels).astype(object)
    is_outlier_topic = column.astype(str).str.startswith(f"{NOISE}_")  # As BERTopic names it.
    column = column.mask(is_outlier_topic | (pd.to_numeric(column, errors="coerce") == NOISE))
    values = column.dropna().drop_duplicates()
    what = "The clustering" if column.name is None else f"“{column.name}”"
    if values.empty:
        raise DataError(f"{what} has no cluster: every row is noise (−1) or empty.")
    if len(values) > (most := limits.LIMITS["classes"]):
        raise DataError(f"{what} has {len(values):,} values, and a clustering can have {most}.")
    order = np.lexsort((values.astype(str), pd.to_numeric(values, errors="coerce")))
    clusters = values.iloc[order].tolist()
    return clusters, pd.Index(clusters, dtype=object).get_indexer(column)


def noise_notes(of_noise: pd.Series) -> list[str]:
    """Say which words were taken for noise, given the labels of its rows."""
    words = of_noise[pd.to_numeric(of_noise, errors="coerce") != NOISE].dropna().unique()
    return [f"Rows marked {quoted(words, 3)} are read as noise."] if len(words) else []
