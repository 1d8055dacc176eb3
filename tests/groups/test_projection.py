import numpy as np
import pytest
from sklearn.manifold import trustworthiness

from subsplit import load_sample
from subsplit.core.encoding import Space
from subsplit.groups import projection
from subsplit.study import layouts
from subsplit.study.setup import Setup
from subsplit.study.study import Study
from subsplit.tables.samples import catalogue


def test_row_trust_averages_to_scikit_learns_trustworthiness():
    data = load_sample("wdbc")
    space = Space.learn(data.X, data.y)
    layout = projection.Layout(np.arange(569), projection.pca(space.points), "PCA")
    assert projection.row_trust(space, layout).mean() == pytest.approx(
        trustworthiness(space.points, layout.xy, n_neighbors=10)
    )


@pytest.mark.parametrize("name", catalogue())
def test_each_sample_ships_a_faithful_map_for_exactly_its_data(name):
    data = load_sample(name)
    for scale in (True, False):
        study = Study(data, Setup(scale=scale))
        whole = layouts.shipped_layout(study, 15, 0.1)
        step = 1 + len(whole.rows) // 2000
        layout = projection.Layout(whole.rows[::step], whole.xy[::step], "UMAP")
        assert projection.row_trust(study.space(), layout).mean() > 0.8
    assert projection.shipped_umap(data.digest, True, 16, 0.1) is None
    assert projection.shipped_umap(data.take(np.arange(100)).digest, True, 15, 0.1) is None


def test_a_big_tables_map_keeps_small_groups():
    X = np.random.default_rng(0).normal(size=(40_000, 3))
    X[:12] += 40
    space = Space.learn(X, np.arange(40_000) >= 20_000)
    rows = projection.rows_to_draw(space)
    assert len(rows) <= projection.MAP_ROWS
    assert (rows < 12).sum() >= 10
    groups = np.isin(np.arange(40_000), np.setdiff1d(np.arange(40_000), rows)[:4]).astype(int)
    layout = projection.with_small_groups(
        projection.Layout(rows, X[rows, :2], "PCA"), space, groups
    )
    assert groups[layout.rows].sum() == 4
