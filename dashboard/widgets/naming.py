"""Renaming, merging and correcting the subclasses in view."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from state import opening, session
from state.session import or_say_why
from state.visitor import IN_LESSON
from subsplit.core.errors import counted, quoted
from subsplit.study import texts, views
from subsplit.study.edits import LONGEST_NAME, Assign, Edit, Merge, Rename
from subsplit.study.study import Study
from subsplit.study.verdicts import capital
from subsplit.study.views import Origin
from widgets import controls, saving
from widgets.text import plain


@or_say_why()
def make_edit(study: Study, edit: Edit | None) -> None:
    """Make an edit, or with None undo one. Another tab may have made some since the page ran."""
    study = replace(study, kept=session.visitor().kept)
    session.keep((study.edit(edit) if edit else study.undo()).kept)
    if isinstance(edit, Assign):  # Only now, so that a refused move keeps its lasso.
        visitor = session.visitor()
        visitor.select(study.data, np.setdiff1d(visitor.selection(study.data), edit.rows).tolist())


def popover(study: Study) -> None:
    box = st.popover("Name", size="small", key="naming", on_change="rerun")
    if not box.open:
        return
    with box, st.container(width=340, gap="xsmall"):
        at = controls.subclass_choice(study, f"{capital(study.data.noun)} to name")
        _rename(study, at)
        _merge(study, at)
        st.caption("To move rows, lasso them on the map. No model learns from your edits.")


def _rename(study: Study, at: int) -> None:
    old = study.split().names[at]

    def typed(name: str) -> None:
        make_edit(study, Rename(old, name.strip()))

    controls.control(st.text_input, "Its name", f"name {old}", old, typed, max_chars=LONGEST_NAME)
    offered = offered_name(study, at)
    if offered and offered != old:
        words = texts.keywords(study)[at]
        hint = f"Its keywords: {words}" if words else f"Its rule: {study.profile(at).rule}"
        rename = partial(make_edit, study, Rename(old, offered))
        st.button(f"Call it “{plain(offered)}”", help=plain(hint), on_click=rename)


def _merge(study: Study, at: int) -> None:
    split = study.split()
    siblings = [split.names[each] for each in np.flatnonzero(split.parents == split.parents[at])]
    siblings.remove(split.names[at])
    if siblings:
        title = texts.titles(study).__getitem__
        hint = "Others of its class" if study.data.has_classes else "Other clusters"
        others = st.multiselect("Merge into it", siblings, format_func=title, placeholder=hint)
        merge = Merge((split.names[at], *others))
        st.button("Merge", disabled=not others, on_click=make_edit, args=[study, merge])


def move_selection(study: Study) -> None:
    """Offer to move the lassoed rows of one class into an old or a new subclass."""
    visitor = session.visitor()
    split = study.split()
    selected = visitor.selection(study.data)
    if not len(selected):
        return
    codes = split.parents[split.subclasses[selected]]
    with st.container(border=True, gap="xsmall"):
        counts = np.bincount(codes)
        present = sorted(np.unique(codes).tolist(), key=lambda code: -counts[code])
        titles = study.data.class_titles
        words = {code: f"{counted(int(counts[code]), 'row')} of {titles[code]}" for code in present}
        code = present[0]
        if len(present) > 1:
            code = st.selectbox("Selected", present, format_func=words.__getitem__)
        rows = tuple(selected[codes == code].tolist())
        which = words[code] if study.data.has_classes else counted(len(rows), "row")
        key = f"move {hash(rows)}"  # Other rows get an empty box.

        def move() -> None:
            if name := st.session_state[key]:
                make_edit(study, Assign(rows, name.strip()))
            st.session_state[key] = None

        st.selectbox(
            plain(f"Move {which} to"),
            [split.names[at] for at in np.flatnonzero(split.parents == code)],
            index=None,
            placeholder=f"A {study.data.noun}, or a new name",
            accept_new_options=True,
            key=key,
            on_change=move,
        )


def state(study: Study) -> None:
    """Show what can be undone in this view, and whether the table's edits are saved."""
    if edits := study.edited.edits:
        saved = ":orange[**Not saved.**]" if session.visitor().has_unsaved_edits else "Saved."
        if session.visitor().table_id.startswith(IN_LESSON):
            saved += " Edits in a lesson last for one step."
        st.markdown(f"{counted(len(edits), 'edit')}. {saved}")
        with st.container(horizontal=True, gap="xsmall"):
            hint = plain(f"Last, you {edits[-1]}.")
            st.button("Undo", help=hint, on_click=make_edit, args=[study, None])
            saving.button()


def offer_as_classes(study: Study) -> None:
    split = study.split()
    names = [split.names[at] for at in split.clusters]
    label = "Use the named groups as the classes"
    st.button(label, on_click=opening.use_as_classes, args=[study], disabled=len(names) < 2)
    st.caption(
        f"{plain(quoted(names))}, in a new table. Groups that came from these same features are "
        "easy to tell apart, so a high accuracy will not show that they are real."
    )


def out_of_view(study: Study) -> None:
    """Say which of the table's edits the page does not show, and offer the way to them."""
    hidden = {at: each for at, each in study.kept.items() if each.edits and at != study.origin}
    if not hidden:
        return
    elsewhere = [origin for origin in hidden if not origin.made_on]
    earlier = [origin for origin in hidden if origin.made_on]
    fitting = [origin for origin in earlier if _fits(study, origin)]
    n_edits = sum(len(edited.edits) for edited in hidden.values())
    words = [f"**{counted(n_edits, 'edit')} not in view.**"]
    if elsewhere:
        latest = elsewhere[-1]
        n_there = counted(len(hidden[latest].edits), "edit")
        words.append(plain(f"You made {n_there} on {latest.against(study.origin)}."))
    if earlier:
        words.append("Edits from before this table changed return if you change it back.")
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(" ".join([":material/visibility_off:", *words]), width="content")
        if elsewhere:
            st.button("Go back there", on_click=_return_to, args=[elsewhere[-1]])
        if fitting:
            hint = "The rows and their classes are the same."
            st.button("Use them here", help=hint, on_click=_carry_over, args=[study, fitting])
        if earlier:
            st.button("Discard them", type="tertiary", on_click=_discard, args=[earlier])


def _fits(study: Study, origin: Origin) -> bool:
    """Whether earlier edits have today's rows and classes, and would overwrite no others."""
    split = study.kept[origin].original
    here = study.kept.get(replace(origin, made_on=""))
    if origin.view == views.CLUSTERING:  # It must be the same clustering, too.
        if study.data.clustering is None:
            return False
        if replace(study, view=origin.view).edited.original.digest != split.digest:
            return False
    codes = pd.Index(study.data.classes).get_indexer(study.data.y)
    return np.array_equal(split.parents[split.subclasses], codes) and not (here and here.edits)


def _carry_over(study: Study, origins: list[Origin]) -> None:
    """Of two from the same view, the later comes over and the other stays as it is."""
    kept = dict(session.visitor().kept)
    moves = {replace(origin, made_on=""): origin for origin in origins if origin in kept}
    for new, old in moves.items():
        kept[new] = kept.pop(old)
    session.keep(kept)
    if study.origin not in moves:
        _return_to(origins[-1])


def _discard(origins: list[Origin]) -> None:
    session.keep({at: each for at, each in session.visitor().kept.items() if at not in origins})


def offered_name(study: Study, subclass: int) -> str:
    """A name from the subclass's keywords or else its rule, or nothing if it has neither."""
    gist = texts.keywords(study, texts.N_BESIDE_A_NAME)[subclass] or study.profile(subclass).gist
    of_class = study.data.class_titles[study.split().parents[subclass]]
    name = f"{of_class}: {gist}" if study.data.has_classes else gist
    return name[:LONGEST_NAME] if gist else ""


def _return_to(origin: Origin) -> None:
    settings = dict(origin.settings)
    if isinstance(origin.view, int):
        settings["versions"] = max(origin.view, session.settings().versions)
    session.change(**settings)
    session.show(origin.view)
