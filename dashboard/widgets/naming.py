"""Renaming, merging and correcting the subclasses in view."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from state import session
from state.changing import or_say_why
from state.visitor import LastEdit
from subsplit.core.errors import counted
from subsplit.study.edits import LONGEST_NAME, Assign, Edit, Merge, Rename
from subsplit.study.study import Study
from subsplit.study.views import Origin
from widgets import controls, saving
from widgets.text import plain

MOST_WAYS_BACK = 2


@or_say_why
def _edit(study: Study, edit: Edit) -> None:
    keep(study.edit(edit))


def popover(study: Study) -> None:
    if session.settings().shows_all_versions:
        return
    box = st.popover("Name", size="small", key="naming", on_change="rerun")
    if not box.open:
        return
    with box, st.container(width=340, gap="xsmall"):
        at = controls.subclass_choice(study, "Subclass to name")
        _rename(study, at)
        _merge(study, at)
        st.caption("To move rows, lasso them on the map. No model learns from your edits.")


def _rename(study: Study, at: int) -> None:
    old = study.split().names[at]
    key = f"new name {old}"

    def typed() -> None:
        _edit(study, Rename(old, st.session_state[key].strip()))

    st.text_input("Its name", old, LONGEST_NAME, key, on_change=typed)
    offered = offered_name(study, at)
    if offered and offered != old:
        hint = plain(f"From its rule: {study.profile(at).rule}")
        rename = partial(_edit, study, Rename(old, offered))
        st.button(f"Call it “{plain(offered)}”", help=hint, on_click=rename)


def _merge(study: Study, at: int) -> None:
    split = study.split()
    siblings = [split.names[each] for each in np.flatnonzero(split.parents == split.parents[at])]
    siblings.remove(split.names[at])
    if siblings:
        others = st.multiselect("Merge into it", siblings, placeholder="Others of its class")
        merge = Merge((split.names[at], *others))
        st.button("Merge", disabled=not others, on_click=_edit, args=[study, merge])


def move_selection(study: Study) -> None:
    """Offer to move the lassoed rows of one class into an old or a new subclass."""
    visitor = session.visitor()
    split = study.split()
    selected = visitor.selection(study.data)
    if not len(selected) or session.settings().shows_all_versions:
        return
    codes = split.parents[split.subclasses[selected]]
    with st.container(border=True, gap="xsmall"):
        counts = np.bincount(codes)
        present = sorted(np.unique(codes).tolist(), key=lambda code: -counts[code])
        words = {
            c: f"{counted(int(counts[c]), 'row')} of {study.data.class_titles[c]}" for c in present
        }
        code = present[0]
        if len(present) > 1:
            code = st.selectbox("Selected", present, format_func=words.__getitem__)
        rows = tuple(selected[codes == code].tolist())

        def move() -> None:
            _edit(study, Assign(rows, st.session_state["move to"].strip()))
            visitor.select(study.data, selected[codes != code].tolist())

        st.selectbox(
            plain(f"Move {words[code]} to"),
            [split.names[at] for at in np.flatnonzero(split.parents == code)],
            index=None,
            placeholder="A subclass, or a new name",
            accept_new_options=True,
            key="move to",
            on_change=move,
        )


def notes(study: Study) -> None:
    """Show the edits' state: what can be undone, whether it is saved, and where others are."""
    if edits := study.edited.edits:
        state = ":orange[**Not saved.**]" if saving.has_unsaved_edits(study) else "Saved."
        st.markdown(f"{counted(len(edits), 'edit')}. {state}")
        with st.container(horizontal=True, gap="xsmall"):
            hint = plain(f"Last, you {edits[-1]}.")
            st.button("Undo", help=hint, on_click=keep, args=[study.undo()])
            saving.button(study)
    edited = [at for at, each in study.kept.items() if each.edits and at != study.origin]
    for origin in edited[-MOST_WAYS_BACK:]:
        edits_there = counted(len(study.kept[origin].edits), "edit")
        st.info(plain(f"You made {edits_there} on {origin.against(study.origin)}."))
        st.button("Go back there", key=f"back {origin}", on_click=return_to, args=[origin])
    if last := left_behind(study):
        st.info("Your edits are from before this table changed. Change it back, and they return.")
        if last.classes.equals(study.data.y):
            hint = "The rows and their classes are the same."
            st.button("Use them here", help=hint, on_click=carry_over, args=[study, last])


def offered_name(study: Study, subclass: int) -> str:
    """A name from the subclass's rule, or nothing if no short rule picks it out."""
    gist = study.profile(subclass).gist
    of_class = study.data.class_titles[study.split().parents[subclass]]
    return f"{of_class}: {gist}"[:LONGEST_NAME] if gist else ""


def keep(study: Study) -> None:
    """Remember the edits of a study."""
    visitor = session.visitor()
    data = study.data
    visitor.kept[data.digest] = study.kept
    visitor.last_edit = LastEdit(data.digest, data.name, data.y, study.origin)


def return_to(origin: Origin) -> None:
    settings = dict(origin.settings)
    if isinstance(origin.view, int):
        settings["versions"] = max(origin.view, session.settings().versions)
    session.change(**settings)
    session.show(origin.view)


def left_behind(study: Study) -> LastEdit | None:
    """The latest edit, if it was made on this table before its columns or classes changed."""
    visitor = session.visitor()
    last = visitor.last_edit
    if last is None or last.name != study.data.name or last.digest == study.data.digest:
        return None
    return last if visitor.kept[last.digest][last.origin].edits else None


def carry_over(study: Study, last: LastEdit) -> None:
    """Put edited subclasses on a table that has the same rows and classes."""
    edited = session.visitor().kept[last.digest][last.origin]
    keep(replace(study, kept={**study.kept, last.origin: edited}))
    session.visitor().last_edit = None
    return_to(last.origin)
