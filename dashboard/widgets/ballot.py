"""One held-out row's vote, worked through."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import streamlit as st

from state import session
from subsplit.core.comparison import Comparison
from subsplit.core.encoding import take
from subsplit.core.voting import Ballots
from subsplit.groups.split import subclass_title
from subsplit.study.study import Study
from subsplit.study.tallies import Count
from widgets import controls, details
from widgets.text import plain
from work.waiting import Pending

WHAT_IS_ADDED = {
    "unweighted": "Each version adds 1 to the class of the subclass that it predicts:",
    "weighted": "Each version adds its certainty to the class of the subclass that it predicts:",
    "soft": "Each version adds its share to every class. A share is the probability of all the "
    "class's subclasses together:",
}
THREE_PLACES = st.column_config.NumberColumn(format="%.3f")
MOST_CLASSES = 5
"""The classes whose tallies are written out for one row."""


def draw(study: Study, result: Comparison, so_far: Count, picked: int) -> None:
    """Show the votes that have been counted. `picked` counts among the judged rows."""
    settings = session.settings()
    titles = study.data.class_titles
    repeat = settings.shown_repeat
    truth = result.folds.codes[picked]
    ballots = result.ballots[study.judging.models.chosen.name][repeat]
    number = int(study.judging.row_numbers[picked])
    n_counted = so_far.choices.shape[1]
    is_final = n_counted == settings.n_versions

    def marked(code: int) -> str:
        return f"“{plain(titles[code])}”: {'right' if code == truth else 'wrong'}."

    with st.container(horizontal=True, vertical_alignment="bottom"):
        vote = "The vote" if is_final else f"After {n_counted} of {settings.n_versions}, the vote"
        winner = so_far.winners[picked]
        answer = "is undecided." if so_far.undecided[picked] else f"says {marked(winner)}"
        st.header(f"Row {number} is “{plain(titles[truth])}”. {vote} {answer}", anchor=False)
        bounds = dict(min_value=1, max_value=int(study.data.row_numbers.max()))
        label = "Row (or click a point)"
        controls.setting(st.number_input, label, "row", number, width=170, **bounds)
    if settings.row and settings.row != number:
        st.caption(f"Row {settings.row} was not cross-validated. This is the most contested row.")

    left, right = st.columns(2)
    table = ballot_table(ballots, settings.vote, picked, titles).head(n_counted)
    formats = dict.fromkeys(table.select_dtypes("float"), THREE_PLACES)
    left.dataframe(table, hide_index=True, column_config=formats, alt="Each version's vote")
    with right:
        sums = worked_sums(ballots, settings.vote, picked, n_counted)
        lines = [f"- {plain(titles[code])}: {terms}" for code, terms in sums.items()]
        st.markdown("\n".join([WHAT_IS_ADDED[settings.vote], *lines]))
        if is_final and so_far.tied[picked]:
            st.markdown("A tie goes to the class that sorts first.")
        for tree in (study.judging.models.plain, study.judging.models.boosted):
            said = result.winners(tree.name)[repeat, picked]
            st.markdown(f"The {tree.name} said {marked(said)}")

    fold = int(result.folds.fold_of[repeat, picked])
    of_repeat = f" of repeat {repeat + 1}" if settings.repeats > 1 else ""
    st.caption(
        f"From the models trained without fold {fold + 1}{of_repeat}. "
        "Their subclasses are their own, not those on the Subclasses page."
    )


def path(study: Study, final: Count, picked: int) -> None:
    """The row's way through a tree of the fold that held it out."""
    folds = study.judging.folds
    settings = session.settings()
    repeat = settings.shown_repeat
    versions = {number: str(number) for number in range(1, study.setup.n_versions + 1)}
    version = controls.pick(st.segmented_control, "Version", "voter", versions, settings.version)
    backed = study.data.class_titles[final.choices[picked, version - 1]]
    st.markdown(f"Version {version}'s ballot for this row is **{plain(backed)}**.")
    with suppress(Pending):
        model = study.judging.fold_model(repeat, int(folds.fold_of[repeat, picked]))
        details.version_tree(study.data, model, version - 1, take(folds.X, np.array([picked])))


def ballot_table(ballots: Ballots, rule: str, row: int, titles: Sequence[str]) -> pd.DataFrame:
    """A line for each version's vote on one row, with the numbers that the rule adds up."""
    choices = ballots.choices(rule)[row]
    table = pd.DataFrame({"version": np.arange(len(choices)) + 1})
    table["vote"] = [titles[code] for code in choices]
    if rule == "soft":
        for code in _leaders(ballots.shares[row]):
            table[f"share of {titles[code]}"] = ballots.shares[row, :, code]
        return table
    table["predicted subclass"] = list(map(subclass_title, table["vote"], ballots.subclasses[row]))
    if rule == "weighted":
        table["certainty"] = ballots.certainties[row]
    return table


def _leaders(parts: np.ndarray) -> np.ndarray:
    """The classes with the largest tallies, from versions × classes."""
    tally = parts.sum(axis=0).round(12)
    return np.argsort(-tally, kind="stable")[:MOST_CLASSES]


def worked_sums(
    ballots: Ballots, rule: str, row: int, n_versions: int | None = None
) -> dict[int, str]:
    """Write out each backed class's tally for one row, the largest first."""
    parts = ballots.contributions(rule)[row, :n_versions]
    digits = 0 if rule == "unweighted" else 3
    sums = {}
    for code in _leaders(parts):
        if terms := [round(part, digits) for part in parts[:, code] if part > 0]:
            sums[int(code)] = " + ".join(f"{term:.{digits}f}" for term in terms)
            if len(terms) > 1:  # The rounded terms' own total, so that a reader can check it.
                sums[int(code)] += f" = {sum(terms):.{digits}f}"
    return sums


def count_in_words(count: Count) -> str:
    """The rows right, wrong and undecided so far. An undecided row is not counted as wrong."""
    n_right = count.right.sum()
    n_undecided = count.undecided.sum()
    n_decided = len(count.right) - n_undecided
    n_wrong = n_decided - n_right
    if not n_decided:
        return f"all {n_undecided:,} undecided"
    accuracy = f"{n_right / n_decided:.1%}"
    if not n_undecided:
        return f"{n_right:,} right ({accuracy}), {n_wrong:,} wrong"
    decided = f"{n_right:,} right ({accuracy} of those decided), {n_wrong:,} wrong"
    return f"{decided}, {n_undecided:,} undecided"
