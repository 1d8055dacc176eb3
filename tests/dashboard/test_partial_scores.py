"""The scores while the folds arrive."""

import copy

import pytest

from subsplit import load_sample
from subsplit.study.setup import Setup
from subsplit.study.study import Study
from subsplit.study.tasks import Runner
from widgets.scoreboard import PartialScores


class Watching(Runner):
    """Shows the first task's partial results, beside the other tasks' whole ones."""

    def get_all(self, tasks, show=None):
        if show and tasks[0].reports:
            others = super().get_all(tasks[1:])
            tasks[0].call(lambda share, partial: show([copy.deepcopy(partial), *others]))
        return super().get_all(tasks)


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_partial_scores_are_those_of_the_first_folds_for_every_model(n_jobs):
    setup, shown = Setup(folds=3, repeats=2, vote="unweighted"), []
    study = Study(load_sample("haberman"), setup, runner=Watching(n_jobs))
    result = study.judging.compare(study.judging.models.everything, show=shown.append)
    assert [n_done for _, n_done in shown] == [1, 2, 3, 4, 5, 6]
    shown = [PartialScores(*hits) for hits in shown]
    assert str(shown[1]) == "Partial: 2 of 6 folds so far, with 204 rows."
    first_two = result.folds.fold_of[0] < 2
    for name in result.entries:
        assert shown[1].score(name) == pytest.approx(result.right(name)[0, first_two].mean())
        assert shown[-1].score(name) == pytest.approx(result.score(name))
