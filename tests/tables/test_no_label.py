"""Reading a table without a label, and one with the user's own clusters."""

import numpy as np
import pandas as pd
import pytest

from subsplit import DataError, read_table

TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)).round(3), columns=["x", "y"])
CLUSTERED = TABLE.assign(segment=[0, 1, -1, 1] * 10, leiden_05=[*"ab"] * 20, species=[*"pq"] * 20)


def test_no_label_is_offered_and_not_guessed():
    with pytest.raises(DataError, match="label=False"):
        read_table(TABLE)
    data = read_table(TABLE.assign(town=[*"ab"] * 20), label=False)
    assert (list(data.X), data.has_classes) == (["x", "y", "town"], False)


def test_the_label_at_position_0_is_a_label():
    assert read_table(CLUSTERED.iloc[:, ::-1], label=0).classes == ["p", "q"]


@pytest.mark.parametrize("label", [None, "species"])
def test_beside_a_clustering_other_groupings_are_known_groups(label):
    data = read_table(CLUSTERED, clustering="segment", label=label)
    assert (data.clustering, data.has_classes, list(data.X)) == ("segment", False, ["x", "y"])
    assert list(data.extra) == ["segment", "leiden_05", "species"]


def test_the_role_is_offered_by_name():
    notes = read_table(CLUSTERED.assign(segment_length=TABLE["x"])).notes
    assert any(note.startswith("If “segment”, “leiden_05” holds clusters") for note in notes)


def test_a_row_without_a_cluster_is_kept():
    assert len(read_table(TABLE.assign(own=["a", "b", None, "b"] * 10), clustering="own").y) == 40


@pytest.mark.parametrize(
    ("column", "words"), [([-1] * 200, "has no cluster"), (range(200), "has 200 values")]
)
def test_what_is_no_clustering_is_refused(column, words):
    with pytest.raises(DataError, match=words):
        read_table(pd.DataFrame({"x": np.linspace(0, 1, 200), "own": column}), clustering="own")
