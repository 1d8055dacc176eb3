"""Results line up with the DataFrame that they came from."""

import pandas as pd
import pytest

import subsplit
from subsplit.groups.projection import StoredMap
from subsplit.plots import report
from subsplit.study import saved
from subsplit.study.layouts import pca_layout

WINE = subsplit.load_sample("wine")
TABLE = WINE.X.assign(label=WINE.y.mask(WINE.y.index == 7, "cultivar C").mask(WINE.y.index == 9))
FRAMES = {
    "shuffled": TABLE.sample(frac=1, random_state=0),
    "filtered": TABLE[3:],
    "words": TABLE.rename(index=lambda at: f"bottle {at}").rename_axis("id"),
    "dates": TABLE.set_axis(pd.date_range("2020-01-01", periods=len(TABLE))),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_dataframes_index_is_kept(kind):
    frame = FRAMES[kind]
    study = subsplit.explore(subsplit.read_table(frame, label="label"), folds=3, n_versions=1)
    joined = frame.assign(subclass=study.labels).dropna()
    assert (joined["subclass"].str[:-2] == joined["label"]).all()
    assert len(joined) == len(frame) - 1

    wrong = study.suspects.index[0]
    assert frame.loc[wrong].equals(TABLE.loc[7].rename(wrong))
    study = study.assign([wrong], "doubtful")
    assert study.labels[wrong] == "doubtful"

    layout = pca_layout(study)
    assert "doubtful" in report.render(study, layout)
    reopened = subsplit.open_study(saved.to_bytes(study, StoredMap(layout, True)))
    assert reopened.labels.to_dict() == study.labels.to_dict()


def test_an_index_with_repeats_is_said_to_be_replaced():
    data = subsplit.read_table(pd.concat([TABLE, TABLE]), label="label")
    assert data.X.index.is_unique
    assert "results are indexed by position" in data.notes[-1]
