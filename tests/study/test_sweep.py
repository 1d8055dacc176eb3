import numpy as np
import pytest

from subsplit import SubclassClassifier, make_learner, make_shape
from subsplit.core.cross_validation import hold_out
from subsplit.core.folds import Folds
from subsplit.study import sweep


def test_the_sweep_fills_in_and_matches_plain_cross_validation():
    data = make_shape("xor", 80)
    model, folds, seen = (
        SubclassClassifier(make_learner("bayes"), 2, 1),
        Folds.deal(data.X, data.y, 3),
        [],
    )
    result = sweep.sweep(
        model, folds, progress=lambda share, so_far: seen.append(np.isnan(so_far.accuracies).sum())
    )
    [ballots] = hold_out(model, folds).ballots
    assert result.accuracies[result.cells.index((2, 2))] == np.mean(
        ballots.winners("weighted") == folds.codes
    )
    assert result.accuracies[result.cells.index((1, 1))] < 0.7 < result.accuracies[result.best]
    assert seen == list(range(25, -1, -1))


def test_the_nested_figure_does_not_inherit_the_best_cells_luck():
    rng, model, best, nested = (
        np.random.default_rng(0),
        SubclassClassifier(make_learner("tree"), n_versions=1),
        [],
        [],
    )
    for _ in range(4):
        folds = Folds.deal(rng.normal(size=(60, 3)), [0, 1] * 30, 4)
        best.append(sweep.sweep(model, folds).accuracies.max())
        nested.append(sweep.nested_accuracy(model, folds))
    assert np.mean(nested) == pytest.approx(0.5, abs=0.08)
    assert np.mean(best) > np.mean(nested) + 0.05
