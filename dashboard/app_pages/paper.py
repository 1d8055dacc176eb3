"""Does the paper's result hold?"""

from contextlib import suppress

import streamlit as st

from charts.trees import METHOD
from state import session
from state.settings import PAPER_REPEATS
from subsplit.study import paper
from subsplit.study.verdicts import Verdict
from widgets import answers
from widgets.controls import pick
from work.waiting import PageRunner, Pending

left, right = st.columns([3, 2])
opening = left.empty()
diagram = "Classes are split in five versions, each trains a tree, and they vote"
right.graphviz_chart(METHOD, alt=diagram)
with left:
    choices = {repeats: f"{repeats} × 10 folds" for repeats in PAPER_REPEATS}
    repeats = pick(
        st.segmented_control, "Repeats", "paper_repeats", choices, label_visibility="collapsed"
    )
    ours = None
    with suppress(Pending):
        ours = paper.reproduction(PageRunner(), int(repeats), session.settings().seed)

method = (
    "Japkowicz splits each class with k-means, and trains a C5.0 decision tree to tell the "
    "subclasses apart. She does that five times, and the five versions vote on the class."
)
with opening:
    wins = paper.published_wins()
    claim = f"In the paper, the best scheme with subclasses wins on {wins} of 5 data sets."
    answers.answer(paper.paper_verdict(ours) if ours else Verdict("unclear", claim, method))

if ours:
    st.dataframe(paper.claims_table(ours), alt="The paper's best scheme on each set, tested again")
    answers.note(
        "Gains are points of accuracy over the paper's best baseline. A gain recurs if it is "
        "positive overall and in most repeats. The corrected test allows for trying eight schemes. "
        "The paper's one-sided paired t-test does not, and flatters more with every repeat."
    )
st.header("The paper's Table 1: rows wrong, in percent", anchor=False)
answers.note(
    "The headings are the paper's. 3-3 and 5-5 mean 3 or 5 subclasses in each class. NW and W are "
    "the unweighted and the weighted vote. NB and B are the plain tree and the boosted tree."
)
st.dataframe(
    paper.table_one(ours).map("{:.2f}".format), alt="The paper's Table 1", height="content"
)
st.header("Reading it fairly", anchor=False)
st.markdown(
    """
- The paper heads this table “accuracy”, but the figures are error rates.
- Its improvements are the best of eight schemes against the best of two baselines, picked
  afterwards, on one run of ten folds.
- It leaves four things unsaid. We assume that features are not standardised, that each fold has
  the classes in their usual shares, that k-means sees only training rows, and ten boosted trees.

N. Japkowicz, *Supervised Learning with Unsupervised Output Separation*, University of Ottawa.
"""
)
