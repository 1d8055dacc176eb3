"""The figures in a lesson's words, computed from the scene."""

from contextlib import suppress

import numpy as np

from lessons.files import SCORES, VOTES, Step
from subsplit.core.comparison import Comparison
from subsplit.core.errors import counted
from subsplit.study.group_verdicts import found_verdict
from subsplit.study.study import Study
from subsplit.study.tallies import count
from subsplit.study.verdicts import share
from work.waiting import Pending


def worded(
    step: Step, study: Study, repeat: int, label: str = "Working out this step"
) -> tuple[str, str]:
    """Return what a step says and asks, with the study's figures filled in."""
    facts = dict.fromkeys(step.facts, "…")
    facts["rows"] = f"{len(study.data.y):,}"
    with suppress(Pending):
        facts |= _group_facts(study, step.facts)
        if step.facts & (SCORES | VOTES):
            models = study.judging.models
            entries = [*models.main, study.judging.models.rival]
            result = study.judging.compare(entries, label=label)
            facts |= _scores(study, result) | _vote_facts(study, result, repeat)
    return step.say.safe_substitute(facts), step.ask.safe_substitute(facts).strip()


def _group_facts(study: Study, wanted: set[str]) -> dict[str, str]:
    facts = {}
    if "evidence" in wanted:
        facts["evidence"] = found_verdict(study).headline
    if "weakest" in wanted:
        facts["weakest"] = f"{np.nan_to_num(study.stability().jaccard, nan=1).min():.2f}"
    if "found" in wanted:
        ks = zip(study.data.class_titles, study.found().k.values(), strict=True)
        facts["found"] = " and ".join(f"{counted(k, 'group')} in “{title}”" for title, k in ks)
    return facts


def _scores(study: Study, result: Comparison) -> dict[str, str]:
    models = study.judging.models
    entries = {
        "accuracy": models.chosen,
        "plain": models.plain,
        "boosted": models.boosted,
        "alone": models.same_learner,
        "majority": models.majority,
    }
    facts = {fact: f"{result.score(entry.name):.1%}" for fact, entry in entries.items()}
    return facts | {"verdict": study.verdict().headline}


def _vote_facts(study: Study, result: Comparison, repeat: int) -> dict[str, str]:
    truth = result.folds.codes
    final = count(result.ballots[study.judging.models.chosen.name][repeat], study.setup.vote, truth)

    def share_right(rows: np.ndarray) -> str:
        return share(final.right[rows].mean()) if rows.any() else "none"

    return {
        "split_right": share_right(~final.unanimous),
        "unanimous_right": share_right(final.unanimous),
        "split_rows": f"{(~final.unanimous).sum():,}",
        "one_version": f"{(final.choices == truth[:, None]).mean():.1%}",
    }
