"""What groups are really there, and are the subclasses in view those?"""

from contextlib import suppress
from functools import partial

import numpy as np
import streamlit as st

from charts import quality
from state import session
from subsplit.plots.groups import pictured_groups
from subsplit.plots.quality import stability_chart
from subsplit.study import layouts, summary, views
from subsplit.study.fields import MOST_K
from subsplit.study.group_verdicts import class_verdict, found_in_class, found_verdict, listed
from subsplit.study.study import Study
from subsplit.study.sweep import Sweep, run_nested, run_sweep
from subsplit.study.tasks import task
from widgets import answers, charts, controls, details
from widgets.text import plain
from work import mapping, studies
from work.waiting import Pending

MOST_VERDICTS = 4
DETAILS = {
    "gap": "Tightness for each k",
    "silhouette": "Silhouettes and agreement",
    "flow": "How rows regroup as k grows",
}
ACCURACIES = {"sweep": "Accuracy for each k", "failures": "Accuracy by subclass"}
MOST_CLASSES = 4
PICTURE_HEIGHT = 170


def use_k(ks: tuple[int, ...]) -> None:
    session.change(k=ks, mix=(), same=False, apart=(), versions=session.settings().n_versions)


def k_button(label: str, ks: tuple[int, ...]) -> None:
    hint = "The versions still split by k-means in each fold. Only the number is taken."
    if max(ks) > MOST_K:
        hint += f" k-means goes up to k = {MOST_K}."
        ks = tuple(min(k, MOST_K) for k in ks)
    settings = session.settings()
    in_use = not settings.mix and ks == settings.k_of_classes(len(ks))
    label = label if session.visitor().data.has_classes else label.replace("Vote with", "Use")
    st.button(f"{label} {listed(ks)}", on_click=use_k, args=[ks], disabled=in_use, help=hint)


def _show_on_map(view: str) -> None:
    session.show(view)
    session.change(colour="subclass", focus=0)
    session.go_to("subclasses")


def actions(study: Study) -> None:
    """Offer the first answer and, where one is close, the second."""
    found = study.found()
    with st.container(horizontal=True, gap="xsmall", key="toolbar"):
        if max(found.k.values()) > 1:
            st.button("Show on the map", type="primary", on_click=_show_on_map, args=[views.FOUND])
        if "none" in found.grades.values():
            about = "Also divides each class with no sign of groups. That is only a guess."
            st.button("Show the best guess", on_click=_show_on_map, args=[views.GUESS], help=about)
        k_button("Vote with k =", tuple(found.k.values()))
        if found.runner_up_k:
            st.button("Show the second answer", on_click=_show_on_map, args=[views.SECOND])
            k_button("Or vote with k =", tuple((found.k | found.runner_up_k).values()))


def evidence(study: Study) -> None:
    """A line for each class, those with groups first."""
    ks = np.array(list(study.found().k.values()))
    codes = np.argsort(ks == 1, kind="stable").tolist()
    for code in codes[:MOST_CLASSES]:
        _of_class(study, code)
    if others := codes[MOST_CLASSES:]:
        names = {code + 1: study.data.class_titles[code] for code in others}
        chosen = controls.pick(st.selectbox, "Another class", "of_class", names, width=280)
        _of_class(study, chosen - 1)
    how = "The bars count rows along the line that best parts the class. Groups leave a valley."
    answers.notes([how, *study.found().notes])


def _of_class(study: Study, code: int) -> None:
    found = study.found()
    title = study.data.class_titles[code]
    words, picture = st.columns([2, 3], vertical_alignment="center")
    verdict = found_in_class(found, code, title)
    with words:
        answers.sentence(verdict)
    if list(found.k)[code] in found.closest:
        with picture:
            groups = quality.groups_of_class(study, code)
            figure = quality.closest_chart(found, code, groups, PICTURE_HEIGHT)
            charts.chart(figure, f"The evidence for groups in {title}", key=f"evidence {code}")


study = studies.current()
settings = session.settings()
answers.answer(found_verdict(study))
actions(study)
evidence(study)

st.header("Are the subclasses on the map real?", anchor=False)
controls.view_choice()
classes = study.data.class_titles
stability = study.stability()
groups = pictured_groups(study)
any_split = np.isfinite(stability.jaccard).any()
left, right = st.columns([2, 3])
with left:
    largest_first = np.argsort(-np.bincount(study.space().codes), kind="stable").tolist()
    verdicts = [class_verdict(study, code) for code in largest_first]
    for verdict in verdicts[:MOST_VERDICTS]:
        answers.sentence(verdict)
    if verdicts[MOST_VERDICTS:]:
        with st.expander("The other classes"):
            for verdict in verdicts[MOST_VERDICTS:]:
                answers.sentence(verdict)
    for flag in list(summary.gap_flags(study).values())[:3]:
        st.caption(f":material/flag: {plain(flag)}")
with right:
    if any_split:
        figure = stability_chart(stability, groups, charts.type_size())
        charts.chart(figure, "Each subclass's stability")
    answers.notes(stability.notes)
    if isinstance(study.view, int):
        versions, notes = study.versions()
        answers.notes(notes)

detail = controls.look_closer(DETAILS | (ACCURACIES if study.data.has_classes else {}))
if detail == "gap":
    figure = quality.gap_chart(study.evidence().curves, study.data.classes)
    charts.chart(figure, "The gap statistic for each k")
    st.caption(
        "This is the gap statistic. Above 0, k-means splits the class more tightly than it splits "
        "a single cloud of the same shape. A star marks the number of groups found. k-means sees "
        "only round clusters, so its curve may peak elsewhere."
    )
elif detail == "silhouette":
    details.silhouettes(study)
    versions, notes = study.versions()
    metric = partial(st.metric, width="content")
    with st.container(horizontal=True):
        for code, name in enumerate(classes[:12] if settings.n_versions > 1 else []):
            index = study.runner.get(task()(quality.agreement)(study.space(), versions, code))
            hint = "The adjusted Rand index between versions: 1 is identical, and 0 is chance."
            metric(f"Versions agree in {plain(name)}", f"{index:.2f}", help=hint)
        layout = mapping.layout(study)
        hint = (
            "1 means that neighbours on the map are true neighbours. Under Display, the map can "
            "show where they are not."
        )
        trust = layouts.trust(study, layout).mean()
        metric(f"Trust in the {layout.kind} map", f"{trust:.2f}", help=hint)
elif detail == "flow":
    names = dict(enumerate(classes, start=1))
    code = controls.pick(st.selectbox, "Class", "of_class", names, settings.focus, width=280) - 1
    if flows := study.runner.get(task()(quality.regroupings)(study.space(), code, settings.seed)):
        charts.chart(quality.flow_chart(flows, code), "How rows regroup as k grows")
    st.caption(
        "Circles count rows, of at most 1,000. Real groups split cleanly as k grows. "
        "A cluster that draws from several parents means that k is too high."
    )
elif detail == "sweep":
    slot = st.empty()

    def show(so_far: Sweep) -> None:
        done = int(np.isfinite(so_far.accuracies).sum())
        figure = quality.sweep_chart(so_far, classes)
        charts.chart(figure, "Accuracy for each k, so far", key=f"sweep {done}")

    with suppress(Pending):
        with slot:
            sweep = run_sweep(study.judging, show)
            cells = sweep.cells
            figure = quality.sweep_chart(sweep, classes)
            charts.clickable(figure, "Accuracy for each k", "sweep", lambda at: use_k(cells[at[0]]))
        st.markdown(
            f"The best cell has **{sweep.accuracies[sweep.best]:.1%}**. That is optimistic, "
            f"because it is the luckiest of {len(cells)}. The nested check picks k afresh inside "
            "each fold."
        )
        if settings.metric == "balanced":
            st.caption("These figures are plain accuracy, and not balanced accuracy.")
        st.button("Use the best cell", on_click=partial(use_k, cells[sweep.best]))
        nested = run_nested(study.judging)
        st.markdown(f"Choosing k this way is really worth **{nested:.1%}**.")
elif detail == "failures":
    with suppress(Pending):
        models = study.judging.models
        details.accuracy_by_subclass(study, models.boosted, models.plain)
        answers.note(study.judging.how())
details.selection(study)
