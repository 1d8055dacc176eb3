"""Bringing in a table on the Data page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from state import internals, opening, served, session
from state.settings import UNTOUCHED, Settings
from state.uploads import Question, Upload
from subsplit import DataError
from subsplit.core.limits import LIMITS
from subsplit.study.verdicts import capital
from subsplit.tables.results import clustering_columns
from subsplit.tables.samples import sample_for_uci, sample_titles
from subsplit.tables.table import RawTable
from widgets import answers, saving
from widgets.controls import choice
from widgets.tables import MOST_COLUMNS
from widgets.text import plain

MOST_OFFERED = 3
FORMATS = (
    "CSV or other delimited text, Excel, ARFF, KEEL, Orange, a C4.5 .data with its .names, "
    f"Parquet, a zip or a gzip. Up to {LIMITS['MB']} MB and {LIMITS['rows']:,} rows. "
    "Other visitors cannot see it."
)
ANSWERS = {
    "label": ("Yes, a label", "Known classes, such as a diagnosis. Look for groups inside each."),
    "clustering": (
        "Yes, my clustering",
        "Clusters that an algorithm made. Check if they are real.",
    ),
    "neither": ("No, neither", "Look for groups among all the rows."),
}


def draw() -> None:
    visitor = session.visitor()
    if (origin := visitor.incoming) is not None:
        with visitor.progress_slot, st.spinner("Reading…"):
            opening.open_incoming(origin)
        st.rerun()
    left, right = st.columns([3, 2])
    with left:
        label = "Open your own table, or a saved study"
        uploader(label, _uploaded, accept_multiple_files=True, help=FORMATS)
    with (
        right.form("uci", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("Or a UCI data set", key="uci name", placeholder="Iris, or 53", max_chars=200)
        st.form_submit_button("Fetch", on_click=lambda: opening.bring(st.session_state["uci name"]))
    if (question := visitor.desk.question) and question.table is None:
        with st.container(border=True):
            _ask(question)


def ask_about_label(question: Question, table: RawTable) -> None:
    """Stand in for the Data page, until the table has a label or is known to have none."""
    if question.message:
        answers.opening(f"{table.name} cannot be opened yet.")
        st.warning(plain(question.message), icon=":material/help:")
    else:
        answers.opening(f"Does a column of {table.name} say which group each row is in?")
    clusterings = clustering_columns(table.frame)
    labels = [name for name in question.labels if name not in clusterings]
    likelihoods = {"label": 2 * bool(labels), "clustering": 3 * bool(clusterings), "neither": 1}
    kinds = sorted(likelihoods, key=likelihoods.__getitem__, reverse=True)
    for kind, card in zip(kinds, st.columns(3, border=True), strict=True):
        title, meaning = ANSWERS[kind]
        card.markdown(f"**{title}**  \n{meaning}")
        button = partial(card.button, type="primary" if kind == kinds[0] else "secondary")
        if kind == "neither":
            button("No label", on_click=partial(opening.answer, label=False))
            continue
        likeliest = [*labels, *clusterings] if kind == "label" else [*clusterings, *labels]
        options = list(dict.fromkeys([*likeliest, *reversed(table.frame.columns)]))
        name = card.selectbox(f"{capital(kind)} column", options, label_visibility="collapsed")
        words = "Use this label" if kind == "label" else f"Check “{name}” as your clustering"
        button(plain(words), on_click=partial(opening.answer, **{kind: name}))
    st.dataframe(table.frame.iloc[:5, -MOST_COLUMNS:], hide_index=True, alt="The file's first rows")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if isinstance(question.origin, Upload):
            sheet_choice(question.origin, "asked")
            header_button(question.origin, table, "asked")
        st.button("Cancel", on_click=session.dismiss_question)


def _ask(question: Question) -> None:
    st.warning(plain(question.message), icon=":material/help:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if isinstance(question.origin, Upload):
            sheet_choice(question.origin, "asked")
        if table := question.replacement:
            if session.desk().id_of(table.data.name) == session.settings().table:
                saving.button("before replacing")
            st.button("Replace it", on_click=opening.take, args=[table, True])
        if question.sample:
            _offer(question.sample, opening.choose)
        st.button("Keep the data below", on_click=session.dismiss_question)


def offer_check(table: RawTable, use: Callable[[str], None]) -> None:
    """A button for each column that is named like a clustering."""
    for name in clustering_columns(table.frame)[:MOST_OFFERED]:
        label = plain(f"Check “{name}” as your clustering")
        st.button(label, f"check {name} {id(table)}", on_click=use, args=[name])


def unavailable(error: DataError) -> None:
    """Stand in for a page whose link names a table that cannot be had. The scene is kept."""
    st.title("This link's data cannot be opened.", anchor=False)
    st.warning(plain(error), icon=":material/link_off:")

    def use(name: str) -> None:
        session.change(data=name, **UNTOUCHED)

    with st.container(horizontal=True):
        if sample := sample_for_uci(session.settings().data.removeprefix(served.UCI)):
            _offer(sample, use)
        st.button("Try again")
        st.button("Use other data", on_click=use, args=[Settings.data])


def _offer(sample: str, use: Callable[[str], None]) -> None:
    label = f"Use the sample “{sample_titles()[sample]}”"
    st.button(label, type="primary", on_click=use, args=[sample])


def sheet_choice(
    file: Upload,
    key: str,
    use: Callable[[Upload], None] = opening.bring_sheet,
    member: str | None = None,
) -> None:
    """`member` is the one in use, if it was guessed."""

    def choose(member: str) -> None:
        use(replace(file, member=member, header=None))

    member = member or file.member
    if len(file.members) > 1:
        names = {member: member for member in file.members}
        names = names if member else {"": "Guess it"} | names
        choice(st.selectbox, "Sheet or table", names, member or "", choose, key, width=220)


def header_button(file: Upload, table: RawTable, key: str) -> None:
    if not (table.header_guessed or file.header is not None):
        return
    st.button(
        "The first row is data, not names" if table.named else "The first row holds the names",
        key=f"header {key}",
        on_click=opening.bring,
        args=[replace(file, header=not table.named)],
    )


def _uploaded(*files: Upload) -> None:
    desk = session.desk()
    names = [file for file in files if file.name.lower().endswith(".names")]
    tables = [file for file in files if file not in names]
    described = (names[0].name, names[0].content) if names else None
    latest = desk.question or next(reversed(desk.tables.values()), None)
    if len(tables) == 1:
        opening.bring(replace(tables[0], names=described))
    elif not tables and latest and isinstance(latest.origin, Upload):
        opening.bring(replace(latest.origin, names=described))
    else:
        desk.question = Question("Choose one table, with its .names file if it has one.")


def uploader(label: str, use: Callable[..., None], **options: Any) -> None:
    """Hand each file to `use`, and keep none."""
    key = f"{label} {session.visitor().n_uploads}"

    def uploaded() -> None:
        if not (chosen := st.session_state[key]):
            return
        files = chosen if isinstance(chosen, list) else [chosen]
        use(*(Upload(file.name, file.getvalue()) for file in files))
        session.visitor().n_uploads += 1  # A new key empties the widget.
        internals.forget_uploads(files)

    st.file_uploader(label, key=key, on_change=uploaded, **options)
