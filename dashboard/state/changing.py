"""Changes to the data in use, be it a sample or a visitor's own. A refusal changes nothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

from state import samples, session
from state.samples import Renames
from state.session import or_say_why
from state.uploads import OwnTable
from subsplit import Dataset
from subsplit.core.errors import quoted
from subsplit.study import views
from subsplit.tables.patterns import expand


@or_say_why()
def choose_aside(columns: Sequence[str]) -> None:
    if own := session.visitor().table_in_use:
        ignore = [name for name in columns if name in own.table.frame]
        _use_table(own.choose(label=own.label, ignore=ignore))
        maps = [("map", name) for name in own.data.map_columns]
        for role, name in [*own.data.role_columns.items(), *maps]:
            if name not in columns and name in session.visitor().data.extra:
                session.say(f"“{name}” stays aside for as long as it is the {role}.")
        return
    settings = session.settings()
    aside = samples.positions_of(samples.untouched(settings), columns)
    _use_sample(aside=aside, on=tuple(each for each in settings.on if each not in aside))


@or_say_why()
def cluster_on(patterns: Sequence[str]) -> None:
    if own := session.visitor().table_in_use:
        _use_table(own.choose(cluster_on=patterns))
    else:
        features = expand(patterns, list(session.visitor().data.X))
        _use_sample(on=samples.positions_of(samples.untouched(session.settings()), features))


@or_say_why()
def use_label_as(use: str) -> None:
    """Use the label as the "clustering", use "none", or make it the "classes" again."""
    own = session.visitor().table_in_use
    if own is None:
        is_outcome = session.settings().outcome == former_label()
        _use_sample(label=use, **(dict(outcome="", rate_of="") if is_outcome else {}))
    elif use == "classes":
        _use_table(own.relabel(former_label()))
    else:
        _use_table(own.give_role(use, str(own.label)) if use == "clustering" else own.relabel(""))


def former_label() -> str:
    """The label that the data in use has given up, if it has."""
    visitor = session.visitor()
    if own := visitor.table_in_use:
        return own.former_label[0] if own.former_label and not own.label else ""
    whole = samples.untouched(visitor.settings)
    return str(whole.y.name) if whole.has_classes and not visitor.data.has_classes else ""


@or_say_why()
def choose_outcome(column: str, value: str = "") -> None:
    """Name the outcome, or "" for none, and the value whose rate is shown."""
    if (own := session.visitor().table_in_use) is None:
        _use_sample(outcome=column, rate_of=value)
    elif value:
        _use_table(own.choose(outcome_value=value))
    else:
        _use_table(own.give_role("outcome", column))


def use_clustering(column: str) -> None:
    """Make a column of the visitor's own table their clustering, and go to its check."""
    features = session.visitor().data.X.columns.drop(column, errors="ignore")
    table(OwnTable.give_role, "clustering", column)
    if len(others := features.difference(session.visitor().data.X.columns)):
        session.say(f"Set aside as clusterings, and so no features: {quoted(others)}.")
    if session.visitor().data.clustering == column and session.visitor().page != "quality":
        session.go_to("quality")


def renames() -> Renames:
    if own := session.visitor().table_in_use:
        return own.renames
    return samples.read_renames(samples.untouched(session.settings()), session.settings().classes)


def rename_classes(classes: Sequence[Hashable], name: str | None) -> None:
    """Merge classes under a name, or with None leave them out."""
    chosen = set(map(str, classes))
    so_far = renames()
    renamed = [old for old, now in so_far.items() if now in chosen]
    untouched = [each for each in chosen if each not in so_far]
    regroup(so_far | dict.fromkeys(renamed + untouched, name))


@or_say_why()
def regroup(names: Renames) -> None:
    if own := session.visitor().table_in_use:
        _use_table(own.regroup(names))
    else:
        _use_sample(classes=samples.spell_renames(samples.untouched(session.settings()), names))


@or_say_why()
def table(change: Callable[..., OwnTable], *args: Any, **choices: Any) -> None:
    """Apply a method of `OwnTable` to the table in use."""
    if own := session.visitor().table_in_use:
        _use_table(change(own, *args, **choices))


def _use_table(own: OwnTable) -> None:
    before = session.visitor().data
    session.hold(own)
    _follow(before, own.data)


def _use_sample(**changes: Any) -> None:
    before = session.visitor().data
    after = samples.changed(replace(session.settings(), **changes))
    session.change(**changes)
    _follow(before, after)


def _follow(before: Dataset, after: Dataset) -> None:
    """Keep each class's k, and drop what pointed into the data as it was."""
    if before.digest == after.digest:
        return
    lost_classes = before.has_classes and not after.has_classes
    gained_embedding = after.embedding and not before.embedding
    if lost_classes or gained_embedding or after.clustering not in (None, before.clustering):
        session.show(views.usual(after))
    k = session.settings().k
    same_label = before.y.name == after.y.name and after.has_classes
    session.change(k=_carried_k(k, before, after) if same_label else k[:1], **session.POINTERS)


def _carried_k(k: tuple[int, ...], before: Dataset, after: Dataset) -> tuple[int, ...]:
    """Give each class the k that its rows had before. A merged class takes its parts' largest."""
    if len(k) != len(before.classes):
        return k[:1]
    k_of_rows = before.y.astype(object).map(dict(zip(before.classes, k, strict=True)))
    largest = k_of_rows.reindex(after.y.index).groupby(after.y).max().fillna(k[0])
    return tuple(int(largest[name]) for name in after.classes)
