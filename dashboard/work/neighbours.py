"""While the server is idle, it cross-validates the k that the next click is likely to ask for."""

from dataclasses import replace

from subsplit.study.fields import MOST_K
from subsplit.study.judging import Judging
from subsplit.study.setup import AUTO
from work import waiting
from work.jobs import IDLE

VISITOR = "idle time"


def look_ahead(judging: Judging, together: bool) -> None:
    """Queue one step up and down on each slider of k, in place of the last page's guesses."""
    for job in waiting.JOBS.queue():
        job.leases.pop(VISITOR, None)
    setup = judging.setup
    if setup.mix or setup.k == AUTO or waiting.JOBS.saves:
        return
    if judging.seconds(judging.model, len(judging.folds.runs)) > waiting.LONG:
        return
    ks = setup.k_of_classes(len(judging.data.classes))
    sliders = [range(len(ks))] if together else [[code] for code in range(len(ks))]
    for codes in sliders:
        for step in (1, -1):
            moved = tuple(k + step if code in codes else k for code, k in enumerate(ks))
            if min(moved) >= 1 and max(moved) <= MOST_K:
                model = replace(judging, setup=replace(setup, k=moved)).model
                waiting.JOBS.request(judging.task_for(model), VISITOR, waiting.LONG_PATIENCE, IDLE)
