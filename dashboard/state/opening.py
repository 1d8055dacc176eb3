"""Opening a file, a saved study or a UCI data set. The previous data stays until that is whole."""

from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import streamlit as st

from state import served, session
from state.room import ROOM
from state.session import or_say_why
from state.settings import ALWAYS_IN_LINKS, SPECS, Settings
from state.uploads import OwnTable, Question, Upload, choices_of, table_of
from subsplit import DataError, Dataset, open_study
from subsplit.core import limits
from subsplit.study import export, views
from subsplit.study.fields import MOST_K, spell
from subsplit.study.setup import Setup
from subsplit.study.study import Study
from subsplit.tables.clusters import NOISE
from subsplit.tables.dataset import as_if_read
from subsplit.tables.labels import UnclearLabel
from subsplit.tables.samples import sample_for_uci
from subsplit.tables.table import RawTable, Typed
from subsplit.tables.uci import open_uci

MAPS = {"UMAP": "umap", "PCA": "pca", "features": "features", "given": "umap"}


def bring(origin: Upload | str) -> None:
    """Open something at the Data page's next run, unless the visitor has moved on by then."""
    session.visitor().incoming = origin


def bring_sheet(file: Upload) -> None:
    """The sheet that is in use already stays, with all that was corrected in it."""
    own = session.visitor().table_in_use
    in_use = own and isinstance(own.origin, Upload) and (own.origin.content, own.member)
    if in_use == (file.content, file.member):
        session.dismiss_question()
    else:
        bring(file)


def open_incoming(origin: Upload | str) -> None:
    try:
        with limits.within(ROOM.free_for(session.desk())):
            outcome = _open(origin)
    except DataError as error:
        has_choice = isinstance(origin, Upload) and len(origin.members) > 1
        sample = sample_for_uci(origin) if isinstance(origin, str) else None
        outcome = Question(str(error), origin if has_choice else None, sample=sample)
    if session.visitor().incoming is origin:
        session.visitor().incoming = None
        take(outcome)


def _open(origin: Upload | str) -> OwnTable | Question:
    if isinstance(origin, str):
        return _with_roles(origin, open_uci(origin, served.UCI_TIMEOUT))
    if origin.is_study:
        study = open_study(origin.content)
        return OwnTable.of_study(origin, replace(study, data=as_if_read(study.data)))
    return _with_roles(origin, origin.open())


def answer(**chosen: Any) -> None:
    """Answer the question about the label, with some of `Choices`."""
    question = session.desk().question
    if question and question.origin is not None and question.table is not None:
        take(_with_roles(question.origin, question.table, **chosen))
    if chosen.get("clustering") and not session.desk().question:
        session.go_to("quality")


@or_say_why()
def use_as_classes(study: Study) -> None:
    """Open the rows as a new table, whose label is the groups in view. Noise is left out."""
    data = study.data
    rows = export.clusters_table(study)
    file = Upload(groups_file(data), export.to_csv(rows), is_ours=True)
    number, *_, label = rows.columns
    rows = rows.dropna(subset=number)
    # The values stay as they were read. Their cells might read otherwise in this new file.
    records = data.records().assign(**{name: rows[name].to_numpy() for name in (number, label)})
    table = replace(table_of(data, records), name=file.name)
    choices = choices_of(data, records)
    choices = replace(choices, label=label, ignore=[number, *data.extra], clustering=None)
    typed = Typed.of(rows).renumbered(rows.index[table.typed.rows])
    own = replace(OwnTable.read(file, table, **vars(choices)), typed=typed)
    take(own.regroup({str(NOISE): None}))


def groups_file(data: Dataset) -> str:
    return f"{PurePath(data.name).stem} with groups.csv"


def _with_roles(origin: Upload | str, table: RawTable, **chosen: Any) -> OwnTable | Question:
    try:
        return OwnTable.read(origin, table, **chosen)
    except DataError as error:
        likeliest = [name for name in error.candidates if name in table.frame]
        message = "" if isinstance(error, UnclearLabel) else str(error)
        return Question(message, origin, table, likeliest)


def take(outcome: OwnTable | Question, may_replace: bool = False) -> None:
    desk = session.desk()
    if isinstance(outcome, OwnTable) and not may_replace and _endangers_edits(outcome):
        message = f"Your edits of “{outcome.data.name}” are not saved, and this would replace it."
        outcome = Question(message, replacement=outcome)
    try:
        if isinstance(outcome, Question):
            ROOM.admit(desk, question=outcome)
            return
        session.adopt(outcome)
        if outcome.stored:
            _keep_edits(outcome.stored)
            _show(outcome.stored)
    except DataError as error:
        ROOM.admit(desk, question=None)
        desk.question = Question(str(error))


def _endangers_edits(table: OwnTable) -> bool:
    table_id = session.desk().id_of(table.data.name)
    if not session.desk().has_unsaved_edits(table_id):
        return False
    return bool(table.stored) or table.data.digest != session.desk().tables[table_id].data.digest


@or_say_why()
def choose(name: str) -> None:
    """Switch to a sample or a served table. A saved study brings its own settings."""
    session.choose_data(name)
    if opened := served.opened(name):
        _show(opened[1])
    elif served.is_served(name):
        session.start_on(session.visitor().data, is_new=name not in session.desk().kept)


def open_served() -> None:
    """Read the served table that the settings name. A saved study's edits are given only once."""
    name = session.settings().data
    with st.spinner("Reading…"):
        served.load(name)
    if (opened := served.opened(name)) and session.visitor().table_id not in session.desk().kept:
        _keep_edits(opened[1])


def saved_scene(link: dict[str, str]) -> dict[str, str]:
    """What a short link to a saved study leaves unsaid. The dashboard's own links say it all."""
    if all(name in link for name in ALWAYS_IN_LINKS):
        return {}
    with suppress(DataError):  # Opening the data will say what is wrong.
        if opened := served.opened(link.get("data", "")):
            return _scene(opened[1]).to_link()
    return {}


def _scene(study: Study) -> Settings:
    """The settings nearest to a saved study's that the controls can hold."""
    setup = Setup(**{name: _reachable(name, value) for name, value in vars(study.setup).items()})
    scene = Settings(**vars(setup), **_map_settings(study))
    if isinstance(study.view, str):
        return replace(scene, view=study.view)
    if study.view > setup.n_versions:
        return replace(scene, view=views.BEST)
    return replace(scene, version=study.view)


def _keep_edits(study: Study) -> None:
    visitor = session.visitor()
    scene = _scene(study)
    shown = replace(study, setup=scene.setup, view=scene.shown_view)
    session.keep({**study.kept, shown.origin: study.edited}, study.data.digest)
    visitor.desk.saved[visitor.table_id] = visitor.desk.edits(visitor.table_id)


def _show(study: Study) -> None:
    """Show a saved study as it was. Where the controls cannot reach its set-up, say so."""
    visitor = session.visitor()
    old = visitor.settings
    visitor.settings = replace(_scene(study), data=old.data, table=old.table, present=old.present)
    visitor.link_faults = None
    visitor.noted = None
    visitor.link_note = ""
    setup = visitor.settings.setup
    if moved := [name for name, value in vars(setup).items() if value != vars(study.setup)[name]]:
        now = ", ".join(f"{name} = {spell(getattr(setup, name))}" for name in moved)
        visitor.link_note = (
            "The subclasses are shown as they were saved. The controls do not reach the study's "
            f"own settings, so accuracy is measured with {now}."
        )


def _map_settings(study: Study) -> dict[str, Any]:
    if (stored := study.stored_map) is None:
        return {}
    settings = {
        "map": MAPS[stored.layout.kind],
        "neighbours": stored.neighbours,
        "gap": stored.min_distance,
    }
    settings |= {axis: at + 1 for axis, at in zip("xy", stored.layout.columns, strict=False)}
    return {name: _reachable(name, value) for name, value in settings.items()}


def _reachable(name: str, value: Any) -> Any:
    """The nearest value that a control or a link can hold."""
    spec = SPECS[name]
    if spec.bounds:
        return min(max(value, spec.bounds[0]), spec.bounds[1])
    if isinstance(value, tuple):
        value = tuple(min(k, MOST_K) for k in value)
    try:
        return spec.parse(spell(value))
    except ValueError:
        return spec.default
