"""Opening a file, a saved study or a UCI data set. The previous data stays until that is whole."""

from dataclasses import replace
from typing import Any

from state import session
from state.room import ROOM
from state.settings import SPECS, Settings
from state.uploads import OwnTable, Question, Upload
from subsplit import DataError, open_study
from subsplit.study import views
from subsplit.study.fields import MOST_K, spell
from subsplit.study.setup import Setup
from subsplit.study.study import Study
from subsplit.tables.storing import as_if_read
from subsplit.tables.table import RawTable
from subsplit.tables.uci import open_uci

TIMEOUT = 20.0
MAPS = {"UMAP": "umap", "PCA": "pca", "features": "features"}


def bring(origin: Upload | str) -> None:
    """Open something at the Data page's next run, unless the visitor has moved on by then."""
    session.visitor().incoming = origin


def open_incoming(origin: Upload | str) -> None:
    try:
        if isinstance(origin, str):
            outcome = _with_roles(origin, open_uci(origin, TIMEOUT))
        elif origin.is_study:
            study = open_study(origin.content)
            outcome = OwnTable.of_study(origin, replace(study, data=as_if_read(study.data)))
        else:
            outcome = _with_roles(origin, origin.open())
    except DataError as error:
        has_choice = isinstance(origin, Upload) and len(origin.members) > 1
        outcome = Question(str(error), origin if has_choice else None)
    if session.visitor().incoming is origin:
        session.visitor().incoming = None
        take(outcome)


def use_label(label: str) -> None:
    """Answer the question about the label."""
    question = session.desk().question
    if question and question.origin is not None and question.table is not None:
        take(_with_roles(question.origin, question.table, label))


def _with_roles(
    origin: Upload | str, table: RawTable, label: str | None = None
) -> OwnTable | Question:
    try:
        return OwnTable.read(origin, table, label)
    except DataError as error:
        likeliest = [name for name in error.candidates if name in table.frame]
        labels = list(dict.fromkeys([*likeliest, *reversed(table.frame.columns)]))
        return Question(f"{table.name}: {error}", origin, table, labels)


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
            _restore(outcome.stored)
    except DataError as error:
        ROOM.admit(desk, question=None)
        desk.question = Question(str(error))


def _endangers_edits(table: OwnTable) -> bool:
    table_id = session.desk().id_of(table.data.name)
    if not session.desk().has_unsaved_edits(table_id):
        return False
    return bool(table.stored) or table.data.digest != session.desk().tables[table_id].data.digest


def _restore(study: Study) -> None:
    """Show a saved study as it was. Where the controls cannot reach its set-up, say so."""
    visitor = session.visitor()
    setup = Setup(**{name: _reachable(name, value) for name, value in vars(study.setup).items()})
    is_lost_version = isinstance(study.view, int) and study.view > setup.n_versions
    shown = replace(study, setup=setup, view=views.BEST if is_lost_version else study.view)
    session.keep({**study.kept, shown.origin: study.edited})
    visitor.desk.saved[visitor.table_id] = visitor.desk.edits(visitor.table_id)
    visitor.link_faults = None
    visitor.settings = Settings(
        **vars(setup),
        **_map_settings(study),
        data=visitor.settings.data,
        table=visitor.settings.table,
        present=visitor.settings.present,
    )
    session.show(shown.view)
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
