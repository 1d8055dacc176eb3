import numpy as np
import pandas as pd
import pytest

from subsplit.core.encoding import Encoder


@pytest.mark.parametrize("trained", [[2, 2, 1, 3], [2, 2, 1, 3, None], [2.0, 2.0, 1.0, 3.0]])
@pytest.mark.parametrize("dtype", ["category", float, object, "Int64"])
def test_a_gap_among_numbered_categories_changes_no_other_row(trained, dtype):
    encoder = Encoder.learn(pd.DataFrame({"site": pd.Categorical(trained)}))
    new = pd.DataFrame({"site": pd.Series([None, 1, 3, 7], dtype=dtype)})
    assert np.array_equal(encoder.encode(new), [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
