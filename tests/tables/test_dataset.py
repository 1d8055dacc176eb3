"""A Dataset never changes, and one that an earlier release pickled is whole."""

import gzip
import pickle
from pathlib import Path

import pandas as pd
import pytest

from subsplit import Dataset

PICKLED_BY_67A67B4 = Path(__file__).parents[1] / "fixtures" / "dataset.pickle.gz"
CHANGES = {
    "a column": lambda X, y, groups: X.__setitem__("a", 0.0),
    "a cell": lambda X, y, groups: X.loc.__setitem__((0, "a"), 9.0),
    "gaps": lambda X, y, groups: X.fillna(0, inplace=True),
    "fewer columns": lambda X, y, groups: X.pop("b"),
    "a class": lambda X, y, groups: y.iloc.__setitem__(0, "emu"),
    "the classes": lambda X, y, groups: y.replace("cat", "emu", inplace=True),
    "a group": lambda X, y, groups: groups.iloc.__setitem__(0, 2),
}


def parts():
    X = pd.DataFrame({"a": [1.0, None, 3.0, 4.0], "b": [*"pqpq"]})
    return X, pd.Series(["cat", "dog"] * 2), pd.Series([1, 1, 2, 2])


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("handed", ["in", "out"])
def test_changing_a_table_in_place_leaves_the_dataset_as_it_was(change, handed):
    X, y, groups = parts()
    data = Dataset(X, y, groups=groups)
    changed = (X, y, groups) if handed == "in" else (data.X, data.y, data.groups)
    CHANGES[change](*changed)
    assert not all(now.equals(was) for now, was in zip(changed, parts(), strict=True))
    X, y, groups = parts()
    assert data.X.equals(X) and data.y.equals(y) and data.groups.equals(groups)
    assert (data.digest, data.classes) == (Dataset(X, y, groups=groups).digest, ["cat", "dog"])


def test_assigning_to_a_column_warns_that_it_has_no_effect():
    data = Dataset(*parts()[:2])
    with pytest.warns(pd.errors.ChainedAssignmentError):
        data.X["a"] = 0.0
    assert data.X["a"].max() == 4


def test_a_pickled_dataset_keeps_its_rows_in_the_file():
    data = pickle.loads(gzip.decompress(PICKLED_BY_67A67B4.read_bytes()))
    assert data.places.tolist() == [0, 1, 3, 4]
    assert data.X["x"].tolist() == [1.5, 2.5, 3.5, 4.5]
    assert (data.row_numbers.tolist(), data.types) == ([1, 2, 4, 5], {"x": "number"})
