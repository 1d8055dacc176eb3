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

opening = st.empty()
st.graphviz_chart(
    METHOD, alt="Classes are split in five versions, each trains a tree, and they vote"
)
with st.container(horizontal=True, vertical_alignment="center"):
    choices = {repeats: f"{repeats} × 10 folds" for repeats in PAPER_REPEATS}
    repeats = pick(
        st.segmented_control, "Repeats", "paper_repeats", choices, label_visibility="collapsed"
    )
    ours = None
    with suppress(Pending):
        ours = paper.reproduction(PageRunner(), int(repeats), session.settings().seed)

method = (
    "Japkowicz splits each class with k-means five times, trains C5.0 on each version's "
    "subclasses, maps its answers back to the classes, and lets the versions vote."
)
with opening:
    wins = paper.published_wins()
    claim = f"The paper's best scheme beats its best baseline on {wins} of 5 data sets."
    answers.answer(paper.paper_verdict(ours) if ours else Verdict("unclear", claim, method))

if ours:
    st.dataframe(paper.claims_table(ours), alt="The paper's best scheme on each set, tested again")
    st.caption(
        "Gains are points of accuracy over the paper's best baseline. A gain recurs if it is "
        "positive overall and in most repeats. The corrected test allows for eight schemes; the "
        "paper's one-sided paired t-test does not, and flatters more with every repeat."
    )
st.header("Table 1: error in percent", anchor=False)
st.dataframe(
    paper.table_one(ours).map("{:.2f}".format), alt="The paper's Table 1", height="content"
)
st.caption(
    "NB is plain and B boosted. NW is the unweighted vote and W the weighted one. "
    "3-3 and 5-5 are the subclasses in each class."
)
st.header("Reading it fairly", anchor=False)
st.markdown(
    f"""
- {method}
- The paper heads this table “accuracy”, but the figures are error rates.
- Its improvements are the best of eight schemes against the best of two baselines, picked
  afterwards, on one run of ten folds.
- It does not say whether it scaled the features, stratified the folds or clustered inside them,
  nor how many trees it boosted. We assume unscaled, stratified, inside, and ten.

N. Japkowicz, *Supervised Learning with Unsupervised Output Separation*, University of Ottawa.
"""
)
