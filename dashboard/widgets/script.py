"""“Show the code”: a short script that gives a study's subclasses and numbers."""

import textwrap
from typing import Any

from subsplit.study import views
from subsplit.study.edits import Advice, Divide, Edit, Merge, Rename
from subsplit.study.fields import specs
from subsplit.study.setup import Setup
from subsplit.study.study import OTHER_NAMES, Study
from subsplit.tables.storing import ROLES

SCORES = """for name, score in study.scores.items():
    print(f"{name}: {score:.1%}")
print(study.verdict(), *study.cautions, sep="\\n")
"""


def script(
    study: Study, loading: str, opened: tuple[str, Study] | None = None, new: str = ""
) -> str:
    """`loading` is the code that gives the study's data.

    `opened` is the saved study that it came from, with its file's name. While only edits have
    changed, the script opens that file, so that it uses the subclasses as they were stored.
    `new` is the arguments that name a file of new rows.
    """
    arguments = "".join(f"    {name}={value!r},\n" for name, value in keywords(study).items())
    start = f"data = {loading}\nstudy = subsplit.explore(\n    data,\n{arguments})"
    calls = [_call(study, edit, by_position=bool(opened)) for edit in study.edited.edits]
    if opened and _same_but_for_edits(study, opened[1]):
        start = f"study = subsplit.open_study({opened[0]!r})"
        stored = [_call(study, edit, by_position=bool(opened)) for edit in opened[1].edited.edits]
        undoing = []
        while stored != calls[: len(stored)]:
            stored.pop()
            undoing.append("undo()")
        calls = undoing + calls[len(stored) :]
    edits = "".join(f"study = study.{call}\n" for call in calls)
    results = SCORES if study.data.has_classes else ""
    if study.data.outcome is not None:
        results += "print(study.outcomes.to_string())\n"
    if new:
        results += f"print(study.predict({new}))\n"
    if new and not study.data.has_classes:
        results += 'print(f"Held-out agreement: {study.agreement:.1%}")\n'
    return f"""import subsplit

{start}
{edits}
print(study.subclasses.to_string())
{results}"""


def _same_but_for_edits(study: Study, other: Study) -> bool:
    same_roles = all(getattr(study.data, role) == getattr(other.data, role) for role in ROLES)
    same_data = same_roles and study.data.digest == other.data.digest
    return same_data and study.setup == other.setup and study.view == other.view


def _call(study: Study, edit: Edit, by_position: bool) -> str:
    """A saved study may have row labels of its own, which the pages have replaced by numbers."""
    if isinstance(edit, Rename):
        return f"rename({edit.old!r}, {edit.new!r})"
    if isinstance(edit, Merge):
        return f"merge({list(edit.names)!r})"
    if isinstance(edit, Divide | Advice):
        steps = edit.moves if isinstance(edit, Divide) else edit.steps
        return ".".join(_call(study, step, by_position) for step in steps)
    rows = repr(study.data.y.index[list(edit.rows)].tolist())
    if by_position:
        rows = f"study.labels.index[{list(map(int, edit.rows))}]"
    wrapped = textwrap.fill(rows, 88, subsequent_indent="    ")
    return f"assign({wrapped}, {edit.name!r})"


def keywords(study: Study) -> dict[str, Any]:
    """The arguments of `explore` that give this study, without most of those at their default."""
    setup = study.setup
    found = {"n_subclusters": setup.n_subclusters(study.data.classes)}
    for name, spec in specs(Setup).items():
        value = getattr(setup, name)
        is_implied = name in ("k", "mix") or (name == "versions" and setup.mix)
        if name == "seed" or (not is_implied and value != spec.default):
            found[OTHER_NAMES.get(name, name)] = value
    if study.view != views.usual(study.data, k_was_chosen=True):
        found["view"] = study.view
    return found
