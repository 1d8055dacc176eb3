"""Beside the map: what to change, with its evidence, and what else could be checked."""

import numpy as np
import streamlit as st

from state import changing, session
from subsplit import Dataset
from subsplit.core.errors import quoted
from subsplit.plots import evidence
from subsplit.plots.audit import outcomes_chart
from subsplit.plots.groups import Group, subclass_groups
from subsplit.study import summary, views
from subsplit.study.checking import Check
from subsplit.study.edits import Merge
from subsplit.study.fields import MOST_K
from subsplit.study.group_verdicts import listed
from subsplit.study.study import Study
from subsplit.study.tasks import task
from subsplit.tables.results import FOLLOWS, followers
from widgets import answers, charts, controls, naming, roles
from widgets.text import plain

EVIDENCE_HEIGHT = 64


def draw(study: Study, check: Check) -> None:
    """Each edit brings up the next advice. Where there is room, any two neighbours can be seen."""
    groups = subclass_groups(study.split())
    pieces = evidence.advised_pieces(check, groups)
    if pieces:
        with st.container(horizontal=True, gap="xsmall"):
            edit = [study, check.advice]
            st.button("Take all the advice", type="primary", on_click=naming.make_edit, args=edit)
            ks = np.bincount(check.advised_split.parents[check.advised_split.clusters])
            if study.data.has_classes or session.settings().uses_k:
                k_button(tuple(ks.tolist()))
        if check.against_advice and not any(piece.caveat for piece in pieces):
            _warn(check.against_advice)
    for piece in pieces:
        with st.container(border=True, gap=None):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(plain(piece.words), width="stretch")
                verb = "Merge" if isinstance(piece.edit, Merge) else "Split"
                edit = [study, piece.edit]
                st.button(verb, piece.words, on_click=naming.make_edit, args=edit, size="small")
            _warn(piece.caveat)
            _picture(piece, EVIDENCE_HEIGHT)
    if len(pieces) < evidence.MOST_PIECES:
        _neighbours(check, groups, EVIDENCE_HEIGHT * (1 if pieces else 3))
    if pieces or evidence.other_pairs(check):
        st.caption(evidence.HOW_TO_READ)


def _warn(caveat: str) -> None:
    if caveat:
        st.markdown(f":orange[:material/warning:] {plain(caveat)}")


def columns_used(study: Study) -> None:
    """Say what the check saw, and ask about a column that may be the clusters themselves."""
    data = study.data
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(plain(summary.columns_used(data)), width="content")
        box = st.popover("Change", size="small", key="columns", on_change="rerun")
        if box.open:
            with box, st.container(width=420):
                roles.cluster_on(data)
                roles.aside(data)
    if close := study.runner.get(_followers(data)) if study.view == views.CLUSTERING else []:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(
                f":material/help: {plain(FOLLOWS.format(quoted(close[:1])))}", width="content"
            )
            aside = [*data.extra, close[0]]
            st.button("Set it aside", on_click=changing.choose_aside, args=[aside], size="small")


@task()
def _followers(data: Dataset) -> list[str]:
    used = data.readable.filter(data.cluster_on or data.embedding or data.X.columns)
    return list(followers(used, data.extra[data.clustering]))


def outcome(study: Study, check: Check) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True):
            roles.outcome(study.data, "Do they differ in an outcome?")
        if found := check.outcomes:
            answers.sentence(found.verdict())
            charts.chart(outcomes_chart(found, check.split), f"{found.title} in each {check.noun}")
            answers.notes(found.notes)


def _neighbours(check: Check, groups: list[Group], height: int) -> None:
    pairs = evidence.other_pairs(check)
    if not pairs:
        return
    names = [f"{groups[pair.first].name} and {groups[pair.second].name}" for pair in pairs]
    with st.container(border=True, gap="xsmall"):
        label = "Neighbours, the closest first"
        at = st.selectbox(label, range(len(pairs)), format_func=names.__getitem__, key=str(names))
        piece = evidence.of_pair(check, pairs[at], groups)
        st.markdown(plain(piece.words))
        _picture(piece, height)


def _picture(piece: evidence.Piece, height: int) -> None:
    charts.chart(evidence.piece_chart(piece, height), piece.words, key=f"evidence {piece.words}")


def use_k(ks: tuple[int, ...]) -> None:
    session.change(k=ks, mix=(), same=False, apart=(), versions=session.settings().n_versions)


def k_button(ks: tuple[int, ...], label: str = "Set k to") -> None:
    hint = "Only the number is taken: k-means splits afresh, and so do the versions in each fold."
    if max(ks) > MOST_K:
        hint += f" k-means goes up to k = {MOST_K}."
        ks = tuple(min(k, MOST_K) for k in ks)
    settings = session.settings()
    in_use = not settings.mix and ks == settings.k_of_classes(len(ks))
    words = f"{label} {listed(ks)}"
    st.button(words, words, on_click=use_k, args=[ks], disabled=in_use, help=hint)


def other_clusterings(study: Study) -> None:
    """Offer to check a column of the table in place of its subclasses."""
    data = study.data
    if not data.has_classes:
        roles.back_to_label()
        return
    st.caption(plain(f"Or read {data.name} as one class, with its label set aside:"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = plain(f"Check the classes in “{data.y.name}”")
        st.button(label, on_click=changing.use_label_as, args=["clustering"])
        st.button("Check what k-means finds", on_click=_check_kmeans)
        if own := session.visitor().table_in_use:
            names = {"": "Choose a column"} | {name: name for name in own.table.frame}
            label = "Your clustering"
            controls.choice(st.selectbox, label, names, "", changing.use_clustering, width=280)


def _check_kmeans() -> None:
    changing.use_label_as("none")
    session.show(views.BEST)
