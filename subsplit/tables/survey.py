"""Counting what each column holds, quickly enough for 50,000 of them."""

import numpy as np
import pandas as pd

from subsplit.core.encoding import in_batches


def survey(frame: pd.DataFrame) -> pd.DataFrame:
    """For each column: its `filled` cells, its `distinct` values, and if any is `fractional`.

    >>> survey(pd.DataFrame({"x": [1.5, 1.5, None], "kind": ["a", "b", "b"]}))
          filled  distinct  fractional
    x          2         1        True
    kind       3         2       False
    """
    n_rows, n_columns = frame.shape
    filled, distinct = np.zeros((2, n_columns), dtype=np.int64)
    fractional = np.zeros(n_columns, dtype=bool)
    is_number = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], dtype=bool)
    for part in in_batches(np.flatnonzero(is_number).tolist(), n_rows):
        ordered = np.sort(frame.iloc[:, part].to_numpy(np.float64, na_value=np.nan), axis=0)
        filled[part] = (~np.isnan(ordered)).sum(axis=0)
        distinct[part] = (ordered[1:] > ordered[:-1]).sum(axis=0) + (filled[part] > 0)
        fractional[part] = (ordered > np.floor(ordered)).any(axis=0)
    for at in np.flatnonzero(~is_number):
        codes, values = frame.iloc[:, at].array.factorize()
        filled[at] = (codes >= 0).sum()
        distinct[at] = len(values)
    counts = {"filled": filled, "distinct": distinct, "fractional": fractional}
    return pd.DataFrame(counts, index=frame.columns)
